// A run's signals and landscape, against sums that are worked out here.
import { createRun, type Recipe } from "netling";
import { expect, test } from "vitest";
import { refusal } from "../support/engine.ts";

const rows = [-2, -1, 0.5, 1, 3].map((x) => ({ x, y: Math.sin(x) }));
const raw = {
  columns: { x: "raw" },
  scaleTarget: false,
  split: { validation: 0, test: 0 },
} as const;
const recipe: Recipe = {
  ...raw,
  target: "y",
  layers: [
    { type: "dense", units: 2, activation: "tanh", weights: [[1.2], [-0.4]], biases: [0.1, 0.3] },
    { type: "dense", units: 1, weights: [[0.7, -0.9]], biases: [0.2] },
  ],
  optimizer: { type: "adam", learningRate: 0.05 },
  epochs: 6,
};

/** The hidden weights and biases, and then the output's. */
const start = [1.2, -0.4, 0.1, 0.3, 0.7, -0.9, 0.2];
const hidden = ([a = 0, b = 0, c = 0, d = 0]: number[], x: number) => [
  Math.tanh(a * x + c),
  Math.tanh(b * x + d),
];
const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;

function loss(weights: number[]): number {
  const [u = 0, v = 0, bias = 0] = weights.slice(4);
  const error = ({ x, y }: { x: number; y: number }) => {
    const [first = 0, second = 0] = hidden(weights, x);
    return (u * first + v * second + bias - y) ** 2;
  };
  return mean(rows.map(error));
}

// The engine works in float32.
const near = (value: number) => expect.closeTo(value, 5);

test("signals agree with finite differences", async () => {
  const slopes = start.map(
    (value, at) => (loss(start.with(at, value + 1e-6)) - loss(start.with(at, value - 1e-6))) / 2e-6,
  );
  const outputs = rows.flatMap(({ x }) => hidden(start, x));
  const [first, last] = await (await createRun(rows, recipe)).signals();
  expect(first).toMatchObject({
    layer: 0,
    gradient: near(Math.hypot(...slopes.slice(0, 2)) / Math.SQRT2),
    biasGradients: slopes.slice(2, 4).map(near),
    speed: near(Math.hypot(...slopes.slice(2, 4))),
    mean: near(mean(outputs)),
    deviation: near(Math.sqrt(mean(outputs.map((value) => (value - mean(outputs)) ** 2)))),
    saturation: 0.2,
    min: -1,
    max: 1,
  });
  expect(mean(first?.histogram ?? []) * 32).toBe(10);
  expect(last).toMatchObject({ layer: 1, biasGradients: slopes.slice(6).map(near), saturation: 0 });
});

const x = { from: "x1", to: "h1.2", min: -1, max: 1 };
const y = { to: "y1", min: 0, max: 4 };

test("a landscape holds the loss at each pair of weights", async () => {
  const run = await createRun(rows, recipe);
  const expected = [0, 2, 4].flatMap((up) =>
    [-1, 0, 1].map((across) => near(loss(start.with(1, across).with(6, up)))),
  );
  expect([...(await run.landscape({ x, y, size: 3 }))]).toEqual(expected);
});

test("a landscape that cannot be is refused, and leaves the weights as they were", async () => {
  const run = await createRun(rows, recipe);
  const before = await run.weights();
  const faults = [
    [{ x, y: x, size: 3 }, /same weight/],
    [{ x, y: { ...y, to: "h7.1" }, size: 3 }, /h7\.1/],
    [{ x, y, size: 1 }, /size/],
    [{ x: { ...x, min: Number.NaN }, y, size: 3 }, /min/],
    [undefined, /request/],
  ] as const;
  for (const [request, words] of faults)
    expect((await refusal(run.landscape(request as never))).message).toMatch(words);
  expect(await run.weights()).toEqual(before);
});

const shops = Array.from({ length: 60 }, (_, at) => ({ shop: `s${at % 7}`, x: at % 5, y: at % 3 }));
const dense = (units: number) => ({ type: "dense", units }) as const;

test.each<[string, Recipe, number[]]>([
  ["Adam", { layers: [dense(3), { type: "dropout" }, dense(1)] }, [0, 2]],
  [
    "mutation",
    { layers: [{ ...dense(3), activation: "step" }, dense(1)], optimizer: { type: "mutation" } },
    [0, 1],
  ],
  ["embeddings", { columns: { shop: "embedding" }, layers: [dense(3), dense(1)] }, [0, 1]],
  [
    "normalisation",
    {
      layers: [dense(3), { type: "batchNorm" }, { type: "residual", layers: [dense(3)] }, dense(1)],
    },
    [0, 2, 3],
  ],
])("looking changes nothing of a run with %s", async (_, settings, layers) => {
  const stated: Recipe = { target: "y", task: "regression", epochs: 4, ...settings };
  const [watched, left] = [await createRun(shops, stated), await createRun(shops, stated)];
  await watched.step(2);
  expect((await watched.signals()).map(({ layer }) => layer)).toEqual(layers);
  await watched.landscape({ x: { ...x, to: "h1.1" }, y, size: 2 });
  for (const run of [watched, left]) await run.step(1000);
  expect(watched.progress.edited).toBeUndefined();
  expect(await (await watched.model()).predict(shops)).toEqual(
    await (await left.model()).predict(shops),
  );
});
