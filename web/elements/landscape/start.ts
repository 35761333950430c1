import { createRun, type Recipe, type Run, type WeightPlace } from "../../engine/index.ts";
import { layerAt } from "../shared/layers.ts";
import type { Layer } from "../shared/recipe-paths.ts";
import { setWeightAt } from "../shared/weight-names.ts";

/** A run like this one, whose recipe starts some weights at other values. `run` is used up. */
export async function startingAt(run: Run, starts: [WeightPlace, number][]): Promise<Run> {
  await run.replay();
  for (const [place, value] of starts) await setWeightAt(run, place, value);
  const recipe: Recipe = { ...structuredClone(run.recipe), earlierSettings: undefined };
  for (const { shape, weights, biases, ...place } of await run.weights()) {
    const [units = 0, inputs = 0] = shape;
    const row = (_: unknown, unit: number) => [
      ...weights.subarray(unit * inputs, (unit + 1) * inputs),
    ];
    Object.assign(layerAt(recipe.layers as Layer[], place) ?? {}, {
      weights: Array.from({ length: units }, row),
      biases: biases.length > 0 ? [...biases] : undefined,
    });
  }
  return createRun(run.data, recipe, { test: run.test });
}
