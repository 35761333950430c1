// tests/reference/exports.ts ran each model's script in PyTorch, and stored what it answered.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { loadModel, recipeSchema } from "netling";
import { expect, test } from "vitest";
import { pytorchLayers } from "../../web/engine/exports/pytorch/network.ts";
import { differences, namesIn, scriptCases } from "../support/exported-models.ts";

const stored = (name: string) =>
  readFileSync(new URL(`../reference/exports/${name}`, import.meta.url));
const modelOf = (name: string) => loadModel(stored(`${name}.safetensors`));

test.each(Object.entries(scriptCases))(
  "%s answers in PyTorch as it does here",
  async (name, { rows }) => {
    const model = await modelOf(name);
    const { scriptHash, predictions } = JSON.parse(stored(`${name}.json`).toString());
    expect(
      createHash("sha256")
        .update(await model.toPyTorch())
        .digest("hex"),
      "The script has changed. Run it in PyTorch again with tests/reference/exports.ts.",
    ).toBe(scriptHash);
    expect(differences(predictions, await model.predict(rows))).toEqual([]);
  },
);

test("every activation, input function and exported layer has been run in PyTorch", async () => {
  const { layers, activations, inputFunctions } = namesIn(await recipeSchema(), pytorchLayers);
  const models = await Promise.all(Object.keys(scriptCases).map(modelOf));
  const recipes = JSON.stringify(models.map((model) => model.recipe.layers));
  for (const names of [layers, activations, inputFunctions]) {
    expect(names.length).toBeGreaterThan(1);
    expect(names.filter((name) => !recipes.includes(`"${name}"`))).toEqual([]);
  }
});

test("no column name, category or label is written into the script", async () => {
  const script = await (await modelOf("two-classes")).toPyTorch();
  expect(script).toContain("nn.Linear(");
  expect(script).not.toMatch(/😀|France|stays|joined/);
});
