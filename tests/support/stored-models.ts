// Runs whose model files and checkpoints of version 2 are in tests/reference/stored. Those files
// hold hashes of this data, so never change a case: add another.
import { join } from "node:path";
import type { DataSource, Model, Recipe } from "netling";
import { root } from "../../tools/setup/paths.ts";

export const storedFolder = join(root, "tests/reference/stored");

export interface StoredCase {
  data: DataSource;
  recipe: Recipe;
  /** The case whose model it goes on from. */
  from?: string;
  /** What the model says, which is stored beside it. */
  ask(model: Model): Promise<unknown>;
}

const sales = Array.from({ length: 160 }, (_, at) => {
  const size = ((at * 37) % 101) / 4;
  const isPraised = (at * 13) % 7 < 3;
  return {
    size,
    shop: `s${(at * 5) % 4}`,
    review: `${isPraised ? "very good" : "so poor"} ${["tea", "cake", "茶"][at % 3]}`,
    price: 10 + 2 * size + (isPraised ? 9 : 0) + ((at * 11) % 5) / 2,
  };
});
const flags = sales.map(({ size, price }) => ({ size, large: size > 12, dear: price > 30 }));
const pictures = {
  x: Float32Array.from({ length: 12 * 36 }, (_, at) => ((at * 29) % 17) / 17),
  y: Int32Array.from({ length: 12 }, (_, at) => at % 2),
  shape: [6, 6, 1],
};
const some = sales.slice(0, 3);
const one = { type: "dense", units: 1 } as const;
const yesOrNo = { ...one, activation: "sigmoid" } as const;
const priced = async (model: Model) => [
  await model.predict(some, { interval: 0.9 }),
  (await model.explain(some)).map(({ base, value }) => [base, value]),
];

export const storedCases: Record<string, StoredCase> = {
  ensemble: {
    data: sales.slice(0, 140),
    recipe: {
      target: "price",
      members: 2,
      averaging: 0.5,
      earlyStopping: {},
      columns: { shop: "embedding", review: { type: "text", width: 2, maxTerms: 12 } },
      embeddings: { numbers: "piecewiseLinear" },
      layers: [
        { type: "dense", units: 3, activation: "tanh" },
        { type: "residual", layers: [{ type: "layerNorm" }] },
        one,
      ],
    },
    ask: priced,
  },
  "going-on": { data: sales, recipe: {}, from: "ensemble", ask: priced },
  labels: {
    data: flags,
    recipe: { target: ["large", "dear"], layers: [{ ...yesOrNo, units: 2 }] },
    ask: (model) => model.predict(flags.slice(0, 3)),
  },
  sequence: {
    data: sales,
    recipe: {
      target: "price",
      columns: { size: "ignore", shop: "ignore" },
      layers: [{ type: "embedding", units: 2 }, { type: "lstm", units: 2 }, one],
    },
    ask: (model) => model.predict(some),
  },
  language: {
    data: { text: sales.map(({ review }) => `${review}.`).join(" ") },
    recipe: {
      task: "language",
      context: 8,
      optimizer: { type: "muon" },
      layers: [
        { type: "embedding", units: 4 },
        { type: "transformer", heads: 2 },
      ],
    },
    ask: (model) => model.nextCharacter("so p"),
  },
  autoencoder: {
    data: sales.map(({ size, shop, price }) => ({ size, shop, price })),
    recipe: { task: "reconstruction", layers: [2, 6].map((units) => ({ ...one, units })) },
    ask: (model) => model.predict(some),
  },
  pictures: {
    data: pictures,
    recipe: {
      layers: [
        { type: "conv2d", filters: 2, padding: "same", activation: "relu" },
        { type: "conv2d", filters: 2, groups: 2 },
        { type: "globalAveragePool2d" },
        yesOrNo,
      ],
    },
    ask: (model) => model.predict({ x: pictures.x.slice(0, 72), shape: pictures.shape }),
  },
};
