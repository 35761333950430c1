// What the pages call the things that a recipe names.

/** Names that splitting at capitals would spell badly. */
const spellings: Record<string, string> = {
  adamw: "AdamW",
  averagePool2d: "Average pooling",
  batchNorm: "Batch normalisation",
  binaryCrossEntropy: "Binary cross-entropy",
  crossEntropy: "Cross-entropy",
  conv2d: "Convolution",
  globalAveragePool2d: "Global average pooling",
  gelu: "GELU",
  group: "Keep together by",
  gru: "GRU",
  init: "Initial weights",
  l1: "L1 penalty",
  l2: "L2 penalty",
  layerNorm: "Layer normalisation",
  leakyRelu: "Leaky ReLU",
  lstm: "LSTM",
  maxPool2d: "Max pooling",
  oneHot: "One-hot",
  optimizer: "Optimiser",
  positive: "Positive class",
  relu: "ReLU",
  rmsNorm: "RMS normalisation",
  rmsprop: "RMSprop",
  rnn: "RNN",
  sgd: "SGD",
  squaredRelu: "Squared ReLU",
  standardize: "Standardise",
  time: "Test the latest by",
  timePool: "Pooling over time",
  units: "Neurons",
};

/** A key or a name from a recipe in plain words: `learningRate` is "Learning rate". */
export function titleOf(name: unknown): string {
  if (typeof name === "boolean") return name ? "On" : "Off";
  if (typeof name !== "string") return JSON.stringify(name) ?? "–";
  if (Object.hasOwn(spellings, name)) return spellings[name] as string;
  const words = name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export const partNames = { train: "Training", validation: "Validation", test: "Test" };

/** `wanted`, or else the only one of `names` that differs from it just in case and punctuation. */
export function sameName(wanted: string, names: readonly string[]): string | undefined {
  if (names.includes(wanted)) return wanted;
  const plain = (name: string) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const same = names.filter((name) => plain(name) === plain(wanted));
  return same.length === 1 ? same[0] : undefined;
}

/** The score of a task's training curves. */
export function curveScoreName(task?: string): string {
  return task === "regression" || task === "reconstruction"
    ? "R²"
    : task === "multiLabel"
      ? "F1"
      : "Accuracy";
}
