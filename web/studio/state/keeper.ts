import { isChoosing } from "../../elements/shared/source.ts";
import type { Progress, Recipe, Run } from "../../engine/index.ts";
import type { Library } from "./library.ts";
import { isSameRun, type KeptRun, newId, type Project, rowsOf } from "./project.ts";

/** The most training that a crash can cost, unless checkpoints are slow enough to hold it up. */
const checkpointMilliseconds = 2000;
/** An unfinished run is kept, when it is replaced, if it computed or played for this many seconds. */
const worthKeeping = { computed: 1, played: 3 };

/** Makes a run of a checkpoint. */
type Resume = (recipe: Recipe | undefined, checkpoint: Uint8Array) => Promise<Run>;

type Results = Pick<KeptRun, "finished" | "report" | "history">;

/** There are none of a run that has not begun, or has failed. */
function resultsOf(run: Run): Promise<Results | undefined> {
  return Promise.all([run.report(), run.history()]).then(
    ([report, history]) => {
      const { state, step } = run.progress;
      return step > 0 ? { report, history, finished: state === "done" } : undefined;
    },
    () => undefined,
  );
}

/**
 * Saves one open project: its recipe, a recent checkpoint and its finished runs. A run is asked for
 * what is to be saved at once, and never in a queued job, by when the user may have restarted it.
 */
export class Keeper {
  runs: KeptRun[] = [];
  /** The checkpoint that belongs to the project's recipe. */
  checkpoint?: Uint8Array;

