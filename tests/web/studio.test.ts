// The studio's logic that needs no page. tests/browser/studio-*.test.ts walk through the page.
import { readFileSync } from "node:fs";
import type { Recipe } from "netling";
import { describe, expect, test } from "vitest";
import { differingSettings } from "../../web/studio/state/compare.ts";
import { Draft } from "../../web/studio/state/draft.ts";
import { baseFault, writeEmbed } from "../../web/studio/state/embed.ts";
import { isFaultWithin } from "../../web/studio/state/faults.ts";
import { assignRoles, modelIn, nameOf, recipeIn } from "../../web/studio/state/files.ts";
import { type Evidence, findHints } from "../../web/studio/state/hints.ts";
import { readLink, writeLink } from "../../web/studio/state/link.ts";
import { faultAt, inWords } from "../../web/studio/state/messages.ts";
import type { KeptRun, Source } from "../../web/studio/state/project.ts";
import { namesIn, pinned, withValue } from "../../web/studio/state/recipe.ts";
import { lineOfFault, recipeText } from "../../web/studio/state/recipe-text.ts";
import { learnSettings } from "../../web/studio/state/vocabulary.ts";

const recipe = {
  target: "größe",
  columns: { "</script><b>": "ignore", city: { encode: "oneHot", base: "Zürich" } },
  layers: [
    { type: "dense", units: 4, activation: "relu" },
    { type: "dense", units: 1, activation: "linear" },
  ],
  optimizer: { type: "adam", learningRate: 0.01 },
  seed: 7,
} as Recipe;
const files: Source = { kind: "files", files: "key", read: { separator: ";" } };
const named = (...names: string[]) => names.map((name) => new File([], name));

describe("editing a recipe", () => {
  test("takes a whole list or typed object from the defaults, and nothing else", () => {
    const resolved = { ...recipe, split: { validation: 0.15, test: 0.2 } };
    const edit = (path: (string | number)[], value: unknown) =>
      withValue({}, path, value, resolved);
    expect(edit(["split", "test"], 0.3)).toEqual({ split: { test: 0.3 } });
    expect(edit(["optimizer", "learningRate"], 1)).toEqual({
      optimizer: { type: "adam", learningRate: 1 },
    });
    expect(edit(["layers", 0, "units"], 9)).toMatchObject({ layers: [{ units: 9 }, { units: 1 }] });
  });

  test("pins the network and its training, but not the data's settings or the loss", () => {
    const resolved = { ...recipe, loss: "squaredError" } as Recipe;
    const { layers, optimizer } = resolved;
    expect(pinned({ target: "a", seed: 2 }, resolved)).toEqual({
      target: "a",
      seed: 2,
      layers,
      optimizer,
    });
  });

  test("treats a column named __proto__ as any other", () => {
    const edited = withValue({}, ["columns", "__proto__"], "ignore", recipe);
    expect(JSON.stringify(edited)).toBe('{"columns":{"__proto__":"ignore"}}');
  });

  test("puts a message at its own place only", () => {
    const path = "layers[1].units";
    const fault = { code: "bad-recipe", message: `${path}: must be at least 1.`, path } as const;
    expect(faultAt(fault, ["layers", 1, "units"])).toBe("Must be at least 1.");
    expect(inWords(fault)).toBe("Layer 2, “Neurons”: must be at least 1.");
    expect(faultAt(fault, ["layers", 1])).toBeUndefined();
    expect([0, 1].map((layer) => isFaultWithin(fault, ["layers", layer]))).toEqual([false, true]);
  });

  test("writes text that reads back the same, and finds a fault's line in it", () => {
    learnSettings({
      properties: { columns: { additionalProperties: { properties: { base: {} } } } },
    });
    const text = recipeText(recipe);
    const lineFor = (path: string) => text.split("\n")[lineOfFault(text, path) ?? -1];
    expect(JSON.parse(text)).toEqual(recipe);
    expect(lineFor("layers[1].units")).toContain("linear");
    expect(lineFor("columns.city.base")).toContain("Zürich");
    expect(lineFor("recipe:2")).toContain("größe");
  });
});

