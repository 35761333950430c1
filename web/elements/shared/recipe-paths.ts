// Reading and replacing one setting of a recipe.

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

export function pick<T extends object>(settings: T, keys: readonly string[]): T {
  return Object.fromEntries(Object.entries(settings).filter(([key]) => keys.includes(key))) as T;
}

export function without<T extends object>(settings: T, keys: readonly string[]): T {
  return Object.fromEntries(Object.entries(settings).filter(([key]) => !keys.includes(key))) as T;
}

/** A layer without the settings that fit only one size of it and of its input. */
export function unwired(layer: Layer): Layer {
  return without(layer, ["connections", "weights", "biases"]);
}
