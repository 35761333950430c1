// What a run with a base needs first: the weights, and the features of its pictures.
import type { Progress } from "../../../../bindings/types/run.ts";
import { NetlingError } from "../../errors.ts";
import type { Bytes } from "../../protocol.ts";
import type { Connection } from "../connection.ts";
import { homeWorker } from "../engine.ts";
import { missingFeatures } from "./features.ts";
import { type OpenBase, openBase, requestIn } from "./open.ts";

export interface Preparing {
  /** The ids that the worker holds the pictures under. */
  data: number;
  test?: number;
  recipe: string;
  threads?: number;
  /** The checkpoint or the model that the run goes on from. */
  earlier?: Bytes;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** Milliseconds between two reports of progress. */
const reportInterval = 33;

/** A second run on the same pictures waits for the features of the first. */
const underWay = new Map<number, Promise<unknown>>();

function reporter(stage: Progress["stage"], { onProgress }: Preparing) {
  const counts = { step: 0, epoch: 0, epochs: 1, examples: 0, seconds: 0, examplesPerSecond: 0 };
  return (stageDone: number, message?: string) =>
    onProgress?.({ state: "running", ...counts, stage, stageDone, ...(message && { message }) });
}

async function computeFeatures(base: OpenBase, preparing: Preparing): Promise<void> {
  const { data, test, signal } = preparing;
  const jobs = [];
  for (const some of new Set([data, test ?? data])) {
    jobs.push(await missingFeatures(base, { data: some, training: data }));
  }
  const total = jobs.reduce((sum, { count }) => sum + count, 0);
  const report = reporter("features", preparing);
  let [done, reported] = [0, -Infinity];
  const onDone = (count: number) => {
    done += count;
    if (done < total && performance.now() - reported < reportInterval) return;
    reported = performance.now();
    report(done / total);
  };
  for (const { compute } of jobs) await compute({ signal, onDone });
}

const withBase = (recipe: string, { settings }: OpenBase) =>
  JSON.stringify({ ...JSON.parse(recipe), base: settings });

/** The recipe for a plan, which needs a base's file only to learn which network that is. */
export async function recipeToPlan(data: number, recipe: string): Promise<string> {
  const request = await requestIn(recipe, data);
  if (request?.settings.file === undefined) return recipe;
  return withBase(recipe, await openBase(request, {}));
}

/** Makes ready what the run's base needs, if it has one, and gives the recipe for the core. */
export async function prepareBase(preparing: Preparing, worker: Connection): Promise<string> {
  const { data, recipe, earlier, threads, signal } = preparing;
  const home = await homeWorker();
  const stated = await requestIn(recipe, data);
  const isFile = stated?.settings.file !== undefined;
  // The core refuses a stated base that differs from the earlier one, so that is not fetched.
  const request =
    earlier && !isFile ? await home.ask((service) => service.baseOfModel(earlier)) : stated;
  if (!request) return recipe;
  if (worker !== home) throw new NetlingError("unsupported", "Features stay in the home worker.");

  const onProgress = reporter("download", preparing);
  const base = await openBase(request, {
    threads,
    signal,
    onProgress,
    atHand: earlier && [earlier],
  });
  const computed = Promise.allSettled([underWay.get(data)]).then(() =>
    computeFeatures(base, preparing),
  );
  underWay.set(data, computed);
  await computed.finally(() => underWay.get(data) === computed && underWay.delete(data));
  return isFile ? withBase(recipe, base) : recipe;
}
