import type { CoreRunOptions } from "../../../bindings/core.d.ts";
import type { LandscapeRequest } from "../../../bindings/types/network.ts";
import type { Folds, Part, Scores } from "../../../bindings/types/report.ts";
import type { LiveSettings } from "../../../bindings/types/run.ts";
import { messageOf, NetlingError } from "../errors.ts";
import type { Bytes, Rows } from "../protocol.ts";
import { turn } from "../turns.ts";
import type { Run } from "../types/run.ts";
import { core, threadsFor, useFullCore, withOwnId } from "./core.ts";
import { withStart } from "./data.ts";
import { contentsOf } from "./files.ts";
import { Player, slice } from "./player.ts";
import { notify } from "./port.ts";
import { HeldModel, HeldPredictor } from "./predictor.ts";

export interface RunArguments extends Omit<CoreRunOptions, "from"> {
  data: number;
  recipe: string;
  resume?: Bytes;
  from?: Bytes;
}

export type RunDescription = Pick<Run, "recipe" | "signature" | "rows" | "headline" | "progress">;

/** A run in this worker. Each change to it is announced before the call that made it returns. */
export class HeldRun extends HeldPredictor {
  private readonly player = new Player(this.id, () => this.announce());
  private hasLent = false;
  private wasChoosing = this.player.progress.stage === "choosing";

  static async create(id: number, { recipe, resume, ...options }: RunArguments): Promise<HeldRun> {
    // A run that nobody watches is after a model or its scores, at full speed.
    if (resume || !options.watched) await useFullCore();
    const checkpoint = resume && (await contentsOf({ name: "The checkpoint", bytes: resume }));
    const threads = threadsFor(options.threads);
    await withStart(options.from, (from) =>
      core.holdRun(id, recipe, { ...options, threads, from }, checkpoint),
    );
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

  /** With `toRecipe`, or at the end of the choice among networks, anything may have changed. */
  private announce(toRecipe = false): void {
    const { progress } = this.player;
    const hasChosen = this.wasChoosing && progress.stage !== "choosing";
    this.wasChoosing = progress.stage === "choosing";
    notify(this.id, toRecipe || hasChosen ? this.describe() : { progress });
  }

  /** After a change to the weights or, with `toRecipe`, to anything. */
  private changed(toRecipe = false): void {
    this.player.refresh();
    this.announce(toRecipe);
  }

  private play(stepsPerSecond: number, steps?: number): void {
    this.player.play(stepsPerSecond, steps);
    if (!this.player.isAtFullSpeed) this.recall();
    this.player.playing.catch((error) => {
      const { path, remedy } = error ?? {};
      const failure = { state: "failed", message: messageOf(error), path, remedy };
      const progress = { ...this.player.progress, ...failure };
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

  /** Trains until it is done or has diverged. */
  async complete(): Promise<void> {
    this.start();
    await this.settled();
    if (!this.player.isOver) throw new NetlingError("aborted", "The work was cancelled.");
  }

  pause(): void {
    if (this.player.progress.state !== "running") return;
    this.player.stop();
    this.recall();
    this.announce();
  }

  async step(count: number): Promise<void> {
    if (!Number.isInteger(count) || count < 0) {
      throw new NetlingError("bad-argument", `Steps must be a whole number from 0, not ${count}.`);
    }
    const steps = count + this.player.stepsOwed;
    this.recall();
    // Most calls fit into one slice, and then the run is never seen running.
    const left = steps && steps - this.player.advance(steps);
    this.player.stop();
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

  override setWeight(from: string, to: string, weight: number, member: number): void {
    super.setWeight(from, to, weight, member);
    this.changed();
  }

  override setBias(neuron: string, bias: number, member: number): void {
    super.setBias(neuron, bias, member);
    this.changed();
  }

  trace(options: { rows?: number[]; apply?: boolean }) {
    const trace = core.trace(this.id, options);
    if (options.apply) this.changed();
    return trace;
  }

  async learn(rows: Rows): Promise<Float64Array> {
    await this.withRows(rows, (data) => ({ begun: core.beginLearning(this.id, data) }), {
      inParts: false,
      hasAnswers: true,
    });
    try {
      for (; ; await turn()) {
        const losses = core.learnSome(this.id, slice);
        if (losses) return losses;
      }
    } finally {
      this.changed();
    }
  }

  history() {
    return core.history(this.id);
  }

  scores(part: Part, options: { threshold?: number }) {
    return core.scores(this.id, part, options);
  }

  outcomes(part: Part, options: { limit?: number; inputs?: boolean }) {
    const outcomes = core.outcomes(this.id, part, options);
    if (outcomes.actual.length === 0) outcomes.codes = core.codes(this.id, part, outcomes.rows);
    return outcomes;
  }

  showRows(part: Part, rows: number[]) {
    return { ...core.showRows(this.id, part, rows), signature: core.signature(this.id) };
  }

  curves(part: Part, options: { label?: string }) {
    return core.curves(this.id, part, options);
  }

  threshold() {
    return core.threshold(this.id);
  }

  statistics(member: number) {
    return core.statistics(this.id, member);
  }

  signals(member: number) {
    return core.signals(this.id, member);
  }

  landscape(request: LandscapeRequest) {
    return core.landscape(this.id, request);
  }

  calibration(part: Part, options: { label?: string }) {
    return core.calibration(this.id, part, options);
  }

  report() {
    return core.runReport(this.id);
  }

  checkpoint(withBase = true) {
    const bytes = core.checkpoint(this.id, withBase);
    if (this.wasChoosing) this.changed();
    return bytes;
  }

  /** A copy of the model as it is now. */
  model(folds?: Folds) {
    return withOwnId((id) => {
      core.holdModelOf(id, this.id, folds);
      return new HeldModel(id).pack();
    });
  }

  /** Some members for another worker to train, unless the run is paced or has none to spare. */
  lend(workers: number) {
    if (!this.player.isAtFullSpeed) return undefined;
    const loan = core.lend(this.id, workers);
    this.hasLent ||= loan.length > 0;
    return loan.length > 0 ? loan : undefined;
  }

  trainLoan(loan: Uint8Array, seconds: number) {
    return core.trainLoan(this.id, loan, seconds);
  }

  takeBack(loan: Uint8Array): void {
    core.takeBack(this.id, loan);
    this.player.countOthers();
  }

  recall(): void {
    if (this.hasLent) core.recall(this.id);
    this.hasLent = false;
  }

  beginSearch() {
    return core.beginSearch(this.id);
  }

  trialResult() {
    return core.trialResult(this.id);
  }

  beginProcedure(
    recipe: string,
    folds: number | undefined,
    refit: boolean,
    hasFrom: boolean,
  ): void {
    core.beginProcedure(this.id, recipe, folds, refit, hasFrom);
  }

  /** For a refit, this run becomes that. */
  proceed(folds: Scores[]) {
    const next = core.proceed(this.id, folds);
    if (next?.stage === "refit") this.player.refresh();
    return next;
  }

  /** Gives up the procedure's result, which ends the run. */
  finish() {
    return withOwnId((id) => {
      core.holdResult(id, this.id);
      core.release(this.id);
      return new HeldModel(id).pack();
    });
  }
}
