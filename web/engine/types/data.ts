/** One row of a table, keyed by column name. */
export type RowObject = Record<string, string | number | boolean | Date | null | undefined>;

/** A row to read: an object whose cells may also be lists of numbers, or a list of cells. */
type GivenRow =
  | Record<string, RowObject[string] | ArrayLike<number | null | ArrayLike<number>>>
  | ArrayLike<RowObject[string]>;

/** A file in any form. A string is an address, or a path under Node. */
export type FileSource = Blob | URL | string | ArrayBuffer | Uint8Array;

/** Rows that are already encoded. `shape` is one row's: `[784]` or `[28, 28, 1]`. */
export interface EncodedRows {
  x: Float32Array;
  /** Class numbers, or values (one or several per row). Absent when only predicting. */
  y?: Int32Array | Float32Array;
  shape: number[];
}

/**
 * Anything that `loadData` reads. `File[]` is a folder of pictures, one sub-folder per class: each
 * file's path is its `webkitRelativePath`, or else its name.
 */
export type DataSource =
  FileSource | GivenRow[] | File[] | { images: FileSource; labels?: FileSource } | EncodedRows;

/** Overrides for what is otherwise judged from the file. */
export interface ReadOptions {
  separator?: string;
  header?: boolean;
  decimal?: "." | ",";
  dateOrder?: "dmy" | "mdy" | "ymd";
  /** The cells that count as missing, in place of `NA`, `?` and the like. A blank always does. */
  missing?: string[];
  /** The encoding of a text file, as a WHATWG label: `windows-1250`, `shift_jis`. */
  encoding?: string;
  /** A workbook's sheet, by its name or by its number from 1. */
  sheet?: string | number;
}

export interface LoadOptions extends ReadOptions {
  /** What messages and pages call the data. The file's name by default. */
  name?: string;
  /** Called with the share that is done, from 0 to 1. */
  onProgress?: (share: number) => void;
  signal?: AbortSignal;
}

export interface ColumnSummary {
  name: string;
  type: "number" | "category" | "date" | "text";
  missing: number;
  used: boolean;
  /** Why the column is not used. */
  reason?: string;
  distinct: number;
  /** Numbers, and dates as days since 1970. `histogram` has equal bins from `min` to `max`. */
  min?: number;
  max?: number;
  median?: number;
  histogram?: number[];
  /** The commonest values of a category or text column. */
  top?: { value: string; count: number }[];
}

/** Images as bytes, `[image][height][width][channels]`, with their labels. */
export interface Pictures {
  shape: number[];
  pixels: Uint8Array;
  labels: string[];
}

/** A data set that the engine holds. */
export interface Data {
  readonly kind: "table" | "images" | "encoded";
  readonly name: string;
  /** True for data that a preset made up. Pages say so wherever they show it. */
  readonly generated: boolean;
  readonly rows: number;
  /** A table's columns; empty for other kinds. */
  readonly columns: ColumnSummary[];
  /** One example's shape, for images and encoded rows. */
  readonly shape?: number[];
  /** For images and encoded rows: each class, its size and its first few rows. */
  readonly classes?: { label: string; count: number; rows: number[] }[];
  /**
   * The test set that came with it: a `test` folder of pictures, or `x_test` and `y_test`. It is
   * the default of the option `test`, and is disposed of with this data set.
   */
  readonly test?: Data;
  /** The names of a workbook's sheets. */
  readonly sheets?: string[];
  /** What reading dropped, changed or assumed. */
  readonly notes: string[];
  /** Rows of a table by index: numbers, text (dates as ISO text), and null where missing. */
  read(rows: ArrayLike<number>): Promise<RowObject[]>;
  /** Images by index. */
  pictures(rows: ArrayLike<number>): Promise<Pictures>;
  dispose(): void;
}
