import {
  type Data,
  type LoadOptions,
  loadData,
  loadModel,
  loadPreset,
  type Model,
  type Plan,
  type PresetInfo,
  presets,
  type Recipe,
} from "../../engine/index.ts";
import { assignRoles } from "./files.ts";
import type { Project } from "./project.ts";
import { layersOf, namesIn } from "./recipe.ts";

/** What a project's source gives: data, a saved model, or nothing until files are added. */
export interface Loaded {
  data?: Data;
  test?: Data;
  model?: Model;
}

export async function loadSource(
  { source, name }: Project,
  files: File[] | undefined,
  options: Pick<LoadOptions, "onProgress" | "signal">,
): Promise<Loaded> {
  if (source.kind === "link") return {};
  if (source.kind === "preset") {
    const { data, test } = await loadPreset(source.preset, { ...source.generation, ...options });
    return { data, test };
  }
  if (!files && source.kind === "files") return {};
  if (!files) throw new Error("The browser does not hold it any more. Drop the file here again.");
  if (source.kind === "model") return { model: await loadModel(files[0] as File) };

  const roles = assignRoles(files);
  const data = await loadData(roles.data, { ...source.read, ...options, name });
  try {
    return {
      data,
      test: roles.test && (await loadData(roles.test, { ...source.read, ...options })),
    };
  } catch (error) {
    data.dispose();
    throw error;
  }
}

export function release({ data, test, model }: Loaded) {
  for (const held of [data, test, model]) held?.dispose();
}

export function findPreset(name: string): PresetInfo | undefined {
  return presets.find((preset) => preset.name === name);
}

/** False for a table that lacks the recipe's target, or whose recipe names none. */
export function hasTargets(data: Data, recipe: Recipe): boolean {
  return data.kind !== "table" || suits({ target: recipe.target }, data);
}

/** The separate test set. A table without the target, as competitions hand out, is none. */
export function testFor({ test }: Loaded, recipe: Recipe = {}): Data | undefined {
  return test && hasTargets(test, recipe) ? test : undefined;
}

/** What reading and the recipe have dropped, changed or noticed. */
export function notesOn({ data, test }: Loaded, plan?: Plan): string[] {
  const notes = [...new Set([...(data?.notes ?? []), ...(plan?.notes ?? [])])];
  if (!test || !plan || hasTargets(test, plan.recipe)) return notes;
  return [
    `"${test.name}" lacks the target, so it is no test set. Score it at the Use step.`,
    ...notes,
  ];
}

/** Whether a recipe is meant for such data: a table with every column that it names, or images. */
export function suits(recipe: Recipe, data: Data): boolean {
  const named = namesIn(recipe).columns;
  if (data.kind !== "table") return named.length === 0;
  const present = new Set(data.columns.map((column) => column.name));
  return named.length > 0 && named.every((name) => present.has(name));
}

/** The presets whose recipes can be tried on a user's data. */
export function presetsFor(data: Data): PresetInfo[] {
  return presets.filter(({ kind, recipe }) =>
    kind === "images"
      ? data.kind === "images" && layersOf(recipe).at(-1)?.units === data.classes?.length
      : kind === "table" && namesIn(recipe).columns.length > 1 && suits(recipe, data),
  );
}
