import type { PropertyValues } from "lit";
import { isCancellation } from "./mistakes.ts";
import { Panel, panels } from "./panel.ts";
import { playback } from "./playback.ts";
import { inTurn, isRun, isRunning, type Source } from "./source.ts";

/** The share of the time that all the views of a run may take together. */
const budget = { fullSpeed: 0.05, paced: 0.6 };

/**
 * A panel that asks the engine for what it shows. It asks only while it can be seen, after the
 * other views, and during training seldom enough that together they stay within the budget.
 */
export abstract class View<Shown> extends Panel {
  /** The least time between two requests during training, in milliseconds. */
  protected readonly rest = { fullSpeed: 100, paced: 30 };
  protected readonly longestRest: number = Number.POSITIVE_INFINITY;
  /** The properties that `request` reads. */
  protected readonly requestInputs: readonly string[] = [];

  #result?: { source: Source; shown: Shown } | { error: unknown };
  #outdated = true;
  #busy = false;
  #timer?: ReturnType<typeof setTimeout>;
  /** When the last request ended or training last began, and how long that request took. */
  #since = 0;
  #took = 10;
  /** What the next request is expected to take. */
  #cost = 0;
  #wasRunning = false;

  protected abstract request(source: Source): Promise<Shown>;
  protected abstract content(shown: Shown, source: Source): unknown;

  /** The milliseconds that a request will take, if that is known. Then even the first one waits. */
  protected foreseenCost(): number {
    return 0;
  }

  /** The last answer, which stays until the next one arrives. */
  protected get shown(): Shown | undefined {
    return this.#result && "shown" in this.#result ? this.#result.shown : undefined;
  }

  protected override get deferred(): boolean {
    return !this.#result && !this.onScreen;
  }

  protected override body(): unknown {
    if (!this.#result) return this.absent();
    if ("error" in this.#result) throw this.#result.error;
    return this.content(this.#result.shown, this.#result.source);
  }

  protected override sourceReplaced(): void {
    if (!this.source || !this.isConnected) this.#result = undefined;
    this.#wasRunning = false;
    this.#since = 0;
  }

  protected override willUpdate(changed: PropertyValues): void {
    super.willUpdate(changed);
    if (this.hasUpdated && this.requestInputs.some((name) => changed.has(name))) this.refresh();
  }

  /** Asks again without the usual rest, because the reader is waiting. */
  protected refresh(): void {
    this.#since = 0;
    this.outdate();
  }

  /** @internal */
  override outdate(): void {
    const running = this.sources.some(isRunning);
    if (running && !this.#wasRunning) {
      if (this.#result || this.foreseenCost() > 0) this.#since = performance.now();
      super.wake();
    }
    this.#wasRunning = running;
    this.#outdated = true;
    this.wake();
  }

  protected override wake(): void {
    clearTimeout(this.#timer);
    const source = this.source;
    if (!source || !this.#outdated || this.#busy || !this.onScreen || document.hidden) return;
    const wait =
      this.#since && this.#since + this.#restFor(this.sources.find(isRunning)) - performance.now();
    if (wait > 0) this.#timer = setTimeout(() => this.wake(), wait);
    else void this.#ask(source);
  }

  #restFor(source?: Source): number {
    if (!source || !isRun(source)) return 0;
    const mode = playback(source).stepsPerSecond === undefined ? "fullSpeed" : "paced";
    const views = [...panels].filter((panel) => panel.sources.includes(source) && panel.onScreen);
    const affordable = Math.min(
      this.longestRest,
      (Math.max(this.#cost, this.foreseenCost()) * views.length) / budget[mode],
    );
    return Math.max(this.rest[mode], affordable) - this.#cost;
  }

  async #ask(source: Source): Promise<void> {
    this.#busy = true;
    await inTurn(source, async () => {
      if (source !== this.source || !this.onScreen) return;
      this.#outdated = false;
      const began = performance.now();
      this.#since = began;
      const result = await this.request(source).then(
        (shown) => ({ source, shown }),
        (error: unknown) => ({ error }),
      );
      if (source !== this.source || !this.isConnected) return;
      // A script may dispose of a run a moment before it sets the next one.
      if ("error" in result && isCancellation(result.error)) return;
      // The controls or the trainer say why a run has failed, and its last picture stays.
      if (this.shown && isRun(source) && source.progress.state === "failed") return;
      this.#result = result;
      this.requestUpdate();
      await this.updateComplete;
      // One slow answer more often means a busy machine than a costly request.
      const took = performance.now() - began;
      this.#cost = Math.min(took, this.#took);
      this.#took = took;
      if (this.#since) this.#since = performance.now();
    }).finally(() => {
      this.#busy = false;
    });
    this.wake();
  }
}
