import { loadPreset, recipeSchema, train } from "netling";
import { expect, test } from "vitest";
import { refusal } from "../support/engine.ts";
import { asRows, cellCases, cellModel } from "../support/exported-cells.ts";
import {
  awkward,
  dense,
  differences,
  type ExportCase,
  exportCases,
  mutating,
  namesIn,
  onArrays,
  onBytes,
  onCustomers,
  type Table,
} from "../support/exported-models.ts";
import { type Input, runOnnx } from "../support/onnx.ts";

async function expectAgreement({ data, recipe, rows }: ExportCase) {
  const model = await train(data, recipe);
  const result = await runOnnx(await model.toOnnx(), rows);
  expect(differences(result.predictions, await model.predict(rows))).toEqual([]);
  model.dispose();
  return result;
}

const names = namesIn(await recipeSchema());
const output = dense(3, "softmax");

test.each(Object.entries(exportCases))("%s agrees with predict", async (_, each) => {
  await expectAgreement(each);
});

test.each(Object.entries(cellCases))("the graph takes what %s stand for", async (_, each) => {
  const model = await cellModel(each);
  const meanings = asRows(each.cells.map(([, meaning]) => meaning));
  const { predictions } = await runOnnx(await model.toOnnx(), meanings);
  const expected = await Promise.all(each.cells.map(([cell]) => model.predict(asRows([cell]))));
  expect(differences(predictions, expected.flat())).toEqual([]);
});

test.each(names.layers)("the layer $type agrees with predict", async (layer) => {
  await expectAgreement(onArrays([6, 5, 2], [layer, output]));
});

test.each(names.activations)("the activation %s agrees with predict", async (name) => {
  await expectAgreement(onArrays([4], [dense(5, name), output], mutating));
});

test.each(names.inputFunctions)("the input function %s agrees with predict", async (combine) => {
  await expectAgreement(onArrays([2, 2, 1], [dense(5, "linear", { combine }), output]));
});

test.each([
  ["one linear output", "leaves", dense(1)],
  ["softmax over two classes", "leaves", dense(2, "softmax")],
  ["a sigmoid for each class", "tier", dense(3, "sigmoid")],
])("%s gives the same probabilities and labels", async (_, target, layer) => {
  await expectAgreement(onCustomers(target, [layer]));
});

test("a table's default model, and a preset with unscaled columns, agree with predict", async () => {
  const { data, rows } = onCustomers("tier", []);
  await expectAgreement({ data, rows, recipe: { target: "tier", columns: { serial: "ignore" } } });
  const preset = await loadPreset("height-weight");
  const model = await train(preset.data, preset.recipe);
  const [first, second] = model.signature.columns.map(({ name }) => name) as [string, string];
  const people = [105, 143, 167].map((size) => ({ [first]: size, [second]: 67 }));
  const { predictions } = await runOnnx(await model.toOnnx(), people);
  expect(differences(predictions, await model.predict(people))).toEqual([]);
});

test.each([
  [[300], 255],
  [[300], 1],
  [[6, 5, 1], 255],
  [[6, 5, 1], 16],
])("an array file of shape %j and numbers up to %i is scaled alike", async (shape, most) => {
  const { file, bytes, model } = await onBytes(shape, most);
  const [onnx, expected] = [await model.toOnnx(), await model.predict(file)];
  for (const white of most === 1 ? [1] : [1, 255]) {
    const x = Float32Array.from(bytes, (number) => number / white);
    expect(differences((await runOnnx(onnx, { x, shape })).predictions, expected)).toEqual([]);
    expect(differences(await model.predict({ x, shape }), expected)).toEqual([]);
  }
});

