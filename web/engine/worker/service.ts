// Everything that a worker can be asked.
import { transfer } from "comlink";
import type { Scores, Search, TrialResult } from "../../../bindings/types/results.ts";
import { detailsOf, messageOf, NetlingError, refusal } from "../errors.ts";
import type { Bytes, Reply, Setup } from "../protocol.ts";
import { type BaseArguments, baseContents, HeldBase } from "./base.ts";
import { importScript } from "./binary.ts";
import { core, retrying, setup, startCore, threadsFailure, useFullCore } from "./core.ts";
import { type DataArguments, HeldData, pictureSources } from "./data.ts";
import { contentsOf, download } from "./files.ts";
import { shareReporter } from "./port.ts";
import { HeldModel } from "./predictor.ts";
import { HeldRun, type RunArguments } from "./run.ts";

/** What can be built in a worker, and from what. */
export interface Kinds {
  base: { held: HeldBase; arguments: BaseArguments };
  data: { held: HeldData; arguments: DataArguments };
  model: { held: HeldModel; arguments: Bytes };
  run: { held: HeldRun; arguments: RunArguments };
}
const kinds = { base: HeldBase, data: HeldData, model: HeldModel, run: HeldRun };

/** Methods that last as long as training does. A later call waits for the answer of any other. */
const lasting = new Set<string>(["settled", "complete", "step"] satisfies (keyof HeldRun)[]);

/** The calls on an object begin in the order in which they came: each after `earlierCalls`. */
const objects = new Map<number, { held: object; earlierCalls?: Promise<unknown> }>();
/** The downloads and the readings that are under way. */
const underWay = new Map<number, AbortController>();

async function cancellably<Value>(id: number, work: (signal: AbortSignal) => Promise<Value>) {
  const controller = new AbortController();
  underWay.set(id, controller);
  return work(controller.signal).finally(() => underWay.delete(id));
}

function errorOf(error: unknown): NetlingError {
  if (error instanceof NetlingError) return error;
  const detail = messageOf(error);
  // Embind refuses an argument of the wrong type before the core sees it.
  if (error instanceof TypeError || (error as Error).name === "BindingError") {
    return refusal("bad-argument", `An argument is not valid: ${detail}`);
  }
  if (
    /memory|allocation|invalid (typed )?array( buffer)? length/i.test(detail) &&
    error instanceof RangeError
  ) {
    const remedy = "Use less data or a smaller network.";
    return refusal("out-of-memory", `There is not enough memory (${detail}).`, remedy);
  }
  const remedy = "Data and models are safe; start the run again.";
  return refusal("engine-failed", `The engine failed (${detail}).`, remedy);
}

/** The typed arrays in a result. They are always fresh, so they move and are not copied. */
function buffersIn(value: unknown, depth = 3): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) return [value.buffer as ArrayBuffer];
  if (depth === 0 || typeof value !== "object" || value === null) return [];
  if (Array.isArray(value) && value.length > 1000) return [];
  return Object.values(value).flatMap((inner) => buffersIn(inner, depth - 1));
}

function replying<Values extends unknown[], Value>(work: (...values: Values) => Value) {
  return async (...values: Values): Promise<Reply<Awaited<Value>>> => {
    try {
      const value = await retrying(() => work(...values));
      return transfer({ value }, buffersIn(value));
    } catch (error) {
      const details = detailsOf(errorOf(error));
      return { error: { ...details, fatal: details.code === "engine-failed" } };
    }
  };
}

/** Takes a lock for as long as this worker lives, and gives its name. */
function lockForLife(): Promise<string | undefined> {
  const name = `netling-${Math.random()}`;
  return new Promise<string | undefined>((resolve, reject) => {
    navigator.locks.request(name, () => new Promise(() => resolve(name))).catch(reject);
  }).catch(() => undefined); // Node and insecure pages have no locks.
}

export const service = {
  preload: replying(async (script: string) => void (await importScript(script))),
  start: replying(
    async (setup: Setup) => (await Promise.all([lockForLife(), startCore(setup)]))[0],
  ),
  fullSetup: replying(() => useFullCore().then(() => setup)),
  usage: replying(() => ({ ...core.usage(), threadsFailure })),
  schema: replying(() => core.schema()),
  foldScores: replying((each: Scores[]) => core.foldScores(each)),
  continueSearch: replying((search: Search, results: TrialResult[]) =>
    core.continueSearch(search, results),
  ),
  contents: replying(contentsOf),
  baseOfRecipe: replying((recipe: string, data?: number) => core.baseOfRecipe(recipe, data)),
  baseOfModel: replying(async (file: Bytes) => core.baseOfModel(await baseContents(file))),

  download: replying((id: number, address: string) => {
    // Reading the file will need a full binary, and says so if that cannot be had.
    useFullCore().catch(() => {});
    return cancellably(id, (signal) => download(address, shareReporter(id), signal));
  }),

  /** Builds an object, and says about how much memory it took. */
  create: replying(async (id: number, kind: keyof Kinds, values: unknown) => {
    const before = core.usage().usedBytes;
    try {
      const held = await cancellably<Kinds[keyof Kinds]["held"]>(id, (signal) =>
        kinds[kind].create(id, values as never, signal),
      );
      const description: unknown = held.describe();
      objects.set(id, { held });
      return { description, bytes: Math.max(0, core.usage().usedBytes - before) };
    } catch (error) {
      core.release(id);
      throw error;
    }
  }),

  call: replying(async (id: number, method: string, values: unknown[]): Promise<unknown> => {
    const object = objects.get(id);
    if (!object) throw new NetlingError("disposed", "This was disposed, and cannot be used.");
    const { held, earlierCalls = Promise.resolve() } = object;
    const answer = earlierCalls.then(() =>
      retrying(() => Reflect.apply(Reflect.get(held, method), held, values)),
    );
    object.earlierCalls = Promise.allSettled([lasting.has(method) ? earlierCalls : answer]).then(
      () => {},
    );
    return answer;
  }),

  cancel: replying((id: number) => underWay.get(id)?.abort()),

  release: replying((id: number) => {
    underWay.get(id)?.abort();
    pictureSources.delete(id);
    objects.delete(id);
    core.release(id);
  }),
};

export type Service = typeof service;
