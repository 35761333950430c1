import type { CoreRunOptions } from "../../../bindings/core.d.ts";
import type { Folds, Part, Report } from "../../../bindings/types/report.ts";
import type { LiveSettings } from "../../../bindings/types/run.ts";
import { messageOf, NetlingError } from "../errors.ts";
import type { Bytes } from "../protocol.ts";
import type { Run } from "../types/run.ts";
import { core, threadsFor, useFullCore, withOwnId } from "./core.ts";
import { contentsOf } from "./files.ts";
import { Player } from "./player.ts";
import { notify } from "./port.ts";
import { HeldModel, HeldPredictor } from "./predictor.ts";

export interface RunArguments extends CoreRunOptions {
  data: number;
  recipe: string;
  resume?: Bytes;
}

export type RunDescription = Pick<Run, "recipe" | "signature" | "rows" | "headline" | "progress">;

/** A run in this worker. Each change to it is announced before the call that made it returns. */
export class HeldRun extends HeldPredictor {
  private readonly player = new Player(this.id, () => this.announce());

  static async create(id: number, { recipe, resume, ...options }: RunArguments): Promise<HeldRun> {
    // A run that nobody watches is after a model or its scores, at full speed.
    if (resume || !options.watched) await useFullCore();
    const checkpoint = resume && (await contentsOf({ name: "The checkpoint", bytes: resume }));
    core.holdRun(id, recipe, { ...options, threads: threadsFor(options.threads) }, checkpoint);
    return new HeldRun(id);
  }

  describe(): RunDescription {
    const { id, player } = this;
    const progress = player.progress;
    return {
      recipe: core.recipe(id),
      signature: core.signature(id),
      rows: core.rows(id),
      headline: core.headline(id),
      progress,
    };
  }

  private announce(): void {
    notify(this.id, { progress: this.player.progress });
  }

  /** After a change to the weights or, with `toRecipe`, to anything. */
  private changed(toRecipe = false): void {
    this.player.refresh();
    if (toRecipe) notify(this.id, this.describe());
    else this.announce();
  }

  private play(stepsPerSecond: number, steps?: number): void {
    this.player.play(stepsPerSecond, steps);
    this.player.playing.catch((error) => {
      const progress = { ...this.player.progress, state: "failed", message: messageOf(error) };
      notify(this.id, { progress });
    });
    this.announce();
  }

  start(stepsPerSecond = Infinity): void {
    if (!(stepsPerSecond > 0)) {
      const message = `stepsPerSecond must be a number above 0, not ${stepsPerSecond}.`;
      throw new NetlingError("bad-argument", message);
    }
    this.play(stepsPerSecond);
  }

  settled(): Promise<void> {
    return this.player.playing;
  }

  /** Trains to the end. */
  async complete(): Promise<void> {
    this.start();
    await this.settled();
    const { state, message } = this.player.progress;
    if (state === "diverged") throw new NetlingError("diverged", message ?? "The run diverged.");
    if (state !== "done") throw new NetlingError("aborted", "The work was cancelled.");
  }

  pause(): void {
    if (this.player.progress.state !== "running") return;
    this.player.stop();
    this.announce();
  }

  async step(count: number): Promise<void> {
    if (!Number.isInteger(count) || count < 0) {
      throw new NetlingError("bad-argument", `Steps must be a whole number from 0, not ${count}.`);
    }
    const steps = count + this.player.stepsOwed;
    this.player.stop();
    // Most calls fit into one slice, and then the run is never seen running.
    const left = steps && steps - this.player.advance(steps);
    if (left === 0) return this.announce();
    this.play(Infinity, left);
    await this.settled();
  }

  replay(): void {
    core.replay(this.id);
    this.player.stop();
    this.changed(true);
  }

  reseed(seed: number | undefined, keepSplit: boolean): void {
    core.reseed(this.id, seed, keepSplit);
    this.player.stop();
    this.changed(true);
  }

  set(settings: LiveSettings): void {
    core.set(this.id, settings);
    this.changed(true);
  }

  override setWeight(from: string, to: string, weight: number): void {
    super.setWeight(from, to, weight);
    this.changed();
  }

  override setBias(neuron: string, bias: number): void {
    super.setBias(neuron, bias);
    this.changed();
  }

  trace(options: { rows?: number[]; apply?: boolean }) {
    const trace = core.trace(this.id, options);
    if (options.apply) this.changed();
    return trace;
  }

  history() {
    return core.history(this.id);
  }

  scores(part: Part, options: { threshold?: number }) {
    return core.scores(this.id, part, options);
  }

  outcomes(part: Part, options: { limit?: number; inputs?: boolean }) {
    return core.outcomes(this.id, part, options);
  }

  curves(part: Part, options: { label?: string }) {
    return core.curves(this.id, part, options);
  }

  threshold() {
    return core.threshold(this.id);
  }

  statistics() {
    return core.statistics(this.id);
  }

  importance() {
    return core.importance(this.id);
  }

  report() {
    return core.runReport(this.id);
  }

  checkpoint() {
    return core.checkpoint(this.id);
  }

  /** A copy of the model as it is now. */
  model(folds?: Folds) {
    return withOwnId((id) => {
      core.holdModelOf(id, this.id, false);
      if (folds) core.setReport(id, { ...core.modelReport(id), folds });
      return new HeldModel(id).pack();
    });
  }

  /** This run's report, and the recipe that trains its model again on all rows. */
  planRefit() {
    const report = this.report();
    return { report, recipe: core.refitRecipe(report) };
  }

  /** Gives up the model, which ends the run. `refitOf` is the report of the run that it repeats. */
  finish({ folds, refitOf }: { folds?: Folds; refitOf?: Report }) {
    return withOwnId((id) => {
      core.holdModelOf(id, this.id, true);
      core.release(this.id);
      if (refitOf) core.setReport(id, core.refitReport({ ...refitOf, folds }));
      else if (folds) core.setReport(id, { ...core.modelReport(id), folds });
      return new HeldModel(id).pack();
    });
  }
}
