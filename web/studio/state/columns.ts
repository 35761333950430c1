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
  const entry = entryOf(bench.chosen, name);
  // An embedding has other settings than one-hot inputs have, and a text others again.
  const kinds = [encode, entryOf(bench.recipe, name).encode];
  if (
    encode !== "ignore" &&
    kinds.some((kind) => kind === "text" || kind === "characters" || kind === "embedding")
  ) {
    return bench.edit([
      ["columns", name],
      { ...pick(entry, encode === "characters" ? [] : ["flagMissing"]), encode },
    ]);
  }
  const own = type === "text" && encode !== "ignore" ? undefined : type;
  return bench.edit([["columns", name], own ? { ...entry, type, encode } : encode]);
}

export function setType(bench: Workbench, name: string, type: unknown, used: boolean) {
  const resolved = entryOf(bench.recipe, name);
  const ignored = resolved.encode ? resolved.encode === "ignore" : !used;
  const alike = [statedType(bench, name), type].every((is) => is === "number" || is === "date");
  const kept = pick(entryOf(bench.chosen, name), alike ? ofQuantities : ["flagMissing"]);
  return bench.edit([["columns", name], { type, ...kept, ...(ignored && { encode: "ignore" }) }]);
}
