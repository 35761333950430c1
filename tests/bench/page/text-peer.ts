// Runs in the page: what the peers' language models have in common.
import { Random } from "../../../datasets/random.ts";
import { madeUpText, type TextWorkload } from "../text-workloads.ts";
import type { Effort } from "../timing.ts";
import { product } from "../workloads.ts";
import { type Steps, stepSpeed } from "./peer.ts";

/** One-hot characters, and those after them: `[window][step]`, or `[step][window]` for the LSTM. */
export type TextBatch = Record<"x" | "targets", Float32Array<ArrayBuffer>>;

/** In the order of their use. A matrix is `[outputs][inputs]`, and a table `[index][width]`. */
export function textParameters({ name, alphabet, context, width, units, blocks }: TextWorkload) {
  const random = new Random(1);
  const matrix = (...shape: number[]) => ({
    shape,
    values: Float32Array.from({ length: product(shape) }, () => random.normal(0, 0.02)),
  });
  const vector = (size: number, value: number) => ({
    shape: [size],
    values: new Float32Array(size).fill(value),
  });
  if (name === "lstm") {
    const gates = [matrix(4 * units, width), vector(4 * units, 0), matrix(4 * units, units)];
    return [matrix(alphabet, width), ...gates, matrix(alphabet, units), vector(alphabet, 0)];
  }
  const block = () => [
    ...[vector(width, 1), matrix(3 * width, width), matrix(width, width)],
    ...[vector(width, 1), matrix(units, width), matrix(width, units)],
  ];
  const tables = [matrix(alphabet, width), matrix(context, width)];
  return [...tables, ...Array.from({ length: blocks }, block).flat(), vector(width, 1)];
}

/** To add to the scores of attention, `[query][key]`. */
export function causalMask({ context }: TextWorkload): Float32Array<ArrayBuffer> {
  return Float32Array.from({ length: context ** 2 }, (_, at) =>
    at % context > Math.floor(at / context) ? -1e9 : 0,
  );
}

export function textSpeed(
  workload: TextWorkload,
  effort: Effort,
  setUp: (batches: TextBatch[]) => Steps,
) {
  const { name, alphabet, context, windows } = workload;
  const [count, size] = [20, windows * context];
  const text = madeUpText(workload, count * size + 1);
  const oneHot = (start: number) => {
    const rows = new Float32Array(size * alphabet);
    for (const [at, index] of text.subarray(start, start + size).entries()) {
      const row = name === "lstm" ? (at % context) * windows + Math.floor(at / context) : at;
      rows[row * alphabet + index] = 1;
    }
    return rows;
  };
  const batches = Array.from({ length: count }, (_, batch) => ({
    x: oneHot(batch * size),
    targets: oneHot(batch * size + 1),
  }));
  return stepSpeed(setUp(batches), count, size, effort);
}
