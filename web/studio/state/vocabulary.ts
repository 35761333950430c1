// The names that the engine's messages may use, and what the page calls each of them.
import { titleOf } from "../../elements/shared/names.ts";
import type { Path } from "./recipe.ts";
import type { Schema } from "./schema.ts";

/** The labels of the options for reading a file. Their paths start with `read`. */
export const readingLabels = {
  separator: "Separator",
  header: "Header",
  decimal: "Decimal mark",
  dateOrder: "Date order",
  encoding: "Encoding",
  sheet: "Sheet",
  missing: "Missing values",
};

/** Values whose menus do not show them by `titleOf`. */
const valueLabels = new Map([
  ["standardize", "Input, standardised"],
  ["raw", "Input, as it is"],
  ["oneHot", "Input, one-hot"],
  ["binary", "Input, 0 or 1"],
  ["ignore", "Ignored"],
  ["dmy", "Day first"],
  ["mdy", "Month first"],
  ["ymd", "Year first"],
]);

export function labelOf(value: unknown): string {
  return valueLabels.get(String(value)) ?? titleOf(value);
}

/** Where each setting is, by its own key. A layer's or a column's lacks the index or the name. */
export const settingPaths = new Map<string, Path>(
  Object.keys(readingLabels).map((key) => [key, ["read", key]]),
);

/** Every value that a setting takes by name. */
export const settingValues = new Set(valueLabels.keys());

/** Takes in the names of the recipe's schema, so that a new setting needs no entry here. */
export function learnSettings(root: Schema) {
  // Level by level, so that `seed` is the recipe's own and not the split's.
  const queue: [Schema | undefined, Path][] = [[root, []]];
  for (const [schema, path] of queue) {
    if (!schema) continue;
    for (const value of [schema.const, schema.enum, schema.examples].flat()) {
      if (typeof value === "string") settingValues.add(value);
    }
    const { items, additionalProperties, anyOf = [], oneOf = [], properties = {} } = schema;
    for (const inner of [items, additionalProperties, ...anyOf, ...oneOf])
      queue.push([inner, path]);
    for (const [key, inner] of Object.entries(properties)) {
      if (!settingPaths.has(key)) settingPaths.set(key, [...path, key]);
      queue.push([inner, [...path, key]]);
    }
  }
}

export function titleAt(path: Path): string {
  const key = path.at(-1) as keyof typeof readingLabels;
  return path[0] === "read" ? readingLabels[key] : titleOf(key);
}
