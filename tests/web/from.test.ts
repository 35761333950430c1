import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  createRun,
  crossValidate,
  loadModel,
  type Model,
  plan,
  type Recipe,
  search,
  train,
} from "netling";
import { expect, test } from "vitest";
import { Random } from "../../datasets/random.ts";
import { root } from "../../tools/setup/paths.ts";
import { netlingIn, temporaryFolder } from "../support/command.ts";
import { refusal } from "../support/engine.ts";
import { type ExportCase, exportCases } from "../support/exported-models.ts";

const folder = temporaryFolder();
const random = new Random(4);
const rows = Array.from({ length: 400 }, () => {
  const [a, b] = [random.uniform(), random.uniform()];
  return {
    a,
    b,
    price: 100 + 30 * a * a - 10 * b + random.uniform(),
    tall: a > 0.5,
    wide: b > 0.9,
  };
});
const price: Recipe = { target: "price", effort: "quick", columns: { tall: "ignore" } };
const first = await train(rows.slice(0, 250), price);

test("a model, or its file, goes on with appended rows and keeps its test rows apart", async () => {
  const next = await train(rows, {}, { from: first, folds: 3, refit: true });
  expect(next.signature).toEqual(first.signature);
  expect(next.report.notes.join("\n")).toMatch(/It had met 250 of these rows, and 150 are new/);
  expect(next.report.test?.r2).toBeGreaterThan(0.98);
  const folds = await crossValidate(rows, {}, { from: await first.save(), folds: 3 });
  expect(folds).toEqual(next.report.folds);
  expect((await plan(rows, {}, { from: first })).rows).toEqual(next.report.rows);
});

test("a few one-sided rows leave what it knew of the others", async () => {
  const corner = rows.slice(250).filter(({ a }) => a < 0.2);
  const error = async (model: typeof first) => {
    const said = await model.predict(rows);
    return Math.hypot(...said.map(({ value = 0 }, at) => value - (rows[at]?.price ?? 0)));
  };
  expect(await error(await train(corner, {}, { from: first }))).toBeLessThan(
    1.2 * (await error(first)),
  );
});

test("several labels go on too, with their thresholds", async () => {
  const recipe: Recipe = { target: ["tall", "wide"], effort: "quick" };
  const labels = await train(rows.slice(0, 360), recipe);
  expect(labels.report.test?.classes?.[0]?.f1).toBeGreaterThan(0.9);
  const next = await train(rows.slice(360), {}, { from: labels });
  expect(next.report.thresholds).toEqual(labels.report.thresholds);
});

test("what cannot go on from a model is refused", async () => {
  expect((await refusal(train(rows, {}, { from: {} as never }))).path).toBe("options.from");
  expect((await refusal(train(rows, {}, { from: new Uint8Array(9) }))).code).toBe("bad-model");
  expect((await refusal(train(rows, { target: "a" }, { from: first }))).path).toBe("target");
  expect((await refusal(search(rows, {}, { from: first } as never))).path).toBe("options.from");
  const run = await createRun(rows, {}, { from: first });
  const resume = await run.checkpoint();
  expect((await refusal(train(rows, {}, { resume, folds: 2 }))).path).toBe("options.from");
});

test("a run from a saved model learns a stream, a row or many at a time", async () => {
  const from = await loadModel(await first.save());
  const [one, many] = [await createRun(rows, {}, { from }), await createRun(rows, {}, { from })];
  const stream = rows.map((row) => ({ ...row, price: row.price + 5 }));
  const losses = await many.learn(stream);
  const singly = await Promise.all(stream.slice(0, 20).map((row) => one.learn(row)));
  expect(singly.flat()).toEqual(losses.slice(0, 20));
  const sum = (some: number[]) => some.reduce((total, loss) => total + loss);
  expect(sum(losses.slice(-10))).toBeLessThan(0.2 * sum(losses.slice(0, 10)));
  expect(many.progress.step).toBe(400);
  expect(await many.learn([])).toEqual([]);
  expect((await refusal(many.learn({ a: 1, b: 1 }))).code).toBe("unknown-column");
});

