// What the two exports share.

import { recipeSchema, train } from "netling";
import { expect, test } from "vitest";
import { onnxLayers } from "../../web/engine/exports/onnx/layers.ts";
import { toOnnx } from "../../web/engine/exports/onnx.ts";
import { pytorchLayers } from "../../web/engine/exports/pytorch/network.ts";
import { toPyTorch } from "../../web/engine/exports/pytorch.ts";
import { dense, exportedSettings, namesIn, onArrays } from "../support/exported-models.ts";

test.each([toOnnx, toPyTorch])("%o refuses a layer that it lacks, by name", async (write) => {
  const { data, recipe } = onArrays([3], [dense(3), { type: "batchNorm" }]);
  const file = Buffer.from(await (await train(data, recipe)).save());
  file.write("laterKind", file.indexOf("batchNorm"));
  file.write("gain", file.indexOf("layers.1.bias") + "layers.1.".length);
  const words = { missing: [], placeholders: [], signs: [], flags: [], zones: [], yes: [], no: [] };
  expect(() => write(file, words)).toThrow('layers[1]: "laterKind" has no export to this format.');
});

test("the exports know of every setting of the layers that they have", async () => {
  const startOnly = ["init", "weights", "biases"];
  const { settings } = namesIn(await recipeSchema(), { ...onnxLayers, ...pytorchLayers });
  expect(new Set(settings)).toEqual(new Set([...exportedSettings, ...startOnly]));
});
