// Makes a trainer's next run when a reader changes a setting.
import { createRun, type PresetInfo, type Recipe, type Run } from "../../engine/index.ts";
import { type Layer, type Path, pick, valueAt, withValue } from "../shared/recipe-paths.ts";
import { noteOrigin, type Source } from "../shared/source.ts";
import type { TrainerSession } from "../shared/trainer-link.ts";
import { hasOwnData, open, presetOf, statedRecipe } from "../trainer/open.ts";
import type { Setup } from "../trainer/setup.ts";
import { allUnwired, networkSettings } from "./network.ts";

/** What the readers of one trainer have changed. */
interface Changes {
  /** The layers before any change. Each is made to these, so a removed layer can come back. */
  layers: Layer[];
  chosen: Map<string, unknown>;
}

const changes = new WeakMap<TrainerSession, Changes>();

export const rowSettings = ["size", "noise"];

/** The preset that makes a session's rows, if one does. Other data takes `size` from its recipe. */
export function generatorOf({ setup, usesReadersFile }: TrainerSession): PresetInfo | undefined {
  const preset =
    hasOwnData(setup as Setup) || usesReadersFile ? undefined : presetOf(setup as Setup);
  return preset?.generated ? preset : undefined;
}

/** These only steer what a recipe leaves open, so they need the author's and not the resolved one. */
const steering = ["effort", "target", "task", "base", "embedColumns"];

export function chosenOn(session: TrainerSession): ReadonlyMap<string, unknown> {
  return changes.get(session)?.chosen ?? new Map();
}

export function pathOf(name: string): Path {
  return name
    .split(".")
    .map((key, at, all) => (all[at - 1] === "layers" && /^\d+$/.test(key) ? Number(key) : key));
}

const isOfLayers = (name: string) =>
  Object.hasOwn(networkSettings, name) || name.startsWith("layers");

function layersAfter({ layers: first, chosen }: Changes, run: Run): Layer[] {
  // A reader's file may have other classes than the author's data.
  const units = (run.recipe.layers as Layer[]).at(-1)?.units;
  let layers = withValue(first, [first.length - 1, "units"], units);
  for (const [name, { write }] of Object.entries(networkSettings))
    if (chosen.has(name)) layers = write(layers, chosen.get(name) as never);
  for (const [name, value] of chosen) {
    const [key, ...path] = pathOf(name);
    if (key === "layers" && valueAt(layers, path.slice(0, -1)))
      layers = withValue(layers, path, value);
  }
  const resizes = [...chosen.keys()].some((name) => /^(derived|columns)|\.units$/.test(name));
  return resizes ? allUnwired(layers) : layers;
}

function recipeAfter(next: Changes, name: string, run: Run, authors: Recipe): Recipe {
  const value = next.chosen.get(name);
  if (steering.includes(name)) {
    const steered = Object.fromEntries([...next.chosen].filter(([key]) => steering.includes(key)));
    next.chosen = new Map(
      [...next.chosen].filter(([key]) => steering.includes(key) || rowSettings.includes(key)),
    );
    return { ...authors, size: run.recipe.size, ...steered };
  }
  // The resolved recipe, so that one change moves no default. The loss still follows the output.
  const loss =
    next.chosen.get("loss") ?? (name.startsWith("layers") ? authors.loss : run.recipe.loss);
  let recipe = { ...run.recipe, loss, earlierSettings: undefined } as Recipe;
  if (isOfLayers(name) || /^(derived|columns)/.test(name))
    recipe = withValue(recipe, ["layers"], layersAfter(next, run));
  if (isOfLayers(name)) return recipe;
  const rate =
    name === "optimizer" ? pick(run.recipe.optimizer ?? {}, ["learningRate"]) : undefined;
  return withValue(recipe, pathOf(name), rate ? { ...rate, ...(value as object) } : value);
}

/** Starts the session's run afresh with one setting changed. A refusal changes nothing. */
export function revise(session: TrainerSession, name: string, value: unknown): Promise<void> {
  return session.rebuild(async (run): Promise<Source> => {
    const setup = session.setup as Setup;
    const { layers, chosen } = changes.get(session) ?? {
      layers: run.recipe.layers as Layer[],
      chosen: [],
    };
    const next: Changes = { layers, chosen: new Map([...chosen, [name, value]]) };
    const authors = statedRecipe(setup);
    let source: Source;
    if (rowSettings.includes(name) && generatorOf(session)) {
      // Added points may have made the test rows a set of their own.
      const test = next.chosen.get("split.test") ?? valueAt(authors, ["split", "test"]);
      const recipe = withValue(
        { ...run.recipe, earlierSettings: undefined },
        ["split", "test"],
        test,
      );
      const rows = pick(Object.fromEntries(next.chosen), rowSettings);
      source = await open({ ...setup, ...rows, recipe }, undefined, {});
    } else {
      const recipe = recipeAfter(next, name, run, authors);
      source = await createRun(run.data, recipe, { test: run.test });
      noteOrigin(source, recipe);
    }
    if (steering.includes(name)) next.layers = source.recipe.layers as Layer[];
    changes.set(session, next);
    return source;
  });
}
