import type { ColumnSummary } from "./data.ts";
import type { Recipe } from "./recipe.ts";

export type Task = "classification" | "regression";
export type Part = "train" | "validation" | "test";

export interface ClassScores {
  label: string;
  precision: number;
  recall: number;
  f1: number;
  support: number;
}

/** Scores on one set of rows, by scikit-learn's definitions. One that is undefined is absent. */
export interface Scores {
  loss: number;
  /** Set when only this many of the rows were scored. */
  sampled?: number;
  accuracy?: number;
  /** With two classes these three are the positive class's, and with more the macro means. */
  precision?: number;
  recall?: number;
  f1?: number;
  macro?: { precision: number; recall: number; f1: number };
  /** With more than two classes, the mean of each class against the rest. */
  auc?: number;
  averagePrecision?: number;
  classes?: ClassScores[];
  /** Rows are the actual classes and columns the predicted, in the order of `labels`. */
  confusion?: number[][];
  /** In the target's own units. With several targets, the means of `targets`. */
  r2?: number;
  rmse?: number;
  mae?: number;
  targets?: Record<string, { r2?: number; rmse: number; mae: number }>;
  /** The scores of always answering the training rows' commonest class, or their mean. */
  baseline?: {
    accuracy?: number;
    averagePrecision?: number;
    r2?: number;
    rmse?: number;
    mae?: number;
  };
  /** For rows held out by time: the scores of repeating the last season before them. */
  lastSeason?: {
    /** `value` where the times have no cycle, and the last value is repeated. */
    season: "year" | "week" | "day" | "value";
    accuracy?: number;
    r2?: number;
    rmse?: number;
    mae?: number;
  };
}

export interface Folds {
  mean: Scores;
  deviation: Scores;
  each: Scores[];
}

export interface Report {
  task: Task;
  rows: Record<Part, number>;
  train: Scores;
  validation?: Scores;
  test?: Scores;
  folds?: Folds;
  /** The score to read first. */
  headline: "accuracy" | "averagePrecision" | "r2";
  labels?: string[];
  positive?: string;
  threshold?: number;
  /** What the output layer was divided by to make it less sure, where it was. */
  temperature?: number;
  /** True when the model was trained again on all rows, and the held-out scores predate that. */
  refit?: boolean;
  /** True when the recipe does not reproduce the run. A note says why. */
  edited?: boolean;
  /** True when a model's weights were edited after these scores were measured. */
  outdated?: boolean;
  /** The resolved recipe, with every default written out. */
  recipe: Recipe;
  /** Epochs run, and the epoch whose weights early stopping kept. */
  epochs: number;
  bestEpoch?: number;
  notes: string[];
}

/** What a recipe would do with a data set, worked out without training. */
export interface Plan {
  recipe: Recipe;
  task: Task;
  rows: Record<Part, number>;
  columns: ColumnSummary[];
  classes?: { label: string; count: number }[];
  inputShape: number[];
  /** The name of each encoded input of a table, and the first few encoded training rows. */
  inputNames: string[];
  encoded: number[][];
  layers: { shape: number[]; parameters: number }[];
  notes: string[];
}

/** The training curves. All arrays have one entry per point; NaN marks a value not measured. */
export interface History {
  /** May be fractional. */
  epoch: Float64Array;
  loss: Float64Array;
  validationLoss: Float64Array;
  /** Accuracy, or R² for regression. */
  score: Float64Array;
  validationScore: Float64Array;
  /** With `mutation`: the loss of the change tried, beside the best in `loss`. */
  triedLoss: Float64Array;
}

/** ROC and precision-recall points for one class against the rest, by falling threshold. */
export interface Curves {
  threshold: number[];
  truePositives: number[];
  falsePositives: number[];
  recall: number[];
  falsePositiveRate: number[];
  precision: number[];
}

/** A model's answers on one part of the data. */
export interface Outcomes {
  /** Indexes into the data, or into the separate test set for its part. */
  rows: Uint32Array;
  /** Indexes into `labels`, or `[row][target]` values in the targets' own units. */
  actual: Float64Array;
  predicted: Float64Array;
  /** `[row][label]`; empty for regression. */
  probabilities: Float32Array;
  /** `[row][input]`: a table's rows as the network reads them. Given when `inputs` is asked for. */
  inputs?: Float32Array;
}

/** How much the validation loss rises when one column's values are shuffled. */
export interface Importance {
  column: string;
  mean: number;
  deviation: number;
}