test("a draft undoes a refused edit first, and then the accepted ones", () => {
  const stored = { chosen: { target: "y" } as Recipe, resolved: recipe };
  const draft = new Draft(stored);
  draft.edit([[["seed"], 8]], recipe);
  draft.accept(draft.chosen, { recipe: { ...recipe, seed: 8 } });
  expect(stored.chosen).toMatchObject({ target: "y", layers: recipe.layers, seed: 8 });
  draft.edit([[["seed"], -1]], stored.resolved);
  expect([draft.shown.seed, stored.chosen.seed]).toEqual([-1, 8]);
  draft.undo();
  expect(draft.chosen).toBe(stored.chosen);
  draft.undo();
  draft.accept(draft.chosen, { recipe });
  expect([stored.chosen, draft.shown, draft.canUndo]).toEqual([{ target: "y" }, recipe, false]);
});

describe("links", () => {
  test("carry the recipe and how to read the file, but not the file", () => {
    const link = writeLink({ source: files }, recipe);
    expect(link).toMatch(/^#link=[\w-]+$/);
    expect(readLink(link)).toEqual({ recipe, source: { kind: "link", read: { separator: ";" } } });
    expect(namesIn(recipe)).toEqual({
      columns: ["größe", "</script><b>", "city"],
      values: ["Zürich"],
    });
  });

  test("that are cut short or newer are refused as such", () => {
    expect(() => readLink(writeLink({ source: files }, recipe).slice(0, -9))).toThrow(/damaged/);
    expect(() => readLink(`#link=${btoa('{"version":2}')}`)).toThrow(/newer/);
  });

  test("carry only web addresses", () => {
    const link = writeLink({ source: { ...files, address: "javascript:void(0)" } }, recipe);
    expect(readLink(link).source).toEqual({ kind: "link", read: { separator: ";" } });
  });
});

describe("embedding", () => {
  const request = { base: "/lib", source: files, recipe, files: assignRoles(named('a "b".csv')) };

  test("names the file to upload, and holds rows only when given them", () => {
    const { html, uploads } = writeEmbed(request);
    expect(html).toContain('src="/lib/elements.js"');
    expect(html).toContain('<netling-trainer data="a%20%22b%22.csv" separator=";">');
    expect(uploads.map(({ path }) => path)).toEqual([
      "/lib/*.js",
      "/lib/engine/",
      "/lib/data/",
      'a "b".csv',
    ]);

    const inline = writeEmbed({ ...request, rows: [{ city: "</script>" }] });
    expect(inline.html).not.toContain("data=");
    const scripts = [...inline.html.matchAll(/json">(.*?)<\/script>/gs)];
    expect(scripts.map(([, json]) => JSON.parse(json as string))).toEqual([
      recipe,
      [{ city: "</script>" }],
    ]);
  });

  test("refuses a base that only its author can reach", () => {
    for (const base of [
      "http://localhost:8000/",
      "//127.0.0.1/x",
      "http://[::1]/",
      "localhost:80",
      "file:///x",
    ]) {
      expect(baseFault(base), base).toBeDefined();
    }
    for (const base of ["", "netling/", "../a", "/x/", "https://example.org/netling"]) {
      expect(baseFault(base), base).toBeUndefined();
    }
  });
});

test("dropped files are sorted into data, labels and a test set by their names", () => {
  const [testLabels, images, testImages, labels] = named(
    "t10k-labels-idx1-ubyte.gz",
    "train-images-idx3-ubyte.gz",
    "t10k-images-idx3-ubyte.gz",
    "train-labels-idx1-ubyte.gz",
  ) as [File, File, File, File];
  const roles = assignRoles([testLabels, images, testImages, labels]);
  const names = JSON.stringify(roles, (_, value) => (value instanceof File ? value.name : value));
  expect(JSON.parse(names)).toEqual({
    data: { images: images.name, labels: labels.name },
    test: { images: testImages.name, labels: testLabels.name },
  });
  expect(nameOf(assignRoles(named("test-scores.csv")))).toBe("test-scores.csv");
  const withOthers = named("README.md", "plot.png", "rows.csv");
  expect(assignRoles(withOthers)).toEqual({ data: withOthers });
  expect(nameOf(assignRoles(withOthers))).toBe("rows.csv");
});

describe("hints", () => {
  const curve = (value: (epoch: number) => number) =>
    Float64Array.from({ length: 40 }, (_, i) => value(i));
  const falling = curve((epoch) => 1 / (1 + epoch));
  const history = { epoch: curve((epoch) => epoch), loss: falling, validationLoss: falling };
  const healthy: Evidence = {
    progress: { state: "done" },
    history,
    statistics: [{ layer: 0, dead: 0.1 }],
    report: { task: "classification", beatsGuessing: true },
  };
  const turning = { ...history, validationLoss: curve((epoch) => 0.3 + (epoch - 10) ** 2 / 3000) };

  test.each<[string, Partial<Evidence>, string[]]>([
    ["a healthy run", {}, []],
    ["a validation loss that turns", { history: turning }, ["overfitting"]],
    ["the same with early stopping", { history: turning, stopsEarly: true }, []],
    ["a rising loss", { history: { ...history, loss: curve((epoch) => 1 + epoch) } }, ["rising"]],

    ["dead units", { statistics: [{ layer: 0, dead: 0.75 }] }, ["dead"]],
    [
      "a report that finds chance",
      { report: { task: "classification", beatsGuessing: false } },
      ["guessing"],
    ],
    [
      "a few rows, all of them right",
      { report: { task: "classification", beatsGuessing: false, test: { accuracy: 1 } as never } },
      [],
    ],
    ["a report that finds more", { report: { task: "regression", beatsGuessing: true } }, []],
    [
      "losses far apart, whatever else is so",
      {
        history: {
          epoch: Float64Array.of(1, 2, 3, 4),
          loss: Float64Array.of(0.7, 0.1, 0.01, 0.001),
          validationLoss: Float64Array.of(2.5, 2.4, 2.4, 2.4),
        },
        statistics: [{ layer: 0, dead: 0.75 }],
        stopsEarly: true,
      },
      ["overfitting"],
    ],
  ])("for %s", (_, change, kinds) => {
    expect(findHints({ ...healthy, ...change }).map(({ kind }) => kind)).toEqual(kinds);
  });
});

test("runs are compared by the settings in which they differ", () => {
  const run = (path: (string | number)[], value: unknown) =>
    ({ report: { recipe: withValue(recipe, path, value) } }) as KeptRun;
  const base = run(["seed"], 7);
  expect(
    differingSettings([
      base,
      run(["optimizer", "learningRate"], 0.1),
      run(["layers", 0, "units"], 8),
    ]),
  ).toEqual([
    { name: "Learning rate", values: ["0.01", "0.1", "0.01"] },
    { name: "Layers", values: ["4 → 1", "4 → 1", "8 → 1"] },
  ]);
  expect(differingSettings([base, run(["layers", 0, "init"], "heNormal")])).toEqual([
    { name: "Layer 1 initial weights", values: ["–", "He normal"] },
  ]);
});

test("a saved model is known under any name", async () => {
  const bytes = readFileSync(
    new URL("../reference/exports/one-target.safetensors", import.meta.url),
  );
  const model = new File([bytes], "penguins.model");
  expect(await modelIn([model])).toBe(model);
  expect(await modelIn([new File(['[   {"a": 1}]'], "rows.model")])).toBeUndefined();
});

test.each([
  ['{"target": "y", "epochs": 3, "sead": 1}', true],
  ['{"columns": ["a"], "data": [[1]]}', false],
  ['[{"target": "y"}]', false],
  ["target,epochs\n1,2", false],
  ["null", false],
])("%s is a recipe: %s", async (text, expected) => {
  const settings = { target: {}, epochs: {}, columns: {} };
  expect(await recipeIn([new File([text], "a.json")], settings)).toBe(expected ? text : undefined);
});
