import { codeOf } from "../../elements/shared/mistakes.ts";
import {
  type Data,
  type LoadOptions,
  loadData,
  loadModel,
  loadPreset,
  type Model,
  type PresetInfo,
  plan,
  presets,
  type ReadOptions,
  type Recipe,
} from "../../engine/index.ts";
import { assignRoles } from "./files.ts";
import type { Project, Source } from "./project.ts";
import { isForText, layersOf, namesIn } from "./recipe.ts";

/** What a project's source gives: data, a saved model, or nothing until files are added. */
export interface Loaded {
  data?: Data;
  test?: Data;
  model?: Model;
  /** The model that training on the data goes on from. */
  from?: Model;
}

export async function loadSource(
  { source, name, camera, keepsProportions }: Project,
  files: File[] | undefined,
  options: Pick<LoadOptions, "onProgress" | "signal">,
): Promise<Loaded> {
  if (source.kind === "link" || camera?.collecting) return {};
  if (source.kind === "preset") {
    const { data, test } = await loadPreset(source.preset, { ...source.generation, ...options });
    return { data, test };
  }
  if (!files && source.kind === "files") return {};
  if (!files) throw new Error("The browser does not hold it any more. Drop the file here again.");
  if (source.kind === "model") return { model: await loadModel(files[0] as File) };

  const roles = assignRoles(dataFiles(source, files));
  const read: ReadOptions = { fit: keepsProportions ? undefined : "stretch", ...source.read };
  const data = await loadData(roles.data, { ...read, ...options, name });
  const loaded: Loaded = { data };
  try {
    loaded.test = roles.test ? await loadData(roles.test, { ...read, ...options }) : data.test;
    if (source.goesOn) loaded.from = await loadModel(files[0] as File);
    return loaded;
  } catch (error) {
    release(loaded);
    throw error;
  }
}

export function dataFiles(source: Source, files: File[]): File[] {
  return source.kind === "files" && source.goesOn ? files.slice(1) : files;
}

export function release({ data, test, model, from }: Loaded) {
  for (const held of [data, test, model, from]) held?.dispose();
}

export function findPreset(name: string): PresetInfo | undefined {
  return presets.find((preset) => preset.name === name);
}

/**
 * Plans a recipe, and gives the separate test set that goes with it. One that lacks a column, as
 * those of competitions lack the target, is set aside with a note.
 */
export async function planWithTest(data: Data, recipe: Recipe, { test, from }: Loaded) {
  try {
    return { plan: await plan(data, recipe, { test, from }), test };
  } catch (error) {
    if (!test || codeOf(error) !== "unknown-column") throw error;
    const alone = await plan(data, recipe, { from });
    alone.notes.unshift(
      `"${test.name}" lacks the target or another column, so the test rows come from "${data.name}". You can score it at the Use step.`,
    );
    return { plan: alone, test: undefined };
  }
}

/** Whether a recipe is meant for such data: a table with every column that it names, a text or images. */
export function suits(recipe: Recipe, data: Data): boolean {
  const named = namesIn(recipe).columns;
  const isOpen = !recipe.task && !recipe.layers;
  if (data.kind !== "table") {
    return named.length === 0 && (isOpen || isForText(recipe) === (data.kind === "text"));
  }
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
