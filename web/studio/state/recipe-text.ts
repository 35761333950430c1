import type { Recipe } from "../../engine/index.ts";
import { keysOf } from "./faults.ts";
import { isObject } from "./recipe.ts";

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const entries = entriesOf(value);
  return entries.length ? `{ ${entries.join(", ")} }` : "{}";
}

function entriesOf(
  object: object,
  write: (value: unknown, key: string) => string = inline,
): string[] {
  return Object.entries(object).map(
    ([key, value]) => `${JSON.stringify(key)}: ${write(value, key)}`,
  );
}

export function block(entries: string[], [open, close]: string, indent = ""): string {
  if (!entries.length) return `${open}${close}`;
  return `${open}\n${entries.map((entry) => `${indent}  ${entry}`).join(",\n")}\n${indent}${close}`;
}

/** A line for each item, and for each layer within one. */
function lines(items: unknown[], indent: string): string {
  const write = (value: unknown, key: string) =>
    key === "layers" && Array.isArray(value) ? lines(value, `${indent}  `) : inline(value);
  const line = (item: unknown) =>
    isObject(item) && item.layers ? `{ ${entriesOf(item, write).join(", ")} }` : inline(item);
  return block(items.map(line), "[]", indent);
}

/** A recipe as people write it: a line for each setting, and for each layer and column. */
export function recipeText(recipe: Recipe): string {
  const write = (value: unknown, key: string) => {
    if (Array.isArray(value) && value.some(isObject)) return lines(value, "  ");
    return key === "columns" && isObject(value)
      ? block(entriesOf(value), "{}", "  ")
      : inline(value);
  };
  return block(entriesOf(recipe, write), "{}");
}

/** The line of `text`, counted from 0, that an error's path points to, as far as can be told. */
export function lineOfFault(text: string, path = ""): number | undefined {
  const [whole, line] = path.split(":");
  if (whole === "recipe") return line ? Number(line) - 1 : undefined;
  const [key, inner] = keysOf(path);
  let at = text.indexOf(`"${key}"`);
  if (at < 0) return undefined;
  if (typeof inner === "string") at = Math.max(at, text.indexOf(JSON.stringify(inner), at));
  if (typeof inner === "number") {
    // An item of the list begins wherever a bracket opens one level inside it.
    let depth = 0;
    const items = [...text.slice(at).matchAll(/"(?:[^"\\]|\\.)*"|[[\]{}]/g)].filter(([mark]) => {
      if ("]}".includes(mark)) depth--;
      return "[{".includes(mark) && ++depth === 2;
    });
    at += items[inner]?.index ?? 0;
  }
  return text.slice(0, at).split("\n").length - 1;
}
