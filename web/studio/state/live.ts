import { isChoosing } from "../../elements/shared/source.ts";
import type { Run } from "../../engine/index.ts";
import type { Edit } from "./draft.ts";

/** The settings that a run takes without starting again, by their place in the recipe. */
const liveSettings = new Set(["optimizer.learningRate", "batchSize", "l1", "l2"]);

/** Gives edits to a run, if it is under way and can take them all as it goes. */
export async function editLive(run: Run, edits: Edit[]): Promise<boolean> {
  const underWay = run.progress.state === "running" || run.progress.state === "paused";
  const live = edits.every(([path, to]) => to !== undefined && liveSettings.has(path.join(".")));
  if (!underWay || !live || isChoosing(run)) return false;
  try {
    await run.set(Object.fromEntries(edits.map(([path, value]) => [path.at(-1), value])));
    return true;
  } catch {
    return false; // Planning refuses it too, and shows the fault in its place.
  }
}
