import { html, nothing } from "lit";
import { titleOf } from "../../engine/display/names.ts";
import type { Run } from "../../engine/index.ts";
import { changesIn, lastValue } from "../shared/changes.ts";

/** Says which settings change on a run's way, since the menus show only their last values. */
export function changesNote(run: Run, forEachRun: (action: (run: Run) => Promise<void>) => void) {
  const { recipe, progress } = run;
  const changes = changesIn(recipe, progress.state === "done" ? progress.epoch : undefined);
  if (changes.length === 0) return nothing;
  const restart = async (one: Run) => {
    const last = changes.map(([key]) => [key, lastValue(one.recipe, key)]);
    await one.replay();
    await one.set(Object.fromEntries(last));
  };
  return html`<p class="row note changes">${changes.map(([key, course]) => `${titleOf(key)}: ${course}.`).join(" ")}
    <button @click=${() => forEachRun(restart)}>Restart with the last values</button></p>`;
}
