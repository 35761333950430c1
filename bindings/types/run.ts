import type { RunProgress } from "./results.ts";

export type { RunProgress, RunState, Stage, Trial } from "./results.ts";

export interface Progress extends RunProgress {
  /** Time spent training. */
  seconds: number;
  examplesPerSecond: number;
  /** The share of the folds that is done, once `train` has gone on to them. */
  foldsDone?: number;
}

/** The settings that can change during a run. */
export interface LiveSettings {
  learningRate?: number;
  batchSize?: number | "all";
  l1?: number;
  l2?: number;
  epochs?: number;
  threshold?: number | Record<string, number>;
}
