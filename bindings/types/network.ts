export type {
  LayerSignals,
  LayerStatistics,
  Mutation,
  Trace,
  TracedConnection,
  TracedLayer,
  TracedNeuron,
  TracedParameter,
} from "./results.ts";

/** Where a layer is in the recipe. `layers[1].layers[0]` has `layer: 1` and `inner: [0]`. */
export interface LayerPlace {
  /** The index in the recipe's `layers`. */
  layer: number;
  /** Only within a `residual` layer: the index in each list further in. */
  inner?: number[];
}

/** A layer that has weights, in PyTorch's layout. */
export interface LayerWeights extends LayerPlace {
  /** `[units, inputs]`, `[filters, channels, kernel, kernel]` or `[channels]`. */
  shape: number[];
  weights: Float32Array;
  biases: Float32Array;
}

/** What one of the recipe's layers gave: `[rows, units]` or `[rows, channels, height, width]`. */
export interface LayerOutputs extends LayerPlace {
  shape: number[];
  values: Float32Array;
  /** Of a `residual` layer: what its own layers gave. */
  layers?: LayerOutputs[];
}

/** Pictures of numbers, whose `shape` is `[channels, height, width]`. */
export interface Maps {
  shape: number[];
  values: Float32Array;
}

/** The working of a `conv2d` layer on one picture. */
export interface LayerConvolution extends LayerWeights {
  /** What its filters slide over, with the padding. */
  input: Maps;
  /** With the biases, and before the activation. */
  sums: Maps;
  outputs: Maps;
}

export interface Connection {
  from: string;
  to: string;
  weight: number;
}

export interface Neuron {
  /** `x1` is an input, `h2.3` the third neuron of the second hidden layer, `y1` an output. */
  id: string;
  /** These three are absent for an input, and `bias` is for a `sum` too. */
  bias?: number;
  activation?: string;
  /**
   * How it combines its inputs: `weightedSum` or `squaredDistance`. A `residual` layer ends in
   * neurons that take the `sum` of its two paths. Their weights are 1, and cannot change.
   */
  combine?: string;
  incoming: Connection[];
  outgoing: Connection[];
}

/** The inputs have no place in the recipe. */
export interface NeuronLayer extends Partial<LayerPlace> {
  role: "input" | "hidden" | "output";
  neurons: Neuron[];
}

/** The weight from one neuron to another or, without `from`, the bias of `to`. */
export interface WeightPlace {
  from?: string;
  to: string;
}

/** A grid over two weights. The others are held as they are. */
export interface LandscapeRequest {
  x: WeightPlace & { min: number; max: number };
  y: WeightPlace & { min: number; max: number };
  /** Points along each side. Row 0 of the grid is at `y.min`. */
  size: number;
}
