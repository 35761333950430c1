import type { TextSummary } from "./language.ts";

/** One row of a table, keyed by column name. */
export type RowObject = Record<string, string | number | boolean | Date | null | undefined>;

/** Overrides for what is otherwise judged from the file. */
export interface ReadOptions {
  /** Whether the file is a table, or a text for a language model. */
  kind?: "table" | "text";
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
  /** What becomes of a picture with other proportions than the rest. `crop` by default. */
  fit?: PictureFrame["fit"];
}

/** How pictures are brought to one shape as they are read. */
export interface PictureFrame {
  /** `[height, width, channels]`. */
  shape: number[];
  fit: "crop" | "pad" | "stretch";
}

export interface PictureSize {
  width: number;
  height: number;
}

/** A decoded picture, as the core reads it. */
export interface PictureRows extends PictureSize {
  /** Grey, or red, green and blue, with or without opacity. */
  channels: number;
  rows(first: number, count: number): Uint8Array;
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

/** What the core says of a data set. */
export interface DataDescription {
  readonly kind: "table" | "images" | "encoded" | "text";
  /** Of a text, its lines; of a list, its items. */
  readonly rows: number;
  /** A table's columns; empty for other kinds. */
  readonly columns: ColumnSummary[];
  /** One example's shape, for images and encoded rows. */
  readonly shape?: number[];
  /** For pictures: how they were brought to that shape. */
  readonly fit?: PictureFrame["fit"];
  /** For images and encoded rows: each class, its size and its first few rows. */
  readonly classes?: { label: string; count: number; rows: number[] }[];
  readonly text?: TextSummary;
  /** What reading dropped, changed or assumed. */
  readonly notes: string[];
}
