import { html, nothing } from "lit";
import type { Recipe, Run } from "../../engine/index.ts";
import { formatNumber } from "../shared/format.ts";

/** What the settings that a recipe's `earlierSettings` hold are called. */
export const changingSettings = {
  learningRate: "Learning rate",
  batchSize: "Batch size",
  l1: "L1 penalty",
  l2: "L2 penalty",
  epochs: "Epochs",
};

type Setting = keyof typeof changingSettings;

function lastValue(recipe: Recipe, setting: Setting) {
  return setting === "learningRate" ? recipe.optimizer?.learningRate : recipe[setting];
}

/** Each setting that changed before epoch `end`, with its course: "0.03, then 0.3 from epoch 12". */
export function changesIn(recipe: Recipe, end = Number.POSITIVE_INFINITY): [Setting, string][] {
  const unit = recipe.optimizer?.type === "mutation" ? "change" : "epoch";
  return (Object.keys(changingSettings) as Setting[]).flatMap((setting) => {
    const earlier = recipe.earlierSettings?.filter((entry) => setting in entry) ?? [];
    const values = [...earlier.map((entry) => entry[setting]), lastValue(recipe, setting)];
    const later = earlier
      .filter(({ until }) => until < end)
      .map(({ until }, at) => `${values[at + 1]} from ${unit} ${formatNumber(until)}`);
    if (later.length > 3) later.splice(1, later.length - 2, `${later.length - 2} others`);
    return later.length > 0 ? [[setting, [values[0], ...later].join(", then ")]] : [];
  });
}

/** Says which settings change on a run's way, since the menus show only their last values. */
export function changesNote(run: Run, act: (action: () => Promise<unknown>) => void) {
  const { recipe, progress } = run;
  const changes = changesIn(recipe, progress.state === "done" ? progress.epoch : undefined);
  if (changes.length === 0) return nothing;
  const restart = async () => {
    await run.replay();
    await run.set(Object.fromEntries(changes.map(([key]) => [key, lastValue(recipe, key)])));
  };
  return html`<p class="row note changes">${changes.map(([key, course]) => `${changingSettings[key]}: ${course}.`).join(" ")}
    <button @click=${() => act(restart)}>Restart with the last</button></p>`;
}
