// Pictures unlike the training ones, for a model without a base.
import { loadModel, loadPreset, type Prediction, train } from "netling";
import { expect, test } from "vitest";
import { sampleRows, sideRecipe } from "../support/engine.ts";

const shareOf = (answers: Prediction[]) =>
  answers.filter(({ unfamiliar }) => unfamiliar).length / answers.length;

test("dark digits on white are pointed out, and few of the usual ones", async () => {
  const { data, test: held } = await loadPreset("mnist");
  const layers = [{ type: "dense", units: 10, activation: "softmax" }] as const;
  const trained = await train(data, { layers: [...layers], epochs: 1 });
  const model = await loadModel(await trained.save());
  const { pixels, shape } = await (held ?? data).pictures([...Array(2000).keys()]);
  const inverted = { x: Float32Array.from(pixels, (byte) => 1 - byte / 255), shape };
  expect(shareOf(await model.predict(held ?? data))).toBeLessThan(0.005);
  expect(shareOf(await model.predict(inverted))).toBe(1);

  const { csv, notes } = await model.score(inverted);
  expect(new TextDecoder().decode(csv)).toMatch(/^[^\n]*,unfamiliar\n[^\n]*,true\n/);
  expect(notes.join()).toMatch(/2,?000 pictures are unlike the training ones/);
});

test("a model file holds no thumbnail of a single picture", async () => {
  // One white picture among dark ones. The centres are in steps of 1/4096, over 7 × 7 cells.
  const x = Float32Array.from({ length: 40 * 49 }, (_, at) => (at < 49 ? 1 : (at % 11) / 100));
  const y = Int32Array.from({ length: 40 }, (_, row) => row % 2);
  const split = { test: 0, validation: 0, group: false } as const;
  const model = await train({ x, y, shape: [7, 7, 1] }, { split, epochs: 1 });
  const stored = new TextDecoder().decode(await model.save()).match(/centres\\":\[(.*?)\]/);
  const centres = stored?.[1]?.split(",").map(Number) ?? [];
  expect(centres.length).toBeGreaterThan(0);
  expect(Math.max(...centres)).toBeLessThan(4096 / 7 / 2);
});

test("a table's predictions say nothing of it", async () => {
  const model = await train(sampleRows(), sideRecipe);
  expect(Object.keys((await model.predict([{ a: 9, b: 9 }]))[0] ?? {})).not.toContain("unfamiliar");
});
