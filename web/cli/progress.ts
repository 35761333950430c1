import { formatCount, formatNumber, formatSeconds } from "../engine/display/format.ts";
import type { Progress } from "../engine/index.ts";
import { say, showStatus } from "./terminal.ts";

/** With this, a whole line fits in 80 columns. */
const barWidth = 10;

function bar(share: number): string {
  const filled = Math.round(Math.min(1, share) * barWidth);
  const percent = `${Math.floor(Math.min(1, share) * 100)}%`.padStart(4);
  return `${"█".repeat(filled)}${"░".repeat(barWidth - filled)} ${percent}`;
}

/** Shows `describe(value)` ten times a second on a terminal, and every two seconds in a log. */
function throttled<T>(describe: (value: T) => string): (value: T) => void {
  const interval = process.stderr.isTTY ? 100 : 2000;
  let last = performance.now();
  return (value) => {
    if (performance.now() - last < interval) return;
    last = performance.now();
    showStatus(describe(value));
  };
}

export function shareProgress(doing: string): (share: number) => void {
  return throttled((share) => `${bar(share)}  ${doing}`);
}

function trainingLine({ state, epoch, epochs, loss, seconds, examplesPerSecond }: Progress) {
  const done = state === "done";
  return [
    bar(done ? 1 : epoch / epochs),
    `epoch ${Math.ceil(epoch)}/${epochs}`,
    `loss ${formatNumber(loss)}`,
    `${formatCount(examplesPerSecond)} examples/s`,
    done || epoch === 0
      ? formatSeconds(seconds)
      : `${formatSeconds(seconds * (epochs / epoch - 1))} left`,
  ].join("  ");
}

/** A bar for one training. `finish` leaves its last state on the screen. */
export function trainingProgress() {
  const show = throttled((progress: Progress) => {
    if (progress.stage === "download")
      return `${bar(progress.stageDone ?? 0)}  downloading the base`;
    if (progress.stage === "features") return `${bar(progress.stageDone ?? 0)}  computing features`;
    if (progress.stage === "choosing") return `${bar(progress.stageDone ?? 0)}  choosing a network`;
    if (progress.stage === "folds") return `${bar(progress.foldsDone ?? 0)}  cross-validating`;
    return trainingLine(progress);
  });
  let latest: Progress | undefined;
  return {
    update(progress: Progress) {
      if (progress.stage === "download" && progress.message) say(progress.message);
      if (progress.stage !== "folds") latest = progress;
      show(progress);
    },
    finish() {
      if (latest) say(trainingLine(latest));
    },
  };
}
