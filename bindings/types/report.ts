import type { BaseSignature } from "./base.ts";
import type { ColumnSummary } from "./data.ts";
import type { LayerSize } from "./model.ts";
import type { Recipe } from "./recipe.ts";
import type { RowCounts, Task } from "./results.ts";

export type {
  AnswerScores,
  Calibration,
  CalibrationBin,
  ClassScores,
  Curves,
  Dependence,
  DependenceCurve,
  Explanation,
  Folds,
  Headline,
  Importance,
  IntervalScores,
  MacroScores,
  Part,
  Report,
  RowCounts,
  Scores,
  SeasonScores,
  TargetScores,
  Task,
  WordContribution,
} from "./results.ts";

/** What a recipe would do with a data set, worked out without training. */
export interface Plan {
  recipe: Recipe;
  /** True when a run begins by comparing several networks, of which `recipe` has the first. */
  provisional?: boolean;
  task: Task;
  rows: RowCounts;
  columns: ColumnSummary[];
  classes?: { label: string; count: number }[];
  inputShape: number[];
  base?: BaseSignature;
  /** The name of each encoded input of a table, and the first few encoded training rows. */
  inputNames: string[];
  encoded: number[][];
  /** Those of one member, without its embeddings. */
  layers: LayerSize[];
  /** The weights of all members, with their embeddings. */
  parameters: number;
  /** Multiply-adds of the forward pass in a whole training, if nothing stops early. A third of Muon's count too. */
  work: number;
  /** What each effort would train, for a table whose layers are left to Netling. */
  efforts?: Record<NonNullable<Recipe["effort"]>, { members: number; work: number }>;
  notes: string[];
}

/** The training curves. All arrays have one entry per point; NaN marks a value not measured. */
export interface History {
  /** May be fractional. */
  epoch: Float64Array;
  loss: Float64Array;
  validationLoss: Float64Array;
  /** Accuracy, R² for regression, or the mean F1 of several labels. */
  score: Float64Array;
  validationScore: Float64Array;
  /** With `mutation`: the loss of the change tried, beside the best in `loss`. */
  triedLoss: Float64Array;
}

/** A model's answers on one part of the data. */
export interface Outcomes {
  /** Indexes into the data, or into the separate test set for its part. */
  rows: Uint32Array;
  /** Indexes into `labels`, or `[row][target]` values: in the targets' own units, or 0 and 1. */
  actual: Float64Array;
  predicted: Float64Array;
  /** `[row][label]`; empty for regression. */
  probabilities: Float32Array;
  /** `[row][input]`: a table's rows as the network reads them. Given when `inputs` is asked for. */
  inputs?: Float32Array;
  /** `[row][number]`, for an autoencoder. Its `predicted` is each row's error, and `actual` is empty. */
  codes?: Float32Array;
}
