// How long a plan will take, from how fast this computer has trained so far.
import type { Plan, Progress } from "../../engine/index.ts";

/** Shorter trainings are mostly preparation. */
const shortestMeasured = 0.5;

/** Estimates times. It starts from the speed of an ordinary computer, and learns this one's. */
export class Speed {
  /** A plan's `work` that one core does in a second. Default ensembles gave 2e9 to 15e9 in Chromium. */
  #rate = 7e9;

  /** The members of an ensemble train side by side, on threads or in workers. */
  constructor(private readonly cores: number) {}

  /** For `work` that is shared among `members`, who take turns if there are too few cores. */
  secondsFor(work: number, members = 1): number {
    return ((work / members) * Math.ceil(members / this.cores)) / this.#rate;
  }

  /** Takes note of a training of `plan`. */
  measure(
    { work, recipe, rows }: Pick<Plan, "work" | "recipe" | "rows">,
    progress: Pick<Progress, "seconds" | "examplesPerSecond">,
  ) {
    const { members = 1, epochs = 1, windows = rows.train } = recipe;
    if (progress.seconds < shortestMeasured || !progress.examplesPerSecond) return;
    const whole = (members * epochs * windows) / progress.examplesPerSecond;
    this.#rate *= this.secondsFor(work, members) / whole;
  }
}

/** A time that is only an estimate. */
export function roughly(seconds: number): string {
  if (seconds < 2) return "a second or two";
  if (seconds < 90)
    return `about ${seconds < 10 ? Math.round(seconds) : 5 * Math.round(seconds / 5)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 90 ? `about ${minutes} min` : `about ${Math.round(minutes / 60)} h`;
}
