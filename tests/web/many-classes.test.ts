import { createRun, loadModel, type Recipe, train } from "netling";
import { expect, test } from "vitest";

const classes = 500;
const rowsOf = (count: number) =>
  Array.from({ length: count }, (_, at) => ({
    a: (at % 25) + Math.sin(at),
    b: Math.floor((at % classes) / 25) + Math.cos(at * at),
    y: `c${at % classes}`,
  }));
const recipe: Recipe = {
  target: "y",
  epochs: 1,
  layers: [{ type: "dense", units: classes, activation: "softmax" }],
};

test("a model of many classes with folds is a small file, and has the same report again", async () => {
  const model = await train(rowsOf(2500), recipe, { folds: 2 });
  const saved = await model.save();
  // Its confusion matrices alone would take 3.5 MB.
  expect(saved.length).toBeLessThan(500_000);
  expect((await loadModel(saved)).report).toEqual(model.report);
  expect(model.report.test?.confusion?.flat().reduce((sum, count) => sum + count)).toBe(
    model.report.rows.test,
  );
});

test("more rows than it holds the probabilities of get the scores of fewer", async () => {
  const rows = rowsOf(7000);
  const scoresOn = async (test: typeof rows) =>
    (await createRun(rows, recipe, { test })).scores("test");
  const [once, thrice] = [await scoresOn(rows), await scoresOn([...rows, ...rows, ...rows])];
  for (const name of ["accuracy", "f1", "auc", "averagePrecision"] as const) {
    expect(thrice[name]).toBeCloseTo(once[name] ?? 9, 10);
  }
  // Losses are summed in float32, batch by batch.
  expect(thrice.loss).toBeCloseTo(once.loss, 4);
});
