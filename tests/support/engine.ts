import { execFile } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import type { NetlingError, Recipe } from "netling";
import { distDir } from "../../tools/setup/paths.ts";

/** Points whose class is the side of a line that they lie on, with a value to predict as well. */
export function sampleRows(count = 200) {
  return Array.from({ length: count }, (_, index) => {
    const [a, b] = [Math.sin(index * 12.9898), Math.cos(index * 78.233)];
    return { a, b, side: a + b > 0 ? "above" : "below", sum: 100 + 10 * (a + b) };
  });
}

export const sideRecipe = {
  target: "side",
  columns: { sum: "ignore" },
  split: { validation: 0.2, test: 0.2 },
  layers: [
    { type: "dense", units: 4, activation: "tanh" },
    { type: "dense", units: 1, activation: "sigmoid" },
  ],
  optimizer: { type: "adam", learningRate: 0.02 },
  epochs: 20,
  batchSize: 10,
} satisfies Recipe;

const wide = { type: "dense", units: 256, activation: "relu" } as const;

/** A network that is wide enough for threads. */
export const wideRecipe = {
  ...sideRecipe,
  layers: [wide, wide, { type: "dense", units: 1, activation: "sigmoid" }],
  batchSize: 120,
  epochs: 100,
} satisfies Recipe;

/** A recipe that no test waits for the end of. */
export const endlessRecipe = { ...sideRecipe, epochs: 1_000_000 };

/** The error that a promise rejects with. */
export function refusal(promise: Promise<unknown>): Promise<NetlingError> {
  return promise.then(
    () => Promise.reject(new Error("It was not refused.")),
    (error) => error,
  );
}

/** Runs a module in a new Node, with the built package as `netling`, and gives what it printed. */
export async function runScript(source: string, options: { flags?: string[]; cwd?: string } = {}) {
  const entry = JSON.stringify(pathToFileURL(join(distDir, "netling.js")).href);
  const script = source.replaceAll('from "netling"', `from ${entry}`);
  const flags = [...(options.flags ?? []), "--input-type=module", "--eval", script];
  const { cwd } = options;
  return (await promisify(execFile)(process.execPath, flags, { cwd, timeout: 170_000 })).stdout;
}
