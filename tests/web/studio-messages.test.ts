// The engine's real messages, as the studio shows them.
import { createRun, type NetlingError, plan, type Recipe, recipeSchema } from "netling";
import { expect, test } from "vitest";
import { isFaultWithin } from "../../web/studio/state/faults.ts";
import { faultAt, inWords, phrasesOf } from "../../web/studio/state/messages.ts";
import { learnSettings } from "../../web/studio/state/vocabulary.ts";
import { refusal, sampleRows, sideRecipe } from "../support/engine.ts";

learnSettings(await recipeSchema());

const rows = sampleRows();
const withColumn = (make: (index: number) => string | number) =>
  rows.map((row, index) => ({ ...row, extra: make(index) }));
const side = { target: "side" };

const dates = Array.from(
  { length: 40 },
  (_, row) => `0${1 + (row % 9)}/0${1 + (row % 7)}/2024,${row % 2}`,
);

const cases: [wanted: string, data: Parameters<typeof plan>[0], recipe: Recipe][] = [
  [
    "“Date order” to “Day first”, “Month first” or “Year first”.",
    new Blob([["day,y", ...dates].join("\n")]),
    { target: "y" },
  ],
  ["“Ignored” under “Columns”", rows.map((row) => ({ ...row, copy: row.side })), side],
  [
    "Layer 1, “Neurons”: the output layer has 2, but regression needs one unit for each target. Set it to 1, or set “Task” to “Classification”.",
    rows,
    { target: "sum", layers: [{ type: "dense", units: 2 }] },
  ],
  [
    "Layer 1: “Convolution” needs an image",
    rows,
    { ...side, layers: [{ type: "conv2d" }, { type: "dense", units: 1 }] },
  ],
  ["“Clip target”", withColumn((index) => (index % 70 ? index % 7 : 9999)), side],
  ["“Test the latest by”: ", rows, { target: "sum", split: { time: "side" } }],
  [
    "“Early stopping” to “Off”",
    rows,
    { ...side, members: 1, split: { validation: 0 }, earlyStopping: true },
  ],
  ["to “Mutation”", rows, { ...side, layers: [{ type: "dense", units: 1, activation: "step" }] }],
  [
    'Column "extra": “Input, 0 or 1” is for two values, but it has 3. Use “Input, one-hot”.',
    withColumn((index) => "xyz".charAt(index % 3)),
    { ...side, columns: { extra: "binary" } },
  ],
];

test.each(cases)("the advice reads: %s", async (wanted, data, recipe) => {
  const said = await plan(data, recipe).then(
    ({ notes }) => notes,
    (error: NetlingError) => [error],
  );
  expect(said.map(inWords).join("\n")).toContain(wanted);
});

test("so does the advice of a run that has diverged", async () => {
  const run = await createRun(rows, {
    ...sideRecipe,
    target: "a",
    layers: [{ type: "dense", units: 1 }],
    optimizer: { type: "sgd", learningRate: 1000 },
  });
  await run.start();
  await run.settled();
  expect(inWords(run.progress.message ?? "")).toContain("set “Clip norm” to 1");
});

test.each([
  'Left out 2 columns: "batchSize" (constant), "split.test" (an id), "layers[0].a" (empty).',
  'Read "raw" as "ignore" in "binary", whose test and validation rows are missing.',
  'Left out 2 columns: "raw" (constant), "date" (empty).',
  "Cannot read myTable: the header is one name short. Set the test folder aside.",
  "Cannot read salesData.csv, or https://site.example/myData/rows.",
])("a user's own names stay as they are: %s", (message) => {
  expect(inWords(message)).toBe(message);
});

test.each([
  [
    "If it holds their names, set header to true.",
    "If it holds their names, set “Header” to “On”.",
  ],
  [
    'Set the decimal mark (decimal) to "." or ",".',
    "Set the “Decimal mark” to “Point” or “Comma”.",
  ],
  ["Set split.validation and split.test to 0.", "Set “Validation” and “Test” to 0."],
  ["Set clip (or clipTarget) to false.", "Set “Clip” (or “Clip target”) to “Off”."],
  ['Try classWeights "balanced".', "Try “Class weights” “Balanced”."],
])("a setting is known by its name or its value, in any sentence: %s", (message, wanted) => {
  expect(inWords(message)).toBe(wanted);
});

test("a setting that would help is known by an error's path", () => {
  const remedy = "Quote a cell that holds the separator, or set the separator.";
  const error = { message: `Line 3 is too long. ${remedy}`, path: "options.separator", remedy };
  expect(phrasesOf(error)).toEqual([
    { text: "Line 3 is too long. Quote a cell that holds the separator, or set the " },
    { text: "“Separator”", path: ["options", "separator"] },
    { text: "." },
  ]);
});

test("a column's name may look like a path or a message", async () => {
  const name = "a.b: layers[1]";
  const data = rows.map((row) => ({ ...row, [name]: row.a }));
  const error = await refusal(plan(data, { ...side, columns: { [name]: { base: "x" } } }));
  expect(faultAt(error, ["columns", name, "base"])).toMatch(/^The column has no value "x"/);
  expect([name, "a"].map((it) => isFaultWithin(error, ["columns", it]))).toEqual([true, false]);
  expect(inWords(error)).toMatch(`Column "${name}", “Base”: the column`);
});

test("a layer inside another is numbered after it", () => {
  const path = "layers[1].layers[0].units";
  expect(inWords({ path, message: `${path}: as in layers[1].layers[2].` })).toBe(
    "Layer 2.1, “Neurons”: as in layer 2.3.",
  );
});
