// What is trained, in words that every library in the comparison can follow.
import { Random } from "../../datasets/random.ts";

const activations = ["relu", "sigmoid", "tanh", "leakyRelu", "gelu"] as const;
const optimizers = ["sgd", "momentum", "nesterov", "rmsprop", "adam", "adamw"] as const;

export interface Workload {
  name: string;
  /** `random` is dense Gaussian inputs, around one centre for each class. */
  data: "xor" | "spiral" | "churn" | "mnist" | "random";
  rows: number;
  /** `[inputs]`, or `[side, side, channels]` before convolutions. */
  shape: number[];
  /** Unpadded convolutions, each followed by the activation and by 2×2 max pooling if `pool`. */
  convolutions: { filters: number; kernel: number; stride: number; pool: boolean }[];
  hidden: number[];
  /** One output is a sigmoid and several are a softmax, each with its cross-entropy. */
  outputs: number;
  activation: (typeof activations)[number];
  optimizer: (typeof optimizers)[number];
  learningRate: number;
  momentum: number;
  batch: number;
}

const small = { convolutions: [], outputs: 1, momentum: 0 };
const large = { convolutions: [], outputs: 10, momentum: 0, learningRate: 0.001 };

// biome-ignore format: a table
export const workloads: Workload[] = [
  { ...small, name: "xor", data: "xor", rows: 4, shape: [2], hidden: [4],
    activation: "sigmoid", optimizer: "sgd", learningRate: 1, batch: 4 },
  { ...small, name: "spiral", data: "spiral", rows: 250, shape: [2], hidden: [8, 8],
    activation: "tanh", optimizer: "sgd", learningRate: 0.03, batch: 10 },
  { ...small, name: "churn", data: "churn", rows: 8000, shape: [11], hidden: [6, 6],
    activation: "relu", optimizer: "adam", learningRate: 0.001, batch: 10 },
  { ...large, name: "mnist-mlp", data: "mnist", rows: 60_000, shape: [784], hidden: [500, 100],
    activation: "relu", optimizer: "nesterov", learningRate: 0.0015, momentum: 0.98, batch: 64 },
  { ...large, name: "mnist-cnn", data: "mnist", rows: 60_000, shape: [28, 28, 1], hidden: [],
    convolutions: [8, 16].map((filters) => ({ filters, kernel: 5, stride: 1, pool: true })),
    activation: "relu", optimizer: "adam", batch: 64 },
  { ...large, name: "wide", data: "random", rows: 8192, shape: [512], hidden: [512, 512],
    activation: "tanh", optimizer: "adam", batch: 256 },
];

export const product = (numbers: number[]) => numbers.reduce((a, b) => a * b, 1);

/** Each layer with weights as a matrix product: `[positions, inputs] × [inputs, outputs]`. */
export function products({ shape, convolutions, hidden, outputs }: Workload) {
  let [side, channels] = shape.length === 3 ? [shape[0] ?? 0, shape[2] ?? 0] : [1, product(shape)];
  const layers = [];
  for (const { filters, kernel, stride, pool } of convolutions) {
    side = Math.floor((side - kernel) / stride) + 1;
    layers.push({ positions: side * side, inputs: kernel * kernel * channels, outputs: filters });
    [side, channels] = [pool ? side >> 1 : side, filters];
  }
  let inputs = side * side * channels;
  for (const units of [...hidden, outputs]) {
    layers.push({ positions: 1, inputs, outputs: units });
    inputs = units;
  }
  return layers;
}

/** Dense arithmetic for one example: three products a layer, and no gradient for the inputs. */
export function flopsPerExample(workload: Workload): number {
  return products(workload).reduce(
    (sum, layer, i) => sum + (i === 0 ? 2 : 3) * 2 * product(Object.values(layer)),
    0,
  );
}

export function recipeOf(workload: Workload, epochs: number) {
  const { activation, convolutions, optimizer, learningRate, momentum, outputs } = workload;
  return {
    split: { validation: 0, test: 0 },
    layers: [
      ...convolutions.flatMap(({ pool, ...sizes }) => [
        { type: "conv2d", ...sizes, activation } as const,
        ...(pool ? [{ type: "maxPool2d", size: 2 } as const] : []),
      ]),
      ...(convolutions.length > 0 ? [{ type: "flatten" } as const] : []),
      ...workload.hidden.map((units) => ({ type: "dense", units, activation }) as const),
      { type: "dense", units: outputs, activation: outputs > 1 ? "softmax" : "sigmoid" } as const,
    ],
    optimizer: { type: optimizer, learningRate, ...(momentum ? { momentum } : {}) },
    batchSize: workload.batch,
    epochs,
    seed: 1,
  };
}

function randomWorkload(random: Random): Workload {
  /** Evenly spread over the orders of magnitude. */
  const size = (low: number, high: number) =>
    Math.round(Math.exp(random.uniform(Math.log(low), Math.log(high))));

  const convolutional = random.chance(0.3);
  let side = size(10, 40);
  const shape = convolutional ? [side, side, random.pick([1, 3, 4])] : [size(3, 1000)];
  const convolutions: Workload["convolutions"] = [];
  for (let count = convolutional ? random.pick([1, 2]) : 0; count > 0; count--) {
    const kernel = Math.min(side, random.pick([1, 2, 3, 3, 5, 7]));
    const stride = random.pick([1, 1, 2]);
    side = Math.floor((side - kernel) / stride) + 1;
    const pool = side % 2 === 0 && random.chance(0.7);
    if (pool) side /= 2;
    convolutions.push({ filters: size(3, 64), kernel, stride, pool });
  }
  const depth = random.pick(convolutional ? [0, 1] : [1, 2, 3]);
  const hidden = Array.from({ length: depth }, () => size(3, convolutional ? 200 : 1000));
  const outputs = random.chance(0.3) ? 1 : size(3, 20);
  const [activation, optimizer] = [random.pick(activations), random.pick(optimizers)];
  const batch = size(1, 512);
  const layers = convolutions.map(
    (c) => `${c.filters}@${c.kernel}/${c.stride}${c.pool ? "p" : ""}`,
  );
  const workload: Workload = {
    name: `${[shape.join("×"), ...layers, ...hidden, outputs].join("-")} ${activation} ${optimizer} ${batch}`,
    data: "random",
    rows: 0,
    ...{ shape, convolutions, hidden, outputs, activation, optimizer, batch },
    learningRate: 0.001,
    momentum: optimizer === "momentum" || optimizer === "nesterov" ? 0.9 : 0,
  };
  // As many rows as keep an epoch well under a second. An update costs about 40 operations a weight.
  const weights = products(workload).reduce((sum, l) => sum + l.inputs * l.outputs, 0);
  const affordable = Math.min(4096, 4e9 / (flopsPerExample(workload) + (40 * weights) / batch));
  return { ...workload, rows: batch * Math.ceil(Math.max(affordable, 64) / batch) };
}

/** Widths from 3 to 1,000, batches from 1 to 512, and any activation, optimiser and conv shape. */
export function randomWorkloads(count: number, seed: number): Workload[] {
  const random = new Random(seed);
  return Array.from({ length: count }, () => randomWorkload(random));
}
