// Runs each exported script in PyTorch.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { createRun, loadModel, type Model, type Prediction, recipeSchema, train } from "netling";
import { afterAll, expect, test } from "vitest";
import { Random } from "../../datasets/random.ts";
import { asRows, type CellCase, cellCases, cellModel } from "../support/exported-cells.ts";
import {
  dense,
  differences,
  type ExportCase,
  namesIn,
  onArrays,
  onBytes,
  scriptCases,
} from "../support/exported-models.ts";
import { startPython } from "../support/python.ts";

const python = await startPython();
afterAll(python.stop);

const names = namesIn(await recipeSchema());
const storedModels = join(import.meta.dirname, "../reference/exports");
const storedModel = (name: string) => loadModel(join(storedModels, `${name}.safetensors`));

function expectSame(said: Prediction[] | string | undefined, expected: Prediction[]) {
  expect(Array.isArray(said) ? differences(said, expected) : said).toEqual([]);
}

async function expectAgreement(model: Model, rows: ExportCase["rows"]) {
  const [said] = await python.predict(model, [Array.isArray(rows) ? rows : [...rows.x]]);
  expectSame(said, await model.predict(rows));
}

test.each(Object.entries(scriptCases))(
  "%s answers in PyTorch as it does here",
  async (_, { data, recipe, rows }) => {
    await expectAgreement(await train(data, recipe), rows);
  },
);

test("the script of an ensemble loads a checkpoint, and leaves its training state", async () => {
  const { data, recipe, rows } = scriptCases["softened-ensemble"] as ExportCase;
  const run = await createRun(data, recipe);
  await run.step(8);
  const checkpoint = await run.checkpoint();
  run.dispose();
  const model = await loadModel(checkpoint);
  const [said] = await python.predict({ ...model, save: async () => checkpoint }, [rows]);
  expectSame(said, await model.predict(rows));
});

test.each(readdirSync(storedModels).map((file) => basename(file, ".safetensors")))(
  "so does %s from a model file of version 1",
  async (name) => {
    await expectAgreement(await storedModel(name), (scriptCases[name] as ExportCase).rows);
  },
);

test.each(Object.entries(cellCases))("the script reads %s as the core does", async (_, each) => {
  const model = await cellModel(each);
  const batches = each.cells.map(([cell]) => asRows([cell]));
  for (const [at, said] of (await python.predict(model, batches)).entries()) {
    expectSame(said, await model.predict(batches[at] ?? []));
  }
  const raising = (each.raising ?? []).map((cell) => asRows([cell]));
  for (const said of await python.predict(model, raising))
    expect(said).toMatch(/^The column 'a' has/);
});

test("cells that are put together at random get the core's answer, or raise", async () => {
  const random = new Random(12);
  const marks = [..."-+()$€%<*.,:/ 0159T", " p", " CR", " kg", "h", "m", " pm", " EST", "Mar"];
  const changed = (cell: string) => {
    const at = Math.floor(random.uniform() * (cell.length + 1));
    return (
      cell.slice(0, at) +
      random.pick(["", random.pick(marks)]) +
      cell.slice(at + random.pick([0, 0, 1]))
    );
  };
  let answered = 0;
  for (const each of Object.values(cellCases)) {
    const model = await cellModel(each);
    const cell = () => changed(String(random.pick(each.cells)[0] ?? ""));
    const batches = Array.from({ length: 100 }, () =>
      asRows(random.pick([[cell()], [cell(), cell()]])),
    );
    for (const [at, said] of (await python.predict(model, batches)).entries()) {
      if (typeof said === "string") continue;
      const rows = batches[at] ?? [];
      const found = await model
        .predict(rows)
        .then((expected) => differences(said, expected), String);
      expect.soft(found, JSON.stringify(rows)).toEqual([]);
      answered += 1;
    }
  }
  expect(answered).toBeGreaterThan(600);
});

test("Python's own dates and durations are read", async () => {
  for (const [name, objects, cells] of [
    [
      "dates",
      "date(1980, 1, 31), pd.Timestamp('1980-03-01 12:00+01:00'), pd.NaT",
      ["1980-01-31", "1980-03-01T11:00", null],
    ],
    [
      "laps",
      "timedelta(seconds=83.5), pd.Timedelta(hours=-26), np.float32(7), pd.NA",
      [83.5, -93_600, 7, null],
    ],
  ] as const) {
    const model = await cellModel(cellCases[name] as CellCase);
    const [said] = await python.predict(model, [null], `[{"a": each} for each in (${objects})]`);
    expectSame(said, await model.predict(asRows([...cells])));
  }
});

const manual = readFileSync(new URL("../../docs/export.md", import.meta.url), "utf8");
const routeInManual = (start: string) =>
  manual.match(new RegExp(`^rows = (${start}.*)$`, "m"))?.[1];
