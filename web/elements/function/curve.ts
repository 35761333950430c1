import type { Range } from "../../engine/display/ticks.ts";
import { type InputColumn, loadData, type Prediction, type RowObject } from "../../engine/index.ts";
import { preferLean } from "../../engine/prefer-lean.ts";
import { isDense } from "../network/graph.ts";
import type { Position } from "../shared/paths.ts";
import { valueAlong } from "../shared/ranges.ts";
import { type Source, settingsOf } from "../shared/source.ts";

const samples = 241;
/** More neurons than this give a tangle, and the first are shown. */
const mostShares = 40;

export interface Curve {
  /** The predicted value, the probability of the second of two classes, or that of each of more. */
  answers: Position[][];
  /** What each neuron of the last hidden layer adds to the output's sum. */
  shares: Position[][];
}

/** Rows that run along one column, and hold the others at their typical values. */
function rowsAlong(source: Source, column: InputColumn, xs: number[]): RowObject[] {
  const day = 86_400_000;
  const typical = source.signature.columns.map(({ name, type, typical }) => [
    name,
    type === "date" ? new Date(Number(typical) * day).toISOString() : typical,
  ]);
  return xs.map((x) => ({ ...Object.fromEntries(typical), [column.name]: x }));
}

/** Rows of numbers alone need no reader, so a toy stays on its lean binary. */
async function predictAlong(source: Source, rows: RowObject[]): Promise<Prediction[]> {
  if (source.signature.columns.some(({ type }) => type !== "number")) return source.predict(rows);
  const options = { name: "The curve's rows", [preferLean]: true };
  const data = await loadData(rows, options);
  return source.predict(data).finally(() => data.dispose());
}

function answersIn(predictions: Prediction[], { signature }: Source): number[][] {
  const { labels, targets, task } = signature;
  if (task === "regression") {
    return [predictions.map(({ value, values }) => value ?? values?.[targets[0] ?? ""] ?? 0)];
  }
  const shown =
    task === "multiLabel" ? labels.slice(0, 1) : labels.length === 2 ? labels.slice(1) : labels;
  return shown.map((label) => predictions.map(({ probabilities }) => probabilities?.[label] ?? 0));
}

/** Whether the answer is one dense neuron's, which reads a hidden layer. */
export function hasShares(source: Source): boolean {
  const { layers } = settingsOf(source);
  const { members = 1 } = source.recipe;
  const isHidden = layers.slice(0, -1).some((layer) => layer.units);
  return members === 1 && isDense(source) && isHidden && layers.at(-1)?.units === 1;
}

async function sharesIn(source: Source, rows: RowObject[], answers: number[]) {
  const [layers, matrices] = await Promise.all([source.activations(rows), source.weights()]);
  const [hidden, output] = layers.slice(-2).map(({ values }) => values);
  const weights = matrices.at(-1)?.weights;
  if (!hidden || !output || !weights) return [];
  // A linear output is in the units that the network trains in, and the plot in the target's own.
  const [low, high] = [Math.min, Math.max].map((end) => output.indexOf(end(...output)));
  const rise = (values: ArrayLike<number>) => (values[high ?? 0] ?? 0) - (values[low ?? 0] ?? 0);
  const isLinear = settingsOf(source).layers.at(-1)?.activation === "linear";
  const scale = (isLinear && rise(answers) / rise(output)) || 1;
  return Array.from(weights.slice(0, mostShares), (weight, unit) =>
    rows.map((_, row) => scale * weight * (hidden[row * weights.length + unit] ?? 0)),
  );
}

export async function requestCurve(
  source: Source,
  column: InputColumn,
  range: Range,
  withShares: boolean,
): Promise<Curve> {
  const xs = Array.from({ length: samples }, (_, at) => valueAlong(range, at / (samples - 1)));
  const rows = rowsAlong(source, column, xs);
  const answers = answersIn(await predictAlong(source, rows), source);
  const shares =
    withShares && hasShares(source) ? await sharesIn(source, rows, answers[0] ?? []) : [];
  const line = (ys: number[]) => ys.map((y, at): Position => [xs[at] ?? 0, y]);
  return { answers: answers.map(line), shares: shares.map(line) };
}

/** A line's height at `x`, straight between its points. Past its ends it has none. */
export function heightAt(line: readonly Position[], x: number): number {
  const next = line.findIndex(([at]) => at >= x);
  const [before, after] = [line[next - 1], line[next]];
  if (!before || !after) return after?.[0] === x ? after[1] : Number.NaN;
  return before[1] + ((after[1] - before[1]) * (x - before[0])) / (after[0] - before[0]);
}
