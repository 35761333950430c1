// Ctrl-C, and the other requests to stop. Their handlers run between turns of the event loop, so
// none of them can cut a synchronous write in two.
import { constants } from "node:os";

/** Work that comes before exiting. It gives false when the command is about to end by itself. */
type LastWork = () => Promise<boolean>;

let lastWork: LastWork | undefined;
let stopping = false;

export function watchSignals(): void {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, async () => {
      // Under npm and npx, one Ctrl-C arrives twice.
      if (stopping) return;
      stopping = true;
      if ((await lastWork?.()) ?? true) process.exit(128 + constants.signals[signal]);
      stopping = false;
    });
  }
}

/** Sets or clears what is done before the command stops on request. */
export function beforeStopping(work: LastWork | undefined): void {
  lastWork = work;
}
