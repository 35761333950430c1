import type { Run } from "../../engine/index.ts";
import type { Library } from "./library.ts";
import { dataKey, type KeptRun, newId, type Project } from "./project.ts";
import { same } from "./recipe.ts";

/** The most training that a crash can cost, unless checkpoints are slow enough to hold it up. */
const checkpointMilliseconds = 2000;
/** An unfinished run is kept, when it is replaced, if it took this long to train. */
const worthKeepingSeconds = 1;

/** Saves one open project: its recipe, a recent checkpoint and its finished runs. */
export class Keeper {
  runs: KeptRun[] = [];
  /** The checkpoint that belongs to the project's recipe. */
  checkpoint?: Uint8Array;

  readonly #library: Library;
  readonly #project: Project;
  readonly #changed: () => void;
  #queue: Promise<unknown> = Promise.resolve();
  #run?: Run;
  /** The watched run came from a checkpoint, so it has trained for longer than it knows. */
  #resumed = false;
  #interval = checkpointMilliseconds;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(library: Library, project: Project, changed: () => void) {
    this.#library = library;
    this.#project = project;
    this.#changed = changed;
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
    const { checkpoint } = this;
    return this.#enqueue(() => this.#library.save(this.#project, checkpoint));
  }

  /** Takes checkpoints of `run` from now on, and keeps it when it finishes. */
  watch(run: Run) {
    this.#run = run;
    this.#resumed = run.progress.step > 0;
    let last = { state: run.progress.state, recipe: run.recipe };
    run.addEventListener("progress", () => {
      const { state } = run.progress;
      const stopped = state !== "running" && state !== last.state;
      const edited = run.recipe !== last.recipe;
      last = { state, recipe: run.recipe };
      if (run !== this.#run) return;
      if (state === "failed") this.#run = undefined;
      else if (stopped || edited) void this.#flush(stopped && state === "done");
      else this.#timer ??= setTimeout(() => this.#flush(), this.#interval);
    });
  }

  /** Saves the watched run as it is now. */
  #flush(finished = false) {
    const run = this.#run;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return this.#enqueue(async () => {
      if (!run) return;
      const began = performance.now();
      const checkpoint = await run.checkpoint();
      this.#interval = Math.max(checkpointMilliseconds, 20 * (performance.now() - began));
      if (finished) await this.#keep(run, checkpoint);
      if (run !== this.#run) return;
      this.checkpoint = checkpoint;
      await this.#library.save(this.#project, checkpoint);
    });
  }

  /** Resolves when all that was due is saved. */
  async settle() {
    await (this.#timer ? this.#flush() : this.#queue);
  }

  /**
   * Lets go of training that is being replaced, and keeps it if it is unfinished and took a while.
   * `resume` opens a checkpoint that has no run yet. Resolves when the run is no longer needed.
   */
  retire(resume: (checkpoint: Uint8Array) => Promise<Run>) {
    const { checkpoint } = this;
    const watched = this.#run;
    const resumed = !watched || this.#resumed;
    this.#run = this.checkpoint = undefined;
    return this.#enqueue(async () => {
      const run = watched ?? (checkpoint && (await resume(checkpoint)));
      if (!run) return;
      try {
        await run.pause();
        const { state, seconds } = run.progress;
        if (state !== "paused" || (!resumed && seconds < worthKeepingSeconds)) return;
        await this.#keep(run, await run.checkpoint());
      } finally {
        if (!watched) run.dispose();
      }
    });
  }

  /** Keeps the watched run as it is now, finished or not. */
  keepNow() {
    const run = this.#run;
    return this.#enqueue(async () => run && this.#keep(run, await run.checkpoint()));
  }

  async #keep(run: Run, checkpoint: Uint8Array) {
    const finished = run.progress.state === "done";
    const [report, history] = await Promise.all([run.report(), run.history()]);
    const { source } = this.#project;
    const generation = source.kind === "preset" ? source.generation : undefined;
    const runs = await this.#library.runs(this.#project);
    const identity = (kept: Pick<KeptRun, "report" | "generation">) => [
      kept.report.recipe,
      kept.report.train.loss,
      kept.generation,
    ];
    if (runs.some((kept) => same(identity(kept), identity({ report, generation })))) return;
    const number = Math.max(0, ...runs.map((kept) => kept.number)) + 1;
    const data = dataKey(this.#project);
    const kept = { id: newId(), data, number, finished, generation, report, history };
    await this.#library.addRun(kept, checkpoint);
    await this.load();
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
