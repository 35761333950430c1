// Layers within a residual layer, as the API shows them.

import { createRun, loadModel, type Recipe, train } from "netling";
import { expect, test } from "vitest";
import { refusal, sampleRows, sideRecipe } from "../support/engine.ts";

const nested = (last: object) =>
  ({
    ...sideRecipe,
    epochs: 3,
    layers: [
      { type: "dense", units: 4, activation: "tanh" },
      {
        type: "residual",
        layers: [{ type: "layerNorm" }, { type: "dense", units: 6, activation: "relu" }, last],
      },
      { type: "dense", units: 1, activation: "sigmoid" },
    ],
  }) as Recipe;
const recipe = nested({ type: "dense", units: 4 });
const placesIn = (all: { layer?: number; inner?: number[] }[]) =>
  all.map(({ layer, inner = [] }) => [layer, ...inner].join("."));

test("a model gives each inner layer's size, weights and outputs, also from its file", async () => {
  const model = await loadModel(await (await train(sampleRows(), recipe)).save());
  expect(model.signature.layers[1]).toEqual({
    shape: [4],
    parameters: 8 + 30 + 28,
    layers: [
      { shape: [4], parameters: 8 },
      { shape: [6], parameters: 30 },
      { shape: [4], parameters: 28 },
    ],
  });
  const weights = await model.weights();
  expect(placesIn(weights)).toEqual(["0", "1.0", "1.1", "1.2", "2"]);
  expect(weights.map(({ biases }) => biases.length)).toEqual([4, 4, 6, 4, 1]);

  const outputs = await model.activations(sampleRows(1));
  const [before, block] = outputs;
  expect(placesIn(outputs)).toEqual(["0", "1", "2"]);
  expect(placesIn(block?.layers ?? [])).toEqual(["1.0", "1.1", "1.2"]);
  const branch = block?.layers?.at(-1)?.values ?? [];
  expect(block?.values).toEqual(before?.values.map((value, at) => value + (branch[at] as number)));
});

test("a run's neurons, trace and statistics reach within a residual layer", async () => {
  const run = await createRun(sampleRows(), recipe);
  const ofNeurons = ["0", "1.1", "1.2", "1", "2"];
  expect(placesIn((await run.neurons()).slice(1))).toEqual(ofNeurons);
  expect(placesIn((await run.trace()).layers)).toEqual(ofNeurons);
  expect(placesIn(await run.statistics())).toEqual(["0", "1.0", "1.1", "1.2", "2"]);
  await run.setWeight("h2.6", "h3.1", 0.5);
  expect((await run.weights())[3]?.weights[5]).toBe(0.5);
  run.dispose();
});

test.each([
  [{ type: "dense", units: 5 }, "layers[1]", "End its layers with a dense layer of 4 units."],
  [{ type: "dense", units: 4, activation: "step" }, "layers[1].layers[2].activation", "mutation"],
])("%j within one is refused at %s", async (last, path, remedy) => {
  expect(await refusal(train(sampleRows(), nested(last)))).toMatchObject({
    path,
    remedy: expect.stringContaining(remedy),
  });
});
