import { loadData, type Model, type Recipe, type Row, train } from "netling";
import { expect, test, vi } from "vitest";
import { refusal, runScript } from "../support/engine.ts";
import { type ExportCase, exportCases } from "../support/exported-models.ts";

function rowsOf({ rows }: ExportCase): Row[] {
  if (Array.isArray(rows)) return rows;
  const size = rows.shape.reduce((product, each) => product * each);
  return Array.from({ length: rows.x.length / size }, (_, at) =>
    rows.x.slice(at * size, (at + 1) * size),
  );
}

/** Twice, as a value is read by the core the first time and remembered the second. */
async function expectSameAnswers(model: Model, rows: Row[]) {
  const local = await model.local();
  const expected = await Promise.all(rows.map((row) => model.predict(row)));
  for (let round = 0; round < 2; round++) {
    expect(rows.map((row) => structuredClone(local.predict(row)))).toEqual(expected);
  }
  local.dispose();
}

const cases = ["two-classes", "two-targets", "one-target", "several-labels", "softened-ensemble"];

test.each([...cases, "text-and-embedding", "units-and-answers", "periodic", "conv-net"])(
  "%s answers locally with the bits of predict",
  async (name) => {
    const each = exportCases[name] as ExportCase;
    await expectSameAnswers(await train(each.data, each.recipe), rowsOf(each));
  },
);

const points = Array.from({ length: 12 }, (_, at) => [at / 7, (at * at) % 5, 0.5] as const);
const brief: Recipe = { epochs: 2 };

test("so do lists and objects as input, in each of their forms", async () => {
  const listed = await train(
    points.map((input) => ({ input, output: input[0] })),
    brief,
  );
  await expectSameAnswers(listed, [
    [1, 2.5, 3],
    { input: [2, 1, 0] },
    Float32Array.of(0.1, 2, 3),
    [null, 1, 0],
  ]);
  const keyed = await train(
    points.map(([r, g]) => ({ input: { r, g }, output: r })),
    brief,
  );
  await expectSameAnswers(keyed, [
    { r: 0.2, g: 1 },
    { g: 3 },
    { input: { r: 1, g: null } },
    { r: 1, other: 2 },
    [1, 2],
  ]);
  const bare = await train(
    points.map(([a, b]) => [7, a, b, a + b]),
    brief,
  );
  await expectSameAnswers(bare, [[7, 1, 2], [7, 0.5, 1], { column2: 1, column3: 0 }]);
});

test("so does a page that may not make code", async () => {
  const each = exportCases["two-classes"] as ExportCase;
  const model = await train(each.data, each.recipe);
  const local = await model.local();
  const rows = rowsOf(each);
  vi.stubGlobal("Function", undefined);
  const answers = [...rows, ...rows].map((row) => structuredClone(local.predict(row)));
  vi.unstubAllGlobals();
  expect(answers.slice(rows.length)).toEqual(
    await Promise.all(rows.map((row) => model.predict(row))),
  );
});

test("it refuses what predict refuses, and goes on working", async () => {
  const model = await train(
    points.map(([a, b]) => ({ a, b, c: a + b })),
    { target: "c", ...brief },
  );
  const local = await model.local();
  const before = local.predict({ a: 1, b: 2 }).value;
  for (const row of [{ a: 1 }, { a: "word", b: 2 }, [1], [1, 2, 3, 4]]) {
    const { code, message } = await refusal(model.predict(row));
    expect(() => local.predict(row)).toThrow(expect.objectContaining({ code, message }));
  }
  for (const row of [null, 3, [{ a: 1, b: 2 }]]) {
    expect(() => local.predict(row as never)).toThrow(/Expected one row/);
  }
  model.dispose();
  expect(local.predict({ a: 1, b: 2 }).value).toBe(before);
  local.dispose();
  expect(() => local.predict({ a: 1, b: 2 })).toThrow(/disposed/);
});

test("it goes on working when a large model makes the memory grow", async () => {
  const data = await loadData(points.map(([a, b]) => ({ a, b, c: a + b })));
  const local = await (await train(data, { target: "c", ...brief })).local();
  const answer = () => [1, 2].map(() => local.predict({ a: 1, b: 2 }).value);
  const before = answer();
  const layers = [1500, 1500, 1].map((units) => ({ type: "dense" as const, units }));
  (await (await train(data, { target: "c", layers, epochs: 1 })).local()).dispose();
  expect(answer()).toEqual(before);
});

test("a row makes no garbage", async () => {
  const printed = await runScript(`
    import { train } from "netling";
    const rows = Array.from({ length: 12 }, (_, at) => ({ a: at / 7, kind: at % 2 ? "x" : "y", on: at % 3 > 0 }));
    const models = [["on", { a: 0.5, kind: "x" }], ["a", { kind: "y", on: true }], ["on", [0.5, "x"]]];
    for (const [target, row] of models) {
      const local = await (await train(rows, { target, epochs: 1 })).local();
      const ask = () => { for (let call = 0; call < 10000; call++) local.predict(row); };
      let least = Infinity;
      for (let round = 0; round < 40; round++) {
        const before = process.memoryUsage().heapUsed;
        ask();
        const grown = process.memoryUsage().heapUsed - before;
        if (grown >= 0) least = Math.min(least, grown);
      }
      console.log(least);
    }`);
  // One box a call would be 120,000 bytes. Asking for the heap's size takes a few hundred.
  expect(
    printed
      .trim()
      .split("\n")
      .map((bytes) => Number(bytes) < 5000),
    printed,
  ).toEqual([true, true, true]);
});
