import type { ReadOptions } from "../../../bindings/types/data.ts";
import type { Signature, SurfaceRequest } from "../../../bindings/types/model.ts";
import type {
  LayerConvolution,
  LayerOutputs,
  LayerWeights,
  NeuronLayer,
} from "../../../bindings/types/network.ts";
import type { Recipe } from "../../../bindings/types/recipe.ts";
import type { Dependence, Explanation, Report } from "../../../bindings/types/report.ts";
import type { RebuiltRow, Reconstruction } from "./autoencoder.ts";
import type { Data, DataSource, Row } from "./data.ts";
import type { LanguageModel } from "./language.ts";

/**
 * A class with `probabilities` by label, one `value`, or several `values` by column. Several labels
 * have `probabilities`, `values` of 0 or 1, and the list of `labels` that are 1.
 */
export interface Prediction extends Partial<RebuiltRow> {
  /** The name of a picture's file. */
  file?: string;
  /** True for a picture unlike the training ones, whose answer is not to be trusted. */
  unfamiliar?: boolean;
  label?: string;
  labels?: string[];
  probabilities?: Record<string, number>;
  value?: number;
  values?: Record<string, number>;
  /** The ends of the `interval`, if one was asked for. They are by column where `values` is. */
  low?: number | Record<string, number>;
  high?: number | Record<string, number>;
}

/** For work that may take long. */
export interface WorkOptions {
  /** Called with the share that is done, from 0 to 1. */
  onProgress?: (share: number) => void;
  signal?: AbortSignal;
}

export interface ExplainOptions extends WorkOptions {
  /** Whose probability to explain. By default the positive class's, or else each row's likeliest. */
  label?: string;
  /** Which of several numbers to explain. By default the first. */
  target?: string;
}

export interface HtmlOptions {
  /** The data that it was trained on, or its test set. The report then shows the worst mistakes. */
  rows?: Data;
  /** Keeps the cells that notes quote, and a language model's sample. */
  cells?: boolean;
  signal?: AbortSignal;
}

export interface Surface {
  /** `[y][x][label]` probabilities, or `[y][x][target]` values. */
  values: Float32Array;
  /** `[y][x][input]`. */
  inputs?: Float32Array;
  layers?: LayerOutputs[];
}

export interface MemberOption {
  /** Which network of an ensemble, counted from 0. The first if absent. */
  member?: number;
}

/** What a finished model and a run in progress have in common. */
export interface Predictor extends LanguageModel {
  readonly recipe: Recipe;
  readonly signature: Signature;
  /** For numbers, `interval` adds a range that holds the truth for that share of new rows. */
  predict(rows: Data | DataSource, options?: { interval?: number }): Promise<Prediction[]>;
  /** One row by itself gets one answer. */
  predict(row: Row, options?: { interval?: number }): Promise<Prediction>;
  /** Each column's Shapley contribution to each row's answer. */
  explain(rows: Data | DataSource, options?: ExplainOptions): Promise<Explanation[]>;
  explain(row: Row, options?: ExplainOptions): Promise<Explanation>;
  /** How the answer changes along one column. */
  dependence(column: string): Promise<Dependence>;
  /** For an autoencoder: what the layers after its code make of each of these codes. */
  decode(codes: ArrayLike<number>[]): Promise<Reconstruction[]>;
  surface(request: SurfaceRequest): Promise<Surface>;
  activations(rows: Data | DataSource | Row, options?: MemberOption): Promise<LayerOutputs[]>;
  /** The working of each `conv2d` layer on one picture. */
  convolutions(picture: Data | DataSource, options?: MemberOption): Promise<LayerConvolution[]>;
  weights(options?: MemberOption): Promise<LayerWeights[]>;
  /** The network as input, hidden and output layers of neurons. Dense networks only. */
  neurons(options?: MemberOption): Promise<NeuronLayer[]>;
  setWeight(from: string, to: string, weight: number, options?: MemberOption): Promise<void>;
  setBias(neuron: string, bias: number, options?: MemberOption): Promise<void>;
  dispose(): void;
}

/** A copy of a model on the caller's thread. */
export interface LocalModel {
  /** The answer is one object, which the next call overwrites. `structuredClone` keeps one. */
  predict(row: Row): Readonly<Prediction>;
  dispose(): void;
}

export interface Model extends Predictor {
  readonly report: Report;
  /** The report as readable text, with the confusion matrix. */
  summary(): Promise<string>;
  /** The file's rows plus predictions as CSV, and notes on values unlike the training rows'. */
  score(
    file: Data | DataSource,
    options?: ReadOptions & {
      /** The level of the columns `low` and `high`: by default 0.9, if the model has intervals. */
      interval?: number | false;
    },
  ): Promise<{ csv: Uint8Array; notes: string[] }>;
  /** For a draw loop: it answers one row at once, and makes no garbage. */
  local(): Promise<LocalModel>;
  /** The report as one HTML file. It holds no row or cell of the data unless asked. */
  toHtml(options?: HtmlOptions): Promise<string>;
  save(): Promise<Uint8Array>;
  toOnnx(): Promise<Uint8Array>;
  /** A Python script that rebuilds the network in PyTorch and loads the model file. */
  toPyTorch(): Promise<string>;
}
