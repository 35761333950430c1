// An author's recipe names the author's columns. A reader cannot edit it, so it gives way to their file.

import { plural } from "../../engine/display/format.ts";
import { sameName } from "../../engine/display/names.ts";
import { type Data, plan, type Recipe } from "../../engine/index.ts";
import { codeOf, mistake } from "../shared/mistakes.ts";

const mostNamed = 20;

function listOf(names: string[]): string {
  return names.slice(0, mostNamed).join(", ") + (names.length > mostNamed ? " and more" : "");
}

/** Whether the engine accepts a recipe. A fault of the file itself is thrown. */
async function suits(data: Data, recipe: Recipe): Promise<boolean> {
  try {
    await plan(data, recipe);
    return true;
  } catch (error) {
    if (["bad-recipe", "unknown-column"].includes(codeOf(error))) return false;
    throw error;
  }
}

function targetsIn(data: Data, recipe: Recipe): string[] {
  const names = data.columns.map(({ name }) => name);
  return [recipe.target ?? []].flat().map((wanted) => {
    const name = sameName(wanted, names);
    if (name !== undefined) return name;
    const found = names.length > 0 ? `Its columns are ${listOf(names)}.` : "It is not a table.";
    throw mistake(
      `This page predicts “${wanted}”, and ${data.name} has no column of that name. ${found}`,
      `Name the column to predict “${wanted}”, and choose the file again.`,
    );
  });
}

/** `recipe` without what it says of columns and values that `data` does not have. */
export async function fitRecipe(data: Data, recipe: Recipe): Promise<Recipe> {
  // What is wrong with a text, such as that it is too short, is best said by the engine.
  if (data.kind === "text") return { ...recipe, list: undefined };
  if (await suits(data, recipe)) return recipe;
  const targets = targetsIn(data, recipe);
  const { columns, positive, classWeights, derived, split, target, ...network } = recipe;
  const { group, time, ...shares } = split ?? {};
  const names = data.columns.map(({ name }) => name);
  let fitted: Recipe = targets.length > 0 ? { target: targets } : {};
  const keepIfItSuits = async (settings: Recipe) => {
    const suitable = await suits(data, { ...fitted, ...settings });
    if (suitable) fitted = { ...fitted, ...settings };
    return suitable;
  };

  for (const [wanted, entry] of Object.entries(columns ?? {})) {
    const name = sameName(wanted, names);
    if (name !== undefined) await keepIfItSuits({ columns: { ...fitted.columns, [name]: entry } });
  }
  if (split && !(await keepIfItSuits({ split }))) await keepIfItSuits({ split: shares });
  if (await keepIfItSuits(network)) {
    for (const [key, value] of Object.entries({ positive, classWeights, derived }))
      if (value !== undefined) await keepIfItSuits({ [key]: value });
    return fitted;
  }

  const column = data.columns.find(({ name }) => name === targets[0]);
  const values = column?.top?.map(({ value }) => value);
  const found = column
    ? ` Its “${column.name}” has ${plural(column.distinct, "different value")}${values ? ` (${listOf(values)})` : ""}.`
    : "";
  throw mistake(
    `The network on this page was built for other data, and does not fit ${data.name}.${found}`,
    `Choose a file with the same inputs and the same kind of answers as the page's own.`,
  );
}
