import type { ReactiveElement } from "lit";
import type { PresetInfo, Run, RunState } from "../../engine/index.ts";
import { patience } from "../markup/in-place.ts";
import { emit } from "../shared/define.ts";
import { faultOf, isCancellation, mayPass } from "../shared/mistakes.ts";
import { hasEnded, playback, type Speed } from "../shared/playback.ts";
import { isRun, type Source } from "../shared/source.ts";
import type { Loading, ReadersFile, TrainerSession } from "../shared/trainer-link.ts";
import { largeDownload, noteDownloaded, whenDownloaded } from "./downloads.ts";
import { close, hasOwnData, open, presetOf } from "./open.ts";
import type { Setup } from "./setup.ts";

/**
 * The life of one set-up of a trainer: it loads and owns the run or model, and fires the
 * trainer's events. A trainer whose markup has a mistake has a session with no set-up.
 */
export class Session implements TrainerSession {
  source?: Source;
  loading: Loading = { state: "unseen" };
  error?: string;
  /** The notes of the report, once training has ended. */
  notes: string[] = [];
  usesReadersFile = false;
  /** Whether the failure to start may pass. */
  canRetry = false;
  /** What loading has long been waiting for, with no sign of progress. */
  overdue?: string;

  readonly setup?: Setup;
  readonly #host: ReactiveElement;
  readonly #lifetime = new AbortController();
  #pace: { pace?: number; speed: Speed } = { speed: "watch" };
  #lastState?: RunState;
  #opening?: Promise<void>;
  #awaited?: string;
  #timer?: ReturnType<typeof setTimeout>;
  /** Files, points and settings replace the run one at a time. */
  #replacing: Promise<unknown> = Promise.resolve();

  constructor(host: ReactiveElement, setup?: Setup) {
    this.#host = host;
    this.setup = setup;
  }

  get run(): Run | undefined {
    return this.source && isRun(this.source) ? this.source : undefined;
  }

  /** The preset, when the rows are its own. */
  get dataPreset(): PresetInfo | undefined {
    const { setup } = this;
    return setup && !hasOwnData(setup) && !this.usesReadersFile ? presetOf(setup) : undefined;
  }

  /** Called once the trainer has been seen: loads the data, or offers to when it is large. */
  async begin(autostart: boolean): Promise<void> {
    if (!this.setup || this.loading.state !== "unseen") return;
    if (autostart) return this.play();
    this.#awaited = this.setup.model ?? this.setup.data ?? this.setup.test;
    this.#set({ state: "loading" });
    const { signal } = this.#lifetime;
    const bytes = await largeDownload(this.setup, signal);
    if (this.#opening || this.source) return;
    if (!bytes) return this.#open();
    this.#set({ state: "offered", bytes });
    whenDownloaded(this.setup, signal, () => {
      if (this.loading.state === "offered") this.#set({ state: "offered" });
    });
  }

  async play(): Promise<void> {
    await this.#open();
    if (this.run) await playback(this.run).play().catch(this.fail);
  }

  setPace(pace: number | undefined, speed: Speed): void {
    this.#pace = { pace, speed };
    if (!this.run || !this.setup) return;
    playback(this.run).pace = pace ?? presetOf(this.setup)?.stepsPerSecond;
    playback(this.run).setSpeed(speed).catch(this.fail);
  }

  /** Turns to the reader's file or, given none, back to the author's data. */
  useFile(file?: ReadersFile): Promise<void> {
    return this.#replace(async () => {
      await this.#opening;
      if (!this.setup) return;
      const source = await open(this.setup, file, { signal: this.#lifetime.signal });
      this.usesReadersFile = !!file;
      this.#adopt(source);
    });
  }

  rebuild(make: (run: Run) => Promise<Source>): Promise<void> {
    return this.#replace(async () => {
      const { run } = this;
      if (!run) return;
      const player = playback(run);
      const plays = player.playing || player.waiting || hasEnded(run);
      this.#pace.speed = player.speed;
      this.#adopt(await make(run));
      if (plays) await this.play();
    });
  }

  /** Stops and frees everything. */
  end(): void {
    this.#lifetime.abort();
    clearTimeout(this.#timer);
    this.#release();
  }

  readonly fail = (error: unknown): void => {
    if (isCancellation(error) || this.#lifetime.signal.aborted) return;
    const fault = faultOf(error);
    this.error = fault.message;
    this.canRetry = mayPass(fault);
    this.#set(this.source ? this.loading : { state: "failed" });
    emit(this.#host, "netling-error", fault);
  };

  #set(loading: Loading): void {
    this.loading = loading;
    this.overdue = undefined;
    clearTimeout(this.#timer);
    if (loading.state === "loading" && !this.#lifetime.signal.aborted) {
      this.#timer = setTimeout(() => {
        this.overdue = this.#awaited;
        this.#host.requestUpdate();
      }, patience);
    }
    this.#host.requestUpdate();
  }

  #replace(job: () => Promise<void>): Promise<void> {
    const result = this.#replacing.then(job);
    this.#replacing = result.catch(() => undefined);
    return result;
  }

  async #open(): Promise<void> {
    const { signal } = this.#lifetime;
    const { setup } = this;
    if (!setup || signal.aborted) return;
    if (!this.source && !this.#opening) {
      this.error = undefined;
      this.#set({ state: "loading" });
      const onProgress = (share: number) => {
        if (this.loading.state === "loading") this.#set({ state: "loading", share });
      };
      const onWait = (file: string) => {
        this.#awaited = file;
        this.#set(this.loading);
      };
      this.#opening = open(setup, undefined, { signal, onProgress }, onWait).then(
        (source) => {
          this.#adopt(source);
          noteDownloaded(setup);
        },
        (error: unknown) => {
          this.#opening = undefined;
          this.fail(error);
        },
      );
    }
    await this.#opening;
  }

  #release(successor?: Source): void {
    this.run?.removeEventListener("progress", this.#onProgress);
    close(this.source, successor);
    this.source = successor;
  }

  #adopt(source: Source): void {
    if (this.#lifetime.signal.aborted) {
      close(source);
      return;
    }
    this.#release(source);
    this.run?.addEventListener("progress", this.#onProgress);
    this.setPace(this.#pace.pace, this.#pace.speed);
    this.#lastState = this.error = undefined;
    this.notes = [];
    this.#set({ state: "ready" });
    emit(this.#host, "netling-ready");
  }

  readonly #onProgress = (): void => {
    const { run } = this;
    if (!run) return;
    const { state, message, path, remedy } = run.progress;
    const entered = state !== this.#lastState;
    // A finished run changes again with an edited weight or a new threshold.
    if (state === "done") this.#takeNotes(run, entered).catch(this.fail);
    if (!entered) return;
    this.#lastState = state;
    this.error = undefined;
    this.notes = [];
    this.#host.requestUpdate();
    if (state === "diverged" || state === "failed") {
      const code = state === "failed" ? "engine-failed" : state;
      emit(this.#host, "netling-error", { code, message, path, remedy });
    }
  };

  async #takeNotes(run: Run, justFinished: boolean): Promise<void> {
    const report = await run.report();
    if (run !== this.source) return;
    if (run.progress.state === "done") this.notes = report.notes;
    this.#host.requestUpdate();
    if (justFinished) emit(this.#host, "netling-done", report);
  }
}
