import { formatNumber } from "../../engine/display/format.ts";
import type { Recipe } from "../../engine/index.ts";

/** The settings that a recipe's `earlierSettings` can hold. */
const settings = ["learningRate", "batchSize", "l1", "l2", "epochs"] as const;

type Setting = (typeof settings)[number];

export function lastValue(recipe: Recipe, setting: Setting) {
  return setting === "learningRate" ? recipe.optimizer?.learningRate : recipe[setting];
}

/** Each setting that changed before epoch `end`, with its course: "0.03, then 0.3 from epoch 12". */
export function changesIn(recipe: Recipe, end = Number.POSITIVE_INFINITY): [Setting, string][] {
  const unit = recipe.optimizer?.type === "mutation" ? "change" : "epoch";
  return settings.flatMap((setting) => {
    const earlier = recipe.earlierSettings?.filter((entry) => setting in entry) ?? [];
    const values = [...earlier.map((entry) => entry[setting]), lastValue(recipe, setting)];
    const later = earlier
      .filter(({ until }) => until < end)
      .map(({ until }, at) => `${values[at + 1]} from ${unit} ${formatNumber(until)}`);
    if (later.length > 3) later.splice(1, later.length - 2, `${later.length - 2} others`);
    return later.length > 0 ? [[setting, [values[0], ...later].join(", then ")]] : [];
  });
}
