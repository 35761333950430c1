// The operations on sequences, which are [N, T, features], as ONNX nodes.

import type { SequenceOperation } from "../../../../bindings/types/graph.ts";
import { type NodeOf, type Translations, unitsOf } from "../operations.ts";
import type { Graph } from "./graph.ts";

interface Context {
  graph: Graph;
  x: string;
  takes: number[];
  inputs: string[];
  parameters: string[];
}

/** A score that no softmax or maximum takes. */
const hidden = -1e30;

/** T, as a list of one. */
function stepCount({ graph, x }: Context): string {
  return graph.op("Gather", [graph.op("Shape", [x]), graph.integers([1])]);
}

/** From 0 to T − 1, as [T, 1]. */
function positionsOf(context: Context): string {
  const { graph } = context;
  const whole = (value: number) => graph.integers([value], []);
  const range = graph.op("Range", [whole(0), graph.op("Squeeze", [stepCount(context)]), whole(1)]);
  return graph.toFloat(graph.op("Unsqueeze", [range, graph.integers([1])]));
}

/** As [N, 1, 1]. A row without steps is read as having one. */
function lengthsOf({ graph, inputs }: Context): string {
  const lengths = graph.op("Max", [graph.toFloat(inputs[1] as string), 1]);
  return graph.op("Reshape", [lengths, graph.integers([-1, 1, 1])]);
}

/** `x`, with `filler` at the steps that a row lacks. */
function masked(context: Context, filler: number): string {
  const { graph, x, inputs } = context;
  if (inputs.length < 2) return x;
  const isPresent = graph.op("Less", [positionsOf(context), lengthsOf(context)]);
  return graph.op("Where", [isPresent, x, filler]);
}

function slice(graph: Graph, x: string, first: number, end: number): string {
  return graph.op("Slice", [x, ...[first, end, 1].map((each) => graph.integers([each]))]);
}

/** Turns each pair of numbers by its step's position times the pair's frequency. */
function rotation(context: Context, size: number, base: number): (x: string) => string {
  const { graph } = context;
  const places = Array.from({ length: size }, (_, at) => at);
  const partners = places.map((at) => Math.min(at ^ 1, size - 1));
  const signed = places.map((at) => (at - (partners[at] as number)) * base ** (-(at & ~1) / size));
  const angles = graph.op("Mul", [positionsOf(context), graph.floats(signed)]);
  const [cosines, sines] = [graph.op("Cos", [angles]), graph.op("Sin", [angles])];
  return (x) => {
    const swapped = graph.op("Gather", [x, graph.integers(partners)], { axis: 3 });
    return graph.op("Add", [graph.op("Mul", [x, cosines]), graph.op("Mul", [swapped, sines])]);
  };
}

export function overRootMeanSquare(graph: Graph, x: string, axis: number, epsilon: number): string {
  const square = graph.op("ReduceMean", [graph.op("Mul", [x, x])], { axes: [axis] });
  return graph.op("Div", [x, graph.op("Sqrt", [graph.op("Add", [square, epsilon])])]);
}

/** Scores are [N, heads, queries, keys]. */
function withoutHiddenKeys(scores: string, isCausal: boolean, context: Context): string {
  const { graph, inputs } = context;
  if (!isCausal && inputs.length < 2) return scores;
  const queries = positionsOf(context);
  const ends = isCausal
    ? graph.op("Add", [queries, 1])
    : graph.op("Unsqueeze", [lengthsOf(context), graph.integers([1])]);
  const isSeen = graph.op("Less", [graph.op("Transpose", [queries]), ends]);
  return graph.op("Where", [isSeen, scores, hidden]);
}

