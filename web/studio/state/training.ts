import { faultOf, mayPass } from "../../elements/shared/mistakes.ts";
import { noteOrigin } from "../../elements/shared/source.ts";
import type { Recipe } from "../../engine/index.ts";
import type { Keeper } from "./keeper.ts";
import type { Planner } from "./planner.ts";
import { type Project, recipeOf } from "./project.ts";
import { type RunEvents, Runner } from "./runner.ts";

/** Begins and ends a project's runs, so that each goes on from what was saved and is saved in turn. */
export class Training {
  readonly runner: Runner;
  /** A run encodes every row, so none is wanted while only the data or the network is in view. */
  wanted = false;
  readonly #changed: () => void;

  constructor(
    private readonly project: Project,
    private readonly planner: Planner,
    private readonly keeper: Keeper,
    { pace, ...events }: RunEvents & { pace?: number },
  ) {
    this.#changed = events.changed;
    this.runner = new Runner(pace, { ...events, changed: () => this.#runChanged() });
  }

  /** Has the next run go on from `checkpoint`, or start afresh. */
  resumeFrom(checkpoint?: Uint8Array) {
    this.keeper.checkpoint = checkpoint;
    if (!checkpoint) this.project.diverged = undefined;
  }

  /** Makes the run of the project's recipe, unless there is one. */
  async begin() {
    const { project, planner, keeper, runner } = this;
    if (runner.run) return;
    const resume = keeper.checkpoint;
    const run = await planner.createRun(recipeOf(project), resume).catch((error) => {
      const fault = faultOf(error);
      if (!resume || mayPass(fault) || fault.path === "base") throw error;
      keeper.checkpoint = undefined; // So that trying again works.
      throw new Error("The saved training does not fit this data, so it has to start afresh.");
    });
    noteOrigin(run, project.chosen);
    keeper.watch(run);
    runner.adopt(run);
    this.#runChanged();
  }

  /** Ends the training of `recipe`. Its run stays on show until `successor` has made the next. */
  end(recipe: Recipe | undefined, successor: Promise<unknown>) {
    const { runner } = this;
    const { run } = runner;
    this.project.diverged = undefined;
    runner.drop([this.keeper.retire(recipe), successor]);
    runner.autoplay &&= !run || this.wanted;
  }

  #runChanged() {
    const progress = this.runner.run?.progress;
    if (progress) {
      const diverged = progress.state === "diverged" ? progress : undefined;
      this.project.diverged = diverged?.message;
      this.project.divergedBy = diverged?.path;
    }
    this.#changed();
  }
}
