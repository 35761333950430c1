// A whole model as operations, which is what the exports translate. Each operation of core/ops gives
// its own `kind` and attributes, and core/model/description.cpp the rest.

/** They take nothing, and give a network's inputs from raw rows, as the model's encoder says. */
export type InputOperation =
  /** A table's columns: filled in, scaled and encoded. */
  | { kind: "columns" }
  /** Images or wide arrays, scaled. */
  | { kind: "arrays" }
  /** Whole numbers from 0 to below `choices`. A sequence of them is [N, T], with one a step. */
  | { kind: "indices"; choices: number }
  /** How many steps each row's sequence has, [N]. It is there only if an operation takes it. */
  | { kind: "lengths" }
  /** The terms of a text, or one category: any number of indices a row, and a weight for each. */
  | { kind: "bagIndices"; column: number }
  | { kind: "bagWeights"; column: number };

interface Window {
  size: number;
  stride: number;
}

/**
 * Sequences are [N, T, features], with T up to their `steps`, and rows are filled up at the end. An
 * operation that would read those steps takes the lengths as its second input.
 */
export type SequenceOperation =
  /** A table, with a row for each position. */
  | { kind: "positions" }
  | { kind: "lookBack"; steps: number }
  /** It takes each step's queries, keys and values, as core/compute/attention.h describes. */
  | { kind: "attention"; heads: number; causal: boolean; rotaryBase?: number; normEpsilon?: number }
  /** Weight and bias for the input, and then for the hidden state. */
  | { kind: "recurrence"; cell: "rnn" | "gru" | "lstm" }
  | { kind: "timePool"; take: "mean" | "max" | "last" | "first" }
  | { kind: "flattenSteps" };

/** The comments name each one's parameters, in order. */
export type NetworkOperation =
  | SequenceOperation
  /** Weight, and perhaps bias. */
  | { kind: "linear" }
  /** Weight, bias. It has a `combine` for each unit, and without `connections` all of those. */
  | { kind: "wiredLinear"; combine: string[]; connections?: number[][] }
  /** Weight, bias. */
  | ({ kind: "conv2d"; padding: number; groups: number } & Window)
  | ({ kind: "maxPool2d" } & Window)
  | ({ kind: "averagePool2d" } & Window)
  /** It gives a list. */
  | { kind: "globalAveragePool2d" }
  /** Weight, bias, running mean, running variance. */
  | { kind: "batchNorm"; momentum: number; epsilon: number }
  /** Perhaps weight, and then perhaps bias. These two are over the units or channels. */
  | { kind: "layerNorm"; epsilon: number }
  | { kind: "rmsNorm"; epsilon: number }
  /** A table, with a row for each choice. */
  | { kind: "embedding" }
  /**
   * A table, with a column for each choice. It takes a list and a bag's indices and weights, and
   * appends their weighted sum to the list. Training drops each index at `rate`.
   */
  | { kind: "embeddingBag"; rate: number }
  /** Weight, knots. These two append outputs for the number at each of `places`. */
  | { kind: "piecewiseLinear"; places: number[]; bins: number[] }
  /** Weight, frequency, phase. Each number is first kept between its low and its high. */
  | { kind: "periodic"; places: number[]; lows: number[]; highs: number[]; waves: number }
  /** Weight. Where the number at a place has its value, that entry's weights are added from its column on. */
  | {
      kind: "exactValues";
      places: number[];
      values: number[];
      tolerances: number[];
      columns: number[];
    }
  /** Weight. The numbers at `places` are first scaled, and bent to stay within ± `bound`. */
  | { kind: "inputScale"; places: number[]; medians: number[]; spreads: number[]; bound: number }
  | { kind: "activation"; name: string }
  | { kind: "activationEach"; names: string[] }
  | { kind: "softmax" }
  | { kind: "dropout"; rate: number }
  /** Changes pictures, in training only, as the recipe's `augmentation` says. */
  | { kind: "augment"; shift: number; crop: number; turn: number; flipRate: number }
  /** Adds noise to the inputs, in training only. */
  | { kind: "noise"; deviation: number }
  /** Mean, scale: it gives (x − mean) × scale. */
  | { kind: "standardize" }
  | { kind: "add" }
  /** It takes an image, and a list with a factor for each channel. */
  | { kind: "scaleChannels" }
  /** A table, [channels, tokens], which is added to a token of zeros and one for each pixel. */
  | { kind: "patchTokens" }
  /** The first token, and then the mean, the largest and the smallest of the others. */
  | { kind: "poolTokens" }
  | { kind: "flatten" }
  /** Surrounds an image with the zeros that its shape needs. An odd one goes below and to the right. */
  | { kind: "pad" };

/** The steps of core/model/decoding.h. */
export type DecodingOperation =
  | { kind: "twoClasses" }
  | { kind: "shares" }
  | { kind: "unscale" }
  | { kind: "clamp" }
  | { kind: "mean" }
  | { kind: "floor"; least: number }
  | { kind: "temperature"; temperature: number }
  | { kind: "labelTemperature"; least: number; temperature: number };

/** It is the last node. */
export type LabelOperation =
  /** The second of two labels from `threshold` on, or else the likeliest. */
  | { kind: "label"; threshold?: number }
  /** For each of several labels, whether it reaches its threshold. */
  | { kind: "labels"; thresholds: number[] }
  /** It takes an autoencoder's outputs and its code, and compares the first with the inputs. */
  | { kind: "reconstruction" };

export type Operation = InputOperation | NetworkOperation | DecodingOperation | LabelOperation;

/** One use of an operation. */
export type GraphNode<Of extends Operation = Operation> = Of & {
  /** The places of earlier nodes in the list. */
  inputs: number[];
  /** Of what it gives for one row: `[units]`, `[steps, features]` or `[channels, height, width]`. */
  shape: number[];
  /** Their names within the network: `layers.0.weight`. */
  parameters: string[];
  /** The network that it is part of, counted from 0. */
  member?: number;
  /** Whether it is part of a frozen base. That counts as the first network's, and all share it. */
  isBase?: boolean;
  /** What the model file has before the names of that network's parameters. */
  prefix?: string;
  /** The innermost layer that it is part of: `layers.1.layers.0`. */
  layer?: string;
};
