import { html, nothing } from "lit";
import type { Run } from "../../engine/index.ts";
import { changesIn, lastValue } from "../shared/changes.ts";
import { titleOf } from "../shared/names.ts";

/** Says which settings change on a run's way, since the menus show only their last values. */
export function changesNote(run: Run, act: (action: () => Promise<unknown>) => void) {
  const { recipe, progress } = run;
  const changes = changesIn(recipe, progress.state === "done" ? progress.epoch : undefined);
  if (changes.length === 0) return nothing;
  const restart = async () => {
    await run.replay();
    await run.set(Object.fromEntries(changes.map(([key]) => [key, lastValue(recipe, key)])));
  };
  return html`<p class="row note changes">${changes.map(([key, course]) => `${titleOf(key)}: ${course}.`).join(" ")}
    <button @click=${() => act(restart)}>Restart with the last values</button></p>`;
}
