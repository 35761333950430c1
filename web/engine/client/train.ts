// Training from start to end: one model, the folds of one recipe, or a search over many.

import type { Recipe } from "../../../bindings/types/recipe.ts";
import type { Folds, Report } from "../../../bindings/types/report.ts";
import type { Progress, Trial } from "../../../bindings/types/run.ts";
import { NetlingError } from "../errors.ts";
import type { Data, DataSource } from "../types/data.ts";
import type { Model } from "../types/model.ts";
import type { FoldOptions, SearchOptions, TrainOptions } from "../types/run.ts";
import { cancellable, whileWatching } from "./abort.ts";
import { checkOptions } from "./arguments.ts";
import type { Connection } from "./connection.ts";
import { callOn, idAtHome, idOn, withData } from "./data.ts";
import { homeWorker } from "./engine.ts";
import { modelOf } from "./model.ts";
import { inParallel } from "./parallel.ts";
import { recipeText } from "./recipe.ts";
import { commonSetup, RunHandle, type RunSetup } from "./run.ts";

interface Job {
  worker: Connection;
  signal: AbortSignal;
  onOpen?: (run: RunHandle) => void;
  onProgress?: (progress: Progress) => void;
}

/** Trains a run to its end, takes a result from it, and frees it. */
async function complete<Value>(
  setup: RunSetup,
  { worker, signal, onOpen, onProgress }: Job,
  result: (run: RunHandle) => Promise<Value>,
): Promise<Value> {
  const run = new RunHandle(setup);
  const stop = () => run.dispose();
  return whileWatching(signal, stop, async () => {
    await run.open(worker);
    run.addEventListener("progress", () => onProgress?.(run.progress));
    onOpen?.(run);
    await run.call("complete");
    return result(run);
  }).finally(stop);
}

async function checkFolds(data: Data, recipe: string, count: number): Promise<void> {
  if (!Number.isInteger(count) || Math.abs(count) >= 2 ** 31) {
    throw new NetlingError("bad-argument", `folds must be a whole number from 2, not ${count}.`);
  }
  await callOn(data)("checkFolds", recipe, count);
}

async function runFolds(
  { data, recipe, threads }: RunSetup,
  count: number,
  signal: AbortSignal,
  onProgress: (share: number) => void,
): Promise<Folds> {
  const shares = new Float64Array(count);
  let sum = 0;
  const prepare = (helper: Connection) => idOn(helper, data);
  const each = await inParallel(count, signal, { threads, prepare }, (index, worker, threads) => {
    const report = ({ state, epoch, epochs }: Progress) => {
      const share = Math.max(state === "done" ? 1 : epoch / epochs, shares[index] as number);
      sum += share - (shares[index] as number);
      shares[index] = share;
      onProgress(Math.min(sum / count, 1));
    };
    const setup = { data, recipe, threads, fold: { index, count } };
    return complete(setup, { worker, signal, onProgress: report }, (run) => run.scores("test"));
  });
  return (await homeWorker()).ask((service) => service.foldScores(each));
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
  ]);
  return cancellable(options.signal, async (signal, guard) => {
    const common = { ...commonSetup(options), recipe: recipeText(recipe) };
    const report = guard(options.onProgress);

    async function trainOn(data: Data, test?: Data) {
      const setup = { ...common, data, test };
      const worker = await homeWorker();
      const job = (stage: Progress["stage"]) => ({
        worker,
        signal,
        onProgress: (progress: Progress) => report(stage ? { ...progress, stage } : progress),
      });
      const { folds: count } = options;
      if (count !== undefined && !setup.resume) await checkFolds(data, setup.recipe, count);

      async function foldsOf(run: RunHandle) {
        if (count === undefined) return undefined;
        // With a checkpoint, the stated recipe is not the whole of what was trained.
        const recipe = setup.resume ? recipeText(run.recipe) : setup.recipe;
        if (setup.resume) await checkFolds(data, recipe, count);
        return runFolds({ ...setup, recipe }, count, signal, (foldsDone) =>
          report({ ...run.progress, state: "running", stage: "folds", foldsDone }),
        );
      }

      const finish = (run: RunHandle, folds?: Folds, refitOf?: Report) =>
        run.call("finish", { folds, refitOf });
      // A refit takes the run's place, and is done again after resuming from the run's end.
      let atEnd: Uint8Array | undefined;
      const onOpen = (run: RunHandle) =>
        guard(options.onStart)({ checkpoint: async () => atEnd ?? run.checkpoint() });
      return complete(setup, { ...job(undefined), onOpen }, async (run) => {
        const folds = await foldsOf(run);
        if (!options.refit) return finish(run, folds);

        const refit = await run.call("planRefit");
        if (options.onStart) atEnd = await run.checkpoint();
        run.dispose();
        const again = { data, recipe: recipeText(refit.recipe), threads: setup.threads };
        return complete(again, job("refit"), (second) => finish(second, folds, refit.report));
      });
    }

    const { file, description } = await withData(source, { ...options, signal }, trainOn);
    return modelOf(file, description);
  });
}

/** k-fold cross-validation, with a fresh model and a freshly fitted encoder in each fold. */
export async function crossValidate(
  source: Data | DataSource,
  recipe: Recipe | string = {},
  options: FoldOptions = {},
): Promise<Folds> {
  checkOptions(options, ["folds", "threads", "onProgress", "signal"]);
  const { folds = 10, threads, signal, onProgress } = options;
  return cancellable(signal, async (stopped, guard) => {
    const text = recipeText(recipe);
    return withData(source, { signal: stopped, threads }, async (data) => {
      await checkFolds(data, text, folds);
      return runFolds({ data, recipe: text, threads }, folds, stopped, guard(onProgress));
    });
  });
}

function divergenceOf(error: NetlingError): string {
  if (error.code === "diverged") return error.message;
  throw error;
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

    return withData(source, { ...options, signal }, async (data, test) => {
      const home = await homeWorker();
      const lanes = {
        threads: options.threads,
        prepare: (helper: Connection) => idOn(helper, data),
      };
      let state = await callOn(data)("beginSearch", text, test && idAtHome(test));
      let done = 0;
      while (state.next.length > 0) {
        const { next } = state;
        const total = done + state.left;
        const results = await inParallel(
          next.length,
          signal,
          lanes,
          async (at, worker, threads) => {
            const recipe = next[at] as Recipe;
            const setup = { data, recipe: recipeText(recipe), threads };
            const result = await complete(setup, { worker, signal }, (run) =>
              run.scores("validation"),
            ).catch(divergenceOf);
            done++;
            if (typeof result !== "string") onTrial({ recipe, validation: result }, done, total);
            return result;
          },
        );
        state = await home.ask((service) => service.continueSearch(state, results));
      }
      return state.trials;
    });
  });
}
