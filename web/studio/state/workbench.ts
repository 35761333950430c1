import { codeOf, mayPass, messageOf } from "../../elements/shared/mistakes.ts";
import { hasEnded, playback, type Speed } from "../../elements/shared/playback.ts";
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
import {
  dataSettings,
  differences,
  type Path,
  pick,
  pinned,
  same,
  valueAt,
  withValue,
} from "./recipe.ts";
import { Search } from "./search.ts";

/** One open project: its data, its recipe as it is edited, and the run that follows from them. */
export class Workbench {
  readonly project: Project;
  readonly data?: Data;
  /** A saved model that was opened without its data. */
  readonly model?: Model;
  readonly preset?: PresetInfo;
  readonly keeper: Keeper;

  /** What the forms show: the resolved recipe, with any edit that the engine has refused. */
  recipe: Recipe;
  /** Of the last recipe that the engine accepted. */
  plan?: Plan;
  /** The separate test set of that plan. */
  test?: Data;
  run?: Run;
  /** Why the engine refuses the recipe, or has stopped. */
  fault?: string;
  /** What helps against that fault, where a change to the recipe need not. */
  remedy?: "reread" | "retry";
  busy = false;
  /** Start the run as soon as it is ready. */
  autoplay = false;
  /** The speed that the last run played at, which the next one takes over. */
  speed: Speed;
  search?: Search;

  readonly #loaded: Loaded;
  readonly #changed: () => void;
  readonly #earlier: Recipe[] = [];
  #draft: Recipe;
  /** The run that is being replaced. */
  #outgoing?: Run;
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
    this.speed = this.preset?.stepsPerSecond ? "watch" : "full";
    this.keeper = new Keeper(library, project, changed, this.#runOf.bind(this));
    this.#draft = project.chosen;
    this.recipe = project.resolved ?? project.chosen;
    this.#changed = changed;
  }

  get needsTarget(): boolean {
    return this.data?.kind === "table" && this.#draft.target === undefined;
  }

  /** The run, or until it is ready the one before it, so that live views do not flicker. */
  get shownRun(): Run | undefined {
    return this.run ?? this.#outgoing;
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
        else if (mayPass(error)) this.remedy = "retry";
      }
      this.busy = this.#queue !== done;
      if (!this.busy && this.#wantsRun) this.#playIfAsked();
      this.#changed();
    });
    this.#queue = done;
    return done;
  }

  #playIfAsked() {
    const { run } = this;
    if (this.autoplay && run && !this.fault && !hasEnded(run)) void playback(run).play();
    this.autoplay = false;
  }

  /** Makes the next run play if `run` does, and at its speed. */
  playLike(run: Run) {
    this.autoplay ||= playback(run).playing;
    this.speed = playback(run).speed;
  }

  /** Works out the stored recipe, and goes on from `checkpoint` when a run is asked for. */
  open(checkpoint?: Uint8Array) {
    this.keeper.checkpoint = checkpoint;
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
    if (wanted && (!this.run || this.autoplay)) await this.#enqueue(() => this.#createRun());
  }

  #runOf(recipe: Recipe | undefined, resume?: Uint8Array) {
    return createRun(this.data as Data, recipe, { test: this.test, resume });
  }

  async #createRun() {
    if (this.run || !this.plan || this.fault) return;
    const resume = this.keeper.checkpoint;
    const run = await this.#runOf(this.project.resolved, resume).catch((error) => {
      if (!resume || mayPass(error)) throw error;
      this.keeper.checkpoint = undefined; // So that trying again works.
      throw new Error("The saved training does not fit this data, so it has to start afresh.");
    });
    // Until now the controls were the last run's.
    if (this.#outgoing) this.playLike(this.#outgoing);
    this.run = run;
    this.keeper.watch(run);
    this.#follow(run);
    Object.assign(playback(run), { pace: this.preset?.stepsPerSecond ?? 200, speed: this.speed });
  }

  /** Controls change a run's own recipe (its seed, rate or threshold), and the project follows. */
  #follow(run: Run) {
    let { recipe } = run;
    let phase = "";
    run.addEventListener("progress", () => {
      if (run !== this.run) return;
      if (run.progress.state === "failed") return this.#lose(run);
      const changes = recipe === run.recipe ? [] : differences(recipe, run.recipe);
      recipe = run.recipe;
      for (const path of changes) {
        const { project } = this;
        const change = (old: Recipe) =>
          withValue(pinned(old, project.resolved), path, valueAt(recipe, path), this.recipe);
        [project.chosen, project.resolved, this.#draft, this.recipe] = [
          change(project.chosen),
          change(project.resolved ?? recipe),
          change(this.#draft),
          change(this.recipe),
        ];
      }
      const now = `${run.progress.state} ${run.progress.step > 0}`;
      if (changes.length || now !== phase) this.#changed();
      phase = now;
    });
  }

  /** The run's worker has died. Its last checkpoint stays, for `retry`. */
  #lose(run: Run) {
    this.fault = run.progress.message;
    this.remedy = "retry";
    this.speed = playback(run).speed;
    this.run = undefined;
    run.dispose();
    this.#changed();
  }

  /** Ends the training of `recipe`, which is being replaced. */
  #dropRun(recipe?: Recipe) {
    const { run } = this;
    const retired = this.keeper.retire(recipe);
    if (!run) return;
    this.playLike(run);
    this.autoplay &&= this.#wantsRun;
    this.run = undefined;
    this.#outgoing = run;
    // The job in hand makes the next run, if one is wanted.
    void Promise.allSettled([retired, this.#queue, playback(run).pause()]).then(() => {
      if (this.#outgoing === run) this.#outgoing = undefined;
      this.#changed();
      run.dispose();
    });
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
      if (!same(pick(before ?? {}, dataSettings), pick(this.recipe, dataSettings))) {
        this.search?.cancel();
        this.search = undefined;
      }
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
    for (const [path, value] of edits) {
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

  startSearch() {
    const { data, test, recipe } = this;
    this.search = data && new Search(data, test, recipe, this.#changed);
    this.#changed();
  }

  /** Saves what is due and frees the engine's memory. With `replaced`, its training ends here. */
  async close(replaced = false) {
    this.#closed = true;
    this.search?.cancel();
    await this.#queue;
    await this.run?.pause().catch(() => {});
    if (replaced) this.#dropRun(this.project.resolved);
    await this.keeper.settle();
    this.run?.dispose();
    release(this.#loaded);
  }
}
