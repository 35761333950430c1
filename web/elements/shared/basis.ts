import type { Recipe, Report, Run } from "../../engine/index.ts";

/** What a result can be computed from. Equal text stands for the same thing. */
export interface Basis {
  /** What is predicted, and which rows are held out. */
  split: string;
  /** Every setting but the threshold. */
  recipe: string;
  threshold: string;
  weights: string;
}

export type Aspect = keyof Basis;

/** Short text that stands for a value of any size. Two values share it once in about 2⁶⁴. */
export function digest(value: unknown): string {
  const text = JSON.stringify(value) ?? "";
  let [low, high] = [1, 2];
  for (let at = 0; at < text.length; at++) {
    // Each half takes in the other's upper bits, which a product alone never carries down.
    low = Math.imul(low ^ text.charCodeAt(at) ^ (high >>> 15), 0x9e3779b1);
    high = Math.imul(high ^ low ^ (low >>> 13), 0x85ebca6b);
  }
  return `${(low >>> 0).toString(36)}.${(high >>> 0).toString(36)}`;
}

/** A resolved recipe with its split's seed written out, whether or not it was stated. */
export function withSplitSeed(recipe: Recipe): Recipe {
  return { ...recipe, split: { ...recipe.split, seed: recipe.split?.seed ?? recipe.seed } };
}

/** Runs on one data set have the same rows in each part when they agree in this. */
export function splitOf({ recipe, rows }: Pick<Report, "recipe" | "rows">): string {
  const { target, task, split, columns } = withSplitSeed(recipe);
  const dealt = !split?.time && rows.validation + rows.test > 0;
  // Rows that stay together for being identical are compared by their inputs.
  const compared = split?.group === true ? columns : undefined;
  return digest([target, task, rows, { ...split, seed: dealt && split?.seed }, compared]);
}

/** Leaves out the threshold, which changes no weight. */
export function settingsKey(recipe: Recipe): string {
  return digest({ ...withSplitSeed(recipe), threshold: undefined });
}

/** A recipe may name thousands of columns, and a run keeps the same one until it changes. */
const ofRecipe = new WeakMap<Recipe, Omit<Basis, "weights">>();
const editedWeights = new WeakMap<Run["progress"], string>();

/** A recipe and a step give the same weights each time. Other weights are like no others. */
function weightsOf({ progress }: Run): string {
  const { state, step, loss, edited } = progress;
  if (!edited && state !== "running") return `${step} ${state} ${loss}`;
  const name = editedWeights.get(progress) ?? String(Math.random());
  editedWeights.set(progress, name);
  return name;
}

export function basisOf(run: Run): Basis {
  const { recipe } = run;
  const fixed = ofRecipe.get(recipe) ?? {
    split: splitOf(run),
    recipe: settingsKey(recipe),
    threshold: String(recipe.threshold),
  };
  ofRecipe.set(recipe, fixed);
  return { ...fixed, weights: weightsOf(run) };
}
