import { html } from "lit";
import { createRun, type Recipe, type Run } from "../../engine/index.ts";
import { hasEnded } from "./playback.ts";
import { isChoosing } from "./source.ts";

export interface Sample<Value> {
  step: number;
  epoch: number;
  value: Value;
}

/** What a view says beside its heading while its course is not complete. */
export const catchingUp = html`<span class="note">Catching up…</span>`;

/** A view shows what there is after this long, and then asks for more. */
const mostMilliseconds = 150;

/**
 * Something measured all along a run. A run's steps pass too fast to catch, and may be over before a
 * view is seen. So a twin with the same recipe repeats them, and stops at each sample. It cannot
 * repeat what follows an edit by hand: from there, the samples are those that the view happened to see.
 */
export class Course<Value> {
  readonly #run: Run;
  readonly #measure: (run: Run) => Promise<Value>;
  readonly #density: number;
  readonly #life = new AbortController();
  #recipe?: Recipe;
  #twin?: Run;
  #repeated: Sample<Value>[] = [];
  #seen: Sample<Value>[] = [];
  /** The last step that the recipe is known to lead to. */
  #repeatable = 0;
  #lastStep = 0;

  /** Samples lie a step apart at first, and then a `density`th of the steps so far. */
  constructor(run: Run, measure: (run: Run) => Promise<Value>, density: number) {
    this.#run = run;
    this.#measure = measure;
    this.#density = density;
  }

  /** The run as it is now, and the samples that lead there. Unless `complete`, more are to come. */
  async update() {
    const run = this.#run;
    const value = await this.#measure(run);
    const { step, epoch, edited, state } = run.progress;
    const now = { step, epoch, value };
    if (run.recipe !== this.#recipe) this.#dropTwin();
    this.#recipe = run.recipe;
    if (!edited || step < this.#lastStep) {
      this.#seen = [];
      this.#repeatable = edited || isChoosing(run) ? 0 : step;
    }
    this.#lastStep = step;

    // A run that diverged has gone back to healthy weights, and the twin shows how it left them.
    const diverged = state === "diverged" && !edited;
    const end = diverged ? Infinity : this.#repeatable;
    const complete = end === 0 || (await this.#repeatUntil(end));
    if (edited) {
      const earlier = this.#seen.filter((sample) => sample.step < step);
      const isCrowded = earlier.length > 1000;
      this.#seen = [...earlier.filter((_, at) => !isCrowded || at % 2 === 0), now];
    }
    const latest = edited ? this.#seen : diverged ? [] : [now];
    const samples = [
      ...this.#repeated.filter((one) => one.step < end),
      ...(complete ? latest : []),
    ];
    return { now: value, samples, complete };
  }

  /** Ends it for good: an update that is under way makes no other twin. */
  dispose(): void {
    this.#life.abort();
    this.#dropTwin();
  }

  #dropTwin(): void {
    this.#twin?.dispose();
    this.#twin = undefined;
    this.#repeated = [];
  }

  /** Whether it got there in the time. */
  async #repeatUntil(end: number): Promise<boolean> {
    const { data, recipe, test } = this.#run;
    this.#twin ??= await createRun(data, recipe, { test, signal: this.#life.signal });
    const [twin, samples] = [this.#twin, this.#repeated];
    const deadline = performance.now() + mostMilliseconds;
    while (!hasEnded(twin)) {
      const last = samples.at(-1)?.step;
      const next = last === undefined ? 0 : last + Math.max(1, Math.floor(last / this.#density));
      if (next >= end) break;
      if (performance.now() > deadline) return false;
      await twin.step(next - twin.progress.step);
      if (hasEnded(twin)) break;
      samples.push({ step: next, epoch: twin.progress.epoch, value: await this.#measure(twin) });
    }
    return true;
  }
}
