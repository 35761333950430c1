// Turns each form of a data source into an Origin, without reading any file on this thread.

import type { ReadOptions } from "../../../bindings/types/data.ts";
import { messageOf, NetlingError, refusal } from "../errors.ts";
import { addressOf, folderAt, node } from "../host.ts";
import type { Bytes, NamedBytes, Origin } from "../protocol.ts";
import { readOptionsIn } from "../read-options.ts";
import type {
  DataSource,
  Drawable,
  EncodedRows,
  FileSource,
  PairedRows,
  Row,
} from "../types/data.ts";
import type { Model } from "../types/model.ts";
import { whileWatching } from "./abort.ts";
import { wrongArgument } from "./arguments.ts";
import { listeners } from "./connection.ts";
import { drawnOrigin, isDrawable } from "./drawables.ts";
import { homeWorker } from "./engine.ts";
import { newId } from "./resource.ts";

interface Watch {
  onProgress?: (share: number) => void;
  signal?: AbortSignal;
}

/** A copy that later changes by the caller cannot reach. */
export function keep(view: ArrayBufferView): Bytes {
  const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  const small = bytes.length < 1 << 20; // A Blob costs a millisecond or two to read back.
  return small || !(bytes.buffer instanceof ArrayBuffer)
    ? bytes.slice()
    : new Blob([bytes as Uint8Array<ArrayBuffer>]);
}

export function isAddress(source: unknown): source is string | URL {
  return typeof source === "string" || source instanceof URL;
}

function isFile(source: unknown): source is FileSource {
  return (
    isAddress(source) ||
    source instanceof Blob ||
    source instanceof ArrayBuffer ||
    ArrayBuffer.isView(source)
  );
}

async function download(file: string | URL, { onProgress, signal }: Watch): Promise<NamedBytes> {
  if (typeof file === "string" && (file === "" || file.includes("\n"))) {
    throw refusal(
      "bad-argument",
      "A string is taken as a file's address.",
      "To pass a table's text, wrap it: new Blob([text]). For a language model, pass { text }.",
    );
  }
  const address = addressOf(file);
  const worker = await homeWorker();
  const id = newId();
  if (onProgress) listeners.set(id, new WeakRef(onProgress));
  return whileWatching(
    signal,
    () => worker.release(id),
    () => worker.ask((service) => service.download(id, address)),
  ).finally(() => onProgress && listeners.delete(id));
}

/** The contents of a file in any form. `name` is for one that has none of its own. */
export async function bytesOf(file: FileSource, name: string, watch: Watch = {}) {
  if (isAddress(file)) return download(file, watch);
  if (file instanceof Blob) return { name: (file as File).name || name, bytes: file };
  if (!isFile(file)) throw wrongArgument(file, "a File, an address or bytes");
  return { name, bytes: keep(file instanceof ArrayBuffer ? new Uint8Array(file) : file) };
}

/** The file of a model to go on from. A failure is for whoever awaits it to report. */
export function fileOfModel(from?: Model | FileSource): Promise<Bytes> | undefined {
  if (from === undefined) return undefined;
  if (!isFile(from) && !from?.save)
    throw wrongArgument(from, "a model or its file", "options.from");
  const file = isFile(from)
    ? bytesOf(from, "The model file").then(({ bytes }) => bytes)
    : from.save().then(keep);
  file.catch(() => {});
  return file;
}

function encodedOrigin({ x, y, shape, lengths }: EncodedRows): Origin {
  if (!(x instanceof Float32Array)) throw wrongArgument(x, "x to be a Float32Array");
  if (!Array.isArray(shape) || !shape.every((size) => Number.isInteger(size) && size < 2 ** 31)) {
    throw wrongArgument(shape, "shape to list one row's sizes as whole numbers, such as [784]");
  }
  if (lengths !== undefined && !(lengths instanceof Int32Array)) {
    throw wrongArgument(lengths, "lengths to be an Int32Array");
  }
  const origin = {
    kind: "encoded" as const,
    x: keep(x),
    shape: [...shape],
    lengths: lengths && keep(lengths),
  };
  if (y === undefined) return origin;
  if (y instanceof Int32Array) return { ...origin, classes: keep(y) };
  if (y instanceof Float32Array) return { ...origin, values: keep(y) };
  throw wrongArgument(y, "y to be an Int32Array of class numbers or a Float32Array of values");
}

