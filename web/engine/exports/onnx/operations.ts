// Each operation of a network, and of decoding, as ONNX nodes. Images are [N, channels, height,
// width], sequences are [N, T, features], and lists are [N, units].

import type { DecodingOperation, NetworkOperation } from "../../../../bindings/types/graph.ts";
import { isImage, isSequence, known, type NodeOf, type Translations } from "../operations.ts";
import type { Encoder } from "../stored.ts";
import { requireFloat32 } from "./columns.ts";
import type { Graph } from "./graph.ts";
import { exactValues, inputScale, periodic, piecewiseLinear } from "./numbers.ts";
import { overRootMeanSquare, sequenceOperations } from "./sequences.ts";

/** What one node is translated with. Values are known by their names in the graph. */
export interface Context {
  graph: Graph;
  encoder: Encoder;
  /** The first of `inputs`, and its shape. */
  x: string;
  takes: number[];
  inputs: string[];
  parameters: string[];
}

function hardSigmoid(graph: Graph, sums: string): string {
  return graph.op("HardSigmoid", [sums], { alpha: { float: 1 / 6 }, beta: { float: 0.5 } });
}

const activations: Record<string, (graph: Graph, sums: string) => string> = {
  linear: (_, sums) => sums,
  relu: (graph, sums) => graph.op("Relu", [sums]),
  leakyRelu: (graph, sums) => graph.op("LeakyRelu", [sums], { alpha: { float: 0.01 } }),
  squaredRelu: (graph, sums) => graph.op("Mul", [graph.op("Relu", [sums]), sums]),
  tanh: (graph, sums) => graph.op("Tanh", [sums]),
  sigmoid: (graph, sums) => graph.op("Sigmoid", [sums]),
  exponential: (graph, sums) => graph.op("Exp", [sums]),
  gaussian: (graph, sums) => graph.op("Exp", [graph.op("Neg", [sums])]),
  step: (graph, sums) => graph.toFloat(graph.op("GreaterOrEqual", [sums, 0])),
  hardSigmoid,
  hardSwish: (graph, sums) => graph.op("Mul", [sums, hardSigmoid(graph, sums)]),
  gelu(graph, sums) {
    const erf = graph.op("Erf", [graph.op("Div", [sums, Math.SQRT2])]);
    return graph.op("Mul", [graph.op("Mul", [sums, graph.op("Add", [erf, 1])]), 0.5]);
  },
};

/** Works each function out for the whole layer, and takes each unit's number from its own. */
function perUnit(graph: Graph, names: string[], shape: number[], apply: (name: string) => string) {
  const [first, ...others] = new Set(names);
  const units = isImage(shape) ? [names.length, 1, 1] : [names.length];
  return others.reduce(
    (rest, name) => {
      const uses = names.map((each) => each === name);
      return graph.op("Where", [graph.flags(uses, units), apply(name), rest]);
    },
    apply(first as string),
  );
}

function linear({ graph, x, takes, parameters }: Context): string {
  if (!isSequence(takes)) return graph.op("Gemm", [x, ...parameters], { transB: 1 });
  const [weight, bias] = parameters as [string, string?];
  const sums = graph.op("MatMul", [x, graph.op("Transpose", [weight])]);
  return bias ? graph.op("Add", [sums, bias]) : sums;
}

/** By [N, units, inputs]: as a matrix product it would lose its digits on unscaled inputs. */
function squaredDistance({ connections }: NodeOf<"wiredLinear">, context: Context): string {
  const { graph, x } = context;
  const [weight, bias] = context.parameters as [string, string];
  let apart = graph.op("Sub", [graph.op("Unsqueeze", [x, graph.integers([1])]), weight]);
  if (connections) {
    const inputs = context.takes[0] as number;
    const present = new Array<boolean>(connections.length * inputs).fill(false);
    connections.forEach((sources, unit) => {
      for (const source of sources) present[unit * inputs + source] = true;
    });
    apart = graph.op("Where", [graph.flags(present, [connections.length, inputs]), apart, 0]);
  }
  return graph.op("Add", [graph.op("ReduceSumSquare", [apart], { axes: [2], keepdims: 0 }), bias]);
}

/** Written out, as ONNX has an operator for it only from opset 17. */
function norm({ kind, epsilon, shape }: NodeOf<"layerNorm" | "rmsNorm">, context: Context) {
  const { graph, x, parameters } = context;
  const axis = isSequence(shape) ? 2 : 1;
  const [weight, bias] = parameters.map((each) =>
    isImage(shape) ? graph.op("Unsqueeze", [each, graph.integers([1, 2])]) : each,
  );
  const centred =
    kind === "rmsNorm" ? x : graph.op("Sub", [x, graph.op("ReduceMean", [x], { axes: [axis] })]);
  const normal = overRootMeanSquare(graph, centred, axis, epsilon);
  const scaled = weight ? graph.op("Mul", [normal, weight]) : normal;
  return bias ? graph.op("Add", [scaled, bias]) : scaled;
}

function batchNorm({ epsilon, shape }: NodeOf<"batchNorm">, { graph, x, parameters }: Context) {
  const swap = (of: string) =>
    isSequence(shape) ? graph.op("Transpose", [of], { perm: [0, 2, 1] }) : of;
  const attributes = { epsilon: { float: epsilon } };
  return swap(graph.op("BatchNormalization", [swap(x), ...parameters], attributes));
}

function overWindow({ size, stride }: { size: number; stride: number }) {
  return { kernel_shape: [size, size], strides: [stride, stride] };
}

function rowSum(graph: Graph, x: string): string {
  return graph.op("ReduceSum", [x, graph.integers([1])]);
}

