import type { Mutation } from "./network.ts";
import type { Recipe } from "./recipe.ts";
import type { Scores } from "./report.ts";

export type RunState = "ready" | "running" | "paused" | "done" | "diverged" | "failed";

export interface Progress {
  state: RunState;
  step: number;
  /** Epochs done, with the fraction of the current one, out of `epochs`. */
  epoch: number;
  epochs: number;
  examples: number;
  /** Time spent training. */
  seconds: number;
  examplesPerSecond: number;
  /** The latest point of the history. */
  loss?: number;
  score?: number;
  validationLoss?: number;
  validationScore?: number;
  mutation?: Mutation;
  /** True once the recipe no longer reproduces the run, as after `setWeight`. */
  edited?: boolean;
  /** Set when `train` has gone on to the folds, with the share of them done, or to the refit. */
  stage?: "folds" | "refit";
  foldsDone?: number;
  /** Why a run diverged or failed, and what to try. */
  message?: string;
}

/** The settings that can change during a run. */
export interface LiveSettings {
  learningRate?: number;
  batchSize?: number | "all";
  l1?: number;
  l2?: number;
  epochs?: number;
  threshold?: number;
}

/** One candidate of a search over rates and sizes. */
export interface Trial {
  recipe: Recipe;
  validation: Scores;
}
