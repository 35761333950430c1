import {
  isObject,
  type Layer,
  type Path,
  type Settings,
  same,
  valueAt,
  without,
} from "../../elements/shared/recipe-paths.ts";
import type { Recipe } from "../../engine/index.ts";

export * from "../../elements/shared/recipe-paths.ts";

/** The settings in which two recipes differ. Lists are compared whole. */
export function differences(a: unknown, b: unknown, path: Path = []): Path[] {
  if (!isObject(a) || !isObject(b)) return same(a, b) ? [] : [path];
  const keys = new Set([...Object.keys(a), ...Object.keys(b)]);
  return [...keys].flatMap((key) =>
    differences(valueAt(a, [key]), valueAt(b, [key]), [...path, key]),
  );
}

/** A path as the engine's errors write it: `layers[2].units`. */
export function placeOf(path: Path): string {
  return path
    .map((key, index) => (typeof key === "number" ? `[${key}]` : index ? `.${key}` : key))
    .join("");
}

export function layersOf(recipe: Recipe): Layer[] {
  const { layers } = recipe as Settings;
  return Array.isArray(layers) ? layers.filter((layer): layer is Layer => isObject(layer)) : [];
}

export function targetsOf(recipe: Recipe): string[] {
  return [recipe.target ?? []].flat();
}

/** Whether a recipe learns a whole text, and not a table's column. */
export function isForText({ task, target }: Recipe): boolean {
  return task === "language" && target === undefined;
}

/** The columns by which the split keeps rows together, or orders them. */
export function splitColumns(recipe: Recipe, key: "group" | "time"): string[] {
  const rule = valueAt(recipe, ["split", key]);
  return [valueAt(rule, ["columns"]) ?? rule].flat().filter((name) => typeof name === "string");
}

/** The columns that a recipe names, and the category values that it spells out. */
export function namesIn(recipe: Recipe): { columns: string[]; values: string[] } {
  const setting = (...path: Path) => valueAt(recipe, path);
  const keys = (value: unknown) => (isObject(value) ? Object.keys(value) : []);
  const texts = (...values: unknown[]) => [
    ...new Set(values.flat().filter((value) => typeof value === "string")),
  ];
  const columns = keys(setting("columns"));
  return {
    columns: texts(
      recipe.target,
      columns,
      splitColumns(recipe, "group"),
      splitColumns(recipe, "time"),
    ),
    values: texts(
      setting("positive"),
      keys(setting("classWeights")),
      ...columns.map((name) => setting("columns", name, "base")),
    ),
  };
}

/** The settings that say what the data means, as against how to learn from it. */
export const dataSettings = [
  "target",
  "task",
  "positive",
  "scaleTarget",
  "clipTarget",
  "matchCase",
  "columns",
  "derived",
  "pictureSize",
  "context",
  "list",
  "split",
  "base",
];

/**
 * `chosen` with the network and its training as they were resolved. Defaults depend on one another
 * and on the seed, so without this one edit could change settings that the user never touched. The
 * loss stays free, to follow the output layer.
 */
export function pinned(chosen: Recipe, resolved: Recipe = {}): Recipe {
  const free = [...dataSettings, "loss", ...Object.keys(chosen)];
  return { ...chosen, ...without(resolved, free) };
}
