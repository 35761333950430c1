import type {
  LandscapeRequest,
  LayerSignals,
  LayerStatistics,
  Trace,
} from "../../../bindings/types/network.ts";
import type {
  Calibration,
  Curves,
  Folds,
  History,
  Importance,
  Outcomes,
  Part,
  Report,
  Scores,
} from "../../../bindings/types/report.ts";
import type { LiveSettings, Progress, Trial } from "../../../bindings/types/run.ts";
import type { PresetInfo } from "../../../datasets/definition.ts";
import type { ShownRow } from "./autoencoder.ts";
import type { Data, DataSource, FileSource, Row } from "./data.ts";
import type { MemberOption, Model, Predictor, WorkOptions } from "./model.ts";

export interface RunOptions {
  /** A separate test set. */
  test?: Data | DataSource;
  /** At most this many threads. By default, as many as help. */
  threads?: number;
  /** Bytes from `run.checkpoint()`, to go on from. */
  resume?: Uint8Array;
  /** A model, or its file, to go on from with these rows. Its recipe is inherited. */
  from?: Model | FileSource;
  /** Until the run is made, it hears of the stages `download` and `features` of a base. */
  onProgress?: (progress: Progress) => void;
  signal?: AbortSignal;
}

export interface TrainOptions extends RunOptions {
  /** Hears of every stage, and of the training itself. */
  onProgress?: (progress: Progress) => void;
  /** Called as training starts. Until it ends, `run.checkpoint()` gives bytes for `resume`. */
  onStart?: (run: Pick<Run, "checkpoint">) => void;
  /** Also cross-validate with this many folds, into `report.folds`. */
  folds?: number;
  /** Afterwards train the chosen recipe on all rows, and keep the held-out scores. */
  refit?: boolean;
}

/**
 * Interactive training. It fires `progress`, a `CustomEvent<Progress>`, whenever its state or
 * weights change, and at most about 30 times a second while running. It fires `dispose` when it is
 * disposed of.
 */
export interface Run extends Predictor, EventTarget {
  readonly data: Data;
  readonly test?: Data;
  /** What it was given to go on from. */
  readonly from?: RunOptions["from"];
  readonly rows: Record<Part, number>;
  /** The score to read first, as its report will have it. */
  readonly headline: Report["headline"];
  readonly progress: Progress;
  /**
   * Starts training, and resolves at once. It goes on until the end or a pause. `stepsPerSecond`
   * paces it; call again to change the pace.
   */
  start(options?: { stepsPerSecond?: number }): Promise<void>;
  pause(): Promise<void>;
  /** Resolves when the run is no longer running. */
  settled(): Promise<Progress>;
  step(count?: number): Promise<void>;
  /**
   * Goes back to the start, with the same initial weights, to repeat the run with its changes of
   * settings. One that was set after the last step holds from the start. It revives a failed run.
   */
  replay(): Promise<void>;
  /**
   * Goes back to the start with the last settings and another seed. That also makes another split,
   * unless the recipe states `split.seed` or `keepSplit` makes it do so.
   */
  reseed(seed?: number, options?: { keepSplit?: boolean }): Promise<void>;
  /** The recipe then has these, and what they were until now in its `earlierSettings`. */
  set(settings: LiveSettings): Promise<void>;
  /**
   * Takes one step on each row, which comes with its answer. Gives the loss on each, from just
   * before its step.
   */
  learn(rows: Data | DataSource | Row): Promise<number[]>;
  history(): Promise<History>;
  /** The next step on `rows` (by default the next batch). It is taken only with `apply`. */
  trace(options?: { rows?: number[]; apply?: boolean }): Promise<Trace>;
  /** Scores of the weights as they are now, optionally at another threshold. */
  scores(part: Part, options?: { threshold?: number }): Promise<Scores>;
  /** With `limit`, an evenly spread sample of at most that many rows. */
  outcomes(part: Part, options?: { limit?: number; inputs?: boolean }): Promise<Outcomes>;
  /** For an autoencoder: some of the `rows` of `outcomes`, beside their reconstructions. */
  reconstructions(part: Part, rows: ArrayLike<number>): Promise<ShownRow[]>;
  /** For `label` against the rest; the positive class by default. */
  curves(part: Part, options?: { label?: string }): Promise<Curves>;
  /** With two classes, the probability from which the positive one is answered now. */
  threshold(): Promise<number>;
  statistics(options?: MemberOption): Promise<LayerStatistics[]>;
  /** Each layer's gradients and outputs, on a sample of the training rows. */
  signals(options?: MemberOption): Promise<LayerSignals[]>;
  /** The loss of a sample of the training rows over two weights of a dense network: `[y][x]`. */
  landscape(request: LandscapeRequest): Promise<Float32Array>;
  /** Permutation importance on the validation rows, largest first. */
  importance(options?: WorkOptions): Promise<Importance[]>;
  /** For `label`. By default it is for the positive class, or else each row's likeliest. */
  calibration(part: Part, options?: { label?: string }): Promise<Calibration>;
  report(): Promise<Report>;
  /** A copy of the model as it is now. Its report takes `folds`, as `crossValidate` gave them. */
  model(options?: { folds?: Folds }): Promise<Model>;
  /**
   * A model file that also holds the optimiser's state and the history, for `resume`. With
   * `withBase: false` it leaves out a pretrained base, and serves only for that.
   */
  checkpoint(options?: { withBase?: boolean }): Promise<Uint8Array>;
}

export interface FoldOptions extends Pick<RunOptions, "from"> {
  /** 10 by default. */
  folds?: number;
  /** At most this many folds train at once. */
  threads?: number;
  /** Called with the share that is done, from 0 to 1. */
  onProgress?: (share: number) => void;
  signal?: AbortSignal;
}

export interface SearchOptions {
  /** The separate test set, if there is one. No trial sees it, and no test rows are set aside. */
  test?: Data | DataSource;
  /** At most this many candidates train at once. */
  threads?: number;
  /** Called as each candidate finishes, with how many have and how many there are at most. */
  onTrial?: (trial: Trial, done: number, total: number) => void;
  signal?: AbortSignal;
}

export interface EngineOptions {
  /** Use the plain-SIMD binary even where relaxed SIMD works. */
  simd?: "plain";
  /** The most cores to use, for threads and for parallel folds. 1 picks a binary without threads. */
  threads?: number;
  /** The address of the Hugging Face hub, or of a mirror, from which bases come. */
  hub?: string;
  /** With `false`, only `loadBase` downloads a base, and a recipe that needs one is refused. */
  downloadBases?: boolean;
}

/** Which binary runs, and why. */
export interface EngineInfo {
  simd: "plain" | "relaxed";
  threads: number;
  reason: string;
  /** The size of the engine's WebAssembly memory. It never shrinks, so this is also its peak. */
  memoryBytes: number;
  /** How much of that memory is in use. */
  usedBytes: number;
}

export interface Preset extends PresetInfo {
  data: Data;
  test?: Data;
}

export interface PresetOptions {
  /** How many rows are generated. For other data it becomes the recipe's `size`: a sample. */
  size?: number;
  /** For generated data: the noise from 0 to 1, and the data's own seed. */
  noise?: number;
  seed?: number;
  /** Called with the share that is loaded, from 0 to 1. */
  onProgress?: (share: number) => void;
  signal?: AbortSignal;
}