export const onnxOperations: Translations<NetworkOperation | DecodingOperation, Context> = {
  linear: (_, context) => linear(context),
  wiredLinear(node, context) {
    const functions = {
      weightedSum: () => linear(context), // An absent connection is stored as a weight of 0.
      squaredDistance: () => squaredDistance(node, context),
    };
    return perUnit(context.graph, node.combine, node.shape, (name) => known(functions, name)());
  },
  conv2d: (node, { graph, x, parameters }) =>
    graph.op("Conv", [x, ...parameters], {
      ...overWindow(node),
      pads: Array(4).fill(node.padding),
      group: node.groups,
    }),
  maxPool2d: (node, { graph, x }) => graph.op("MaxPool", [x], overWindow(node)),
  averagePool2d: (node, { graph, x }) => graph.op("AveragePool", [x], overWindow(node)),
  globalAveragePool2d: (_, { graph, x }) =>
    graph.op("Flatten", [graph.op("GlobalAveragePool", [x])]),
  batchNorm,
  layerNorm: norm,
  rmsNorm: norm,
  ...sequenceOperations,
  embedding({ shape }, { graph, x, parameters }) {
    const rows = graph.op("Gather", [...parameters, x]);
    return isSequence(shape) ? rows : graph.op("Flatten", [rows]);
  },
  embeddingBag(_, { graph, x, inputs, parameters }) {
    const [, indices, weights] = inputs as [string, string, string];
    const rows = graph.op("Gather", [graph.op("Transpose", parameters), indices]);
    const each = graph.op("Mul", [rows, graph.op("Unsqueeze", [weights, graph.integers([2])])]);
    const sums = graph.op("ReduceSum", [each, graph.integers([1])], { keepdims: 0 });
    return graph.op("Concat", [x, sums], { axis: 1 });
  },
  piecewiseLinear,
  periodic,
  exactValues,
  inputScale,
  activation: ({ name }, { graph, x }) => known(activations, name)(graph, x),
  activationEach: ({ names, shape }, { graph, x }) =>
    perUnit(graph, names, shape, (name) => known(activations, name)(graph, x)),
  softmax: (_, { graph, x }) => graph.op("Softmax", [x], { axis: -1 }),
  dropout: (_, { x }) => x,
  augment: (_, { x }) => x,
  noise: (_, { x }) => x,
  standardize: (_, { graph, x, parameters: [mean = "", scale = ""] }) =>
    graph.op("Mul", [graph.op("Sub", [x, mean]), scale]),
  add: (_, { graph, inputs }) => graph.op("Add", inputs),
  scaleChannels: (_, { graph, x, inputs }) =>
    graph.op("Mul", [x, graph.op("Unsqueeze", [inputs[1] as string, graph.integers([2, 3])])]),
  patchTokens(_, { graph, x, parameters }) {
    const patches = graph.op("Reshape", [x, graph.integers([0, 0, -1])]);
    const tokens = graph.op("Pad", [patches, graph.integers([0, 0, 1, 0, 0, 0])]);
    return graph.op("Transpose", [graph.op("Add", [tokens, ...parameters])], { perm: [0, 2, 1] });
  },
  poolTokens(_, { graph, x, takes }) {
    const tokens = (first: number, end: number) =>
      graph.op("Slice", [x, ...[first, end, 1].map((each) => graph.integers([each]))]);
    const patches = tokens(1, takes[0] as number);
    const pooled = ["ReduceMean", "ReduceMax", "ReduceMin"].map((type) =>
      graph.op(type, [patches], { axes: [1] }),
    );
    return graph.op("Flatten", [graph.op("Concat", [tokens(0, 1), ...pooled], { axis: 1 })]);
  },
  flatten: (_, { graph, x }) => graph.op("Flatten", [x]),
  pad({ shape }, { graph, x, takes }) {
    const halves = [0, ...shape.map((size, at) => (size - (takes[at] as number)) / 2)];
    const pads = [...halves.map(Math.floor), ...halves.map(Math.ceil)];
    return graph.op("Pad", [x, graph.integers(pads)]);
  },

  twoClasses(_, { graph, x }) {
    const positive = graph.op("Clip", [x, 0, 1]);
    return graph.op("Concat", [graph.op("Sub", [1, positive]), positive], { axis: 1 });
  },
  shares(_, { graph, x }) {
    const shares = graph.op("Relu", [x]);
    const total = rowSum(graph, shares);
    return graph.op("Where", [
      graph.op("Greater", [total, 0]),
      graph.op("Div", [shares, total]),
      graph.op("Hardmax", [x], { axis: 1 }),
    ]);
  },
  unscale(_, { graph, x, encoder: { targets } }) {
    targets.forEach(requireFloat32);
    const scaled = graph.op("Mul", [x, graph.floats(targets.map(({ scale }) => scale))]);
    return graph.op("Add", [scaled, graph.floats(targets.map(({ center }) => center))]);
  },
  clamp: (_, { graph, x }) => graph.op("Clip", [x, 0, 1]),
  labelTemperature({ least, temperature }, { graph, x }) {
    const [yes, no] = [x, graph.op("Sub", [1, x])].map((side) => graph.op("Max", [side, least]));
    const logit = graph.op("Log", [graph.op("Div", [yes as string, no as string])]);
    return graph.op("Sigmoid", [graph.op("Div", [logit, temperature])]);
  },
  mean: (_, { graph, inputs }) => graph.op("Div", [graph.op("Sum", inputs), inputs.length]),
  floor: ({ least }, { graph, x }) => graph.op("Max", [x, least]),
  temperature({ temperature }, { graph, x }) {
    const relative = graph.op("Div", [x, graph.op("ReduceMax", [x], { axes: [1] })]);
    const raised = graph.op("Pow", [relative, 1 / temperature]);
    return graph.op("Div", [raised, rowSum(graph, raised)]);
  },
};
