import type { ReadOptions } from "../../../bindings/types/data.ts";
import type { Signature, SurfaceRequest } from "../../../bindings/types/model.ts";
import type { LayerOutputs, LayerWeights, NeuronLayer } from "../../../bindings/types/network.ts";
import type { Recipe } from "../../../bindings/types/recipe.ts";
import type { Report } from "../../../bindings/types/report.ts";
import type { Data, DataSource } from "./data.ts";
import type { LanguageModel } from "./language.ts";

/**
 * A class with `probabilities` by label, one `value`, or several `values` by column. Several labels
 * have `probabilities`, `values` of 0 or 1, and the list of `labels` that are 1.
 */
export interface Prediction {
  /** The name of a picture's file. */
  file?: string;
  /** True for a picture unlike the training ones, whose answer is not to be trusted. */
  unfamiliar?: boolean;
  label?: string;
  labels?: string[];
  probabilities?: Record<string, number>;
  value?: number;
  values?: Record<string, number>;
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
  predict(rows: Data | DataSource): Promise<Prediction[]>;
  surface(request: SurfaceRequest): Promise<Surface>;
  activations(rows: Data | DataSource, options?: MemberOption): Promise<LayerOutputs[]>;
  weights(options?: MemberOption): Promise<LayerWeights[]>;
  /** The network as input, hidden and output layers of neurons. Dense networks only. */
  neurons(options?: MemberOption): Promise<NeuronLayer[]>;
  setWeight(from: string, to: string, weight: number, options?: MemberOption): Promise<void>;
  setBias(neuron: string, bias: number, options?: MemberOption): Promise<void>;
  dispose(): void;
}

export interface Model extends Predictor {
  readonly report: Report;
  /** The report as readable text, with the confusion matrix. */
  summary(): Promise<string>;
  /** The file's rows plus predictions as CSV, and notes on values unlike the training rows'. */
  score(
    file: Data | DataSource,
    options?: ReadOptions,
  ): Promise<{ csv: Uint8Array; notes: string[] }>;
  save(): Promise<Uint8Array>;
  toOnnx(): Promise<Uint8Array>;
  /** A Python script that rebuilds the network in PyTorch and loads the model file. */
  toPyTorch(): Promise<string>;
}
