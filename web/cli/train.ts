import { createReadStream } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { buffer } from "node:stream/consumers";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { contentsOf } from "../elements/shared/contents.ts";
import {
  configureEngine,
  createRun,
  type Data,
  loadPreset,
  type Model,
  plan,
  presets,
  type ReadOptions,
  type Recipe,
  train,
} from "../engine/index.ts";
import { saveCheckpoint } from "./checkpoint.ts";
import { checkDistinct, checkOutput, refuse, writeOrRescue } from "./files.ts";
import { trainingProgress } from "./progress.ts";
import { blame, readData, readModel } from "./read.ts";
import { beforeStopping } from "./signals.ts";
import { print, printJson, Refusal, say } from "./terminal.ts";

interface Options extends ReadOptions {
  preset?: string;
  recipe?: string;
  target?: string[];
  task?: string;
  labels?: string;
  test?: string;
  testLabels?: string;
  size?: number;
  seed?: number;
  effort?: string;
  base?: string;
  epochs?: number;
  folds?: number;
  refit?: boolean;
  threads?: number;
  out?: string;
  report?: string;
  reportCells?: boolean;
  resume?: string;
  from?: string;
  printRecipe?: boolean;
  json?: boolean;
}

interface Start {
  data: Data;
  test?: Data;
  recipe?: Recipe;
}

/** The data to train on, with the preset's recipe if one is named. */
async function readStart(file: string | undefined, options: Options): Promise<Start> {
  const { preset, labels } = options;
  if (file === undefined) {
    if (labels !== undefined)
      throw new Refusal("--labels needs the file of images that they label.");
    if (preset !== undefined) return loadPreset(preset);
    const names = presets.map(({ name }) => name).join(", ");
    throw new Refusal(`Name a file to train on, or give --preset with one of ${names}.`);
  }
  if (preset === undefined) return { data: await readData(file, labels, options) };
  // The engine refuses an unknown preset, and suggests the nearest.
  const { recipe } = presets.find(({ name }) => name === preset) ?? (await loadPreset(preset));
  return { recipe, data: await readData(file, labels, options) };
}

/** This much of a file is enough for the core to refuse it as too large a recipe, even in UTF-16. */
const recipeBytesRead = 40e6;

async function readRecipe(path: string, data: Data): Promise<Recipe> {
  // Windows PowerShell redirects a printed recipe as UTF-16, with a byte order mark.
  const text = await buffer(createReadStream(path, { end: recipeBytesRead }))
    .then((bytes) => legacyHookDecode(bytes, "utf-8"))
    .catch(refuse(`read ${path}`));
  try {
    const recipe = JSON.parse(text);
    if (recipe?.constructor === Object) return recipe;
  } catch {
    // The core names the line and the column, below.
  }
  return (await plan(data, text).catch(blame(path))).recipe;
}

/** The recipe's settings that were given as flags. */
function flagSettings({ target, task, size, seed, effort, base, epochs }: Options): Recipe {
  const settings = {
    target: target?.length === 1 ? target[0] : target,
    task,
    size,
    seed,
    effort,
    base,
    epochs,
  };
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}

/** Opening it as a model refuses what is none, by name and before the data is read. */
async function readCheckpoint(path: string) {
  const model = await readModel(path);
  model.dispose();
  return { recipe: model.recipe, bytes: await readFile(path).catch(refuse(`read ${path}`)) };
}

/** What would be trained. Where there is a choice of networks, a run makes it before its first step. */
async function finalRecipe(data: Data, recipe: Recipe, test?: Data, from?: Model): Promise<Recipe> {
  const planned = await plan(data, recipe, { test, from });
  if (!planned.provisional) return planned.recipe;
  const run = await createRun(data, recipe, { test });
  await run.step();
  run.dispose();
  return run.recipe;
}

export async function trainModel(file: string | undefined, options: Options): Promise<void> {
  const { labels, testLabels, folds, threads, out, report, reportCells, resume } = options;
  if (testLabels !== undefined && options.test === undefined) {
    throw new Refusal("--test-labels needs --test, the file of images that they label.");
  }
  if (reportCells && report === undefined) throw new Refusal("--report-cells needs --report FILE.");
  checkDistinct({ out, report });
  checkDistinct({ resume, report });
  checkDistinct({ from: options.from, report });
  for (const path of [out, report].filter((path) => path !== undefined)) {
    await checkOutput(path, [file, labels, options.test, testLabels, options.recipe]);
  }

  configureEngine({ threads });
  const checkpoint = resume === undefined ? undefined : await readCheckpoint(resume);
  const from = options.from === undefined ? undefined : await readModel(options.from);
  const start = await readStart(file, options);
  const { data } = start;
  const test =
    options.test === undefined ? start.test : await readData(options.test, testLabels, options);
  const recipe = {
    ...start.recipe,
    ...(options.recipe === undefined ? {} : await readRecipe(options.recipe, data)),
    ...flagSettings(options),
  };
  if (options.printRecipe && out === undefined && report === undefined) {
    return printJson(checkpoint?.recipe ?? (await finalRecipe(data, recipe, test, from)));
  }

  const progress = trainingProgress();
  const refit = options.refit ?? (folds !== undefined && out !== undefined);
  const model = await train(data, recipe, {
    test,
    folds,
    refit,
    from,
    resume: checkpoint?.bytes,
    onProgress: progress.update,
    onStart(run) {
      const beside = out ?? basename(file ?? `${options.preset}`);
      beforeStopping(() => saveCheckpoint(run, beside, resume));
    },
  });
  beforeStopping(async () => false);
  progress.finish();
  if (data.generated) say("This preset's data is generated, not real.");
  const [summary, bytes] = await Promise.all([model.summary(), out && model.save()]);
  beforeStopping(undefined);
  const saved = out && bytes && (await writeOrRescue(out, bytes));
  if (saved) say(`Saved the model as ${saved}\n${contentsOf(model.signature)}`);
  if (options.printRecipe) printJson(model.report.recipe);
  else if (options.json) printJson(model.report);
  else print(summary);
  if (report === undefined) return;
  const page = await model.toHtml(reportCells ? { cells: true, rows: test ?? data } : {});
  const written = await writeOrRescue(report, new TextEncoder().encode(page));
  if (written) say(`Wrote the report as ${written}`);
}
