import { splitOf } from "../../elements/shared/basis.ts";
import type { Results } from "../../elements/shared/derived.ts";
import { faultOf } from "../../elements/shared/mistakes.ts";
import type {
  Data,
  ErrorDetails,
  Model,
  Plan,
  PresetInfo,
  Recipe,
  Run,
} from "../../engine/index.ts";
import { BaseChoice, type Wait } from "./base.ts";
import { Draft, type Edit } from "./draft.ts";
import { JobQueue } from "./jobs.ts";
import { Keeper } from "./keeper.ts";
import type { Library } from "./library.ts";
import { editLive } from "./live.ts";
import { findPreset, type Loaded, presetsFor, release } from "./load.ts";
import { broughtBack, isOwn, withSetAside } from "./own-networks.ts";
import { Planner } from "./planner.ts";
import { type Project, recipeOf } from "./project.ts";
import { dataSettings, pick, same } from "./recipe.ts";
import { openResults } from "./results.ts";
import type { Runner } from "./runner.ts";
import { Training } from "./training.ts";

interface Events {
  changed: () => void;
  /** Another network has taken the place of one that the user had shaped. */
  setAside: (own: Recipe) => void;
}

/** Settings that say what the task is, and so hold whichever network an effort brings. */
const ofAnyEffort = ["seed", "size", "codeSize", "inputNoise", "classWeights"];

/** One open project. It takes each change of its draft to the plan, to storage and to the run. */
export class Workbench {
  readonly project: Project;
  readonly data?: Data;
  /** A saved model that was opened without its data. */
  readonly model?: Model;
  readonly preset?: PresetInfo;
  readonly draft: Draft;
  readonly keeper: Keeper;
  readonly base: BaseChoice;
  /** Why the engine refuses the recipe, or has stopped. */
  fault?: ErrorDetails;

  readonly #loaded: Loaded;
  readonly #changed: () => void;
  readonly #wasSetAside: Events["setAside"];
  readonly #planner: Planner;
  readonly #training: Training;
  readonly #results?: Results;
  /** Changes to the plan and the run. */
  readonly #jobs = new JobQueue(() => this.#jobEnded());
  /** Counts the calls of `#apply`. */
  #applied = 0;
  #editing: Promise<unknown> = Promise.resolve();
  #closed = false;
  /** Ends the wait of `wantRun`. */
  #stopWaiting?: () => void;

