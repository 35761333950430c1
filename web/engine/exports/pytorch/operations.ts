// Each operation of a network, and of decoding, as a Python expression.

import type { DecodingOperation, NetworkOperation } from "../../../../bindings/types/graph.ts";
import {
  isImage,
  isSequence,
  known,
  type NodeOf,
  type Translations,
  unitsOf,
} from "../operations.ts";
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
  squaredRelu: (use) => use("squared_relu"),
  gelu: () => "F.gelu",
  hardSigmoid: () => "F.hardsigmoid",
  hardSwish: () => "F.hardswish",
  tanh: () => "torch.tanh",
  sigmoid: () => "torch.sigmoid",
  exponential: () => "torch.exp",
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

function norm(
  node: NodeOf<"layerNorm" | "rmsNorm">,
  { use, module, onlyModule, x }: NetworkContext,
) {
  const { kind, shape, epsilon } = node;
  const [type, name] = kind === "layerNorm" ? ["LayerNorm", "layer_norm"] : ["RMSNorm", "rms_norm"];
  const names = weightAndBias.slice(0, node.parameters.length);
  const source = call(
    isImage(shape) ? use(kind === "layerNorm" ? "ChannelNorm" : "ChannelRMSNorm") : `nn.${type}`,
    unitsOf(shape),
    `eps=${epsilon}`,
    ...(names.length === 0 ? ["elementwise_affine=False"] : []),
    ...(names.length === 1 && kind === "layerNorm" ? ["bias=False"] : []),
  );
  if (names.length > 0) return onlyModule(source, names);
  if (isImage(shape)) return module(source) ?? `${source}(${x})`;
  return module(source) ?? call(`F.${name}`, x, list([unitsOf(shape)]), `eps=${epsilon}`);
}

function attention(node: NodeOf<"attention">, { use, inputs }: NetworkContext) {
  const { heads, causal, rotaryBase, normEpsilon } = node;
  return call(
    use("attend"),
    ...inputs,
    `heads=${heads}`,
    ...(causal ? ["causal=True"] : []),
    ...(rotaryBase ? [`rotary_base=${rotaryBase}`] : []),
    ...(normEpsilon ? [`norm_eps=${normEpsilon}`] : []),
  );
}

const recurrentParameters = ["weight_ih_l0", "bias_ih_l0", "weight_hh_l0", "bias_hh_l0"];

export const networkOperations: Translations<NetworkOperation, NetworkContext> = {
  linear(node, { x, takes, module, parameters }) {
    const names = weightAndBias.slice(0, node.parameters.length);
    const settings = [unitsOf(takes), unitsOf(node.shape), ...(names[1] ? [] : ["bias=False"])];
    return module(call("nn.Linear", ...settings), names) ?? call("F.linear", x, ...parameters());
  },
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
  batchNorm({ shape, epsilon, momentum }, { use, onlyModule }) {
    const type = isSequence(shape)
      ? use("StepBatchNorm")
      : `nn.BatchNorm${isImage(shape) ? 2 : 1}d`;
    return onlyModule(call(type, unitsOf(shape), `eps=${epsilon}`, `momentum=${momentum}`), [
      ...weightAndBias,
      "running_mean",
      "running_var",
    ]);
  },
  layerNorm: norm,
  rmsNorm: norm,
  embedding: ({ shape }, { x, parameters }) =>
    `${call("F.embedding", x, ...parameters())}${isSequence(shape) ? "" : ".flatten(1)"}`,
  positions: (_, { x, parameters }) => `${x} + ${parameters()[0]}[: ${x}.shape[1]]`,
  lookBack: ({ steps }, { x, use }) => call(use("look_back"), x, steps),
  attention,
  recurrence({ cell, shape }, { takes, onlyModule }) {
    const source = call(
      `nn.${cell.toUpperCase()}`,
      unitsOf(takes),
      unitsOf(shape),
      "batch_first=True",
    );
    return `${onlyModule(source, recurrentParameters)}[0]`;
  },
  timePool: ({ take }, { inputs, use }) => call(use("time_pool"), ...inputs, `take="${take}"`),
  flattenSteps: (_, { inputs, takes, use }) =>
    call(use("flatten_steps"), ...inputs, `steps=${takes[0]}`),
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
  activationEach({ names, shape }, { x, use }) {
    const each = list(names.map((name) => known(activations, name)(use)));
    if (!isSequence(shape)) return call(use("per_unit"), x, each);
    return `${call(use("per_unit"), `${x}.mT`, each)}.mT`;
  },
  softmax: ({ shape }, { x }) => `F.softmax(${x}, dim=${shape.length})`,
  dropout: ({ rate }, { x, module }) =>
    module(`nn.Dropout(${rate})`) ?? call("F.dropout", x, rate, "self.training"),
  augment: ({ shift, crop, turn, flipRate }, { x, use }) =>
    call(use("augment"), x, shift, crop, turn, flipRate, "self.training"),
  noise: ({ deviation }, { x, use }) => call(use("add_noise"), x, deviation, "self.training"),
  standardize(_, { x, parameters }) {
    const [mean, scale] = parameters();
    return `(${x} - ${mean}) * ${scale}`;
  },
  add: (_, { inputs }) => inputs.join(" + "),
  scaleChannels: (_, { x, inputs }) => `${x} * ${inputs[1]}[:, :, None, None]`,
  patchTokens: (_, { x, parameters }) =>
    `(F.pad(${x}.flatten(2), [1, 0]) + ${parameters()[0]}).transpose(1, 2)`,
  poolTokens(_, { x }) {
    const pooled = ["mean", "amax", "amin"].map((name) => `${x}[:, 1:].${name}(1)`);
    return `torch.cat(${list([`${x}[:, 0]`, ...pooled])}, 1)`;
  },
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
