// The settings and values that the engine's texts may name, and what the page calls each of them.

import { namedValues, type Schema, variants } from "../../elements/shared/schema.ts";
import { titleOf } from "../../engine/display/names.ts";
import type { Path } from "./recipe.ts";

/** The labels of the options for reading a file. Their paths start with `options`. */
export const readingLabels = {
  kind: "Read as",
  separator: "Separator",
  header: "Header",
  decimal: "Decimal mark",
  dateOrder: "Date order",
  encoding: "Encoding",
  fit: "Other proportions",
  sheet: "Sheet",
  missing: "Missing values",
};

const readingValues: Record<string, unknown[]> = {
  header: [true, false],
  decimal: [".", ","],
  dateOrder: ["dmy", "mdy", "ymd"],
};

/** Values whose menus do not show them by `titleOf`. */
const valueLabels = new Map([
  ["standardize", "Input, standardised"],
  ["raw", "Input, as it is"],
  ["oneHot", "Input, one-hot"],
  ["binary", "Input, 0 or 1"],
  ["embedding", "Input, embedded"],
  ["text", "Input, by its words"],
  ["characters", "Input, by its characters"],
  ["ignore", "Ignored"],
  ["dmy", "Day first"],
  ["mdy", "Month first"],
  ["ymd", "Year first"],
  [".", "Point"],
  [",", "Comma"],
]);

export function labelOf(value: unknown): string {
  return valueLabels.get(String(value)) ?? titleOf(value);
}

export interface Setting {
  /** That of a layer's or a column's setting lacks the index or the name. */
  path: Path;
  /** The values that it takes by name, by their JSON. */
  values: Map<string, unknown>;
}

function byJson(values: unknown[]) {
  return new Map(values.map((value) => [JSON.stringify(value), value]));
}

/** Every setting, by its own key. */
export const settingsByKey = new Map<string, Setting>(
  Object.keys(readingLabels).map((key) => [
    key,
    { path: ["options", key], values: byJson(readingValues[key] ?? []) },
  ]),
);

/** The keys of a column's own settings. One may also be a key of the recipe, as `base` is. */
export const columnKeys = new Set<string>();

/** Whether some setting takes this name as its value. */
export function isValue(name: string): boolean {
  return [...settingsByKey.values()].some(({ values }) => values.has(JSON.stringify(name)));
}

/** Takes in the names of the recipe's schema, so that a new setting needs no entry here. */
export function learnSettings(root: Schema) {
  // Level by level, so that `seed` is the recipe's own and not the split's.
  const queue: [Schema | undefined, Path][] = [[root, []]];
  for (const [schema, path] of queue) {
    if (!schema) continue;
    const key = path.at(-1);
    if (typeof key === "string") {
      if (path.length > 1 && path[0] === "columns") columnKeys.add(key);
      const setting = settingsByKey.get(key) ?? { path, values: new Map() };
      const values = byJson([...namedValues(schema), ...variants(schema).keys()]);
      settingsByKey.set(key, { ...setting, values: new Map([...setting.values, ...values]) });
    }
    const { items, additionalProperties, anyOf = [], oneOf = [], properties = {} } = schema;
    for (const inner of [items, additionalProperties, ...anyOf, ...oneOf])
      queue.push([inner, path]);
    for (const [key, inner] of Object.entries(properties)) queue.push([inner, [...path, key]]);
  }
}

export function titleAt(path: Path): string {
  const key = path.findLast((key) => typeof key === "string") as keyof typeof readingLabels;
  return path[0] === "options" ? readingLabels[key] : titleOf(key);
}
