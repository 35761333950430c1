import { existsSync } from "node:fs";
import { format, parse } from "node:path";
import type { Run } from "../engine/index.ts";
import { isSameFile, writeOrRescue } from "./files.ts";
import { say } from "./terminal.ts";

/** Beside `model`, under a name that no file has, unless `resumed` is an earlier one of this run. */
function checkpointPath(model: string, resumed: string | undefined): string {
  const { dir, name } = parse(model);
  for (let number = 1; ; number++) {
    const suffix = number > 1 ? `-${number}` : "";
    const path = format({ dir, base: `${name}.checkpoint${suffix}.safetensors` });
    if (!existsSync(path) || isSameFile(path, resumed)) return path;
  }
}

/** False when the run has just ended, and its model is about to be saved. */
export async function saveCheckpoint(
  run: Pick<Run, "checkpoint">,
  model: string,
  resumed: string | undefined,
): Promise<boolean> {
  const bytes = await run.checkpoint().catch(() => undefined);
  if (!bytes) return false;
  const path = await writeOrRescue(checkpointPath(model, resumed), bytes);
  if (path) say(`Stopped, and saved a checkpoint. To go on, run again with --resume ${path}`);
  return true;
}
