import { splitOf } from "../../elements/shared/basis.ts";
import type { Results } from "../../elements/shared/derived.ts";
import { codeOf, faultOf, mayPass, messageOf } from "../../elements/shared/mistakes.ts";
import { origins } from "../../elements/shared/source.ts";
import {
  createRun,
  type Data,
  type Model,
  type Plan,
  type PresetInfo,
  type Recipe,
  type Run,
} from "../../engine/index.ts";
import { Keeper } from "./keeper.ts";
import type { Library } from "./library.ts";
import { editLive } from "./live.ts";
import { findPreset, type Loaded, planWithTest, release } from "./load.ts";
import type { Project } from "./project.ts";
import { dataSettings, type Path, pinned, same, valueAt, withValue } from "./recipe.ts";
import { openResults } from "./results.ts";
import { Runner } from "./runner.ts";

/** One open project: its data, its recipe as it is edited, and the run that follows from them. */
export class Workbench {
  readonly project: Project;
  readonly data?: Data;
  /** A saved model that was opened without its data. */
  readonly model?: Model;
  readonly preset?: PresetInfo;
  readonly keeper: Keeper;
  readonly runner: Runner;

  /** What the forms show: the resolved recipe, with any edit that the engine has refused. */
  recipe: Recipe;
  /** Of the last recipe that the engine accepted. */
  plan?: Plan;
  /** The separate test set of that plan. */
  test?: Data;
  /** Why the engine refuses the recipe, or has stopped. */
  fault?: string;
  /** What helps against that fault, where a change to the recipe need not. */
  remedy?: "reread" | "retry";
  busy = false;

  readonly #loaded: Loaded;
  readonly #changed: () => void;
  readonly #results?: Results;
  readonly #earlier: Recipe[] = [];
  #draft: Recipe;
  #wantsRun = false;
  #closed = false;
  #queue = Promise.resolve();
  /** Counts the recipes that have been given to `#apply`. */
  #applied = 0;
  #editing: Promise<unknown> = Promise.resolve();

  constructor(project: Project, loaded: Loaded, library: Library, changed: () => void) {
    this.project = project;
    this.data = loaded.data;
    this.#loaded = loaded;
    this.model = loaded.model;
    this.preset = project.source.kind === "preset" ? findPreset(project.source.preset) : undefined;
    this.keeper = new Keeper(library, project, changed, this.#runOf.bind(this));
    this.#draft = project.chosen;
    this.recipe = project.resolved ?? project.chosen;
    this.#changed = changed;
    this.runner = new Runner(this.preset?.stepsPerSecond, {
      settingsChanged: (paths, recipe) => this.#takeFromRun(paths, recipe),
      // Its last checkpoint stays, for `retry`.
      lost: (message) => {
        this.fault = message;
        this.remedy = "retry";
        changed();
      },
      changed: () => this.#runChanged(),
    });
    this.#results = this.data && openResults(project, this.data, () => this.keeper.save());
    this.#results?.addEventListener("change", changed);
  }

  get needsTarget(): boolean {
    return this.data?.kind === "table" && this.#draft.target === undefined;
  }

  get run(): Run | undefined {
    return this.runner.run;
  }

  get shownRun(): Run | undefined {
    return this.runner.shown;
  }

  /** Starts the run as soon as it is ready. */
  set autoplay(wanted: boolean) {
    this.runner.autoplay = wanted;
  }

  get canUndo(): boolean {
    return this.#earlier.length > 0 || !same(this.#draft, this.project.chosen);
  }

  /** What the user has chosen, without the defaults. */
  get chosen(): Recipe {
    return this.#draft;
  }

  /** Changes to the plan and the run happen one at a time, in order. */
  #enqueue(job: (data: Data) => Promise<void>) {
    this.busy = true;
    this.#changed();
    const done = this.#queue.then(async () => {
      try {
        if (this.data && !this.#closed) await job(this.data);
      } catch (error) {
        this.fault = messageOf(error);
        if (codeOf(error) === "ambiguous-data") this.remedy = "reread";
        else if (mayPass(faultOf(error))) this.remedy = "retry";
      }
      this.busy = this.#queue !== done;
      if (!this.busy && this.#wantsRun) this.runner.playIfAsked(!this.fault);
      this.#changed();
    });
    this.#queue = done;
    return done;
  }

