import type { ReadOptions } from "../engine/index.ts";
import { readOptionsIn } from "../engine/read-options.ts";
import { checkOutput, writeAtomically } from "./files.ts";
import { blame, readModel } from "./read.ts";
import { print, say } from "./terminal.ts";

export async function predict(
  modelFile: string,
  file: string,
  options: ReadOptions & { out?: string },
): Promise<void> {
  const { out } = options;
  if (out !== undefined) await checkOutput(out, [modelFile, file]);
  const model = await readModel(modelFile);
  const { csv, notes } = await model.score(file, readOptionsIn(options)).catch(blame(file));
  for (const note of notes) say(note);
  if (out === undefined) print(csv);
  else await writeAtomically(out, csv);
}
