import type { ReadOptions } from "../../../bindings/types/data.ts";
import type { Recipe } from "../../../bindings/types/recipe.ts";
import { messageOf, refusal } from "../errors.ts";
import { wrongArgument } from "./arguments.ts";
import { homeWorker } from "./engine.ts";

/** JSON text for the core, which does all the checking. */
export function recipeText(recipe: Recipe | string): string {
  if (typeof recipe === "string") return recipe;
  if (recipe instanceof Promise) throw wrongArgument(recipe, "a recipe");
  try {
    return JSON.stringify(recipe, (_, value) =>
      ArrayBuffer.isView(value) ? Array.from(value as Float32Array) : value,
    );
  } catch (error) {
    throw refusal(
      "bad-recipe",
      `The recipe is not plain JSON: ${messageOf(error)}`,
      undefined,
      "recipe",
    );
  }
}

/** What a recipe says of its file: a target is a table's column, and a language is a text's. */
export function kindFor(recipe: string): ReadOptions["kind"] {
  if (recipe.length > 2 ** 24) return undefined; // The core refuses it, without parsing.
  try {
    const { target, task } = JSON.parse(recipe);
    if (target || task) return target || task !== "language" ? "table" : "text";
  } catch {
    // The core refuses it, and says where.
  }
  return undefined;
}

/** The JSON Schema of a recipe: every setting, with its description, range and default. */
export async function recipeSchema(): Promise<Record<string, unknown>> {
  return (await homeWorker()).ask((service) => service.schema());
}
