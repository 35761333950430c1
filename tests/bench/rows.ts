// The time to answer one row, beside brain.js.
import type { Stage } from "./stage.ts";
import { printTable, rounded } from "./table.ts";

/** Sigmoid layers of these sizes, the inputs first. Its rows are objects, or else lists. */
export interface RowCase {
  sizes: number[];
  isKeyed: boolean;
}

/** Microseconds. */
export type RowTimes = Record<"brainRun" | "localPredict" | "awaited", number>;

const cases: RowCase[] = [
  { sizes: [2, 3, 1], isKeyed: false },
  { sizes: [3, 3, 2], isKeyed: true },
  { sizes: [4, 8, 3], isKeyed: false },
  { sizes: [10, 16, 16, 1], isKeyed: false },
  { sizes: [34, 32, 4], isKeyed: true },
  { sizes: [100, 64, 10], isKeyed: false },
];

export async function benchRows(stage: Stage): Promise<void> {
  const lines = [];
  for (const each of cases) {
    const { brainRun, localPredict, awaited } = await (await stage.fresh("brain", 1)).time(each);
    const times = [brainRun, localPredict, brainRun / localPredict, awaited].map(rounded);
    lines.push([each.sizes.join("-"), each.isKeyed ? "objects" : "lists", ...times]);
  }
  const head = ["Network", "Rows", "brain.js", "local()", "Times as fast", "await predict"];
  printTable("Microseconds for one row", head, lines);
}
