// The reconstruction task through JavaScript, and in both exports.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createRun, loadData, loadModel, type Prediction, type Recipe, train } from "netling";
import { afterAll, expect, test } from "vitest";
import { Random } from "../../datasets/random.ts";
import { root } from "../../tools/setup/paths.ts";
import { refusal, runScript } from "../support/engine.ts";
import { dense, onArrays, type Table } from "../support/exported-models.ts";
import { outputsOfOnnx } from "../support/onnx.ts";
import { startPython } from "../support/python.ts";

const python = await startPython();
afterAll(python.stop);

const task = "reconstruction";
const random = new Random(4);
const parcels: Table = Array.from({ length: 240 }, (_, row) => {
  const side = 10 + (row % 40) + random.normal();
  return {
    side,
    weight: row % 12 === 5 ? null : side / 10 + 0.1 * random.normal(),
    price: 3 + side / 5 + 0.1 * random.normal(),
    class: side < 23 ? "small" : side < 37 ? "medium" : "=large",
    bulky: side > 40 ? "yes" : "no",
  };
});
const ordinary = { side: 15, weight: 1.5, price: 6, class: "small", bulky: "no" };
const asked: Table = [
  ordinary,
  { ...ordinary, price: 12.5 },
  { ...ordinary, weight: 1500 },
  { ...ordinary, weight: null, class: "unheard of" },
  { side: 46, weight: 4.6, price: 12.2, class: "=large", bulky: "yes" },
];
const model = await train(parcels, { task, epochs: 40, inputNoise: 0.1 });

/** Within 1e-4, or that share of a value above 1: float32 sums in another order. */
function close(value: unknown): unknown {
  if (typeof value === "number")
    return expect.closeTo(value, 4 - Math.log10(2 * Math.max(1, Math.abs(value))));
  if (Array.isArray(value) || value instanceof Float32Array) return Array.from(value, close);
  if (typeof value !== "object" || !value) return value;
  return Object.fromEntries(Object.entries(value).map(([key, own]) => [key, close(own)]));
}

async function expectExports(own: typeof model, rows: Parameters<typeof outputsOfOnnx>[1]) {
  const expected: Prediction[] = await own.predict(rows);
  const [said] = await python.predict(own, [Array.isArray(rows) ? rows : [...rows.x]]);
  expect(said).toEqual(close(expected));

  const { results } = await outputsOfOnnx(await own.toOnnx(), rows);
  const numbers = (name: string) => [...((results[name]?.data ?? []) as Float32Array)];
  expect(numbers("error")).toEqual(close(expected.map(({ error }) => error)));
  expect(numbers("code")).toEqual(close(expected.flatMap(({ code }) => code)));
  if (Array.isArray(rows)) return;
  const pixels = expected.flatMap(({ reconstruction }) => [...(reconstruction as Float32Array)]);
  expect(numbers("reconstruction")).toEqual(close(pixels));
}

test("a table needs no target, and each row gets its error, code and reconstruction", async () => {
  const [usual, dear, heavy] = await model.predict(asked);
  const highError = model.report.test?.highError ?? NaN;
  expect(usual?.error).toBeLessThan(highError);
  expect(usual?.reconstruction).toMatchObject({ class: "small", bulky: "no" });
  expect(dear?.error).toBeGreaterThan(highError);
  expect([dear?.oddest, heavy?.oddest]).toEqual(["price", "weight"]);
  expect(await model.decode([usual?.code ?? []])).toEqual([usual?.reconstruction]);

  const loaded = await loadModel(await model.save());
  expect(await loaded.predict(ordinary)).toEqual(usual);
  expect((await loaded.local()).predict(ordinary)).toEqual(usual);
  expect(await loaded.toHtml()).toContain("RMSE");
  const lines = new TextDecoder().decode((await loaded.score(asked)).csv).split("\n");
  expect(lines[0]).toMatch(/^side,weight,price,class,bulky,error,oddest,code_1,code_2,recon/);
  expect(lines[5]).toMatch(/,'=large,yes$/);
});

test("the example of docs/autoencoders.md runs, and prints what it says", async () => {
  const page = readFileSync(join(root, "docs/autoencoders.md"), "utf8");
  const [, example = ""] = /^```js\n(.*?)^```$/ms.exec(page) ?? [];
  const said = Array.from(example.matchAll(/; \/\/ (.*)/g), ([, line]) => line);
  expect((await runScript(example)).trim()).toBe(said.join("\n"));
});

test("a run shows rows beside their reconstructions, with its noise", async () => {
  const run = await createRun(await loadData(parcels), { task, epochs: 2, inputNoise: 0.5 });
  await run.step(10);
  const { rows, predicted, codes } = await run.outcomes("test", { limit: 3 });
  const answers = await run.predict([...rows].map((row) => parcels[row] ?? {}));
  expect([...predicted]).toEqual(close(answers.map(({ error }) => error)));
  expect([...(codes ?? [])]).toEqual(close(answers.flatMap(({ code }) => code)));
  const [shown] = await run.reconstructions("train", [0]);
  expect(shown?.input).toEqual(close(parcels[0]));
  expect(shown?.noisy).not.toEqual(shown?.input);
  expect((await refusal(run.reconstructions("train", [240]))).code).toBe("bad-argument");
  run.dispose();
});

test("rows that are bare lists are rebuilt whole, and folds work", async () => {
  const lists = parcels.map(({ side, price }) => [side, price, Number(side) * 2]) as number[][];
  const own = await train(lists, { task, epochs: 3 }, { folds: 2 });
  expect(own.signature.columns).toHaveLength(3);
  expect(own.report.folds?.mean.rmse).toBeLessThan(1);
  expect((await own.predict([lists[0] ?? []]))[0]?.error).toBeLessThan(1);
});

test.each([
  [() => model.decode([[1]]), /2 finite numbers/],
  [() => model.decode([[1, NaN]]), /2 finite numbers/],
  [() => model.decode([1, 2] as never), /a list of codes/],
  [() => model.explain(asked), /an autoencoder has none/],
  [() => model.predict(asked, { interval: 0.9 }), /predicts numbers/],
])("a question that does not fit is refused: %#", async (ask, words) => {
  expect((await refusal(ask())).message).toMatch(words);
});

test("both exports give a table's errors, with wild, missing and unknown values", async () => {
  await expectExports(model, asked);
});

test.each([
  ["colour pictures", [5, 4, 3], [{ type: "conv2d", filters: 2 }, dense(3, "tanh"), dense(60)]],
  [
    "a code that is a flattening",
    [4, 4, 1],
    [{ type: "maxPool2d" }, { type: "flatten" }, dense(16)],
  ],
  ["one layer", [3, 2, 1], [dense(6)]],
])("both exports rebuild %s", async (_, shape, layers) => {
  const { data, recipe, rows } = onArrays(shape, layers, { task });
  await expectExports(await train(data, recipe as Recipe), rows);
});
