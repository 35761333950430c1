// Test accuracy on a folder or zip of photos, with each base, on all of them and on ten a class.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type * as Netling from "netling";
import { baseNames, findHub, weightsIn } from "../../tools/setup/hub.ts";
import { distDir } from "../../tools/setup/paths.ts";
import { Failure } from "../../tools/setup/process.ts";

const fewPictures = 10;

interface Options {
  match: string;
  efforts: NonNullable<Netling.Recipe["effort"]>[];
  seeds: number;
}

/** Ten pictures of each class. Those of one draw and the next do not overlap, while they last. */
async function draw(data: Netling.Data, labels: string[], number: number): Promise<File[]> {
  const { default: sharp } = await import("sharp");
  const [height = 0, width = 0, channels] = data.shape ?? [];
  const files: File[] = [];
  for (const label of new Set(labels)) {
    const rows = [...labels.keys()].filter((row) => labels[row] === label);
    for (let at = number * fewPictures; at < (number + 1) * fewPictures; at++) {
      const { pixels } = await data.pictures([rows[at % rows.length] as number]);
      const raw = { width, height, channels: channels as 1 | 3 };
      const png = await sharp(pixels, { raw }).png({ compressionLevel: 0 }).toBuffer();
      files.push(new File([png as BlobPart], `few/${label}/${at}.png`));
    }
  }
  return files;
}

export async function benchPhotos(path: string, { match, efforts, seeds }: Options): Promise<void> {
  const netling: typeof Netling = await import(pathToFileURL(join(distDir, "netling.js")).href);
  const hub = await findHub();
  if (!hub) throw new Failure("This benchmark needs the bases.");
  const data = await netling.loadData(path);
  const { test } = data;
  if (!test) throw new Failure(`${path} needs a folder train and a folder test.`);
  const rows = await data.read([...Array(data.rows).keys()]);
  const labels = rows.map((row) => String(Object.values(row)[0]));
  const mean = (all: number[]) => Number((all.reduce((a, b) => a + b) / all.length).toFixed(3));

  const table = [];
  for (const [alias, name] of Object.entries(baseNames)) {
    for (const effort of alias.includes(match) ? efforts : []) {
      const score = async (source: Netling.Data | File[], seed: number) => {
        const recipe = { base: weightsIn(hub, name), effort, seed };
        const model = await netling.train(source, recipe, { test });
        model.dispose();
        return model.report.test?.accuracy ?? 0;
      };
      const all: number[] = [];
      const few: number[] = [];
      for (let seed = 1; seed <= seeds; seed++) {
        all.push(await score(data, seed));
        few.push(await score(await draw(data, labels, seed - 1), seed));
      }
      table.push({
        base: alias,
        effort,
        "all, first seed": mean(all.slice(0, 1)),
        "all, mean": mean(all),
        "ten a class, mean": mean(few),
        "ten a class, worst": mean([Math.min(...few)]),
      });
    }
  }
  console.log(`${data.rows} pictures to train on and ${test.rows} to test, with ${seeds} seeds`);
  console.table(table);
}