function attention(node: NodeOf<"attention">, context: Context): string {
  const { heads, rotaryBase, normEpsilon } = node;
  const { graph, x } = context;
  const size = unitsOf(node.shape) / heads;
  const swapHeadsAndSteps = (of: string) => graph.op("Transpose", [of], { perm: [0, 2, 1, 3] });
  const all = swapHeadsAndSteps(graph.op("Reshape", [x, graph.integers([0, 0, 3 * heads, size])]));
  const third = (at: number) => slice(graph, all, at * heads, (at + 1) * heads);
  const rotate = rotaryBase ? rotation(context, size, rotaryBase) : (of: string) => of;
  const prepared = (of: string) =>
    rotate(normEpsilon ? overRootMeanSquare(graph, of, 3, normEpsilon) : of);

  const keys = graph.op("Transpose", [prepared(third(1))], { perm: [0, 1, 3, 2] });
  const products = graph.op("MatMul", [prepared(third(0)), keys]);
  const scores = graph.op("Mul", [products, size ** -0.5]);
  const weights = graph.op("Softmax", [withoutHiddenKeys(scores, node.causal, context)], {
    axis: 3,
  });
  const mixed = swapHeadsAndSteps(graph.op("MatMul", [weights, third(2)]));
  return graph.op("Reshape", [mixed, graph.integers([0, 0, heads * size])]);
}

/** ONNX has the gates in another order than PyTorch. */
const cells = {
  rnn: { type: "RNN", gates: [0], settings: {} },
  gru: { type: "GRU", gates: [1, 0, 2], settings: { linear_before_reset: 1 } },
  lstm: { type: "LSTM", gates: [0, 3, 1, 2], settings: {} },
};

function recurrence({ cell, shape }: NodeOf<"recurrence">, { graph, x, parameters }: Context) {
  const { type, gates, settings } = cells[cell];
  const units = unitsOf(shape);
  const rows = gates.flatMap((gate) => Array.from({ length: units }, (_, at) => gate * units + at));
  const order = graph.integers(rows, [1, rows.length]);
  const [weight, bias, hiddenWeight, hiddenBias] = parameters.map((each) =>
    graph.op("Gather", [each, order]),
  ) as [string, string, string, string];
  const biases = graph.op("Concat", [bias, hiddenBias], { axis: 1 });
  const swapRowsAndSteps = (of: string) => graph.op("Transpose", [of], { perm: [1, 0, 2] });
  const states = graph.op(type, [swapRowsAndSteps(x), weight, hiddenWeight, biases], {
    hidden_size: units,
    ...settings,
  });
  return swapRowsAndSteps(graph.op("Squeeze", [states, graph.integers([1])]));
}

function timePool({ take }: NodeOf<"timePool">, context: Context): string {
  const { graph, x, inputs } = context;
  const sum = (of: string) => graph.op("ReduceSum", [of, graph.integers([1])], { keepdims: 0 });
  const lengths = () =>
    inputs.length < 2 ? graph.toFloat(stepCount(context)) : lengthsOf(context);
  switch (take) {
    case "mean":
      return sum(graph.op("Div", [masked(context, 0), lengths()]));
    case "max":
      return graph.op("ReduceMax", [masked(context, hidden)], { axes: [1], keepdims: 0 });
    case "first":
      return graph.op("Gather", [x, graph.integers([0], [])], { axis: 1 });
    case "last": {
      const isLast = graph.op("Equal", [graph.op("Add", [positionsOf(context), 1]), lengths()]);
      return sum(graph.op("Where", [isLast, x, 0]));
    }
  }
}

export const sequenceOperations: Translations<SequenceOperation, Context> = {
  positions(_, context) {
    const { graph, x, parameters } = context;
    const table = graph.op("Slice", [...parameters, graph.integers([0]), stepCount(context)]);
    return graph.op("Add", [x, table]);
  },
  lookBack({ steps }, { graph, x }) {
    const padded = graph.op("Pad", [x, graph.integers([0, steps - 1, 0, 0, 0, 0])]);
    const earlier = Array.from({ length: steps - 1 }, (_, at) =>
      slice(graph, padded, at, at + 1 - steps),
    );
    return graph.op("Concat", [...earlier, x], { axis: 2 });
  },
  attention,
  recurrence,
  timePool,
  flattenSteps(_, context) {
    const { graph, takes } = context;
    const steps = takes[0] as number;
    const padded = graph.op("Pad", [masked(context, 0), graph.integers([0, 0, 0, 0, steps, 0])]);
    return graph.op("Flatten", [slice(graph, padded, 0, steps)]);
  },
};