test("each used column is an input, and the metadata says how it enters", async () => {
  const { inputNames, outputNames, metadata } = await expectAgreement(
    exportCases["two-classes"] as ExportCase,
  );
  expect(inputNames).toEqual([
    "age",
    "spend",
    "serial",
    "joined",
    "country",
    "member",
    "floor",
    awkward,
  ]);
  expect(outputNames).toEqual(["probabilities", "label"]);
  expect(metadata.notes).toMatch(/days since 1970.*\n.*cleaned spelling/);
  expect(JSON.parse(metadata.inputs ?? "")[5].categories).toEqual(["no", "yes"]);
  expect(JSON.parse(metadata.labels ?? "")).toEqual(["stays", awkward]);
});

test("the notes say how a unit and a time of day enter", async () => {
  const { metadata } = await expectAgreement(exportCases["units-and-answers"] as ExportCase);
  expect(metadata.notes).toContain('"weight" is in kg');
  expect(metadata.notes).toContain('"sent" is a time of day in hours');
});

test("the label follows the model's threshold", async () => {
  const { predictions, metadata } = await expectAgreement(
    onCustomers("leaves", [dense(1, "sigmoid")], { threshold: 0.15 }),
  );
  expect(Number(metadata.threshold)).toBe(Math.fround(0.15));
  const unlikely = predictions.filter(({ probabilities }) => (probabilities?.[awkward] ?? 1) < 0.5);
  expect(new Set(unlikely.map(({ label }) => label))).toEqual(new Set(["stays", awkward]));
});

test("only a name that collides with the output gets a suffix", async () => {
  const headings = ["value", "value_2", "probabilities", "label", "Gemm", "layers.0.weight"];
  const rows = [0, 1, 2, 3, 4, 5].map((row) => ({
    ...Object.fromEntries(headings.map((name, column) => [name, Math.sin(row * (column + 1))])),
    y: row % 2,
  }));
  const exported = (task: "classification" | "regression") =>
    expectAgreement({ data: rows, rows, recipe: { target: "y", task, epochs: 2 } });

  const values = await exported("regression");
  expect(values.inputNames).toEqual(["value_3", ...headings.slice(1)]);
  expect(values.outputNames).toEqual(["value"]);
  expect(values.metadata.notes).toContain('The column "value" is the input "value_3"');
  const classes = await exported("classification");
  expect(classes.inputNames).toEqual(headings.map((name, at) => (at === 2 ? `${name}_2` : name)));
  expect(classes.outputNames).toEqual(["probabilities", "label_2"]);
});

test("an infinite number is missing, as it is for predict", async () => {
  const each = onCustomers("cost", [dense(1)]);
  const rows = (each.rows as Table).map((row, at) => (at > 0 ? row : { ...row, age: 1 / 0 }));
  await expectAgreement({ ...each, rows });
});

test("a column that float32 is too coarse for enters as a double", async () => {
  const start = Date.UTC(2024, 4, 1);
  const rows = Array.from({ length: 150 }, (_, row) => ({
    time: row === 9 ? null : new Date(start + row * 1_543_000).toISOString().slice(0, 19),
    latitude: 48.8566 + Math.sin(row) / 10_000,
    year: 2020 + (row % 2),
    y: Math.sin(row) + Math.sin(row / 9),
  }));
  const recipe = { target: "y", epochs: 20, columns: { time: { cycles: ["day" as const] } } };
  const { metadata } = await expectAgreement({ data: rows, rows, recipe });
  const tensors = JSON.parse(metadata.inputs ?? "").map((input: Input) => input.tensor);
  expect(tensors).toEqual(["double", "double", "float"]);
  expect(metadata.notes).toContain('"latitude" enters as float64');
});

test("a column that float32 cannot hold is refused by name", async () => {
  const rows = [1, 5, 2, 7].map((mass) => ({ mass: mass * 1e41, y: mass > 3 ? "big" : "small" }));
  const model = await train(rows, { target: "y", epochs: 1 });
  expect(await refusal(model.toOnnx())).toMatchObject({
    code: "unsupported",
    message: expect.stringContaining('"mass" are too large'),
  });
});
