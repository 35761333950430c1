import type { DataDescription, ReadOptions, RowObject } from "../../../bindings/types/data.ts";
import type { Pairs } from "../../../bindings/types/language.ts";
import type { Recipe } from "../../../bindings/types/recipe.ts";

type Cell = RowObject[string];
type List = ArrayLike<Cell | ArrayLike<number>>;

/** A row to read: an object whose cells may also be lists or objects, or a list of cells. */
export type Row =
  (Record<string, Cell | List | Record<string, Cell>> & { shape?: Cell }) | ArrayLike<Cell>;

/** Each row's inputs and its answer. They are read as the rows `{ input, output }`. */
export interface PairedRows {
  x: (List | Record<string, Cell>)[];
  y?: ArrayLike<Cell | List | Record<string, Cell>>;
}

/** A file in any form. A string is an address, or under Node the path of a file or a folder. */
export type FileSource = Blob | URL | string | ArrayBuffer | Uint8Array;

/** A browser's class by its name, so that these types also check without the browser's. */
type InPage<Name extends string> =
  typeof globalThis extends Record<Name, { prototype: infer Instance }> ? Instance : never;

/** A picture that a page already has. A video gives its current frame. */
export type Drawable =
  | InPage<"HTMLImageElement">
  | InPage<"HTMLCanvasElement">
  | InPage<"HTMLVideoElement">
  | InPage<"OffscreenCanvas">
  | InPage<"ImageBitmap">
  | { width: number; height: number; data: Uint8ClampedArray };

/** Rows that are already encoded. `shape` is one row's: `[784]`, `[28, 28, 1]` or `[steps, features]`. */
export interface EncodedRows {
  x: Float32Array;
  /** Class numbers, or values (one or several per row). Absent when only predicting. */
  y?: Int32Array | Float32Array;
  shape: number[];
  /** For sequences of different lengths: how many of each row's steps count. */
  lengths?: Int32Array;
}

/**
 * Anything that `loadData` reads. `File[]` is a folder of pictures, one sub-folder per class: each
 * file's path is its `webkitRelativePath`, or else its name. `{ text }` is a text to learn a language
 * from.
 */
export type DataSource =
  | FileSource
  | Row[]
  | PairedRows
  | File[]
  | Drawable
  | (Drawable | Blob)[]
  | { images: FileSource; labels?: FileSource }
  | { text: string }
  | EncodedRows;

export interface LoadOptions extends ReadOptions {
  /** What messages and pages call the data. The file's name by default. */
  name?: string;
  /** Called with the share that is done, from 0 to 1. */
  onProgress?: (share: number) => void;
  signal?: AbortSignal;
}

/** Images as bytes, `[image][height][width][channels]`, with their labels. */
export interface Pictures {
  shape: number[];
  pixels: Uint8Array;
  labels: string[];
}

/** A data set that the engine holds. */
export interface Data extends DataDescription {
  readonly name: string;
  /** True for data that a preset made up. Pages say so wherever they show it. */
  readonly generated: boolean;
  /**
   * The test set that came with it: a `test` folder of pictures, or `x_test` and `y_test`. It is
   * the default of the option `test`, and is disposed of with this data set.
   */
  readonly test?: Data;
  /** The names of a workbook's sheets. */
  readonly sheets?: string[];
  /** Rows of a table by index: numbers, text (dates as ISO text), and null where missing. */
  read(rows: ArrayLike<number>): Promise<RowObject[]>;
  /** Images by index: scaled to `shape`, and changed as a plan's `recipe` augments them, if given. */
  pictures(rows: ArrayLike<number>, shape?: number[], recipe?: Recipe): Promise<Pictures>;
  /** Of a text, how often each character follows each other. */
  pairs(): Promise<Pairs>;
  dispose(): void;
}
