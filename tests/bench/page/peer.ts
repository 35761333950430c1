// Runs in the page: what the peers have in common.
import { Random } from "../../../datasets/random.ts";
import { examplesOf } from "../examples.ts";
import { type Effort, measure, type Speed, timed } from "../timing.ts";
import { product, products, type Workload } from "../workloads.ts";

export interface Batch {
  x: Float32Array<ArrayBuffer>;
  classes: Int32Array;
  /** `[row][output]`: the class itself for one output, and one-hot for several. */
  targets: Float32Array<ArrayBuffer>;
}

/** Takes one step on each of these batches, and resolves to the last one's loss once it is done. */
export type Steps = (batches: Iterable<number>) => number | Promise<number>;

/** A peer's speed does not depend on the number of rows, and its memory does. */
const mostRows = 12_800;

/** Xavier normal weights, `[inputs][outputs]`, for each layer. */
export function initialWeights(workload: Workload) {
  const random = new Random(1);
  return products(workload).map(({ inputs, outputs }) => {
    const deviation = Math.sqrt(2 / (inputs + outputs));
    const weights = Float32Array.from({ length: inputs * outputs }, () =>
      random.normal(0, deviation),
    );
    return { inputs, outputs, weights };
  });
}

/**
 * Peers get every advantage: their batches are cut and converted before the clock starts and never
 * shuffled, the network is built and compiled beforehand, and nothing is scored at the end.
 */
export async function peerSpeed(
  workload: Workload,
  effort: Effort,
  setUp: (batches: Batch[]) => Steps,
): Promise<Speed> {
  const { batch, outputs } = workload;
  const rows = Math.min(workload.rows, mostRows);
  const { x, y, shape } = await examplesOf({ ...workload, rows }, location.href);
  const width = product(shape);
  const batches = Array.from({ length: Math.floor(rows / batch) }, (_, i) => {
    const classes = y.slice(i * batch, (i + 1) * batch);
    const targets = Float32Array.from({ length: batch * outputs }, (_, j) =>
      Number(classes[Math.floor(j / outputs)] === (outputs === 1 ? 1 : j % outputs)),
    );
    return { x: x.slice(i * batch * width, (i + 1) * batch * width), classes, targets };
  });

  return stepSpeed(setUp(batches), batches.length, batch, effort);
}

/** Goes round and round `batches` batches of `batch` examples. */
export async function stepSpeed(steps: Steps, batches: number, batch: number, effort: Effort) {
  let taken = 0;
  function* next(count: number) {
    for (const end = taken + count; taken < end; taken++) yield taken % batches;
  }
  await steps(next(1));
  const speed = await measure(async (count) => {
    const { seconds, value: loss } = await timed(() => steps(next(count)));
    return { seconds, examples: count * batch, loss };
  }, effort);
  return { ...speed, examples: taken * batch };
}
