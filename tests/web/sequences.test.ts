// Classes and numbers from sequences: that the defaults learn, and that both exports agree.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type EncodedRows, loadModel, plan, type Recipe, recipeSchema, train } from "netling";
import { afterAll, expect, test } from "vitest";
import { root } from "../../tools/setup/paths.ts";
import { refusal, runScript } from "../support/engine.ts";
import { differences, namesIn } from "../support/exported-models.ts";
import { runOnnx } from "../support/onnx.ts";
import { startPython } from "../support/python.ts";
import {
  sequenceNetworks,
  sequenceProblems,
  sequenceRecipe,
} from "../support/sequence-problems.ts";

const python = await startPython();
afterAll(python.stop);

type Layers = NonNullable<Recipe["layers"]>;
const { motif, order, waves } = sequenceProblems;

test.each([
  ["order", "lstm"],
  ["motif", "gru"],
] as const)("the defaults learn %s through a stated %s", async (name, kind) => {
  const { classes, make } = sequenceProblems[name];
  const data = make(600, 1);
  const recipe = sequenceRecipe(Array.isArray(data), classes, sequenceNetworks[kind]);
  const model = await train(data, { ...recipe, effort: "quick" }, { test: make(200, 2) });
  expect(model.report.test?.accuracy).toBeGreaterThan(0.95);
});

test("a column that is read by its characters gets a network, and its files are scored", async () => {
  const recipe: Recipe = { target: "answer", columns: { text: "characters" }, epochs: 1 };
  const model = await loadModel(await (await train(motif.make(100, 1), recipe)).save());
  expect(model.recipe.layers?.[0]?.type).toBe("embedding");
  const [answer] = await model.predict([{ text: "None" }]);
  const { csv } = await model.score(new Blob(["id,text\n1,None\n2,\n"]));
  const [, named, blank] = new TextDecoder().decode(csv).split("\n");
  expect(Number(named?.split(",").at(-1))).toBeCloseTo(answer?.probabilities?.yes ?? 0, 6);
  expect(named?.split(",").at(-1)).not.toBe(blank?.split(",").at(-1));
});

test("a refusal says what a network for sequences lacks", async () => {
  const layers: Layers = [...sequenceNetworks.gru, { type: "dense", units: 1 }];
  const onText = await refusal(plan(motif.make(50, 1), { target: "answer", layers }));
  expect(onText).toMatchObject({ path: "layers[0]", remedy: expect.stringMatching(/embedding/) });
  expect(await refusal(plan(order.make(50, 1), {}))).toMatchObject({ path: "layers" });
});

test("the examples of docs/sequences.md run", async () => {
  const page = readFileSync(join(root, "docs/sequences.md"), "utf8");
  const example = (language: string) => page.split(`\`\`\`${language}\n`)[1]?.split("```")[0] ?? "";
  expect(await runScript(example("js"))).toContain("[ '1', '0' ]");
  const { inputShape } = await plan(motif.make(50, 1), {
    ...JSON.parse(example("json")),
    target: "answer",
  });
  expect(inputShape).toEqual([64, 1]);
});

/** Each layer for sequences, and the ways to one answer that do not follow from those. */
const hiddenLayers = [
  ...namesIn(await recipeSchema()).sequenceLayers,
  { type: "attention", causal: true },
  { type: "timePool", take: "max" },
  { type: "flatten" },
].filter((layer) => Reflect.get(layer, "type") !== "embedding") as Layers;

const texts = ["abc", " dé日 ✓ abc ", "", "None", "acb".repeat(40)].map((text) => ({ text }));

test.each(hiddenLayers)("%j on a text exports to both formats", async (layer) => {
  const model = await train(motif.make(40, 1), { ...sequenceRecipe(true, 2, [layer]), epochs: 2 });
  const expected = await model.predict(texts);
  const { predictions } = await runOnnx(await model.toOnnx(), texts);
  expect(differences(predictions, expected)).toEqual([]);
  const [said = []] = await python.predict(model, [texts]);
  expect(Array.isArray(said) ? differences(said, expected) : said).toEqual([]);
});

test.each(["lstm", "transformer"] as const)(
  "%s on rows that end in NaN exports too",
  async (kind) => {
    const recipe = sequenceRecipe(false, waves.classes, sequenceNetworks[kind]);
    const model = await train(waves.make(40, 1), { ...recipe, epochs: 2, members: 2 });
    const given = waves.make(4, 2) as Required<EncodedRows>;
    const { shape, lengths } = given;
    const size = given.x.length / lengths.length;
    const x = given.x.map((number, at) =>
      at % size < 2 * (lengths[Math.floor(at / size)] ?? 0) ? number : Number.NaN,
    );
    const expected = await model.predict(given);
    expect(await model.predict({ x, shape })).toEqual(expected);
    const { predictions } = await runOnnx(await model.toOnnx(), { x, shape });
    expect(differences(predictions, expected)).toEqual([]);
    const [said = []] = await python.predict(
      model,
      [[...x]],
      "np.array(rows, float).reshape(4, -1, 2)",
    );
    expect(Array.isArray(said) ? differences(said, expected) : said).toEqual([]);
  },
);