/**
 * JSON would drop an undefined cell with its column's name, refuse a bigint, and write a typed
 * array as an object.
 */
function plainCell(_key: string, cell: unknown): unknown {
  if (ArrayBuffer.isView(cell)) return Array.from(cell as Float32Array);
  return typeof cell === "bigint" ? `${cell}` : (cell ?? null);
}

export function rowsJson(rows: unknown[]): Uint8Array {
  const stray = rows.findIndex((row) => typeof row !== "object" || row === null);
  if (stray >= 0) {
    throw new NetlingError(
      "bad-data",
      `Row ${stray + 1} is ${String(rows[stray])}, but a row is an object such as { column: value }.`,
    );
  }
  // A replacer makes this several times slower, so it is only for rows that need one.
  const isOdd = (cell: unknown) =>
    cell === undefined || typeof cell === "bigint" || ArrayBuffer.isView(cell);
  try {
    const odd = rows.some((row) => isOdd(row) || Object.values(row as object).some(isOdd));
    return new TextEncoder().encode(JSON.stringify(rows, odd ? plainCell : undefined));
  } catch (error) {
    throw new NetlingError("bad-data", `The rows are not plain values: ${messageOf(error)}`);
  }
}

function isPaired(source: object): source is PairedRows {
  const { x, shape } = source as { x?: unknown; shape?: unknown };
  return Array.isArray(x) && typeof x[0] === "object" && !shape;
}

/** Whether it is one row by itself: an object of cells, or a list of them. */
export function isLoneRow(source: unknown): source is Row {
  if (ArrayBuffer.isView(source))
    return "BYTES_PER_ELEMENT" in source && !(source instanceof Uint8Array);
  if (Array.isArray(source))
    return (
      source.length > 0 && source.every((cell) => Object(cell) !== cell || cell instanceof Date)
    );
  if (Object.prototype.toString.call(source) !== "[object Object]") return false;
  const { x, shape, images, dispose } = source as Record<string, unknown>;
  const isEncoded = typeof x === "object" && (shape || x instanceof Float32Array);
  return !(
    isEncoded ||
    isPaired(source as object) ||
    isFile(images) ||
    isDrawable(source) ||
    dispose
  );
}

export async function originOf(
  source: DataSource,
  given: ReadOptions = {},
  watch: Watch = {},
): Promise<Origin> {
  const options = readOptionsIn(given);
  if (isDrawable(source)) return drawnOrigin([source]);
  if (
    Array.isArray(source) &&
    (isDrawable(source[0]) || (source[0] instanceof Blob && source.some(isDrawable)))
  ) {
    return drawnOrigin(source as Drawable[]);
  }
  const path = node && isAddress(source) && source !== "" && (await folderAt(addressOf(source)));
  if (path) return { kind: "directory", path, options };
  if (isFile(source)) {
    return { kind: "file", file: await bytesOf(source, "data", watch), options };
  }
  if (Array.isArray(source) || (globalThis.FileList && source instanceof FileList)) {
    if (!(source[0] instanceof Blob)) {
      return { kind: "rows", json: keep(rowsJson(source as unknown[])), options };
    }
    const files = [...(source as File[])].map((file) => ({
      name: file.webkitRelativePath || file.name,
      bytes: file,
    }));
    return { kind: "folder", files, options };
  }
  if (typeof source === "object" && source !== null) {
    if ("images" in source) {
      const [file, labels] = await Promise.all([
        bytesOf(source.images, "images", watch),
        source.labels === undefined
          ? undefined
          : bytesOf(source.labels, "labels", { signal: watch.signal }),
      ]);
      return { kind: "file", file, labels, options };
    }
    if (isPaired(source)) {
      const { x, y } = source;
      if (y && y.length !== x.length) throw wrongArgument(y, `y to have ${x.length} answers`);
      return originOf(
        x.map((input, at) => ({ input, ...(y && { output: y[at] }) })),
        given,
      );
    }
    if ("x" in source && typeof source.x === "object") return encodedOrigin(source);
  }
  throw wrongArgument(
    source,
    "a File, an address, bytes, a list of row objects, { images, labels } or { x, y, shape }",
  );
}
