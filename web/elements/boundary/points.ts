import type { Part, RowObject, Run } from "../../engine/index.ts";

/** More than this hides the picture behind them. */
const mostShown = { train: 600, validation: 100, test: 100 };

/** Rows are read whole, so a very wide table shows fewer. */
const mostCells = 30_000;

export interface Point {
  row: RowObject;
  /** The index of its class, or its first target's value. */
  actual: number;
  heldOut: boolean;
  part: Part;
  /** Its row of the data, or of the separate test set. */
  index: number;
}

/** An even sample of the run's rows, with the training rows last so that they lie on top. */
export async function requestPoints(run: Run, most = mostShown): Promise<Point[]> {
  const points: Point[] = [];
  for (const part of ["test", "validation", "train"] as const) {
    if (run.rows[part] === 0) continue;
    const limit = Math.min(most[part], Math.ceil(mostCells / run.data.columns.length));
    const { rows, actual } = await run.outcomes(part, { limit });
    const data = (part === "test" && run.test) || run.data;
    const stride = actual.length / rows.length;
    for (const [at, row] of (await data.read(rows)).entries()) {
      const heldOut = part !== "train";
      points.push({ row, actual: actual[at * stride] ?? 0, heldOut, part, index: rows[at] ?? 0 });
    }
  }
  return points;
}
