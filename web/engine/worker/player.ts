// Trains one run in slices, at full speed or at a pace.
import type { Progress } from "../../../bindings/types/run.ts";
import { turn } from "../turns.ts";
import { core, retrying } from "./core.ts";
import { noticeInterval } from "./port.ts";

/** Seconds. Calls wait for at most this long, and changing turns costs under 1% of it. */
export const slice = 0.01;
/** Milliseconds. A paced run wakes no more often than a screen is drawn. */
const frame = 16;
/** Seconds. A paced run that falls further behind than this does not race to catch up. */
const longestLag = 0.25;

export class Player {
  /** Pending while the run is running. It rejects if training throws. */
  playing: Promise<void> = Promise.resolve();
  private running = false;
  private stepsPerSecond = Infinity;
  private lastStep = Infinity;
  /** Steps that the pace has allowed and that are not taken yet, and when that was worked out. */
  private credit = 0;
  private creditTime = 0;
  private wake?: () => void;
  private looping = false;
  /** Whether all that is left to train is on loan to other workers. */
  private isWaiting = false;
  private seconds = 0;
  /** Examples trained in `seconds`. A resumed run has more than these. */
  private examples = 0;
  private position: ReturnType<typeof core.progress>;

  constructor(
    private readonly id: number,
    private readonly onProgress: () => void,
  ) {
    this.position = core.progress(id);
  }

  get progress(): Progress {
    const { position, seconds } = this;
    const examplesPerSecond = seconds > 0 ? this.examples / seconds : 0;
    const state = this.running ? "running" : position.state;
    return { ...position, state, seconds, examplesPerSecond };
  }

  get isAtFullSpeed(): boolean {
    return this.running && this.stepsPerSecond === Infinity && this.lastStep === Infinity;
  }

  /** What is left of a number of steps that the run is still taking. */
  get stepsOwed(): number {
    const left = this.lastStep - this.position.step;
    return this.running && left < Infinity ? Math.max(left, 0) : 0;
  }

  /** Takes note of a change that was made to the run from outside. */
  refresh(): void {
    this.position = core.progress(this.id);
    if (this.position.step === 0) this.seconds = this.examples = 0;
    if (this.isOver) this.stop();
  }

  /** Takes note of steps that other workers took. */
  countOthers(): void {
    const before = this.position;
    this.position = core.progress(this.id);
    this.examples += Math.max(0, this.position.examples - before.examples);
    this.wake?.();
  }

  get isOver(): boolean {
    return this.position.state === "done" || this.position.state === "diverged";
  }

  /** Trains until the end, a stop, or `steps` more steps. A running run takes up the new pace. */
  play(stepsPerSecond: number, steps = Infinity): void {
    if (this.isOver) return;
    if (!this.running) this.credit = 1;
    else if (this.stepsPerSecond < Infinity) this.addCredit();
    this.creditTime = performance.now();
    this.stepsPerSecond = stepsPerSecond;
    this.lastStep = this.position.step + steps;
    this.running = true;
    this.wake?.();
    if (!this.looping) this.playing = this.loop();
  }

  stop(): void {
    this.running = false;
    this.wake?.();
  }

  /** Takes at most `steps` steps, for at most one slice, and returns how many it took. */
  advance(steps: number): number {
    const before = this.position;
    const start = performance.now();
    this.isWaiting = !core.advance(this.id, steps, slice);
    if (before.stage !== "choosing") this.seconds += (performance.now() - start) / 1000;
    this.position = core.progress(this.id);
    if (this.seconds > 0) this.examples += Math.max(0, this.position.examples - before.examples);
    return this.position.step - before.step;
  }

  private addCredit(): void {
    const now = performance.now();
    const earned = ((now - this.creditTime) / 1000) * this.stepsPerSecond;
    this.credit = Math.min(this.credit + earned, 1 + longestLag * this.stepsPerSecond);
    this.creditTime = now;
  }

  /** A worker's timers, unlike a page's, keep their pace in a hidden tab. */
  private sleep(milliseconds: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.wake?.(), Math.min(milliseconds, 60_000));
      this.wake = () => {
        clearTimeout(timer);
        this.wake = undefined;
        resolve();
      };
    });
  }

  private async waitForOthers(): Promise<void> {
    const start = performance.now();
    await this.sleep(frame);
    this.seconds += (performance.now() - start) / 1000;
  }

  private async loop(): Promise<void> {
    this.looping = true;
    let noticeTime = performance.now();
    try {
      for (await turn(); this.running; await turn()) {
        const paced = this.stepsPerSecond < Infinity;
        if (paced) this.addCredit();
        const allowed = paced ? Math.floor(this.credit) : Infinity;
        const wasChoosing = this.position.stage === "choosing";
        const taken = await retrying(() => {
          const steps = this.running ? Math.min(allowed, this.lastStep - this.position.step) : 0;
          return steps && this.advance(steps);
        });
        if (this.isOver || this.position.step >= this.lastStep) break;

        if (paced) this.credit -= taken;
        const wait = paced ? ((1 - this.credit) / this.stepsPerSecond) * 1000 : 0;
        // A step that a long wait follows is shown at once.
        const isDue = performance.now() + wait - noticeTime >= noticeInterval;
        const hasChosen = wasChoosing && this.position.stage !== "choosing";
        if (hasChosen || (isDue && (taken > 0 || wasChoosing))) {
          noticeTime = performance.now();
          this.onProgress();
        }
        if (wait > 0) await this.sleep(Math.max(wait, frame));
        else if (this.isWaiting) await this.waitForOthers();
      }
    } finally {
      const wasStopped = !this.running;
      this.running = this.looping = false;
      if (!wasStopped) this.onProgress();
    }
  }
}