  readonly #library: Library;
  readonly #project: Project;
  readonly #changed: () => void;
  readonly #resume: Resume;
  #queue: Promise<unknown> = Promise.resolve();
  #run?: Run;
  /** The watched run came from a checkpoint, so it has trained for longer than it knows. */
  #resumed = false;
  /** The seconds for which it has been playing, of which a paced run computes for very few. */
  #played = 0;
  #interval = checkpointMilliseconds;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(library: Library, project: Project, changed: () => void, resume: Resume) {
    this.#library = library;
    this.#project = project;
    this.#changed = changed;
    this.#resume = resume;
  }

  /** Jobs run one at a time, in order. One fails only with its run, which says so itself. */
  #enqueue(job: () => Promise<void>) {
    this.#queue = this.#queue.then(job).catch(() => {});
    return this.#queue;
  }

  async load() {
    this.runs = await this.#library.runs(this.#project);
    this.#changed();
  }

  save() {
    return this.#enqueue(() => this.#library.save(this.#project, this.checkpoint));
  }

  /** Saves the project with other files, after all that was due before. */
  replaceFiles(files: () => Promise<File[]>) {
    return this.#enqueue(async () => this.#library.replaceFiles(this.#project, await files()));
  }

  /** Takes checkpoints of `run` from now on, and keeps it when it finishes. */
  watch(run: Run) {
    this.#run = run;
    this.#resumed = run.progress.step > 0;
    this.#played = 0;
    const now = () => ({ progress: run.progress, recipe: run.recipe, time: performance.now() });
    let last = now();
    run.addEventListener("progress", () => {
      if (run !== this.#run) return;
      const { progress, recipe, time } = last;
      last = now();
      if (progress.state === "running") this.#played += (last.time - time) / 1000;
      const { state, step } = run.progress;
      if (step === 0 && this.#isWorthKeeping(progress)) {
        // It went back to the start, so only its last checkpoint has what it had learned.
        void this.#enqueue(() => this.#keepCheckpoint(recipe, this.checkpoint));
      }
      this.#resumed &&= step > 0;
      if (step === 0) this.#played = 0;
      const stopped = state !== "running" && state !== progress.state;
      const byHand = run.progress.edited && state !== "running";
      if (state === "failed") this.#run = undefined;
      else if (stopped || byHand || run.recipe !== recipe)
        void this.#flush(stopped && state === "done");
      else this.#timer ??= setTimeout(() => this.#flush(), this.#interval);
    });
  }

  #isWorthKeeping({ state, stage, step, seconds, edited }: Progress): boolean {
    if (stage === "choosing") return false;
    if (edited && step > 0) return true; // No recipe leads back to weights that were set by hand.
    const unfinished = state === "running" || state === "paused";
    const long = seconds >= worthKeeping.computed || this.#played >= worthKeeping.played;
    return unfinished && (this.#resumed || long);
  }

  /** Saves the watched run as it is now. */
  #flush(finished = false) {
    const run = this.#run;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    // Nothing has been learned before the network is chosen, and a checkpoint would hurry that.
    if (!run || isChoosing(run)) return this.#queue;
    const { recipe } = run;
    const taking = Promise.all([this.#checkpointOf(run), finished ? resultsOf(run) : undefined]);
    return this.#enqueue(async () => {
      const [checkpoint, results] = await taking;
      if (!checkpoint) return;
      // A restart was already on its way as it finished.
      if (finished && !results) await this.#keepCheckpoint(recipe, this.checkpoint);
      const kept = await this.#toKeep(results);
      if (run === this.#run) {
        this.checkpoint = checkpoint;
        await this.#library.save(this.#project, checkpoint, kept);
      } else if (kept) {
        await this.#library.addRun(kept, checkpoint);
      }
      if (kept) await this.load();
    });
  }

  async #checkpointOf(run: Run): Promise<Uint8Array | undefined> {
    const began = performance.now();
    const checkpoint = await run.checkpoint({ withBase: false }).catch(() => undefined);
    this.#interval = Math.max(checkpointMilliseconds, 20 * (performance.now() - began));
    return checkpoint;
  }

  /** Resolves when all that was due is saved. */
  async settle() {
    await (this.#timer ? this.#flush() : this.#queue);
  }

  /** Lets go of the training of `recipe`, which is being replaced. Resolves when its run may go. */
  retire(recipe?: Recipe) {
    const { checkpoint } = this;
    const run = this.#run;
    this.#run = this.checkpoint = undefined;
    if (!run) return this.#enqueue(() => this.#keepCheckpoint(recipe, checkpoint));
    if (!this.#isWorthKeeping(run.progress)) return this.#queue;
    run.pause().catch(() => {});
    return this.keep(run);
  }

  /** Keeps unfinished or edited training of which there is no run, only a checkpoint. */
  async #keepCheckpoint(recipe?: Recipe, checkpoint?: Uint8Array) {
    if (!checkpoint) return;
    const run = await this.#resume(recipe, checkpoint);
    const { state, edited } = run.progress;
    const results = state === "paused" || edited ? await resultsOf(run) : undefined;
    run.dispose();
    await this.#add(checkpoint, results);
  }

  /** Keeps a run as it is now, finished or not. */
  keep(run: Run) {
    const taking = Promise.all([this.#checkpointOf(run), resultsOf(run)]);
    return this.#enqueue(async () => this.#add(...(await taking)));
  }

  async #add(checkpoint?: Uint8Array, results?: Results) {
    const kept = await this.#toKeep(results);
    if (!kept || !checkpoint) return;
    await this.#library.addRun(kept, checkpoint);
    await this.load();
  }

  /** What is kept of a run, unless the same is kept already. */
  async #toKeep(results?: Results): Promise<KeptRun | undefined> {
    if (!results) return;
    const runs = await this.#library.runs(this.#project);
    const number = Math.max(0, ...runs.map((kept) => kept.number)) + 1;
    const run = { id: newId(), number, ...rowsOf(this.#project), ...results };
    return runs.some((kept) => isSameRun(kept, run)) ? undefined : run;
  }

  /** Forgets a kept run, and gives a function that brings it back. */
  async remove(run: KeptRun) {
    const checkpoint = await this.#library.checkpoint(run.id);
    await this.#library.removeRun(run.id);
    await this.load();
    return async () => {
      if (checkpoint) await this.#library.addRun(run, checkpoint);
      await this.load();
    };
  }
}
