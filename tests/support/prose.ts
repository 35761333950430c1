// A text and a language model that take a moment to train.
import type { Recipe } from "netling";
import { Random } from "../../datasets/random.ts";

export function madeUpProse(paragraphs = 30): string {
  const random = new Random(1);
  const thing = () =>
    `${random.pick(["the", "a"])} ${random.pick(["whale", "sea", "ship", "mast"])}`;
  const sentence = () => `Then ${thing()} ${random.pick(["met", "left", "hid"])} ${thing()}.`;
  const paragraph = () => Array.from({ length: random.pick([3, 5, 6, 9]) }, sentence).join(" ");
  return Array.from({ length: paragraphs }, paragraph).join("\n\n");
}

export const tinyGpt: Recipe = {
  task: "language",
  context: 16,
  layers: [
    { type: "embedding", units: 16 },
    { type: "transformer", heads: 2 },
  ],
  batchSize: 16,
  windows: 80,
  epochs: 4,
};
