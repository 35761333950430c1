// The harness that the defaults for pictures are tuned on: the test accuracy and the time of each
// effort, beside a plain convolutional network, which was the default of version 0.1.
import { readdirSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { Recipe } from "netling";
import { Failure } from "../../tools/setup/process.ts";
import type { Stage } from "./stage.ts";
import { printTable, rounded } from "./table.ts";

export interface PictureOptions {
  efforts: readonly Recipe["effort"][];
  threads: number;
  seeds: number;
  /** Leaves out the plain network. */
  alone: boolean;
}

function plainRecipe(classes: number): Recipe {
  const block = (filters: number) =>
    [
      { type: "conv2d", filters, activation: "relu", init: "heUniform" },
      { type: "maxPool2d" },
    ] as const;
  return {
    split: { validation: 0.15 },
    layers: [
      ...block(16),
      ...block(32),
      { type: "dense", units: 96, activation: "relu" },
      { type: "dropout", rate: 0.2 },
      { type: "dense", units: classes, activation: "softmax" },
    ],
  };
}

/** A zip with the folders train and test, or a folder of four arrays that are named as MNIST's. */
function sourcesOf(stage: Stage, path: string) {
  if (path.endsWith(".zip")) return { data: `${stage.share(dirname(path))}/${basename(path)}` };
  const address = stage.share(path);
  const file = (start: string) => {
    const name = readdirSync(path).find((each) => each.startsWith(start));
    if (!name) throw new Failure(`${path} needs a file whose name starts with ${start}.`);
    return `${address}/${name}`;
  };
  const pair = (part: string) => ({
    images: file(`${part}-images`),
    labels: file(`${part}-labels`),
  });
  return { data: pair("train"), test: pair("t10k") };
}

export async function benchPictures(stage: Stage, paths: string[], options: PictureOptions) {
  const { efforts, threads, seeds, alone } = options;
  const rows: string[][] = [];
  for (const path of paths) {
    const page = await stage.fresh("pictures", threads);
    const { classes } = await page.load(sourcesOf(stage, path), threads);
    const recipes = efforts.map((effort): [string, Recipe] => [`${effort}`, { effort }]);
    if (!alone) recipes.unshift(["plain", plainRecipe(classes)]);
    for (const [name, recipe] of recipes) {
      console.error(`${basename(path)}, ${name}`);
      const before = await stage.processorSeconds();
      const runs = [];
      for (let seed = 1; seed <= seeds; seed++) runs.push(await page.learn({ ...recipe, seed }));
      const processor = ((await stage.processorSeconds()) - before) / seeds;
      const seconds = Math.min(...runs.map((run) => run.seconds));
      rows.push([
        basename(path),
        name,
        runs.map(({ report }) => report.test?.accuracy?.toFixed(4)).join(", "),
        rounded(runs[0]?.report.epochs),
        `${rounded(seconds)} (${rounded(processor)})`,
      ]);
    }
  }
  printTable(
    `Pictures from scratch on ${threads} thread(s). Processor time is in brackets.`,
    ["Data", "Recipe", "Test accuracy of each seed", "Epochs", "Seconds"],
    rows,
  );
}