const notesOf = ({ report }: Model) => report.notes.join("\n");

/** It starts at the earlier answers, trains, and resumes to the same weights. */
async function expectToGoOn({ data, rows }: ExportCase, from: Model) {
  const run = await createRun(data, {}, { from });
  expect(await run.predict(rows)).toEqual(await from.predict(rows));
  await run.step();
  const resumed = await train(data, {}, { resume: await run.checkpoint() });
  const whole = await train(data, {}, { from });
  expect(await resumed.predict(rows)).toEqual(await whole.predict(rows));
  expect(whole.signature).toEqual(from.signature);
  run.dispose();
  return whole;
}

test.each(Object.keys(exportCases))("%s goes on", async (name) => {
  const each = exportCases[name] as ExportCase;
  await expectToGoOn(each, await train(each.data, each.recipe));
});

test.each(["conv-net", "two-classes", "two-targets", "units-and-answers"])(
  "%s goes on from a file of version 1, whose rows cannot be recognised",
  async (name) => {
    const from = await loadModel(join(root, `tests/reference/exports/${name}.safetensors`));
    const next = await expectToGoOn(exportCases[name] as ExportCase, from);
    if (next.report.rows.test > 0) expect(notesOf(next)).toMatch(/were not recognised here/);
  },
);

test("a forecast is still judged on its latest rows", async () => {
  const days = Array.from({ length: 400 }, (_, at) => ({
    day: new Date(Date.UTC(2020, 0, 1 + at)).toISOString().slice(0, 10),
    sold: 50 + 0.1 * at + 10 * Math.sin((2 * Math.PI * at) / 7) + random.uniform(),
  }));
  const recipe: Recipe = { target: "sold", effort: "quick", split: { time: "day" } };
  const run = await createRun(days, {}, { from: await train(days.slice(0, 300), recipe) });
  const { rows: tested } = await run.outcomes("test");
  expect(Math.min(...tested)).toBe(400 - tested.length);
});

test("a language model goes on with another text, without the characters that it lacks", async () => {
  const [cats, dogs] = ["the cat sat on a mat, so good.\n", "a dog ate the ham, so sad.\n"];
  const layers: Recipe["layers"] = [
    { type: "embedding", units: 16 },
    { type: "gru", units: 16 },
  ];
  const recipe: Recipe = { task: "language", layers, epochs: 20, batchSize: 8 };
  const from = await train({ text: cats.repeat(40) }, recipe);
  const text = `${dogs.repeat(40)}the end!`;
  const before = await (await createRun({ text }, {}, { from })).scores("validation");
  const next = await train({ text }, {}, { from });
  expect(next.signature).toEqual(from.signature);
  expect(next.report.validation?.loss).toBeLessThan(before.loss - 0.1);
  expect(notesOf(next)).toMatch(/Left out 1 character that the model lacks: "!"/);
  expect(notesOf(next)).toMatch(/text that is held out here/);
  const foreign = await refusal(train({ text: "кошка ".repeat(50) }, {}, { from }));
  expect(foreign.message).toMatch(/characters that the model lacks/);
  expect((await refusal(train({ text }, {}, { from: await first.save() }))).code).toBe("bad-data");
  expect((await refusal(train({ text }, {}, { from, folds: 2 }))).path).toBe("options.folds");
  expect((await refusal(from.local())).code).toBe("bad-argument");
});

test("the command goes on with --from, and may replace that model", async () => {
  const lines = [Object.keys(rows[0] ?? {}), ...rows.map((row) => Object.values(row))];
  writeFileSync(join(folder, "all.csv"), lines.join("\n"));
  writeFileSync(join(folder, "price.safetensors"), await first.save());
  const model = ["--from", "price.safetensors", "--out", "price.safetensors"];
  const { status, stdout } = await netlingIn(folder)("train", "all.csv", ...model);
  expect([status, stdout]).toEqual([0, expect.stringMatching(/150 are new/)]);
  const saved = await loadModel(readFileSync(join(folder, "price.safetensors")));
  expect(await saved.predict(rows)).toEqual(
    await (await train(rows, {}, { from: first })).predict(rows),
  );
});
