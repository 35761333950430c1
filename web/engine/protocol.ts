// What passes between the caller's thread and a worker.

import type { PictureFrame, PictureSize, ReadOptions } from "../../bindings/types/data.ts";
import type { ErrorDetails } from "../../bindings/types/errors.ts";

/** Large contents travel as a Blob, which passes between threads without a copy. */
export type Bytes = Blob | Uint8Array;

/** The contents of a file, and what messages call it. */
export interface NamedBytes {
  name: string;
  bytes: Bytes;
  /** Where it lies in a folder that Node has listed. A picture's `bytes` are then left empty. */
  path?: string;
}

/** Red, green, blue and opacity, as an `ImageData` has them. */
export interface Pixels extends PictureSize {
  data: Uint8Array;
}

/** A picture, and its class if it has one. */
export interface Picture {
  /** Empty for one that is no file. */
  name: string;
  /** A string is a path, under Node. */
  content: Bytes | string | Pixels | ImageBitmap;
  label?: string;
}

export interface PictureSet {
  kind: "pictures";
  pictures: Picture[];
  /** Absent while they may still choose their own. */
  frame?: PictureFrame;
}

/** One file of any kind, or an array of examples with the files that belong to it. */
export interface FileSet<File = NamedBytes> {
  file: File;
  labels?: File;
  /** The arrays in which scikit-learn names the columns and the classes. */
  names?: { columns?: File; classes?: File };
}

/** A data set as it arrived. Any worker can read it, so it outlives the one that first did. */
export type Origin =
  | ({ kind: "file"; options: ReadOptions } & FileSet)
  | { kind: "rows"; json: Bytes; options: ReadOptions }
  | { kind: "numbers"; names: string[]; numbers: Float64Array }
  | { kind: "folder"; files: NamedBytes[]; options: ReadOptions }
  | { kind: "directory"; path: string; options: ReadOptions }
  | PictureSet
  | {
      kind: "encoded";
      x: Bytes;
      shape: number[];
      classes?: Bytes;
      values?: Bytes;
      lengths?: Bytes;
    };

/** Rows to predict: the id of a data set that the worker holds, or one to read for the moment. */
export type Rows = number | Origin;

/** The addresses of a binary and of the script that starts it. */
export interface BinaryFiles {
  wasm: string;
  glue: string;
  /** The most threads that a run may use. */
  threads: number;
}

export type CompiledBinary = Omit<BinaryFiles, "wasm"> & { module: WebAssembly.Module };

/** What a new worker needs to start. */
export interface Setup {
  binary: CompiledBinary;
  /** When `binary` is a lean one: the full ones that can take its place, best first. */
  full?: BinaryFiles[];
  readers: Record<"formats" | "text" | "zip" | "workbook" | "pictures", string>;
}

/** How every call ends. After a `fatal` error the worker must not be used again. */
export type Reply<Value> = { value: Value } | { error: ErrorDetails & { fatal: boolean } };

/** Progress of the download, data set or run that has this id. */
export interface Notice {
  about: number;
  news: unknown;
}