  /** Works out the stored recipe, and goes on from `checkpoint` when a run is asked for. */
  open(checkpoint?: Uint8Array) {
    this.keeper.checkpoint = checkpoint;
    if (!checkpoint) this.project.diverged = undefined;
    void this.keeper.load();
    return this.#enqueue(async (data) => {
      if (this.needsTarget) return;
      const { resolved } = this.project;
      await this.#plan(data, this.#draft);
      if (!resolved || same(resolved, this.recipe)) return;
      this.#draft = resolved; // The defaults have changed since this was stored.
      await this.#plan(data, resolved);
    });
  }

  async #plan(data: Data, chosen: Recipe) {
    ({ plan: this.plan, test: this.test } = await planWithTest(data, chosen, this.#loaded.test));
    this.fault = undefined;
    this.project.chosen = chosen;
    this.project.resolved = this.plan.recipe;
    if (chosen === this.#draft) this.recipe = this.plan.recipe;
  }

  /** A run encodes every row, so there is none while only the data or the network is in view. */
  async wantRun(wanted: boolean) {
    this.#wantsRun = wanted;
    if (wanted && (!this.run || this.runner.autoplay)) await this.#enqueue(() => this.#createRun());
  }

  #runOf(recipe: Recipe | undefined, resume?: Uint8Array) {
    return createRun(this.data as Data, recipe, { test: this.test, resume });
  }

  async #createRun() {
    if (this.run || !this.plan || this.fault) return;
    const resume = this.keeper.checkpoint;
    const run = await this.#runOf(this.project.resolved, resume).catch((error) => {
      if (!resume || mayPass(faultOf(error))) throw error;
      this.keeper.checkpoint = undefined; // So that trying again works.
      throw new Error("The saved training does not fit this data, so it has to start afresh.");
    });
    origins.set(run, { stated: this.project.chosen, resolved: run.recipe });
    this.keeper.watch(run);
    this.runner.adopt(run);
    this.#runChanged();
  }

  #runChanged() {
    const { state, message } = this.run?.progress ?? {};
    if (state) this.project.diverged = state === "diverged" ? message : undefined;
    this.#changed();
  }

  /** The project follows what the controls change in the run's own recipe. */
  #takeFromRun(paths: Path[], recipe: Recipe) {
    const { project } = this;
    for (const path of paths) {
      const change = (old: Recipe) =>
        withValue(pinned(old, project.resolved), path, valueAt(recipe, path), this.recipe);
      [project.chosen, project.resolved, this.#draft, this.recipe] = [
        change(project.chosen),
        change(project.resolved ?? recipe),
        change(this.#draft),
        change(this.recipe),
      ];
    }
  }

  /** Ends the training of `recipe`, which is being replaced. */
  #dropRun(recipe?: Recipe) {
    const { run, runner, keeper } = this;
    this.project.diverged = undefined;
    // The job in hand makes the next run, if one is wanted.
    runner.drop([keeper.retire(recipe), this.#queue]);
    runner.autoplay &&= !run || this.#wantsRun;
  }

  #apply(draft: Recipe, checkpoint?: Uint8Array) {
    this.#draft = draft;
    const number = ++this.#applied;
    return this.#enqueue(async (data) => {
      if (number !== this.#applied) return; // A later edit is waiting.
      const chosen = this.#draft; // The run's controls may have added to it.
      const before = this.project.resolved;
      this.remedy = undefined;
      if (this.needsTarget) {
        this.plan = this.fault = this.project.resolved = undefined;
        this.recipe = this.project.chosen = chosen;
      } else {
        await this.#plan(data, chosen).catch((error) => {
          this.project.refused = { chosen, shown: this.recipe };
          void this.keeper.save();
          throw error;
        });
      }
      this.project.refused = undefined;
      if (checkpoint || !same(before, this.project.resolved)) this.#dropRun(before);
      // A search goes on through other changes, but is of no use once the rows are others.
      const split = this.plan && splitOf(this.plan);
      void this.#results?.stop(({ basis }) => basis.split !== split);
      this.keeper.checkpoint = checkpoint ?? this.keeper.checkpoint;
      void this.keeper.save();
      if (this.#wantsRun) await this.#createRun();
    });
  }

  /** Replaces the whole recipe. The run starts afresh, or from `checkpoint`. */
  choose(chosen: Recipe, checkpoint?: Uint8Array) {
    if (this.#earlier.at(-1) !== this.project.chosen) this.#earlier.push(this.project.chosen);
    return this.#apply(chosen, checkpoint);
  }

  /** Changes settings, or with undefined leaves one to its default. */
  async edit(...edits: [Path, unknown][]) {
    // A live edit reaches the recipe with the run's answer, and the next edit builds on that.
    const taken = this.#editing.then(async () => {
      const { run } = this;
      const live = run && !this.fault && !this.busy && (await editLive(run, edits));
      return { applied: live || this.choose(this.#edited(edits)) };
    });
    this.#editing = taken.catch(() => {});
    await (await taken).applied;
  }

  /** Replaces the recipe with one that takes time to work out from it. Later edits wait for it. */
  async rewrite(change: (chosen: Recipe, data: Data) => Promise<Recipe>) {
    let applied: unknown;
    this.#editing = this.#editing.then(() =>
      this.#enqueue(async (data) => {
        applied = this.choose(await change(this.#draft, data));
      }),
    );
    await this.#editing;
    await applied;
  }

  /** Takes up the stored edits that the engine had refused, for the user to go on with. */
  async resumeRefused() {
    const { refused } = this.project;
    if (!refused) return;
    this.recipe = refused.shown;
    await this.#apply(refused.chosen);
  }

  /** The draft with some edits, which the forms show from now on. */
  #edited(edits: [Path, unknown][]): Recipe {
    // While only the data is being prepared, the network goes on following it.
    const preparing =
      !this.#wantsRun && edits.every(([[key]]) => dataSettings.includes(String(key)));
    let chosen = preparing ? this.#draft : pinned(this.#draft, this.plan && this.project.resolved);
    // A new run has the settings that the forms show from its start.
    for (const [path, value] of [[["earlierSettings"], undefined] as const, ...edits]) {
      chosen = withValue(chosen, path, value, this.recipe);
      if (value !== undefined) this.recipe = withValue(this.recipe, path, value);
    }
    return chosen;
  }

  /** Goes on from the last checkpoint, after a fault that may have passed. */
  retry() {
    return this.#apply(this.#draft);
  }

  undo() {
    if (this.#earlier.at(-1) === this.project.chosen) this.#earlier.pop();
    const refused = !same(this.#draft, this.project.chosen);
    return this.#apply((refused ? undefined : this.#earlier.pop()) ?? this.project.chosen);
  }

  /** Resolves when the edits in hand have been worked out, and all that is due is saved. */
  async settle() {
    await this.#editing;
    await this.#queue;
    await this.keeper.settle();
  }

  /** Saves what is due and frees the engine's memory. With `replaced`, its training ends here. */
  async close(replaced = false) {
    this.#closed = true;
    await this.#results?.stop();
    await this.#queue;
    await this.run?.pause().catch(() => {});
    if (replaced) this.#dropRun(this.project.resolved);
    await this.keeper.settle();
    this.run?.dispose();
    release(this.#loaded);
  }
}
