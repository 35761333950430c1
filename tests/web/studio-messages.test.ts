// The engine's real messages, as the studio shows them.
import { createRun, plan, type Recipe } from "netling";
import { expect, test } from "vitest";
import { inWords } from "../../web/studio/state/messages.ts";
import { sampleRows, sideRecipe } from "../support/engine.ts";

const rows = sampleRows();
const withColumn = (make: (index: number) => string | number) =>
  rows.map((row, index) => ({ ...row, extra: make(index) }));
const side = { target: "side" };

const cases: [wanted: string, data: Parameters<typeof plan>[0], recipe: Recipe][] = [
  ["“Clip target”", withColumn((index) => (index % 70 ? index % 7 : 9999)), side],
  ["“Test the latest by”: ", rows, { target: "sum", split: { time: "side" } }],
  ["“Early stopping” to “Off”", rows, { ...side, split: { validation: 0 }, earlyStopping: true }],
  ["to “Mutation”", rows, { ...side, layers: [{ type: "dense", units: 1, activation: "step" }] }],
  [
    'Column "extra": ',
    withColumn((index) => "xyz".charAt(index % 3)),
    { ...side, columns: { extra: "binary" } },
  ],
];

test.each(cases)("the advice reads: %s", async (wanted, data, recipe) => {
  const said = await plan(data, recipe).then(
    ({ notes }) => notes,
    (error: Error) => [error.message],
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
  "Cannot read salesData.csv, or https://site.example/myData/rows.",
])("a user's own names stay as they are: %s", (message) => {
  expect(inWords(message)).toBe(message);
});