  constructor(project: Project, loaded: Loaded, library: Library, { changed, setAside }: Events) {
    this.#wasSetAside = setAside;
    this.project = project;
    this.data = loaded.data;
    this.model = loaded.model;
    this.preset = project.source.kind === "preset" ? findPreset(project.source.preset) : undefined;
    this.#loaded = loaded;
    this.#changed = changed;
    this.draft = new Draft(project);
    this.base = new BaseChoice(this, changed);
    this.#planner = new Planner(loaded, () => {
      this.#stopWaiting?.();
      changed();
    });
    this.keeper = new Keeper(library, project, changed, (recipe, checkpoint) =>
      this.#planner.createRun(recipe, checkpoint),
    );
    this.#training = new Training(project, this.#planner, this.keeper, {
      pace: this.preset?.stepsPerSecond,
      settingsChanged: (paths, recipe) => this.draft.follow(paths, recipe),
      networkChosen: (run) => this.#enqueue(() => this.#takeNetwork(run)),
      // Its last checkpoint stays, for `retry`.
      lost: (message) => {
        this.fault = faultOf(message);
        changed();
      },
      changed,
    });
    this.#results = this.data && openResults(project, this.data, () => this.keeper.save());
    this.#results?.addEventListener("change", changed);
  }

  /** What the forms show. */
  get recipe(): Recipe {
    return this.draft.shown;
  }

  get chosen(): Recipe {
    return this.draft.chosen;
  }

  get plan(): Plan | undefined {
    return this.#planner.plan;
  }

  get efforts(): Plan["efforts"] {
    return this.#planner.efforts;
  }

  get test(): Data | undefined {
    return this.#planner.test;
  }

  get features(): Wait | undefined {
    return this.#planner.features;
  }

  get from(): Model | undefined {
    return this.#loaded.from;
  }

  get runner(): Runner {
    return this.#training.runner;
  }

  get run(): Run | undefined {
    return this.runner.run;
  }

  get busy(): boolean {
    return this.#jobs.busy;
  }

  /** Whether the network learns to write: a whole text, or the cells of a table's column. */
  get writes(): boolean {
    return this.data?.kind === "text" || this.recipe.task === "language";
  }

  /** Whether the network reads steps, one after another. */
  get readsSequences(): boolean {
    return this.plan?.inputShape.length === 2;
  }

  get needsTarget(): boolean {
    return (
      this.data?.kind === "table" &&
      this.chosen.target === undefined &&
      !this.from &&
      !this.rebuilds
    );
  }

  /** Whether the network is an autoencoder, which learns to give back its own inputs. */
  get rebuilds(): boolean {
    return (this.from?.recipe ?? this.chosen).task === "reconstruction";
  }

  #enqueue(job: (data: Data) => Promise<void>) {
    const done = this.#jobs.add(async () => {
      try {
        if (this.data && !this.#closed) await job(this.data);
      } catch (error) {
        this.fault = faultOf(error);
      }
    });
    this.#changed();
    return done;
  }

  #jobEnded() {
    if (!this.busy && this.#training.wanted) this.runner.playIfAsked(!this.fault);
    this.#changed();
  }

  /** Works out the stored recipe, and goes on from `checkpoint` when a run is asked for. */
  open(checkpoint?: Uint8Array) {
    this.#training.resumeFrom(checkpoint);
    void this.keeper.load();
    return this.#enqueue(async () => {
      if (this.needsTarget) return;
      const { resolved } = this.project;
      await this.#resolve(this.chosen);
      if (!resolved || same(resolved, this.recipe)) return;
      this.draft.chosen = resolved; // The defaults have changed since this was stored.
      await this.#resolve(resolved);
    });
  }

  /** A network that was chosen for the project's recipe stays for as long as that does. */
  async #resolve(chosen: Recipe) {
    const decided = same(chosen, this.project.chosen) ? this.project.resolved : undefined;
    if (this.needsTarget) this.#planner.plan = undefined;
    else await this.#planner.update(chosen, decided);
    this.fault = undefined;
    this.draft.accept(chosen, this.plan);
  }

  async #takeNetwork(run: Run) {
    if (run !== this.run) return;
    const { chosen } = this.project;
    await this.#planner.update(chosen, run.recipe);
    this.draft.accept(chosen, this.plan);
    void this.keeper.save();
  }

  /** Resolves when the run is there, or has begun a wait that the page shows. */
  async wantRun(wanted: boolean) {
    this.#training.wanted = wanted;
    if (!wanted || (this.run && !this.runner.autoplay)) return;
    await new Promise<void>((resolve) => {
      this.#stopWaiting = resolve;
      void this.#enqueue(() => this.#beginRun()).then(resolve);
    });
  }

  async #beginRun() {
    if (this.plan && !this.fault) await this.#training.begin();
  }

  /** Makes the plan and the run follow the draft. The run starts from `checkpoint`, if given. */
  #apply(checkpoint?: Uint8Array) {
    const number = ++this.#applied;
    this.features?.cancel(); // Those that are done are kept.
    return this.#enqueue(async () => {
      if (number !== this.#applied) return; // A later edit is waiting.
      const { chosen } = this;
      const before = recipeOf(this.project);
      await this.#resolve(chosen).catch((error) => {
        this.draft.storeRefused(chosen);
        void this.keeper.save();
        throw error;
      });
      this.draft.storeRefused();
      if (checkpoint || !same(before, recipeOf(this.project))) {
        this.#training.end(before, this.#jobs.done);
      }
      // A search goes on through other changes, but is of no use once the rows are others.
      const split = this.plan && splitOf(this.plan);
      void this.#results?.stop(({ basis }) => basis.split !== split);
      if (checkpoint) this.#training.resumeFrom(checkpoint);
      void this.keeper.save();
      if (this.#training.wanted) await this.#beginRun();
    });
  }

  /** Replaces the whole recipe. The run starts afresh, or from `checkpoint`. */
  choose(chosen: Recipe, checkpoint?: Uint8Array) {
    this.draft.replace(chosen);
    return this.#apply(checkpoint);
  }

  async edit(...edits: Edit[]) {
    // A live edit reaches the recipe with the run's answer, and the next edit builds on that.
    const taken = this.#editing.then(async () => {
      const { run } = this;
      if (run && !this.fault && !this.busy && (await editLive(run, edits))) return {};
      this.draft.edit(edits, this.#keptThrough(edits));
      return { applied: this.#apply() };
    });
    this.#editing = taken.catch(() => {});
    await (await taken).applied;
  }

  /** The recipe whose network stays through some edits, unless it is to go on following the data. */
  #keptThrough(edits: Edit[]): Recipe | undefined {
    const keys = edits.map(([[key]]) => String(key));
    // A provisional network becomes the user's own when they shape it.
    const shapes = keys.includes("layers") || keys.includes("optimizer");
    if (this.plan?.provisional) return shapes ? this.plan.recipe : undefined;
    // An autoencoder's output has to follow its inputs.
    const preparing =
      (!this.#training.wanted || this.rebuilds) && keys.every((key) => dataSettings.includes(key));
    return this.plan && !preparing ? this.project.resolved : undefined;
  }

  /** Leaves the network and its training to Netling, in place of any that were stated. */
  chooseEffort(effort: Recipe["effort"]) {
    return this.startOver((chosen) => {
      const kept = chosen.layers ? pick(chosen, [...dataSettings, ...ofAnyEffort]) : chosen;
      return { ...kept, effort };
    });
  }

  /** The networks that the user has shaped and set aside, newest first, without the one in use. */
  get ownNetworks(): Recipe[] {
    return (this.project.setAside ?? []).filter((own) => isOwn(own, this.chosen));
  }

  bringBack(own: Recipe) {
    return this.startOver((chosen, data) => broughtBack(own, chosen, data));
  }

  /** Keeps the recipe if the user has shaped its network, and `next` has another. */
  setAside(next: Recipe = {}): boolean {
    const { chosen, project, preset, data } = this;
    const examples = [preset ?? [], data ? presetsFor(data) : []]
      .flat()
      .map(({ recipe }) => recipe);
    if (this.from || !isOwn(chosen, next, ...examples)) return false;
    project.setAside = withSetAside(project.setAside ?? [], chosen);
    return true;
  }

  /** As `rewrite`, for a recipe with another network. One that the user has shaped is set aside. */
  startOver(change: (chosen: Recipe, data: Data) => Recipe | Promise<Recipe>) {
    return this.rewrite(async (chosen, data) => {
      const next = await change(chosen, data);
      if (this.setAside(next)) this.#wasSetAside(chosen);
      return next;
    });
  }

  /** Replaces the recipe with one that takes time to work out from it. Later edits wait for it. */
  async rewrite(change: (chosen: Recipe, data: Data) => Promise<Recipe>) {
    let applied: unknown;
    this.features?.cancel();
    this.#editing = this.#editing.then(() =>
      this.#enqueue(async (data) => {
        applied = this.choose(await change(this.chosen, data));
      }),
    );
    await this.#editing;
    await applied;
  }

  /** Takes up the stored edits that the engine had refused, for the user to go on with. */
  async resumeRefused() {
    if (this.draft.restoreRefused()) await this.#apply();
  }

  /** Goes on from the last checkpoint, after a fault that may have passed. */
  retry() {
    return this.#apply();
  }

  undo() {
    this.draft.undo();
    return this.#apply();
  }

  /** Resolves when the edits in hand have been worked out, and all that is due is saved. */
  async settle() {
    await this.#editing;
    await this.#jobs.done;
    await this.keeper.settle();
  }

  /** Saves what is due and frees the engine's memory. With `replaced`, its training ends here. */
  async close(replaced = false) {
    this.#closed = true;
    this.features?.cancel();
    await this.#results?.stop();
    await this.#jobs.done;
    await this.run?.pause().catch(() => {});
    if (replaced) this.#training.end(recipeOf(this.project), this.#jobs.done);
    await this.keeper.settle();
    this.run?.dispose();
    release(this.#loaded);
  }
}
