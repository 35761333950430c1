import type { Data } from "../types/data.ts";
import type { Connection } from "./connection.ts";
import { idOn, suitsHelpers } from "./data.ts";
import { homeWorker, startHelpers } from "./engine.ts";

/**
 * Does `count` jobs on the home worker and on helpers, which need no shared memory. The home
 * worker starts at once and helpers join as they come up, so quick jobs never wait for one.
 */
export async function inParallel<Value>(
  count: number,
  signal: AbortSignal,
  options: { threads?: number; data: Data },
  job: (index: number, worker: Connection, threads?: number) => Promise<Value>,
): Promise<Value[]> {
  const home = await homeWorker();
  const waiting = Array.from({ length: count }, (_, index) => index);
  const results: Value[] = [];
  const inHelpers = new Set<Promise<unknown>>();

  async function help(helper: Connection) {
    await idOn(helper, options.data);
    while (waiting.length > 0 && !signal.aborted) {
      const index = waiting.shift() as number;
      const attempt = job(index, helper, 1).then(
        (result) => {
          results[index] = result;
        },
        (error) => {
          // The home worker tries it again, and so also meets any refusal that the job earns.
          waiting.unshift(index);
          throw error;
        },
      );
      inHelpers.add(attempt);
      await attempt.finally(() => inHelpers.delete(attempt));
    }
  }

  const wanted = suitsHelpers(options.data) ? Math.min(count, options.threads ?? count) - 1 : 0;
  const helpers = await startHelpers(wanted, (helper) => help(helper).catch(() => helper.close()));
  signal.addEventListener("abort", helpers.close);
  try {
    while (waiting.length > 0 || inHelpers.size > 0) {
      signal.throwIfAborted();
      const index = waiting.shift();
      // The last job may have the cores that the helpers are about to leave.
      const threads = helpers.count > 0 && waiting.length > 0 ? 1 : options.threads;
      if (index === undefined) await Promise.race(inHelpers).catch(() => {});
      else results[index] = await job(index, home, threads);
    }
    return results;
  } finally {
    helpers.close();
  }
}
