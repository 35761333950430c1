// Each preset learns its data to the score that datasets/README.md states.
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { loadData, loadPreset, type Model, presets, type Recipe, train } from "netling";
import { expect, test } from "vitest";
import { readSource } from "../../datasets/build.ts";
import { distDir, filesUnder } from "../../tools/setup/paths.ts";
import { atRisk, customer } from "../support/churn.ts";
import { refusal } from "../support/engine.ts";

const seeds = (count: number) => Array.from({ length: count }, (_, index) => index + 1);
const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;

async function trainPreset(name: string, changes: Recipe[] = [{}]): Promise<Model[]> {
  const { data, test, recipe } = await loadPreset(name);
  const models: Model[] = [];
  for (const change of changes) models.push(await train(data, { ...recipe, ...change }, { test }));
  data.dispose();
  test?.dispose();
  return models;
}

const overSeeds = (name: string, count: number) =>
  trainPreset(
    name,
    seeds(count).map((seed) => ({ seed })),
  );

const scores: Record<string, number> = {
  perceptron: 1,
  xor: 1,
  "height-weight": 1,
  circle: 0.97,
  quadrants: 0.95,
  blobs: 0.95,
  moons: 0.97,
  spiral: 0.97,
  surface: 0.97,
  wave: 0.95,
  penguins: 0.97,
  churn: 0.84,
  mnist: 0.93,
  "mnist-cnn": 0.98,
  autoencoder: 0.35, // an RMSE of 0.21
};

const [texts, others] = [true, false].map((wanted) =>
  presets.filter(({ kind }) => (kind === "text") === wanted).map(({ name }) => name),
) as [string[], string[]];

const perplexities: Record<string, number> = { names: 8, book: 6 };

test.each(texts)("%s reaches its stated perplexity", async (name) => {
  const [model] = await trainPreset(name);
  expect(model?.report.validation?.perplexity).toBeLessThan(perplexities[name] ?? NaN);
});

test.each(others)("%s reaches its stated score", async (name) => {
  const [model] = await trainPreset(name);
  const judged = model?.report.test ?? model?.report.train;
  expect(judged?.accuracy ?? judged?.r2).toBeGreaterThanOrEqual(scores[name] ?? NaN);
});

test("xor ends under 0.0139 on at least 95 of 100 seeds", async () => {
  const solved = (await overSeeds("xor", 100)).filter(({ report }) => report.train.loss < 0.0139);
  expect(solved.length).toBeGreaterThanOrEqual(95);
});

test("height-weight ends under 0.0011 on at least 80 of 100 seeds, and generalises", async () => {
  const models = await overSeeds("height-weight", 100);
  const solved = models.filter(({ report }) => report.train.loss < 0.0011);
  expect(solved.length).toBeGreaterThanOrEqual(80);

  const people = [
    [167, 73],
    [143, 67],
    [105, 67],
    [120, 72],
  ].map(([weight, height]) => ({ weight, height }));
  const answers = await Promise.all(models.map((model) => model.predict(people)));
  const medians = people.map(
    (_, row) =>
      answers.map((all) => all[row]?.probabilities?.[1] ?? NaN).sort((a, b) => a - b)[50] ?? NaN,
  );
  expect(Math.max(...medians.slice(0, 2))).toBeLessThan(0.1);
  expect(Math.min(...medians.slice(2))).toBeGreaterThan(0.9);
});

test("derived inputs let a single neuron learn the circle", async () => {
  const layers: Recipe["layers"] = [{ type: "dense", units: 1, activation: "sigmoid" }];
  const [without, withSquares] = await trainPreset("circle", [
    { layers },
    { layers, derived: ["squares"] },
  ]);
  expect(without?.report.test?.accuracy).toBeLessThan(0.75);
  expect(withSquares?.report.test?.accuracy).toBeGreaterThan(0.95);
});

async function verdicts(model?: Model) {
  const words = presets.find(({ name }) => name === "churn")?.labelNames;
  return (await model?.predict([customer, atRisk]))?.map(({ label }) => words?.[label ?? ""]);
}

test("on the generated churn table the network beats a linear model by 0.03 AUC", async () => {
  const layers: Recipe["layers"] = [{ type: "dense", units: 1, activation: "sigmoid" }];
  const steady = { type: "adam", learningRate: 0.001 } as const;
  const [network, linear] = await trainPreset("churn", [{}, { layers, optimizer: steady }]);
  expect(network?.signature.inputNames).toHaveLength(11);
  expect(network?.report.test?.auc).toBeGreaterThan((linear?.report.test?.auc ?? NaN) + 0.03);
  expect(await verdicts(network)).toEqual(["stays", "leaves"]);
});

const realChurn = join(process.env.NETLING_REFERENCE_DATA ?? "", "Churn_Modelling.csv");

test.skipIf(!existsSync(realChurn))("the churn recipe learns the real table", async () => {
  const [data, preset] = await Promise.all([loadData(realChurn), loadPreset("churn")]);
  const names = ({ columns }: typeof data) => columns.map(({ name }) => name);
  expect(names(preset.data)).toEqual(names(data));

  const models = await Promise.all(seeds(3).map((seed) => train(data, { ...preset.recipe, seed })));
  expect(mean(models.map(({ report }) => report.test?.accuracy ?? NaN))).toBeGreaterThan(0.84);
  expect(mean(models.map(({ report }) => report.test?.auc ?? NaN))).toBeGreaterThan(0.83);
  for (const model of models) expect(await verdicts(model)).toEqual(["stays", "leaves"]);
});

test("generated data follows its size, noise and seed, and says that it is generated", async () => {
  const firstRows = async (options: object) =>
    (await loadPreset("moons", options)).data.read([0, 1]);
  expect((await loadPreset("moons", { size: 30 })).data).toMatchObject({
    rows: 30,
    generated: true,
  });
  expect(await firstRows({})).toEqual(await firstRows({}));
  expect(await firstRows({ seed: 2 })).not.toEqual(await firstRows({}));
  expect(await firstRows({ noise: 0.9 })).not.toEqual(await firstRows({}));
  expect((await refusal(loadPreset("moons", { noise: 50 }))).message).toMatch(/noise.*0 to 1/);
  expect((await refusal(loadPreset("moon"))).message).toMatch(/moons/);
});

test.each([
  ["mnist", /mnist-[^/]*$/],
  ["book", /moby-dick[^/]*$/],
])("the stated download of %s is its real one", (preset, pattern) => {
  const files = filesUnder(join(distDir, "data")).filter((path) => pattern.test(path));
  const size = files.reduce((sum, path) => sum + statSync(path).size, 0);
  const stated = presets.find(({ name }) => name === preset)?.downloadBytes ?? NaN;
  expect(size / stated).toBeCloseTo(1, 1);
});

test("a source file with another checksum stops the build", async () => {
  const changed = { package: "vega-datasets", path: "data/penguins.json", sha256: "0".repeat(64) };
  await expect(readSource(changed)).rejects.toThrow(/checksum/);
});
