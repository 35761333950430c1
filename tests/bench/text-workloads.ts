// The language models that are timed, in words that every library in the comparison can follow.
import type { Recipe } from "netling";
import { Random } from "../../datasets/random.ts";

/** An example is one character. */
export interface TextWorkload {
  name: "transformer" | "lstm";
  alphabet: number;
  context: number;
  windows: number;
  /** Of the embedding. */
  width: number;
  /** Of the LSTM, or of a block's feed-forward layer. */
  units: number;
  blocks: number;
  heads: number;
  optimizer: "adam" | "adamw";
  learningRate: number;
}

const both = { alphabet: 65, context: 64, learningRate: 0.001 };

/** The transformer is nanoGPT's for processors. */
// biome-ignore format: a table
export const textWorkloads: TextWorkload[] = [
  { ...both, name: "transformer", windows: 12, width: 128, units: 512, blocks: 4, heads: 4, optimizer: "adamw" },
  { ...both, name: "lstm", windows: 32, width: 64, units: 128, blocks: 0, heads: 0, optimizer: "adam" },
];

/** Indices of characters, each of which is one of four after the one before: a loss of 1.39 at best. */
export function madeUpText({ alphabet }: TextWorkload, length: number): Int32Array {
  const random = new Random(1);
  let last = 0;
  return Int32Array.from({ length }, () => {
    last = (7 * last + random.pick([0, 1, 2, 3])) % alphabet;
    return last;
  });
}

/** Three products for each of the forward pass's. Attention counts only the keys that a query sees. */
export function flopsPerCharacter(workload: TextWorkload): number {
  const { name, alphabet, context, width, units, blocks } = workload;
  if (name === "lstm") return 6 * (4 * (width + units) + alphabet) * units;
  return 6 * (blocks * (4 * width + 2 * units + context) + alphabet) * width;
}

function layersOf({ name, alphabet, width, units, blocks, heads }: TextWorkload) {
  const embedding = { type: "embedding", units: width, deviation: 0.02 } as const;
  if (name === "lstm") return [embedding, { type: "lstm", units } as const];
  const settings = { heads, expansion: units / width, rotary: false, bias: false, deviation: 0.02 };
  return [
    embedding,
    { type: "positions" } as const,
    ...Array.from({ length: blocks }, () => ({ type: "transformer", ...settings }) as const),
    { type: "layerNorm", bias: false } as const,
    { type: "dense", units: alphabet, activation: "softmax", tied: true, bias: false } as const,
  ];
}

export function textRecipeOf(workload: TextWorkload): Recipe {
  return {
    list: false,
    context: workload.context,
    split: { validation: 0 },
    layers: layersOf(workload),
    optimizer: { type: workload.optimizer, learningRate: workload.learningRate },
    batchSize: workload.windows,
    epochs: 1000,
  };
}
