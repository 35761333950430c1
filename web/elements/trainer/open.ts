import {
  createRun,
  type Data,
  engineInfo,
  type LoadOptions,
  loadData,
  loadModel,
  loadPreset,
  type PresetInfo,
  presets,
  type Recipe,
} from "../../engine/index.ts";
import { preferLean } from "../../engine/prefer-lean.ts";
import { choice } from "../shared/mistakes.ts";
import { isRun, noteOrigin, type Source } from "../shared/source.ts";
import type { ReadersFile } from "../shared/trainer-link.ts";
import type { Setup } from "./setup.ts";

export function presetOf(setup: Setup): PresetInfo | undefined {
  if (!setup.preset) return undefined;
  const names = presets.map(({ name }) => name);
  return presets[names.indexOf(choice("preset", setup.preset, names))];
}

export function statedRecipe(setup: Setup): Recipe {
  const preset = presetOf(setup);
  const whole = setup.recipe.version !== undefined;
  const recipe = whole ? setup.recipe : { ...preset?.recipe, ...setup.recipe };
  const generatesRows = preset?.generated && !hasOwnData(setup);
  return setup.size === undefined || generatesRows ? recipe : { ...recipe, size: setup.size };
}

/** Whether the rows are the author's own and not a preset's. */
export function hasOwnData(setup: Setup): boolean {
  return setup.data !== undefined || setup.inline !== undefined;
}

function download(file: string, labels: string | undefined, options: LoadOptions): Promise<Data> {
  return loadData(labels ? { images: file, labels } : file, options);
}

export const engineFiles = "Netling's engine";

/**
 * Makes a set-up's run, on the reader's file when there is one, or loads its model.
 * `onWait` hears of each thing that is waited for, in turn.
 */
export async function open(
  setup: Setup,
  readers: ReadersFile | undefined,
  options: LoadOptions,
  onWait?: (file: string) => void,
) {
  const preset = presetOf(setup);
  const isToy = preset?.kind === "toy" && !hasOwnData(setup) && !setup.test && !readers;
  onWait?.(engineFiles);
  if (!isToy) {
    await engineInfo();
    onWait?.(setup.model ?? setup.data ?? "the data");
  }
  if (setup.model) return loadModel(setup.model);

  const authors = statedRecipe(setup);
  const reading = { ...setup.read, ...options };
  if (authors.task === "language" && !authors.target) reading.kind ??= "text";
  let data: Data | undefined;
  let test: Data | undefined;
  try {
    if (readers) {
      data = await loadData(readers.file, { kind: readers.kind, ...options });
    } else if (setup.data) {
      data = await download(setup.data, setup.labels, reading);
    } else if (preset && !hasOwnData(setup)) {
      const { size, noise, dataSeed: seed } = setup;
      const request = { size, noise, seed, ...options, [preferLean]: isToy };
      ({ data, test } = await loadPreset(preset.name, request));
    } else {
      data = await loadData(new Blob([setup.inline ?? ""]), { name: "Inline data", ...reading });
    }
    if (setup.test && !readers) {
      onWait?.(setup.test);
      test?.dispose();
      test = await download(setup.test, setup.testLabels, reading);
    }
    onWait?.(engineFiles);
    const stated = (await readers?.fitRecipe(data, authors)) ?? authors;
    const run = await createRun(data, stated, {
      test,
      signal: options.signal,
      onProgress({ stage, stageDone = 0 }) {
        onWait?.(stage === "download" ? "the base" : engineFiles);
        options.onProgress?.(stageDone);
      },
    });
    noteOrigin(run, stated);
    return run;
  } catch (error) {
    data?.dispose();
    test?.dispose();
    throw error;
  }
}

/** Frees a source and its data, apart from any that `successor` goes on using. */
export function close(source: Source | undefined, successor?: Source): void {
  source?.dispose();
  if (!source || !isRun(source)) return;
  const kept = successor && isRun(successor) ? [successor.data, successor.test] : [];
  for (const data of [source.data, source.test]) if (!kept.includes(data)) data?.dispose();
}
