import type { Recipe } from "../../engine/index.ts";

/** The way to one setting of a recipe: `["layers", 2, "units"]`. */
export type Path = readonly (string | number)[];
export type Settings = Record<string, unknown>;

export interface Layer extends Settings {
  type: string;
  units?: number;
  activation?: string;
  layers?: Layer[];
}

function isContainer(value: unknown): value is Settings {
  return typeof value === "object" && value !== null;
}

export function isObject(value: unknown): value is Settings {
  return isContainer(value) && !Array.isArray(value);
}

export function same(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce(
    (value, key) => (isContainer(value) && Object.hasOwn(value, key) ? value[key] : undefined),
    root,
  );
}

/**
 * A copy of `root` with `value` at `path`, or without that setting when `value` is undefined.
 * A list or a typed object that `root` leaves to the defaults is first taken from `resolved`,
 * because one item of it means nothing alone.
 */
export function withValue<T>(root: T, path: Path, value: unknown, resolved?: unknown): T {
  const [key, ...rest] = path;
  if (key === undefined) return value as T;
  const whole = Array.isArray(resolved) || typeof valueAt(resolved, ["type"]) === "string";
  const parent = isContainer(root) ? root : whole ? resolved : {};
  const child = withValue(valueAt(parent, [key]), rest, value, valueAt(resolved, [key]));
  if (Array.isArray(parent)) return parent.with(Number(key), child) as T;
  const copy = { ...(parent as Settings), [key]: child };
  if (child === undefined) delete copy[key];
  return copy as T;
}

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

export function pick<T extends object>(settings: T, keys: readonly string[]): T {
  return Object.fromEntries(Object.entries(settings).filter(([key]) => keys.includes(key))) as T;
}

export function without<T extends object>(settings: T, keys: readonly string[]): T {
  return Object.fromEntries(Object.entries(settings).filter(([key]) => !keys.includes(key))) as T;
}

/**
 * `chosen` with the network and its training as they were resolved. Defaults depend on one another
 * and on the seed, so without this one edit could change settings that the user never touched. The
 * loss stays free, to follow the output layer.
 */
export function pinned(chosen: Recipe, resolved: Recipe = {}): Recipe {
  const free = [...dataSettings, "loss", ...Object.keys(chosen)];
  return { ...chosen, ...without(resolved, free) };
}