const brief = {
  target: "y",
  task: "regression" as const,
  layers: [dense(1)],
  epochs: 1,
} as ExportCase["recipe"];

test("the manual's way of reading a CSV file agrees, and pandas' own raises", async () => {
  const lines = ["None,0117,NA,1", "Gold,117,EU,2", ",0331,AS,3", "Gold,0331,EU,4"];
  const path = join(python.folder, "new.csv");
  writeFileSync(path, ["plan,code,region,y", ...lines].join("\n"));
  const model = await train(path, brief);
  const [said] = await python.predict(model, [null], routeInManual("pd.read_csv") ?? "");
  expectSame(said, await model.predict(path));
  const [plain] = await python.predict(model, [null], `pd.read_csv("new.csv").to_dict("records")`);
  expect(plain).toContain("may have been 'None'");
});

test("the manual's way of reading a workbook agrees, and pandas' own raises", async () => {
  const rows = [0, 1, 2, 3].map((row) => [
    [0.125 * (row + 1), "0.0%"],
    ["None", "Gold"][row % 2],
    [117 + (row % 3), "000\\-00"],
    [1.25 * row, "[h]:mm:ss"],
    [45_000.5 + 9 * row, "yyyy-mm-dd hh:mm"],
    [row / 7, "h:mm"],
    row,
  ]);
  const names = ["rate", "plan", "code", "took", "sent", "at", "y"];
  const path = await python.writeWorkbook("new.xlsx", [names, ...rows]);
  const model = await train(path, brief);
  expect(model.signature.columns).toHaveLength(6);
  const [said] = await python.predict(model, [null], routeInManual("read_workbook") ?? "");
  expectSame(said, await model.predict(path));
  const [plain] = await python.predict(
    model,
    [null],
    `pd.read_excel("new.xlsx").to_dict("records")`,
  );
  expect(plain).toContain("Give '12.5%' or '0.125%'");
});

test.each([[[300]], [[6, 5, 1]]])("bytes of shape %j are scaled alike", async (shape) => {
  const { file, bytes, model } = await onBytes(shape, 255);
  const array = `np.array(rows).reshape(-1, ${shape.join()})`;
  for (const form of ['.astype("uint8")', '.astype("float32")', " / 255"]) {
    const [said] = await python.predict(model, [[...bytes]], array + form);
    expectSame(said, await model.predict(file));
  }
});

test("lists of numbers are read in every form, and one of another length raises", async () => {
  const rows = [0, 1, 2, 3].map((y) => ({ x: [y * y, Math.sin(y)], y }));
  const model = await train(rows, brief);
  const cells = [[0.5, -2], "[ 0.5 -2. ]", "[np.float64(1e-3), None]", [[1], [3]], null];
  const given = cells.map((x) => ({ x }));
  const [said, longer] = await python.predict(model, [given, [{ x: [1, 2, 3] }]]);
  expectSame(said, await model.predict(given));
  expect(longer).toContain("lists of 2 numbers");
  const [array] = await python.predict(model, [null], `[{"x": np.array([0.5, -2])}]`);
  expectSame(array, await model.predict(given.slice(0, 1)));
});

test.each(names.layers)("the layer $type answers in PyTorch as it does here", async (layer) => {
  const { data, recipe, rows } = onArrays([6, 5, 2], [layer, dense(3, "softmax")]);
  await expectAgreement(await train(data, recipe), rows);
});

test("in training mode, the script changes pictures by no more than the recipe does", async () => {
  const { data, recipe } = scriptCases.augmented as ExportCase;
  const dot = "F.pad(torch.ones(400, 1, 1, 1), [4, 1, 2, 2])"; // in row 2 and column 4 of 5 × 6
  const places = `augment(${dot}, 0.1, 0, 0, 0.5, True).flatten(1).argmax(1).unique().tolist()`;
  // A shift of 0.6 pixels is rounded to 1, and one of 0.5 to none.
  expect(await python.evaluate(await train(data, recipe), places)).toEqual([
    12, 13, 14, 15, 16, 17,
  ]);
});

test("every activation and input function has been run in PyTorch", async () => {
  const models = await Promise.all(
    Object.values(scriptCases).map(({ data, recipe }) => train(data, recipe)),
  );
  const recipes = JSON.stringify(models.map((model) => model.recipe.layers));
  for (const each of [names.activations, names.inputFunctions]) {
    expect(each.length).toBeGreaterThan(1);
    expect(each.filter((name) => !recipes.includes(`"${name}"`))).toEqual([]);
  }
});

test("no column name, category or label is written into the script", async () => {
  const script = await (await storedModel("two-classes")).toPyTorch();
  expect(script).toContain("nn.Linear(");
  expect(script).not.toMatch(/😀|France|stays|joined/);
});
