// A model file as the exports read it. The engine has just written it, so nothing is checked here.

import type { PictureFrame } from "../../../bindings/types/data.ts";
import type { Task } from "../../../bindings/types/results.ts";

/** The encoder's parts are described in docs/model-file.md. A slot of −1 sets no input. */
export interface CategoryColumn {
  name: string;
  type: "category";
  categories: string[];
  /** Absent where the categories are embedded. */
  slots?: number[];
  otherSlot: number;
  missingSlot: number;
  /** The cells that count as missing, where they are not the usual ones. */
  missing?: string[];
}

/** The unit of times of day, which are read as hours. */
export const clockUnit = "hh:mm";
/** The unit of lap times and the like, which are read as seconds. */
export const stopwatchUnit = "mm:ss";
/** The unit of times that may be hours or minutes, and are read in that of their first field. */
export const twoFieldUnit = "nn:nn";

export interface NumberColumn {
  name: string;
  type: "number" | "date";
  /** As in `12.5 kg`, or one of the three above. */
  unit?: string;
  /** `%` or a currency. */
  sign?: string;
  missing?: string[];
  fill: number;
  min: number;
  max: number;
  low?: number;
  high?: number;
  center: number;
  scale: number;
  direct: boolean;
  periods: number[];
  flagMissing: boolean;
}

/** Its terms are numbered in the order of these three lists. */
export interface TextColumn {
  name: string;
  type: "text";
  missing?: string[];
  words: string[];
  pairs: string[];
  runs: string[];
  weights: number[];
  /** These two scale the logarithm of one more than the number of a text's terms. */
  center: number;
  scale: number;
  flagMissing: boolean;
}

/** A text that is read one character at a time. It is then the model's only column. */
export interface CharacterColumn {
  name: string;
  /** Their indices count from 2, after those of a blank text and of an unknown character. */
  codePoints: number[];
  maxLength: number;
}

export function characterColumn({ columns: [first] }: Encoder): CharacterColumn | undefined {
  return first && "codePoints" in first ? (first as unknown as CharacterColumn) : undefined;
}

export type Column = CategoryColumn | NumberColumn | TextColumn;

export interface Encoder {
  task: Task;
  shape: number[];
  matchCase: boolean;
  columns: Column[];
  derived: { type: string; first: number; second: number; frequency: number }[];
  targets: { name: string; center: number; scale: number }[];
  labels: string[];
  /** These two scale the inputs of a model without columns. */
  divisor?: number;
  white?: number;
  /** How a picture is read, before it is scaled to `shape`. */
  picture?: PictureFrame;
  /** In their place, for arrays that are sequences: what scales each feature. */
  steps?: { centers: number[]; scales: number[] };
  /** These four are a language model's. */
  alphabet?: string[];
  context?: number;
  list?: boolean;
  start?: string;
}

export interface StoredTensor {
  shape: number[];
  /** Little-endian float32. */
  bytes: Uint8Array;
}

export interface StoredModel {
  encoder: Encoder;
  /** By its name in the file. */
  tensor(name: string): StoredTensor;
}

export function readStoredModel(file: Uint8Array): StoredModel {
  const start = 8 + new DataView(file.buffer, file.byteOffset).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(file.subarray(8, start)));
  return {
    // That of a language model has only its own keys.
    encoder: { shape: [], columns: [], targets: [], ...JSON.parse(header.__metadata__.encoder) },
    tensor(name) {
      const { shape, data_offsets: offsets } = header[name];
      return { shape, bytes: file.subarray(start + offsets[0], start + offsets[1]) };
    },
  };
}
