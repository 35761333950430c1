// Each operation of a network, and of decoding, as a Python expression.

import type { DecodingOperation, NetworkOperation } from "../../../../bindings/types/graph.ts";
import { known, type NodeOf, type Translations } from "../operations.ts";
import type { Use } from "./helpers.ts";

/** What any node is translated with. An input may be written as often as it is needed. */
export interface Context {
  use: Use;
  /** The first of `inputs`, and its shape. */
  x: string;
  takes: number[];
  inputs: string[];
}

export interface NetworkContext extends Context {
  /**
   * Keeps the module that `source` makes, whose own parameters have `names`, and calls it on `x`.
   * Gives nothing where the model file's names leave no place for such a module.
   */
  module(source: string, names?: string[]): string | undefined;
  /** The same, for what has no other form. It refuses where `module` gives nothing. */
  onlyModule(source: string, names: string[]): string;
  /** The node's parameters, which the network then holds by themselves if no module does. */
  parameters(): string[];
}

const activations: Record<string, (use: Use) => string> = {
  linear: (use) => use("linear"),
  relu: () => "F.relu",
  leakyRelu: () => "F.leaky_relu",
  gelu: () => "F.gelu",
  tanh: () => "torch.tanh",
  sigmoid: () => "torch.sigmoid",
  gaussian: (use) => use("gaussian"),
  step: (use) => use("step"),
};

const isRadial = { weightedSum: false, squaredDistance: true };

const weightAndBias = ["weight", "bias"];

export function list(items: (string | number)[]): string {
  return `[${items.join(", ")}]`;
}

function call(name: string, ...values: (string | number)[]): string {
  return `${name}(${values.join(", ")})`;
}

function wiredLinear(node: NodeOf<"wiredLinear">, { use, takes, onlyModule }: NetworkContext) {
  const { combine, connections } = node;
  const units = combine.length;
  const radial = combine.flatMap((name, unit) => (known(isRadial, name) ? [unit] : []));
  const more = [
    connections ? `, connections=${list(connections.map(list))}` : "",
    radial.length > 0 ? `, radial=${radial.length < units ? list(radial) : `range(${units})`}` : "",
  ].join("");
  const type = more ? use("Neurons") : "nn.Linear";
  return onlyModule(`${type}(${takes[0]}, ${units}${more})`, weightAndBias);
}

function pool(type: string, name: string) {
  return ({ size, stride }: { size: number; stride: number }, { x, module }: NetworkContext) =>
    module(call(type, size, `stride=${stride}`)) ?? call(name, x, size, `stride=${stride}`);
}

export const networkOperations: Translations<NetworkOperation, NetworkContext> = {
  linear: ({ shape }, { x, takes, module, parameters }) =>
    module(call("nn.Linear", ...takes, ...shape), weightAndBias) ??
    call("F.linear", x, ...parameters()),
  wiredLinear,
  conv2d({ shape, size, stride, padding, groups }, { x, takes, module, parameters }) {
    const steps = `stride=${stride}, padding=${padding}${groups > 1 ? `, groups=${groups}` : ""}`;
    return (
      module(`nn.Conv2d(${takes[0]}, ${shape[0]}, ${size}, ${steps})`, weightAndBias) ??
      call("F.conv2d", x, ...parameters(), steps)
    );
  },
  maxPool2d: pool("nn.MaxPool2d", "F.max_pool2d"),
  averagePool2d: pool("nn.AvgPool2d", "F.avg_pool2d"),
  globalAveragePool2d: (_, { x }) => `${x}.mean(dim=(2, 3))`,
  batchNorm: ({ shape, epsilon, momentum }, { onlyModule }) =>
    onlyModule(
      `nn.BatchNorm${shape.length > 1 ? 2 : 1}d(${shape[0]}, eps=${epsilon}, momentum=${momentum})`,
      [...weightAndBias, "running_mean", "running_var"],
    ),
  layerNorm({ shape, epsilon }, { use, onlyModule }) {
    const type = shape.length > 1 ? use("ChannelNorm") : "nn.LayerNorm";
    return onlyModule(`${type}(${shape[0]}, eps=${epsilon})`, weightAndBias);
  },
  embedding: (_, { x, parameters }) => `${call("F.embedding", x, ...parameters())}.flatten(1)`,
  embeddingBag: ({ rate }, { inputs, use, parameters }) =>
    call(use("with_bag"), ...inputs, ...parameters(), rate, "self.training"),
  piecewiseLinear: ({ places, bins }, { use, onlyModule }) =>
    onlyModule(call(use("PiecewiseLinear"), list(places), list(bins)), ["weight", "knots"]),
  periodic: ({ places, lows, highs, waves }, { use, onlyModule }) =>
    onlyModule(call(use("Periodic"), ...[places, lows, highs].map(list), waves), [
      "weight",
      "frequency",
      "phase",
    ]),
  exactValues: ({ places, values, tolerances, columns }, { use, onlyModule }) =>
    onlyModule(call(use("ExactValues"), ...[places, values, tolerances, columns].map(list)), [
      "weight",
    ]),
  inputScale: ({ places, medians, spreads, bound }, { takes, use, onlyModule }) =>
    onlyModule(call(use("InputScale"), ...takes, ...[places, medians, spreads].map(list), bound), [
      "weight",
    ]),
  activation: ({ name }, { x, use }) => call(known(activations, name)(use), x),
  activationEach: ({ names }, { x, use }) =>
    call(use("per_unit"), x, list(names.map((name) => known(activations, name)(use)))),
  softmax: (_, { x }) => `F.softmax(${x}, dim=1)`,
  dropout: ({ rate }, { x, module }) =>
    module(`nn.Dropout(${rate})`) ?? call("F.dropout", x, rate, "self.training"),
  add: (_, { inputs }) => inputs.join(" + "),
  flatten: (_, { x, module }) => module("nn.Flatten()") ?? `${x}.flatten(1)`,
  pad({ shape }, { x, takes }) {
    const half = ((shape[1] as number) - (takes[1] as number)) / 2;
    return `F.pad(${x}, ${list([Math.floor(half), Math.ceil(half)])} * 2)`;
  },
};

/** These may read `metadata`. */
export const decodingOperations: Translations<DecodingOperation, Context> = {
  twoClasses: (_, { x, use }) => call(use("two_classes"), x),
  shares: (_, { x, use }) => call(use("shares"), x),
  unscale: (_, { x, use }) => call(use("unscale"), x, 'metadata["encoder"]["targets"]'),
  clamp: (_, { x }) => `${x}.clamp(0, 1)`,
  labelTemperature: ({ least }, { x }) =>
    `torch.sigmoid((${x}.clamp(min=${least}) / (1 - ${x}).clamp(min=${least})).log() / metadata.get("temperature", 1))`,
  mean: (_, { inputs }) => `torch.stack(${list(inputs)}).mean(dim=0)`,
  floor: ({ least }, { x }) => `${x}.clamp(min=${least})`,
  // p ** (1 / T) over its row's sum.
  temperature: (_, { x }) => `F.softmax(${x}.log() / metadata.get("temperature", 1), dim=1)`,
};
