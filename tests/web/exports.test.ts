// What the two exports share.

import { loadData, train } from "netling";
import { expect, test } from "vitest";
import { toOnnx } from "../../web/engine/exports/onnx.ts";
import { toPyTorch } from "../../web/engine/exports/pytorch.ts";
import { answers, missingMarks, placeholders } from "../../web/engine/exports/spellings.ts";
import { dense, onArrays } from "../support/exported-models.ts";

test.each([toOnnx, toPyTorch])("%o refuses a layer that it lacks, by name", async (write) => {
  const { data, recipe } = onArrays([3], [dense(3), { type: "batchNorm" }]);
  const file = Buffer.from(await (await train(data, recipe)).save());
  file.write("laterKind", file.indexOf("batchNorm"));
  file.write("gain", file.indexOf("layers.1.bias") + "layers.1.".length);
  expect(() => write(file)).toThrow('layers[1]: "laterKind" has no export to this format.');
});

test("the marks that the exports read as missing are missing to the core", async () => {
  const missingAmong = async (marks: string[], other: (row: number) => string) => {
    const cells = [...Array.from({ length: 200 }, (_, row) => other(row)), ...marks];
    const { columns, notes } = await loadData(cells.map((cell, row) => ({ cell, y: row % 2 })));
    expect(notes).toEqual([]);
    return columns[0]?.missing;
  };
  expect(await missingAmong(missingMarks, (row) => `kind ${row % 3}`)).toBe(missingMarks.length);
  expect(await missingAmong(placeholders, (row) => `${row / 8}`)).toBe(placeholders.length);
});

test("the ways of saying yes and no are alike to the core", async () => {
  const rows = ["yes", "no"].map((said, y) => ({ said, y }));
  const model = await train(rows, { target: "y", epochs: 1 });
  const predict = (cells: string[]) => model.predict(cells.map((said) => ({ said })));
  for (const [at, ways] of answers.entries()) {
    expect(await predict(ways)).toEqual(await predict(ways.map(() => rows[at]?.said as string)));
  }
  expect(await predict(["yes"])).not.toEqual(await predict(["no"]));
});
