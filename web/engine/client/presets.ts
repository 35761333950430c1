import type { PresetInfo } from "../../../datasets/definition.ts";
import { definitions } from "../../../datasets/presets.ts";
import { dataFiles } from "../assets.ts";
import { refusal } from "../errors.ts";
import { preferLean } from "../prefer-lean.ts";
import type { Preset, PresetOptions } from "../types/run.ts";
import { checkOptions, wrongOption } from "./arguments.ts";
import { load, loadNumbers } from "./data.ts";
import { startForToy } from "./engine.ts";

/** Every preset, without its data. */
export const presets: readonly PresetInfo[] = definitions.map(({ source, ...info }) => info);

function checkRange(name: string, value: number, min: number, max: number, whole: boolean) {
  if (value >= min && value <= max && (!whole || Number.isInteger(value))) return value;
  const expected = `a ${whole ? "whole " : ""}number from ${min} to ${max}`;
  throw wrongOption(name, `${name} must be ${expected}, not ${value}.`);
}

/** A preset with its data. Its recipe is a copy, free to change. */
export async function loadPreset(name: string, options: PresetOptions = {}): Promise<Preset> {
  checkOptions(options, ["size", "noise", "seed", "onProgress", "signal"]);
  const definition = definitions.find((preset) => preset.name === name);
  if (!definition) {
    const names = definitions.map((preset) => preset.name).join(", ");
    throw refusal("bad-argument", `There is no preset "${name}".`, `Choose from ${names}.`);
  }
  const { source, ...rest } = definition;
  const info = structuredClone(rest);
  const { signal, onProgress } = options;

  const size = checkRange(
    "size",
    options.size ?? info.size ?? 1,
    info.generated ? 4 : 1,
    1_000_000,
    true,
  );
  if (!info.generated && options.size !== undefined) info.recipe.size = size;
  const { data, test } = source({
    files: dataFiles(),
    size,
    noise: checkRange("noise", options.noise ?? info.noise ?? 0, 0, 1, false),
    seed: checkRange("seed", options.seed ?? 1, 0, 2 ** 32 - 1, true),
  });
  if (Reflect.get(options, preferLean)) await startForToy();
  const loading = { name: info.dataName, signal, onProgress };
  const loads = [
    info.kind === "toy" && Array.isArray(data)
      ? loadNumbers(data, loading, info.generated)
      : load(data, loading, info.generated),
    test === undefined
      ? test
      : load(test, { name: `${info.dataName}, test set`, signal }, info.generated),
  ] as const;
  try {
    const [loaded, loadedTest] = await Promise.all(loads);
    return { ...info, data: loaded, test: loadedTest };
  } catch (error) {
    for (const pending of loads) pending?.then((loaded) => loaded.dispose()).catch(() => {});
    throw error;
  }
}
