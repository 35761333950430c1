// Where rows lie in an autoencoder's code, and what to call them.

import { type Range, rangeAround } from "../../engine/display/ticks.ts";
import type { Part, Run } from "../../engine/index.ts";
import { isRun, type Source } from "../shared/source.ts";

const mostPoints = 1500;
const mostLabels = 10;

export interface Codes {
  /** For each number of the code: the span to draw, and its middle value. */
  numbers: (Range & { middle: number })[];
  /** `label` is an index into `labels`, or −1. */
  points: { code: number[]; label: number }[];
  labels: string[];
}

/** The value that `share` of `values` lie below. */
export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.round(share * (values.length - 1))] ?? 0;
}

/** Each row's label: the recipe's target, what came with a picture, or a table's first category. */
async function labelsOf(run: Run, part: Part, rows: Uint32Array): Promise<string[]> {
  const data = (part === "test" && run.test) || run.data;
  const category = run.signature.columns.find(
    ({ categories = [] }) => categories.length > 1 && categories.length <= mostLabels,
  );
  const [target = category?.name] = [run.recipe.target ?? []].flat();
  if (data.kind === "table" && target === undefined) return [];
  return (await data.read([...rows])).map((row) =>
    String((target === undefined ? Object.values(row)[0] : row[target]) ?? ""),
  );
}

/** A saved model has no rows, and its report gives the spans. */
export async function requestCodes(source: Source, part: Part): Promise<Codes> {
  const size = source.signature.code?.size ?? 0;
  if (!isRun(source)) {
    const numbers = Array.from({ length: size }, (_, at) => {
      const [low = -1, high = 1] = source.report.codeRange?.[at] ?? [];
      return { ...rangeAround([low, high]), middle: (low + high) / 2 };
    });
    return { numbers, points: [], labels: [] };
  }
  const { rows, codes = new Float32Array() } = await source.outcomes(part, { limit: mostPoints });
  const named = await labelsOf(source, part, rows);
  const distinct = [...new Set(named)].filter(Boolean);
  const labels = distinct.length > mostLabels ? [] : distinct.sort();
  const points = Array.from(rows, (_, at) => ({
    code: [...codes.subarray(at * size, (at + 1) * size)],
    label: labels.indexOf(named[at] ?? ""),
  }));
  // A few far rows would squeeze all the others into a corner.
  const numbers = Array.from({ length: size }, (_, at) => {
    const values = points.map(({ code }) => code[at] ?? 0);
    const ends = [0.005, 0.995].map((share) => quantile(values, share));
    return { ...rangeAround(ends), middle: quantile(values, 0.5) };
  });
  return { numbers, points, labels };
}
