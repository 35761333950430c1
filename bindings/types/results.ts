// Generated from the core's structs by `npm run generate`.

import type { Recipe } from "./recipe.ts";

export type Task = "classification" | "regression" | "multiLabel" | "language" | "reconstruction";

export interface ClassScores {
  label: string;
  precision: number;
  recall: number;
  f1: number;
  support: number;
}

/** Means over the classes that occur or are predicted. */
export interface MacroScores {
  precision: number;
  recall: number;
  f1: number;
}

/** The scores of plain answers, which come without a network. */
export interface AnswerScores {
  accuracy?: number;
  f1?: number;
  averagePrecision?: number;
  r2?: number;
  rmse?: number;
  mae?: number;
}

export interface TargetScores {
  r2?: number;
  rmse: number;
  mae: number;
}

/** The scores of repeating the last season. */
export interface SeasonScores {
  accuracy?: number;
  r2?: number;
  rmse?: number;
  mae?: number;
  /**
   * `year`, `week` or `day`, or `value` where the times have no cycle and the last is
   * repeated.
   */
  season: string;
}

/** How well a text's next characters are predicted. */
export interface TextScores {
  /** In nats a character. */
  loss: number;
  /** e to the loss: as unsure as a fair choice among this many characters. */
  perplexity: number;
}

/** The scores of counting in the training text, which needs no network. */
export interface CountingScores {
  /** Of predicting by how often each character occurs. */
  characters: TextScores;
  /** Of predicting by how often it follows the character before it. */
  pairs: TextScores;
}

/**
 * Scores on one set of rows, by scikit-learn's definitions. One that is undefined is
 * absent.
 */
export interface Scores {
  loss: number;
  /** With several labels, the share of rows in which every one is right. */
  accuracy?: number;
  /**
   * With two classes these three are the positive class's. With more, or several labels,
   * they are the macro means.
   */
  precision?: number;
  recall?: number;
  f1?: number;
  /** With more than two classes, the mean of each class against the rest. */
  auc?: number;
  averagePrecision?: number;
  macro?: MacroScores;
  /**
   * With several labels: of all their answers together, and the share of those that are
   * wrong.
   */
  micro?: MacroScores;
  hammingLoss?: number;
  classes?: ClassScores[];
  /** Rows are the actual classes and columns the predicted, in the order of `labels`. */
  confusion?: number[][];
  /** In the target's own units. With several targets, the means of `targets`. */
  r2?: number;
  rmse?: number;
  mae?: number;
  targets?: Record<string, TargetScores>;
  /** The scores of always answering the training rows' commonest class, or their mean. */
  baseline?: AnswerScores;
  /** For rows that are held out by time. */
  lastSeason?: SeasonScores;
  /** For language: e to the loss, which is in nats for each of this many `characters`. */
  perplexity?: number;
  characters?: number;
  counting?: CountingScores;
  /** For reconstruction: the error that 99 in 100 of the rows stay within. */
  highError?: number;
  /** Set when only this many of the rows were scored. */
  sampled?: number;
}

