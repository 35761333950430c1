// Edits to one column's entry in a recipe, each of which leaves the entry's other settings alone.
import { isObject, pick, type Settings, valueAt } from "./recipe.ts";
import type { Workbench } from "./workbench.ts";

/** The settings that a number and a date have in common. */
const ofQuantities = ["encode", "clip", "impute", "flagMissing"];

function entryOf(recipe: object, name: string): Settings {
  const entry = valueAt(recipe, ["columns", name]);
  return isObject(entry) ? entry : entry ? { encode: entry } : {};
}

/** The type that the recipe gives a column. Of an ignored one, only the user's choice has it. */
export function statedType({ recipe, chosen }: Workbench, name: string): unknown {
  return entryOf(recipe, name).type ?? entryOf(chosen, name).type;
}

export function setEncoding(bench: Workbench, name: string, encode: unknown) {
  const type = statedType(bench, name);
  const entry = type ? { ...entryOf(bench.chosen, name), type, encode } : encode;
  return bench.edit([["columns", name], entry]);
}

export function setType(bench: Workbench, name: string, type: unknown, used: boolean) {
  const resolved = entryOf(bench.recipe, name);
  const ignored = resolved.encode ? resolved.encode === "ignore" : !used;
  const alike = [statedType(bench, name), type].every((is) => is === "number" || is === "date");
  const kept = pick(entryOf(bench.chosen, name), alike ? ofQuantities : ["flagMissing"]);
  return bench.edit([["columns", name], { type, ...kept, ...(ignored && { encode: "ignore" }) }]);
}
