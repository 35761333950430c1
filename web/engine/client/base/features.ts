// Computes the features that a data set lacks, a few pictures at a time and on all cores.
import type { PictureIds } from "../../../../bindings/types/base.ts";
import { concatenate } from "../../bytes.ts";
import type { Connection } from "../connection.ts";
import { hasThreads, homeWorker, startHelpers } from "../engine.ts";
import type { OpenBase } from "./open.ts";
import { StoredFeatures } from "./stored-features.ts";

/** Milliseconds of work in one call, unless a single batch takes longer. */
const slice = 50;
const mostPicturesACall = 32;
/** Milliseconds. Helpers take about this long to load a base, so shorter work goes without them. */
const worthHelpers = 1000;
/** Milliseconds of work that closing the page can lose. */
const savingInterval = 20_000;

export interface Watch {
  signal?: AbortSignal;
  /** Called with how many more pictures have their features. */
  onDone(count: number): void;
}

const pieces = (bytes: Uint8Array, count: number) =>
  Array.from({ length: count }, (_, at) =>
    bytes.subarray((at * bytes.length) / count, ((at + 1) * bytes.length) / count),
  );

/** Each helper has its own copy of the base, which takes about three times its file. */
function affordableHelpers({ fileBytes, threads = Infinity }: OpenBase): number {
  const gigabytes = (globalThis.navigator as { deviceMemory?: number })?.deviceMemory ?? 4;
  return Math.min(threads - 1, Math.floor((gigabytes * 2 ** 30) / 4 / (3 * fileBytes)));
}

/** The pictures of one data set that have no features yet. */
export async function missingFeatures(base: OpenBase, ids: PictureIds) {
  const home = await homeWorker();
  const call = base.resource.caller(home);
  const { rows, frame } = await call("missing", ids);
  const waiting = [...rows];
  let stored: StoredFeatures | undefined;

  async function doRows(some: number[], worker: Connection) {
    const pictures = pieces(await call("pictures", ids, some), some.length);
    const names = await Promise.all(pictures.map((pixels) => stored?.idOf(pixels)));
    const features = names.map((name) => (name ? stored?.get(name) : undefined));
    const lacking = [...features.keys()].filter((at) => !features[at]);
    if (lacking.length > 0) {
      const pixels = concatenate(lacking.map((at) => pictures[at] as Uint8Array));
      const { buffer } = await base.resource.caller(worker)("extract", pixels, frame);
      const computed = pieces(new Uint8Array(buffer), lacking.length);
      for (const [index, at] of lacking.entries()) {
        features[at] = computed[index] as Uint8Array;
        stored?.set(names[at] as string, features[at]);
      }
    }
    await call("keep", ids, some, concatenate(features as Uint8Array[]));
    return lacking.length;
  }

  /** Takes pictures until none wait. `onPace` hears the milliseconds that each takes to compute. */
  async function work(worker: Connection, watch: Watch, onPace?: (each: number) => unknown) {
    const batch = worker === home ? base.batchSize : 1;
    for (let count = batch; waiting.length > 0; ) {
      watch.signal?.throwIfAborted();
      const some = waiting.splice(0, count);
      const began = performance.now();
      const computed = await doRows(some, worker).catch((error) => {
        waiting.unshift(...some);
        throw error;
      });
      watch.onDone(some.length);
      if (computed === 0) continue;
      const each = (performance.now() - began) / computed;
      count = batch * Math.ceil(Math.min(slice / each, mostPicturesACall) / batch);
      await onPace?.(each);
    }
  }

  async function compute(watch: Watch): Promise<void> {
    if (waiting.length === 0) return;
    stored = await StoredFeatures.open(base, frame);
    const helping: Promise<unknown>[] = [];
    let helpers: Awaited<ReturnType<typeof startHelpers>> | undefined;
    let wanted = (await hasThreads()) ? 0 : affordableHelpers(base);
    let saved = performance.now();
    // What a helper fails at goes back to the others, and the home worker meets any refusal.
    const help = (helper: Connection) =>
      base.resource.on(helper).then(
        () => helping.push(work(helper, watch).catch(() => {})),
        () => helper.close(),
      );
    try {
      await work(home, watch, async (each) => {
        if (wanted > 0 && each * waiting.length > worthHelpers) {
          helpers = await startHelpers(wanted, help);
          wanted = 0;
        }
        if (performance.now() - saved < savingInterval) return;
        await stored?.save();
        saved = performance.now();
      });
      await Promise.all(helping);
      helpers?.close();
      await Promise.all(helping);
      await work(home, watch);
    } finally {
      helpers?.close();
      await stored?.save();
    }
  }

  return { count: waiting.length, compute };
}