/** Each score's mean and deviation over the folds that have it. */
export interface Folds {
  mean: Scores;
  deviation: Scores;
  each: Scores[];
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

/** The rows whose probability lies in one tenth of the way from 0 to 1. */
export interface CalibrationBin {
  /** Their mean probability, and the share of them in which it came true. */
  predicted: number;
  observed: number;
  /** Wilson's 95% interval around `observed`. */
  low: number;
  high: number;
  rows: number;
}

/**
 * Whether probabilities mean what they say, as scikit-learn's `calibration_curve` with
 * ten bins.
 */
export interface Calibration {
  /** Those that hold any row. */
  bins: CalibrationBin[];
  /**
   * The mean distance between `predicted` and `observed` over the rows: the expected
   * calibration error.
   */
  error: number;
  /** The mean squared error of the probabilities. */
  brier: number;
}

export type Part = "train" | "validation" | "test";

export type Headline = "accuracy" | "averagePrecision" | "r2" | "f1" | "perplexity";

/** The number of rows in each part. */
export interface RowCounts {
  train: number;
  validation: number;
  test: number;
}

/** How a model's intervals do. */
export interface IntervalScores {
  /** The share of new rows that they are meant to cover. */
  level: number;
  /** The held-out rows that they come from. */
  rows: number;
  /** The share of the test rows that they do cover, and their mean width there. */
  coverage?: number;
  width?: number;
}

export interface Report {
  task: Task;
  rows: RowCounts;
  train: Scores;
  validation?: Scores;
  test?: Scores;
  folds?: Folds;
  /** Only in a model's report, and not in a run's. */
  intervals?: IntervalScores;
  /** The score to read first. */
  headline: Headline;
  /**
   * Whether the best held-out rows show the model to be better than guessing, beyond
   * chance.
   */
  beatsGuessing?: boolean;
  labels?: string[];
  positive?: string;
  threshold?: number;
  /** For several labels: the probability from which each is answered. */
  thresholds?: Record<string, number>;
  /** Where it is not 1: above 1 it made the probabilities less sure, and below 1 surer. */
  temperature?: number;
  /**
   * True when the model was trained again on all rows, and the held-out scores predate
   * that.
   */
  refit?: boolean;
  /** True when the recipe does not reproduce the run. A note says why. */
  edited?: boolean;
  /** True when a model's weights were edited after these scores were measured. */
  outdated?: boolean;
  /** The resolved recipe, with every default written out. */
  recipe: Recipe;
  /** Epochs run: by the member that ran longest, in an ensemble. */
  epochs: number;
  /** The epoch whose weights early stopping kept: the members' mean, in an ensemble. */
  bestEpoch?: number;
  /** Some text that a language model wrote. */
  sample?: string;
  /** The share of that which is copied from the training text, from 0 to 1. */
  recited?: number;
  /**
   * For each number of an autoencoder's code: the low and the high end of 98% of the
   * training rows.
   */
  codeRange?: number[][];
  notes: string[];
}

export interface ColumnOverview {
  name: string;
  /** As it was read, before the recipe had its say. */
  type: string;
  missing: number;
  distinct: number;
}

/** One point of the training curves. */
export interface LossPoint {
  epoch: number;
  loss?: number;
  validationLoss?: number;
}

/**
 * How many rows lie in each square of a grid, which runs from `min` to `max` on both
 * sides.
 */
export interface FitGrid {
  target: string;
  min: number;
  max: number;
  /** `[actual][predicted]`. */
  counts: number[][];
}

/** One of the worst answers, by the place of its row in the data. */
export interface Mistake {
  row: number;
  /** A class's index, or each target's value. */
  predicted: number[];
  /** Of that class. */
  probability?: number;
}

/** What a written report shows beside the scores. It holds no cell of the data. */
export interface Overview {
  /** Those of the data, and of a separate test set. */
  name?: string;
  rows: number;
  testName?: string;
  testRows?: number;
  columns: ColumnOverview[];
  history: LossPoint[];
  /** The rest is of the part that the report judges by. */
  curves?: Curves;
  calibration?: Calibration;
  fits: FitGrid[];
  mistakes: Mistake[];
}

/** How much one word moves an answer, wherever it stands in its text. */
export interface WordContribution {
  word: string;
  contribution: number;
}

/** Why a row got its answer. `base` and the contributions add up to `value`. */
export interface Explanation {
  /** The class or label whose probability is explained. */
  label?: string;
  /** For regression, the target whose value is. */
  target?: string;
  /** The typical answer for the training rows. */
  base: number;
  value: number;
  /** Each column's Shapley value. */
  contributions: Record<string, number>;
  /**
   * For each text column, the words that move the answer from that for a text without
   * them.
   */
  words?: Record<string, WordContribution[]>;
}

/** One class's probability, or one target's value, at each point along a column. */
export interface DependenceCurve {
  name: string;
  /**
   * The mean over rows like the training rows. Eight in ten of them lie from `low` to
   * `high`.
   */
  mean: number[];
  low: number[];
  high: number[];
}

/**
 * Partial dependence: the answer as one column changes, and the others stay as they
 * are.
 */
export interface Dependence {
  /** The points along a number, or a date in days since 1970. */
  values?: number[];
  /** Those of a category: all, or its commonest. */
  categories?: string[];
  /** One for each class, label or target. */
  answers: DependenceCurve[];
}

/** How much the validation loss rises when one column's values are shuffled. */
export interface Importance {
  column: string;
  mean: number;
  deviation: number;
}

/** One step of the `mutation` optimiser. */
export interface Mutation {
  neuron: string;
  /** The other end of the weight that was changed; absent when the bias was. */
  from?: string;
  before: number;
  tried: number;
  lossBefore: number;
  triedLoss: number;
  kept: boolean;
}

/** A weight or bias in a traced step. */
export interface TracedParameter {
  before: number;
  /** ∂loss/∂parameter over all traced rows, before penalties and clipping. */
  gradient: number;
  after: number;
}

/** Its lists of numbers have one entry for each traced row. */
export interface TracedConnection {
  from: string;
  weight: TracedParameter;
  input: number[];
  /** weight × input, or (input − weight)² for `squaredDistance`. */
  weightedInput: number[];
}

/** Its lists of numbers have one entry for each traced row. */
export interface TracedNeuron {
  id: string;
  activation: string;
  /** A `sum` has weights of 1 and a bias of 0, which stay. */
  combine: string;
  bias: TracedParameter;
  incoming: TracedConnection[];
  sum: number[];
  output: number[];
  /**
   * ∂loss/∂output. Absent where the loss is taken straight from the sums
   * (cross-entropies).
   */
  outputGradient?: number[];
  /** ∂output/∂sum. Absent for softmax. */
  slope?: number[];
  /** ∂loss/∂sum. */
  sumGradient: number[];
}

export interface TracedLayer {
  /** The index in the recipe's `layers`. */
  layer: number;
  /** Only within a `residual` layer: the index in each list further in. */
  inner?: number[];
  neurons: TracedNeuron[];
}

/** One training step, number by number. With `mutation` every gradient is 0. */
export interface Trace {
  rows: number[];
  /** `[row][input]` and `[row][output]`, as the network sees them. */
  inputs: number[][];
  targets: number[][];
  /** The layers of neurons after the inputs. */
  layers: TracedLayer[];
  loss: number;
  learningRate: number;
  mutation?: Mutation;
}

export type RunState = "ready" | "running" | "paused" | "done" | "diverged" | "failed";

export type Stage = "download" | "features" | "choosing" | "folds" | "refit";

export interface RunProgress {
  state: RunState;
  /** In a step of an ensemble, each member that has not stopped takes one. */
  step: number;
  /** Epochs done, with the fraction of the current one, out of `epochs`. */
  epoch: number;
  epochs: number;
  examples: number;
  /** The latest point of the history. */
  loss?: number;
  score?: number;
  validationLoss?: number;
  validationScore?: number;
  mutation?: Mutation;
  /** True once the recipe no longer reproduces the run, as after `setWeight`. */
  edited?: boolean;
  /** While it is `choosing` among networks, the recipe and the weights are provisional. */
  stage?: Stage;
  /** The share that is done of the choice, or of a base's download or features. */
  stageDone?: number;
  /**
   * Why a run diverged or failed, with `path` and `remedy` as an error has them. Also why
   * a download starts again.
   */
  message?: string;
  path?: string;
  remedy?: string;
}

/** For judging a layer's health. */
export interface LayerStatistics {
  /** The index in the recipe's `layers`. */
  layer: number;
  /** Only within a `residual` layer: the index in each list further in. */
  inner?: number[];
  /** Equal bins of the weights from `min` to `max`. */
  min: number;
  max: number;
  histogram: number[];
  /** The size of one step's update over the size of the weights. */
  updateRatio: number;
  /**
   * The share of units or filters whose output is the same for every sampled training
   * row.
   */
  dead: number;
}

/** What passes forward and backward through a layer, on a sample of the training rows. */
export interface LayerSignals {
  /** The index in the recipe's `layers`. */
  layer: number;
  /** Only within a `residual` layer: the index in each list further in. */
  inner?: number[];
  /**
   * The root mean square of the loss's gradient over its weights. With `mutation` it is
   * 0.
   */
  gradient: number;
  /** The length of the gradient over its biases. */
  speed: number;
  /** That gradient itself: one number for each neuron or filter. */
  biasGradients: number[];
  /** The mean and the standard deviation of all its outputs. */
  mean: number;
  deviation: number;
  /**
   * The share of its outputs at which the activation is flat, or has under a fifth of its
   * slope.
   */
  saturation: number;
  /** Equal bins of its outputs from `min` to `max`. */
  min: number;
  max: number;
  histogram: number[];
}

/** One recipe of a search, and how it did. */
export interface Trial {
  recipe: Recipe;
  validation: Scores;
}

/** A recipe that a search may try. */
export interface Variant {
  recipe: Recipe;
  rate: number;
  /** Whether its layers are the smallest that are tried. */
  isSmallest: boolean;
}

/** While `next` lists variants, train each and give the results to `continueSearch`. */
export interface Search {
  next: Variant[];
  /** The most that are still to train, those included. */
  left: number;
  /** Best first. */
  trials: Trial[];
  /** What a second round chooses from. */
  reserve: Variant[];
}

/** A variant's validation scores, or else the message with which it diverged. */
export interface TrialResult {
  validation?: Scores;
  divergence?: string;
}

/**
 * What is to be trained next: `count` folds of `recipe`, or for a refit the run itself
 * again.
 */
export interface NextStage {
  stage: Stage;
  recipe: Recipe;
  count: number;
}
