// Training from start to end: one model, the folds of one recipe, or a search over many.

import type { Recipe } from "../../../bindings/types/recipe.ts";
import type { Folds, Scores, Trial, Variant } from "../../../bindings/types/results.ts";
import type { Progress } from "../../../bindings/types/run.ts";
import { NetlingError, refusal } from "../errors.ts";
import type { Data, DataSource } from "../types/data.ts";
import type { Model } from "../types/model.ts";
import type { FoldOptions, SearchOptions, TrainOptions } from "../types/run.ts";
import { cancellable, whileWatching } from "./abort.ts";
import { checkOptions } from "./arguments.ts";
import type { Connection } from "./connection.ts";
import { callOn, withData } from "./data.ts";
import { homeWorker } from "./engine.ts";
import { modelOf } from "./model.ts";
import { fileOfModel } from "./origin.ts";
import { inParallel } from "./parallel.ts";
import { recipeText } from "./recipe.ts";
import { commonSetup, RunHandle, type RunSetup } from "./run.ts";

interface Job {
  worker: Connection;
  signal: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** Lends `work` a run, and then frees it. */
async function withRun<Value>(
  setup: RunSetup,
  { worker, signal, onProgress }: Job,
  work: (run: RunHandle) => Promise<Value>,
): Promise<Value> {
  const run = new RunHandle(setup, { signal, onProgress });
  const stop = () => run.dispose();
  return whileWatching(signal, stop, async () => {
    await run.open(worker);
    run.addEventListener("progress", () => onProgress?.(run.progress));
    return work(run);
  }).finally(stop);
}

/** Trains a run to its end, and refuses one that diverges. */
async function complete(run: RunHandle): Promise<void> {
  await run.call("complete");
  const { state, message = "", path, remedy } = run.progress;
  if (state === "diverged") throw new NetlingError("diverged", message, { path, remedy });
}

function checkFoldCount(count: number | undefined): void {
  if (count === undefined || (Number.isInteger(count) && Math.abs(count) < 2 ** 31)) return;
  const problem = `folds must be a whole number from 2, not ${count}.`;
  throw refusal("bad-argument", problem, undefined, "options.folds");
}

/** The test scores of each fold. */
async function runFolds(
  { data, recipe, threads, from }: RunSetup,
  count: number,
  signal: AbortSignal,
  onProgress: (share: number) => void,
): Promise<Scores[]> {
  const shares = new Float64Array(count);
  let sum = 0;
  let prepared = 0;
  return inParallel(count, signal, { threads, data }, (index, worker, threads) => {
    const report = ({ state, epoch, epochs, stage, stageDone = 0 }: Progress) => {
      // Where a base has features to compute, they take most of the time.
      if (stage === "features") prepared = 0.9 * stageDone;
      const share = Math.max(state === "done" ? 1 : epoch / epochs, shares[index] as number);
      sum += share - (shares[index] as number);
      shares[index] = share;
      onProgress(1 - (1 - prepared) * Math.max(1 - sum / count, 0));
    };
    const setup = { data, recipe, threads, from, fold: { index, count } };
    return withRun(setup, { worker, signal, onProgress: report }, async (run) => {
      await complete(run);
      return run.scores("test");
    });
  });
}

/** Trains a model. With only a `target`, Netling chooses everything else. */
export async function train(
  source: Data | DataSource,
  recipe: Recipe | string = {},
  options: TrainOptions = {},
): Promise<Model> {
  checkOptions(options, [
    "test",
    "onStart",
    "onProgress",
    "signal",
    "threads",
    "folds",
    "refit",
    "resume",
    "from",
  ]);
  return cancellable(options.signal, async (signal, guard) => {
    const common = { ...commonSetup(options), recipe: recipeText(recipe) };
    const report = guard(options.onProgress);

    const { folds, refit = false } = options;
    checkFoldCount(folds);

    async function trainOn(data: Data, test?: Data) {
      const setup = { ...common, data, test };
      let stage: Pick<Progress, "stage"> = {};
      const onProgress = (progress: Progress) => report({ ...progress, ...stage });
      return withRun(setup, { worker: await homeWorker(), signal, onProgress }, async (run) => {
        // With a checkpoint, the stated recipe is not the whole of what is trained.
        const stated = setup.resume ? recipeText(run.recipe) : setup.recipe;
        await run.call("beginProcedure", stated, folds, refit, setup.from !== undefined);
        let atEnd: Uint8Array | undefined;
        guard(options.onStart)({ checkpoint: async () => atEnd ?? run.checkpoint() });
        await complete(run);
        // A refit takes the run's place, and is done again after resuming from the run's end.
        if (refit && options.onStart) atEnd = await run.checkpoint();

        for (let next = await run.call("proceed", []); next; ) {
          stage = { stage: next.stage };
          let each: Scores[] = [];
          if (next.stage === "folds") {
            const foldSetup = { ...setup, recipe: recipeText(next.recipe) };
            each = await runFolds(foldSetup, next.count, signal, (foldsDone) =>
              onProgress({ ...run.progress, state: "running", foldsDone }),
            );
          } else {
            await complete(run);
          }
          next = await run.call("proceed", each);
        }
        return run.call("finish");
      });
    }

    const { file, description } = await withData(
      source,
      common.recipe,
      { ...options, signal },
      trainOn,
    );
    return modelOf(file, description);
  });
}

/** k-fold cross-validation, with a fresh model and a freshly fitted encoder in each fold. */
export async function crossValidate(
  source: Data | DataSource,
  recipe: Recipe | string = {},
  options: FoldOptions = {},
): Promise<Folds> {
  checkOptions(options, ["folds", "threads", "onProgress", "signal", "from"]);
  const { folds = 10, threads, signal, onProgress } = options;
  return cancellable(signal, async (stopped, guard) => {
    const text = recipeText(recipe);
    const from = fileOfModel(options.from);
    return withData(source, text, { ...options, signal: stopped }, async (data) => {
      checkFoldCount(folds);
      await callOn(data)("checkFolds", text, folds, from);
      const each = await runFolds(
        { data, recipe: text, threads, from },
        folds,
        stopped,
        guard(onProgress),
      );
      return (await homeWorker()).ask((service) => service.foldScores(each));
    });
  });
}

/** Tries learning rates and layer sizes around a recipe. Best first, by validation rows alone. */
export async function search(
  source: Data | DataSource,
  recipe: Recipe | string = {},
  options: SearchOptions = {},
): Promise<Trial[]> {
  checkOptions(options, ["test", "threads", "onTrial", "signal"]);
  return cancellable(options.signal, async (signal, guard) => {
    const text = recipeText(recipe);
    const onTrial = guard(options.onTrial);

    return withData(source, text, { ...options, signal }, async (data, test) => {
      const home = await homeWorker();
      const lanes = { threads: options.threads, data };
      let state = await withRun(
        { data, test, recipe: text },
        { worker: home, signal },
        async (run) => {
          // Choosing among networks is done in slices, and so can be cancelled.
          if (run.progress.stage === "choosing") await run.step();
          return run.call("beginSearch");
        },
      );
      let done = 0;
      while (state.next.length > 0) {
        const { next } = state;
        const total = done + state.left;
        const results = await inParallel(
          next.length,
          signal,
          lanes,
          async (at, worker, threads) => {
            const { recipe } = next[at] as Variant;
            const setup = { data, recipe: recipeText(recipe), threads, validationOnly: true };
            const result = await withRun(setup, { worker, signal }, async (run) => {
              await run.call("complete");
              return run.call("trialResult");
            });
            done++;
            const { validation } = result;
            if (validation) onTrial({ recipe, validation }, done, total);
            return result;
          },
        );
        state = await home.ask((service) => service.continueSearch(state, results));
      }
      return state.trials;
    });
  });
}
