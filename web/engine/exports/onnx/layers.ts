// The network as a graph. Images are [N, channels, height, width], and lists are [N, units].

import {
  convertLayer,
  type ForEachLayer,
  isImageAfter,
  known,
  type Layer,
  type PerUnit,
  type StoredModel,
} from "../stored.ts";
import type { Graph } from "./graph.ts";

const activations: Record<string, (graph: Graph, sums: string) => string> = {
  linear: (_, sums) => sums,
  relu: (graph, sums) => graph.op("Relu", [sums]),
  leakyRelu: (graph, sums) => graph.op("LeakyRelu", [sums], { alpha: { float: 0.01 } }),
  tanh: (graph, sums) => graph.op("Tanh", [sums]),
  sigmoid: (graph, sums) => graph.op("Sigmoid", [sums]),
  softmax: (graph, sums) => graph.op("Softmax", [sums], { axis: 1 }),
  gaussian: (graph, sums) => graph.op("Exp", [graph.op("Neg", [sums])]),
  step: (graph, sums) => graph.toFloat(graph.op("GreaterOrEqual", [sums, 0])),
  gelu(graph, sums) {
    const erf = graph.op("Erf", [graph.op("Div", [sums, Math.SQRT2])]);
    return graph.op("Mul", [graph.op("Mul", [sums, graph.op("Add", [erf, 1])]), 0.5]);
  },
};

interface Context {
  graph: Graph;
  input: string;
  isImage: boolean;
  /** One of this layer's tensors, as a value of the graph. */
  tensor(name: string): string;
  /** The second size of this layer's weights. */
  inputCount(): number;
}

/** Works each function out for the whole layer, and takes each unit's number from its own. */
function perUnit(graph: Graph, names: PerUnit, isImage: boolean, apply: (name: string) => string) {
  if (typeof names === "string") return apply(names);
  const [first, ...others] = new Set(names);
  const shape = isImage ? [names.length, 1, 1] : [names.length];
  return others.reduce(
    (rest, name) => {
      const uses = names.map((each) => each === name);
      return graph.op("Where", [graph.flags(uses, shape), apply(name), rest]);
    },
    apply(first as string),
  );
}

function flatten({ graph, input, isImage }: Context): string {
  return isImage ? graph.op("Flatten", [input]) : input;
}

function dense(layer: Layer<"dense">, context: Context): string {
  const { graph } = context;
  const [rows, weight, bias] = [flatten(context), context.tensor("weight"), context.tensor("bias")];
  const inputFunctions = {
    // An absent connection is stored as a weight of 0.
    weightedSum: () => graph.op("Gemm", [rows, weight, bias], { transB: 1 }),
    // By [N, units, inputs]: as a matrix product it would lose its digits on unscaled inputs.
    squaredDistance() {
      let apart = graph.op("Sub", [graph.op("Unsqueeze", [rows, graph.integers([1])]), weight]);
      if (layer.connections) {
        const inputs = context.inputCount();
        const present = new Array<boolean>(layer.units * inputs).fill(false);
        layer.connections.forEach((sources, unit) => {
          for (const source of sources) present[unit * inputs + source] = true;
        });
        apart = graph.op("Where", [graph.flags(present, [layer.units, inputs]), apart, 0]);
      }
      const distance = graph.op("ReduceSumSquare", [apart], { axes: [2], keepdims: 0 });
      return graph.op("Add", [distance, bias]);
    },
  };
  return perUnit(graph, layer.combine, false, (name) => known(inputFunctions, name)());
}

function pool(type: string) {
  return ({ size, stride = size }: { size: number; stride?: number }, { graph, input }: Context) =>
    graph.op(type, [input], { kernel_shape: [size, size], strides: [stride, stride] });
}

export const onnxLayers: ForEachLayer<Context, string> = {
  dense,
  conv2d: ({ kernel, stride, padding }, { graph, input, tensor }) =>
    graph.op("Conv", [input, tensor("weight"), tensor("bias")], {
      kernel_shape: [kernel, kernel],
      strides: [stride, stride],
      pads: [padding, padding, padding, padding],
    }),
  maxPool2d: pool("MaxPool"),
  averagePool2d: pool("AveragePool"),
  batchNorm({ epsilon }, { graph, input, tensor }) {
    const tensors = ["weight", "bias", "running_mean", "running_var"].map(tensor);
    return graph.op("BatchNormalization", [input, ...tensors], { epsilon: { float: epsilon } });
  },
  dropout: (_, { input }) => input,
  flatten: (_, context) => flatten(context),
};

/** Appends the model's layers to `rows`, and gives the last one's outputs. */
export function appendLayers(graph: Graph, model: StoredModel, rows: string): string {
  return model.layers.reduce((input, layer, index) => {
    const sums = convertLayer(onnxLayers, model, index, {
      graph,
      input,
      isImage: isImageAfter(model, index),
      tensor: (name) => graph.weights(`layers.${index}.${name}`, model.tensor(index, name)),
      inputCount: () => model.tensor(index, "weight").shape[1] as number,
    });
    const activate = (name: string) => known(activations, name)(graph, sums);
    return perUnit(graph, layer.activation ?? "linear", isImageAfter(model, index + 1), activate);
  }, rows);
}
