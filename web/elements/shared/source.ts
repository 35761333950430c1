import { plural } from "../../engine/display/format.ts";
import {
  type Data,
  type InputColumn,
  type Model,
  presets,
  type Recipe,
  type Run,
} from "../../engine/index.ts";
import { NothingToShow } from "./mistakes.ts";

/** What a view shows. */
export type Source = Run | Model;

export function isRun(source: Source): source is Run {
  return "progress" in source;
}

export function isRunning(source?: Source): boolean {
  return !!source && isRun(source) && source.progress.state === "running";
}

/** Whether a run has yet to choose among networks. Until then it shows the first of them. */
export function isChoosing(source?: Source): boolean {
  return !!source && isRun(source) && source.progress.stage === "choosing";
}

export function needRun(source: Source): Run {
  if (isRun(source)) return source;
  throw new NothingToShow("This view needs the data, which a saved model does not carry.");
}

/** How much data there is, with its separate test set: 344 rows, or 1,200 characters. */
export function amountOf({ kind, rows, text }: Data, test?: Data): string {
  if (text && !text.list) return plural(text.characters, "character");
  return plural(rows + (test?.rows ?? 0), text ? "line" : kind === "images" ? "image" : "row");
}

export interface LayerRecipe {
  type: string;
  /** One for the layer, or one for each neuron. */
  activation?: string | string[];
  units?: number;
  filters?: number;
  kernel?: number;
  stride?: number;
  padding?: number | "same";
  size?: number;
  heads?: number;
  take?: string;
  tied?: boolean;
  connections?: number[][];
  layers?: LayerRecipe[];
}

/** The parts of a resolved recipe that views read. */
export interface Settings {
  layers: LayerRecipe[];
  loss: string;
  optimizer: { type: string; learningRate: number };
  batchSize: number | "all";
  epochs: number;
  l1?: number;
  l2?: number;
  seed: number;
  earlyStopping?: unknown;
  columns?: Record<string, string | { encode: string; base?: string }>;
  split?: { validation?: number; test?: number };
}

export function settingsOf(source: Source): Settings {
  return source.recipe as unknown as Settings;
}

/** The classes' names: their labels, or the words that a preset has for its own target's. */
export function classNames({ signature }: Source): string[] {
  const words = presets.find(
    ({ recipe, labelNames }) =>
      recipe.target === signature.targets[0] &&
      signature.labels.every((label) => labelNames && Object.hasOwn(labelNames, label)),
  )?.labelNames;
  return signature.labels.map((label) => words?.[label] ?? label);
}

/** The score to read first. */
export function headlineOf(source: Source): string {
  return (isRun(source) ? source : source.report).headline;
}

/** The probability from which the second of two classes is the answer. The core may have chosen it. */
export async function thresholdOf(source: Source): Promise<number> {
  return isRun(source) ? source.threshold() : (source.report.threshold ?? 0.5);
}

/** The recipe that a run was made from: as it was stated, and as the engine completed it. */
export const origins = new WeakMap<Run, { stated: Recipe; resolved: Recipe }>();

export function noteOrigin(run: Run, stated: Recipe): void {
  origins.set(run, { stated, resolved: run.recipe });
  const follow = () => {
    if (isChoosing(run)) return;
    run.removeEventListener("progress", follow);
    // A changed setting ends the choice too, and then the recipe is not the engine's alone.
    if (isRunning(run) || run.progress.step > 0) noteOrigin(run, stated);
  };
  if (isChoosing(run)) run.addEventListener("progress", follow);
}

export function numberColumns(source: Source): InputColumn[] {
  return source.signature.columns.filter((column) => column.type === "number");
}

/** Whether the inputs are two numbers, so that all of the network's answers fit in one picture. */
export function isPlanar(source: Source): boolean {
  return source.signature.columns.length === 2 && numberColumns(source).length === 2;
}

export interface ImageShape {
  height: number;
  width: number;
  channels: number;
}

export function imageShape(shape: readonly number[]): ImageShape | undefined {
  const [height, width, channels] = shape;
  return height && width && channels ? { height, width, channels } : undefined;
}

/** Whether pictures' files and cameras can be put to it. */
export function readsPictures({ signature: { picture, inputShape } }: Source): boolean {
  return [1, 3].includes(imageShape(picture?.shape ?? inputShape)?.channels ?? 0);
}

/** Whether the network reads digits as the pad prepares them: grey, light on dark. */
export function readsDigits({ signature }: Source): boolean {
  return (
    imageShape(signature.inputShape)?.channels === 1 && signature.labels.join("") === "0123456789"
  );
}

/** The span of a number column to draw: that of its values, with a margin. */
export function axisOf(source: Source, column: InputColumn) {
  const all = isRun(source) && source.data.columns.find(({ name }) => name === column.name);
  const { min = 0, max = 1 } = all || column;
  const few = !isRun(source) || source.data.rows < 20;
  const margin = (max - min || 1) * (few ? 0.25 : 0.06);
  return { column: column.name, min: min - margin, max: max + margin };
}

const queues = new WeakMap<Source, Promise<unknown>>();

/** Runs `job` after the other views' jobs on `source`, so that training waits for one at most. */
export function inTurn<Result>(source: Source, job: () => Promise<Result>): Promise<Result> {
  const result = (queues.get(source) ?? Promise.resolve()).then(job);
  queues.set(source, result.then(ignore, ignore));
  return result;
}

function ignore(): void {}

/** What the first layer reads: the encoded inputs, and then the learned ones. */
export function firstLayerNames({ signature }: Source): string[] {
  return [...signature.inputNames, ...(signature.embeddingNames ?? [])];
}
