import type { Data, DataSource, ReadOptions, RowObject } from "./data.ts";
import type { LayerOutputs, LayerWeights, NeuronLayer } from "./network.ts";
import type { Recipe } from "./recipe.ts";
import type { Report, Task } from "./report.ts";

/** A class with `probabilities` by label, one `value`, or several `values` by column. */
export interface Prediction {
  /** The name of a picture's file. */
  file?: string;
  label?: string;
  probabilities?: Record<string, number>;
  value?: number;
  values?: Record<string, number>;
}

/** A column that a model reads, with what a form needs. Dates are days since 1970. */
export interface InputColumn {
  name: string;
  type: "number" | "category" | "date";
  categories?: string[];
  min?: number;
  max?: number;
  /** The median or the commonest value of the training rows. */
  typical: number | string;
}

/** What a network reads and answers. */
export interface Signature {
  task: Task;
  targets: string[];
  labels: string[];
  /** The columns of a table model; empty for other models. */
  columns: InputColumn[];
  /** One encoded row's shape, and for a table the name of each encoded input. */
  inputShape: number[];
  inputNames: string[];
  layers: { shape: number[]; parameters: number }[];
}

/** A grid over two number columns. Other columns are held at `held`, or their typical values. */
export interface SurfaceRequest {
  x: { column: string; min: number; max: number };
  y: { column: string; min: number; max: number };
  /** Points along each side. Row 0 of the grid is at `y.min`. */
  size: number;
  held?: RowObject;
  /** Also give the encoded inputs and each layer's outputs, for heat maps. */
  neurons?: boolean;
}

export interface Surface {
  /** `[y][x][label]` probabilities, or `[y][x][target]` values. */
  values: Float32Array;
  /** `[y][x][input]`. */
  inputs?: Float32Array;
  layers?: LayerOutputs[];
}

/** What a finished model and a run in progress have in common. */
export interface Predictor {
  readonly recipe: Recipe;
  readonly signature: Signature;
  predict(rows: Data | DataSource): Promise<Prediction[]>;
  surface(request: SurfaceRequest): Promise<Surface>;
  activations(rows: Data | DataSource): Promise<LayerOutputs[]>;
  weights(): Promise<LayerWeights[]>;
  /** The network as input, hidden and output layers of neurons. Dense networks only. */
  neurons(): Promise<NeuronLayer[]>;
  setWeight(from: string, to: string, weight: number): Promise<void>;
  setBias(neuron: string, bias: number): Promise<void>;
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
