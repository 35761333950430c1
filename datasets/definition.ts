// What a preset is made of.
import type { RowObject } from "../bindings/types/data.ts";
import type { Layer, Recipe } from "../bindings/types/recipe.ts";
import { Random } from "./random.ts";

export interface PresetInfo {
  name: string;
  title: string;
  description: string;
  kind: "toy" | "table" | "images" | "text";
  /** True when its data is made up; `size`, `noise` and `seed` then apply. */
  generated: boolean;
  /** The default `size` and `noise` of generated data. */
  size?: number;
  noise?: number;
  /** What the data set is called. */
  dataName: string;
  /** Words for labels that are only codes: `{ 0: "stays", 1: "leaves" }`. */
  labelNames?: Record<string, string>;
  /** Where the data comes from, and its licence. */
  credit?: string;
  /** The pace at which a person can watch it learn. Absent for full speed. */
  stepsPerSecond?: number;
  /** The gzipped size of data that loads on demand. */
  downloadBytes?: number;
  recipe: Recipe;
}

/** The address of each file that build.ts writes. */
export type DataFiles = Record<
  "penguins" | "names" | "book" | `mnist${"Train" | "Test"}${"Images" | "Labels"}`,
  string
>;

/** Rows, or the addresses of the files that hold them. */
type Source = RowObject[] | string | { images: string; labels: string };

export interface Request {
  files: DataFiles;
  size: number;
  noise: number;
  seed: number;
}

export interface Definition extends PresetInfo {
  source(request: Request): { data: Source; test?: Source };
}

type Rows = Pick<Definition, "generated" | "source">;

/** Makes row `index` of a generated set. `noise` runs from 0 (clean) to 1. */
export type RowMaker = (
  random: Random,
  noise: number,
  index: number,
) => Record<string, number | string>;

export function generatedBy(makeRow: RowMaker): Rows {
  return {
    generated: true,
    source({ size, noise, seed }) {
      const random = new Random(seed);
      return { data: Array.from({ length: size }, (_, index) => makeRow(random, noise, index)) };
    },
  };
}

/** A few rows that are given in full. */
export function table(columns: string[], rows: number[][]): Rows {
  const data = rows.map((row) => Object.fromEntries(columns.map((name, i) => [name, row[i]])));
  return { generated: false, source: () => ({ data }) };
}

type Dense = Extract<Layer, { type: "dense" }>;

export function dense(
  units: number,
  activation: Dense["activation"],
  more: Partial<Dense> = {},
): Dense {
  return { type: "dense", units, activation, ...more };
}
