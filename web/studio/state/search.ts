import { settingsKey } from "../../elements/shared/basis.ts";
import { type Kind, resultsOn } from "../../elements/shared/derived.ts";
import { type Run, search, type Trial } from "../../engine/index.ts";

export interface Found {
  /** Best first. */
  trials: Trial[];
  /** False while it runs, and after it was stopped. */
  complete: boolean;
}

/** A search over rates and sizes. Each trial is a whole recipe, which can be trained at any time. */
export const searchKind: Kind<Found> = {
  name: "search",
  dependsOn: ["split", "recipe", "threshold"],
  outlivesRun: true,
  lasting: true,
  async compute({ data, test, recipe }, { signal, advance }) {
    let trials: Trial[] = [];
    const onTrial = (trial: Trial, done: number, total: number) => {
      trials = [...trials, trial].sort((a, b) => a.validation.loss - b.validation.loss);
      advance(done / total, { trials, complete: false });
    };
    return { trials: await search(data, recipe, { test, onTrial, signal }), complete: true };
  },
};

export function isInUse({ recipe }: Trial, run: Run): boolean {
  return (
    settingsKey(recipe) === settingsKey(run.recipe) && recipe.threshold === run.recipe.threshold
  );
}

/**
 * The search to show beside a run: one in progress, or one that tried the run's settings, or else
 * the last on the same rows, which is then `outdated`.
 */
export function searchFor(run: Run) {
  const onSameRows = resultsOn(run.data)
    .all(searchKind, run)
    .filter(({ changes }) => !changes.includes("split"))
    .map((result) => ({
      ...result,
      outdated:
        result.changes.length > 0 && !result.value?.trials.some((trial) => isInUse(trial, run)),
    }));
  return onSameRows.find(({ job, outdated }) => job || !outdated) ?? onSameRows[0];
}
