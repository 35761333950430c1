// A plan says how large a model will be, and how much work it will take.
import { plan, type Recipe, train } from "netling";
import { expect, test } from "vitest";
import { roughly, Speed } from "../../web/studio/state/speed.ts";
import { sampleRows } from "../support/engine.ts";

const rows = sampleRows();
const layers = [
  { type: "dense", units: 5 },
  { type: "dense", units: 1, activation: "sigmoid" },
];
const recipe = { target: "side", layers, epochs: 2, members: 3 } as Recipe;

test("parameters are those of every member, and work grows with members and epochs", async () => {
  const one = await plan(rows, { ...recipe, members: 1, epochs: 1 });
  const inputs = one.inputNames.length;
  expect(one.parameters).toBe(5 * (inputs + 1) + 6);
  expect(await plan(rows, recipe)).toMatchObject({
    parameters: 3 * one.parameters,
    work: 6 * one.work,
  });
  expect(one.efforts).toBeUndefined();
});

test("they include embeddings, as the model file does", async () => {
  const embedded = { ...recipe, embeddings: {} };
  const file = Buffer.from(await (await train(rows, embedded)).save());
  const header = JSON.parse(file.subarray(8, 8 + Number(file.readBigUInt64LE())).toString());
  const stored = Object.keys(header)
    .filter((name) => /\.(weight|bias)$/.test(name))
    .reduce((sum, name) => sum + header[name].shape.reduce((a: number, b: number) => a * b), 0);
  const planned = await plan(rows, embedded);
  expect(planned.parameters).toBe(stored);
  expect(stored).toBeGreaterThan(3 * planned.layers.reduce((sum, it) => sum + it.parameters, 0));
});

test("each effort's size is that of its own plan", async () => {
  const { efforts } = await plan(rows, { target: "side" });
  for (const effort of ["quick", "standard", "best"] as const) {
    const { work, recipe } = await plan(rows, { target: "side", effort });
    expect(efforts?.[effort]).toEqual({ work, members: recipe.members ?? 1 });
  }
});

test("the studio's estimate follows a measured speed, and the cores that members share", () => {
  const speed = new Speed(3);
  const planned = {
    work: 1e9,
    recipe: { members: 4, epochs: 10 },
    rows: { train: 1000, validation: 0, test: 0 },
  };
  speed.measure(planned, { seconds: 1, examplesPerSecond: 1000 });
  expect(roughly(speed.secondsFor(1e9, 4))).toBe("about 40 s");
  expect(roughly(speed.secondsFor(6e9, 4))).toBe("about 4 min");
  expect(roughly(speed.secondsFor(0.75e9, 3))).toBe("about 20 s");
  // An epoch of a text is its windows, and not all its rows.
  const text = { ...planned, recipe: { epochs: 10, windows: 300 } };
  speed.measure(text, { seconds: 1, examplesPerSecond: 100 });
  expect(roughly(speed.secondsFor(1e9))).toBe("about 30 s");
});
