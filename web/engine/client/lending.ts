// Without shared memory, an ensemble trains on several cores by lending its members to copies of
// its run in helper workers. No result depends on where a member trains.
import type { HeldRun } from "../worker/run.ts";
import type { Connection } from "./connection.ts";
import { hasThreads, startHelpers } from "./engine.ts";
import type { Caller } from "./resource.ts";

/** Seconds. A loan lasts no less than this, nor so little that passing it on takes over a tenth. */
const shortestLoan = 0.25;

export interface Lender {
  members: number;
  /** The most cores that it may use. */
  threads?: number;
  call: Caller<HeldRun>;
  /** Opens a copy of the run in a helper. */
  copyIn(helper: Connection, checkpoint: Uint8Array): Promise<Caller<HeldRun>>;
}

async function borrow(home: Caller<HeldRun>, copy: Caller<HeldRun>, workers: number) {
  let seconds = shortestLoan;
  for (;;) {
    const start = performance.now();
    const loan = await home("lend", workers);
    if (!loan) return;
    await home("takeBack", await copy("trainLoan", loan, seconds));
    seconds = Math.max(shortestLoan, 10 * ((performance.now() - start) / 1000 - seconds));
    seconds = Math.min(seconds, 8 * shortestLoan);
  }
}

/** Lends members until `signal` is aborted, if other cores could not share the work otherwise. */
export async function lendMembers(run: Lender, signal: AbortSignal): Promise<void> {
  const wanted = Math.min(run.members, run.threads ?? run.members) - 1;
  if (wanted < 1 || (await hasThreads()) || signal.aborted) return;
  let checkpoint: Promise<Uint8Array> | undefined;
  const recall = () => run.call("recall").catch(() => {});
  const helpers = await startHelpers(wanted, async (helper) => {
    try {
      checkpoint ??= run.call("checkpoint");
      await borrow(run.call, await run.copyIn(helper, await checkpoint), helpers.count + 1);
    } catch {
      await recall(); // The run does the rest of this helper's work itself.
    }
  });
  if (signal.aborted) helpers.close();
  else signal.addEventListener("abort", helpers.close);
}
