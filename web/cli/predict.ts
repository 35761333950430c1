import type { ReadOptions } from "../engine/index.ts";
import { readOptionsIn } from "../engine/read-options.ts";
import { checkOutput, writeAtomically } from "./files.ts";
import { blame, readModel, readPictures } from "./read.ts";
import { print, say } from "./terminal.ts";

export async function predict(
  modelFile: string,
  files: string[],
  options: ReadOptions & { out?: string; interval?: number | false },
): Promise<void> {
  const { out, interval } = options;
  if (out !== undefined) await checkOutput(out, [modelFile, ...files]);
  const model = await readModel(modelFile);
  const [only] = files.length === 1 ? files : [];
  const { csv, notes } = await (only === undefined
    ? model.score(await readPictures(files), { interval })
    : model.score(only, { ...readOptionsIn(options), interval }).catch(blame(only)));
  for (const note of notes) say(note);
  if (out === undefined) print(csv);
  else await writeAtomically(out, csv);
}
