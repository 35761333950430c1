// A change of what is predicted, which leaves the rest of a recipe as it is.

import { unwired } from "../../elements/shared/recipe-paths.ts";
import { type Data, type Plan, plan, type Recipe } from "../../engine/index.ts";
import { refitted } from "./layers.ts";
import {
  dataSettings,
  isObject,
  type Layer,
  layersOf,
  pick,
  same,
  splitColumns,
  targetsOf,
  without,
  withValue,
} from "./recipe.ts";

/** Settings that mean something for only one target and task. */
const ofTarget = [
  "target",
  "task",
  "positive",
  "scaleTarget",
  "clipTarget",
  "threshold",
  "earlierSettings",
];

/** `chosen` for other targets, without what it says of those columns or of ones that are gone. */
export function withTargets(chosen: Recipe, data: Data, targets: string[], task?: Recipe["task"]) {
  const others = new Set(data.columns.map(({ name }) => name));
  for (const name of targets) others.delete(name);
  const { columns, derived, split, classWeights } = chosen;
  const recipe = without(chosen, isObject(classWeights) ? [...ofTarget, "classWeights"] : ofTarget);
  if (columns) {
    const entries = Object.entries(columns).filter(([name]) => others.has(name));
    recipe.columns = Object.fromEntries(entries);
  }
  if (derived) {
    recipe.derived = derived.filter(
      (input) => typeof input === "string" || input.of.every((name) => others.has(name)),
    );
  }
  const stale = (["group", "time"] as const).filter((key) =>
    splitColumns(chosen, key).some((name) => !others.has(name)),
  );
  if (split) recipe.split = without(split, stale);
  const target = targets.length > 1 ? targets : targets[0];
  return withValue(withValue(recipe, ["target"], target), ["task"], task);
}

function answersOf({ task, classes, recipe, inputShape }: Plan) {
  if (task === "reconstruction") return [task, inputShape];
  return [task, classes?.length ?? targetsOf(recipe).length];
}

/**
 * `recipe` with the output that its target needs on `data`. The engine says which that is. `before`
 * is the plan that the layers were made for, and an output that suits both stays as it is.
 */
export async function withFittingOutput(recipe: Recipe, data: Data, before?: Plan) {
  if (!recipe.layers && !recipe.loss && !recipe.classWeights) return recipe;
  // A stated optimiser spares the engine its contest between networks.
  const probe: Recipe = { ...pick(recipe, dataSettings), optimizer: { type: "sgd" } };
  const usual = await plan(data, probe).catch(() => undefined);
  if (!usual) return recipe; // The whole recipe is refused for the same cause, in its place.

  const sameAnswers = before && same(answersOf(before), answersOf(usual));
  const fitted = without(recipe, [
    ...(sameAnswers ? [] : ["loss"]),
    ...(usual.task !== "classification" ? ["classWeights"] : []),
  ]);
  let layers = layersOf(recipe);
  if (!layers.length) return fitted;
  if (!same(before?.inputNames, usual.inputNames)) {
    const first = layers.findIndex(({ type }) => type === "dense");
    layers = layers.map((layer, index) => (index === first ? unwired(layer) : layer));
  }
  if (!sameAnswers) {
    const { units, activation } = layersOf(usual.recipe).at(-1) as Layer;
    const last = layers.at(-1) as Layer;
    const output = { ...(last.type === "dense" && without(last, ["combine"])), units, activation };
    layers = refitted(layers.with(-1, { type: "dense", ...output }), layers);
  }
  return withValue(fitted, ["layers"], layers);
}
