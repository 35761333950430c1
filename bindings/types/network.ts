/** One of the recipe's layers that has weights, in PyTorch's layout. */
export interface LayerWeights {
  /** The index in the recipe's `layers`. */
  layer: number;
  /** `[units, inputs]`, `[filters, channels, kernel, kernel]` or `[channels]`. */
  shape: number[];
  weights: Float32Array;
  biases: Float32Array;
}

/** What one of the recipe's layers gave: `[rows, units]` or `[rows, channels, height, width]`. */
export interface LayerOutputs {
  layer: number;
  shape: number[];
  values: Float32Array;
}

export interface Connection {
  from: string;
  to: string;
  weight: number;
}

export interface Neuron {
  /** `x1` is an input, `h2.3` the third neuron of the second hidden layer, `y1` an output. */
  id: string;
  /** These three are absent for an input. */
  bias?: number;
  activation?: string;
  /** How it combines its inputs: `weightedSum` or `squaredDistance`. */
  combine?: string;
  incoming: Connection[];
  outgoing: Connection[];
}

export interface NeuronLayer {
  role: "input" | "hidden" | "output";
  /** The index in the recipe's `layers`; absent for the inputs. */
  layer?: number;
  neurons: Neuron[];
}

/** A weight or bias in a traced step. */
export interface TracedParameter {
  before: number;
  /** ∂loss/∂parameter over all traced rows, before penalties and clipping. */
  gradient: number;
  after: number;
}

/** Arrays here and in `TracedNeuron` have one entry per traced row. */
export interface TracedConnection {
  from: string;
  weight: TracedParameter;
  input: number[];
  /** weight × input, or (input − weight)² for `squaredDistance`. */
  weightedInput: number[];
}

export interface TracedNeuron {
  id: string;
  activation: string;
  combine: string;
  bias: TracedParameter;
  incoming: TracedConnection[];
  sum: number[];
  output: number[];
  /** ∂loss/∂output. Absent where the loss is taken straight from the sums (cross-entropies). */
  outputGradient?: number[];
  /** ∂output/∂sum. Absent for softmax. */
  slope?: number[];
  /** ∂loss/∂sum. */
  sumGradient: number[];
}

/** One training step, number by number. With `mutation` every gradient is 0. */
export interface Trace {
  rows: number[];
  /** `[row][input]` and `[row][output]`, as the network sees them. */
  inputs: number[][];
  targets: number[][];
  /** The dense layers in order, with their indexes in the recipe. */
  layers: { layer: number; neurons: TracedNeuron[] }[];
  loss: number;
  learningRate: number;
  mutation?: Mutation;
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

/** For judging a layer's health. */
export interface LayerStatistics {
  layer: number;
  /** Equal bins of the weights from `min` to `max`. */
  min: number;
  max: number;
  histogram: number[];
  /** The size of one step's update over the size of the weights. */
  updateRatio: number;
  /** The share of units or filters whose output is the same for every sampled training row. */
  dead: number;
}
