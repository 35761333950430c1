import {
  configureEngine,
  createRun,
  crossValidate,
  type Data,
  loadData,
  loadModel,
  NetlingError,
  type Progress,
  plan,
  search,
  train,
} from "netling";
import { describe, expect, onTestFinished, test } from "vitest";
import { endlessRecipe, refusal, sampleRows, sideRecipe, wideRecipe } from "../support/engine.ts";

const rows = sampleRows();
const data = await loadData(rows);

describe("train", () => {
  test("classifies, with probabilities in the order of the labels", async () => {
    const model = await train(data, sideRecipe);
    expect(model.report.rows).toEqual({ train: 120, validation: 40, test: 40 });
    expect(model.report.test?.accuracy).toBeGreaterThan(0.9);

    const answers = await model.predict([
      { a: 0.9, b: 0.9 },
      { b: -0.9, a: -0.9, extra: "passed over" },
    ]);
    expect(answers.map(({ label }) => label)).toEqual(["above", "below"]);
    expect(Object.keys(answers[0]?.probabilities ?? {})).toEqual(model.report.labels);
    expect(answers[0]?.probabilities?.above).toBeGreaterThan(0.9);
    expect(await model.predict([])).toEqual([]);
    expect(await model.predict(data)).toEqual(await model.predict(rows));
  });

  test("answers every row, however its cells are missing", async () => {
    const model = await train(data, sideRecipe);
    const answers = await model.predict([
      { a: null, b: null },
      { a: 1, b: NaN },
      { a: -1, b: null },
    ]);
    expect(answers).toHaveLength(3);
    expect(await model.predict([{ a: 1, b: undefined }])).toEqual([answers[1]]);
  });

  test("predicts one value, or several by column, in their own units", async () => {
    const one = await train(rows, { target: "sum", columns: { side: "ignore" } });
    const [answer] = await one.predict([{ a: 0.5, b: 0.25 }]);
    expect(Math.abs((answer?.value ?? 0) - 107.5)).toBeLessThan(1);

    const two = await train(rows, { target: ["sum", "b"], columns: { side: "ignore" }, epochs: 2 });
    const [both] = await two.predict([{ a: 0.5 }]);
    expect(Object.keys(both?.values ?? {})).toEqual(["sum", "b"]);
  });

  test("takes encoded rows, and copies them at once", async () => {
    const x = new Float32Array(rows.flatMap(({ a, b }) => [a, b]));
    const y = new Int32Array(rows.map(({ side }) => Number(side === "above")));
    const loading = loadData({ x, y, shape: [2] });
    x.fill(0);
    const model = await train(await loading);
    const answers = await model.predict({ x: new Float32Array([1, 1, -1, -1]), shape: [2] });
    expect(answers.map(({ label }) => label)).toEqual(["1", "0"]);
  });

  test("a label that is also a name in JavaScript stays a label", async () => {
    const odd = rows.map((row) => ({ ...row, side: row.a > 0 ? "__proto__" : "constructor" }));
    const [answer] = await (await train(odd, sideRecipe)).predict([{ a: 1, b: 0 }]);
    expect(Object.keys(answer?.probabilities ?? {}).sort()).toEqual(["__proto__", "constructor"]);
  });

  test("scores a separate test set", async () => {
    const recipe = { ...sideRecipe, split: { validation: 0 } };
    const model = await train(data, recipe, { test: rows.slice(0, 30) });
    expect(model.report.rows).toEqual({ train: 200, validation: 0, test: 30 });
  });

  test("gives the same bits on any number of threads", async () => {
    configureEngine({ threads: 4 });
    onTestFinished(() => configureEngine());
    const weightsOn = async (threads: number) =>
      (await train(data, wideRecipe, { threads })).save();
    const single = Buffer.from(await weightsOn(1));
    expect(single.equals(await weightsOn(2))).toBe(true);
    expect(single.equals(await weightsOn(4))).toBe(true);
  });

  test("reports progress up to the end", async () => {
    const seen: Progress[] = [];
    await train(data, sideRecipe, { onProgress: (progress) => seen.push(progress) });
    expect(seen[0]?.state).toBe("running");
    expect(seen.at(-1)).toMatchObject({ state: "done", epoch: 20, examples: 2400 });
  });

  test("stops for a signal, and for a callback that throws", async () => {
    const controller = new AbortController();
    const { signal } = controller;
    const onProgress = () => controller.abort();
    const cancelled = await refusal(train(data, endlessRecipe, { signal, onProgress }));
    expect(cancelled).toMatchObject({ code: "aborted", name: "AbortError" });
    expect((await refusal(train(data, sideRecipe, { signal }))).code).toBe("aborted");

    const own = new Error("from the callback");
    const thrower = () => {
      throw own;
    };
    expect(await refusal(train(data, endlessRecipe, { onProgress: thrower }))).toBe(own);
  });

  test("adds folds, and refits on all rows under the held-out scores", async () => {
    const plain = await train(data, sideRecipe);
    const stages = new Set<string | undefined>();
    const onProgress = ({ stage }: Progress) => stages.add(stage);
    const model = await train(data, sideRecipe, { folds: 3, refit: true, onProgress });
    expect([...stages]).toEqual([undefined, "folds", "refit"]);
    expect(model.report).toMatchObject({ refit: true, test: plain.report.test });
    expect(model.report.folds?.each).toHaveLength(3);
    expect(await model.weights()).not.toEqual(await plain.weights());
    expect((await loadModel(await model.save())).report).toEqual(model.report);
  });

  test("the folds of a resumed run are of the checkpoint's recipe", async () => {
    const resume = await (await createRun(data, sideRecipe)).checkpoint();
    const { report } = await train(data, { target: "side" }, { resume, folds: 2 });
    expect(report.folds).toEqual(await crossValidate(data, sideRecipe, { folds: 2 }));
  });
});

describe("a model", () => {
  test("predicts the same after saving and loading, edits included", async () => {
    const model = await train(data, sideRecipe);
    await model.setWeight("x1", "h1.2", 0.25);
    const loaded = await loadModel(new Blob([(await model.save()) as BlobPart]));
    expect(await loaded.predict(data)).toEqual(await model.predict(data));
    expect((await loaded.weights())[0]?.weights[2]).toBe(0.25);
    expect(loaded.signature).toEqual(model.signature);
    expect(model.report.notes.join()).toContain("Weights were edited");
    expect(loaded.report).toEqual(model.report);
    expect(await loaded.summary()).toContain("above");
  });

  test("scores a file, and keeps its rows", async () => {
    const model = await train(data, sideRecipe);
    const { csv } = await model.score(new Blob(["id;b;a\nfirst;0,9;0,8\nsecond;-0,9;-0,8\n"]));
    const lines = new TextDecoder().decode(csv).trim().split(/\r?\n/);
    expect(lines).toHaveLength(3);
    expect(lines[1]).toMatch(/^first.*above/);
    expect(lines[2]).toMatch(/^second.*below/);
  });

  test("finishes what it was asked before dispose(), and refuses the rest", async () => {
    const model = await train(data, sideRecipe);
    const asked = model.predict([{ a: 1, b: 1 }]);
    model.dispose();
    model.dispose();
    expect((await asked)[0]?.label).toBe("above");
    expect((await refusal(model.predict([{ a: 1, b: 1 }]))).code).toBe("disposed");
  });
});

describe("folds and search", () => {
  test("give the same result in parallel as in one worker", async () => {
    const slow = { ...sideRecipe, epochs: 4000 }; // Long enough for a helper to come up.
    const shares: number[] = [];
    const onProgress = (share: number) => shares.push(share);
    const folds = await crossValidate(data, slow, { folds: 6, onProgress });
    expect(folds).toEqual(await crossValidate(data, slow, { folds: 6, threads: 1 }));
    expect(folds.mean.accuracy).toBeGreaterThan(0.9);
    expect(shares).toEqual(shares.toSorted((a, b) => a - b));
    expect(shares.at(-1)).toBeCloseTo(1);
  });

  test("there are ten folds by default", async () => {
    expect((await crossValidate(data, sideRecipe)).each).toHaveLength(10);
  });

  test("a search ranks its trials, and each can be trained again to the same score", async () => {
    let heard = 0;
    const trials = await search(data, sideRecipe, { onTrial: () => heard++ });
    expect(trials.length).toBeGreaterThan(3);
    expect(heard).toBe(trials.length);
    const losses = trials.map(({ validation }) => validation.loss);
    expect(losses).toEqual(losses.toSorted((a, b) => a - b));
    expect((await train(data, trials[0]?.recipe)).report.validation?.loss).toBe(losses[0]);
  });

  test("on a large table a search has a second round, of its best rate", async () => {
    const optimizer = { type: "sgd", learningRate: 0.001 } as const; // Too low, so higher is better.
    const recipe = { ...sideRecipe, optimizer, epochs: 1, batchSize: 100 };
    const counts: string[] = [];
    const trials = await search(sampleRows(34_000), recipe, {
      onTrial: (_, done, total) => counts.push(`${done}/${total}`),
    });
    expect(counts).toEqual(["1/6", "2/6", "3/6", "4/6", "5/6", "6/6"]);
    expect(trials.map(({ recipe }) => recipe)).toContainEqual(
      expect.objectContaining({
        layers: [expect.objectContaining({ units: 8 }), expect.anything()],
        optimizer: expect.objectContaining({ learningRate: 0.003 }),
      }),
    );
  });

  test("can be cancelled", async () => {
    const signal = AbortSignal.timeout(200);
    const errors = await Promise.all([
      refusal(crossValidate(data, endlessRecipe, { signal })),
      refusal(search(data, endlessRecipe, { signal })),
    ]);
    expect(errors.map(({ code }) => code)).toEqual(["aborted", "aborted"]);
  });
});

test.each<[string, (data: Data, test: Data) => Promise<unknown>]>([
  ["train", (data, test) => train(data, sideRecipe, { test, folds: 2, refit: true })],
  ["createRun", (data, test) => createRun(data, sideRecipe, { test })],
  ["crossValidate", (data) => crossValidate(data, sideRecipe, { folds: 2 })],
  ["search", (data, test) => search(data, sideRecipe, { test })],
  ["plan", (data, test) => plan(data, sideRecipe, { test })],
])("%s finishes though its data is disposed meanwhile", async (_, begin) => {
  const [own, test] = await Promise.all([loadData(rows), loadData(rows.slice(0, 30))]);
  const begun = begin(own, test);
  own.dispose();
  test.dispose();
  await expect(begun).resolves.toBeDefined();
  expect((await refusal(begin(own, test))).code).toBe("disposed");
});

test("a plan is what training then does", async () => {
  const planned = await plan(data, sideRecipe);
  expect(planned.inputNames).toEqual(["a", "b"]);
  expect(planned.layers.map(({ parameters }) => parameters)).toEqual([12, 5]);
  expect(planned.recipe).toEqual((await train(data, sideRecipe)).recipe);
});

test.each(["0.30000000000000004", "1E-7", "2.5e+0", "4.9e-324", "1e-999", "0.1234567890123456789"])(
  "%s in a recipe is the number that JavaScript reads",
  async (text) => {
    expect((await plan(data, `{"target": "side", "l2": ${text}}`)).recipe.l2).toBe(Number(text));
  },
);

const linear = [
  { type: "dense", units: 8, activation: "linear" } as const,
  { type: "dense", units: 1, activation: "linear" } as const,
];
const reckless = {
  target: "sum",
  layers: linear,
  optimizer: { type: "sgd", learningRate: 100 } as const,
};

test.each<[string, () => Promise<unknown>, string, RegExp]>([
  ["an unknown target", () => train(data, { target: "sid" }), "unknown-column", /"side"/],
  ["an unknown key", () => train(data, '{"target":"side","epoch":1}'), "bad-recipe", /"epochs"/],
  ["broken JSON", () => train(data, '{\n"target": side}'), "bad-recipe", /line 2/],
  ["a number past any double", () => train(data, '{"l2": 1e999}'), "bad-recipe", /too large/],
  ["too many folds", () => crossValidate(data, sideRecipe, { folds: 201 }), "bad-recipe", /201/],
  ["half a fold", () => crossValidate(data, sideRecipe, { folds: 2.5 }), "bad-argument", /2\.5/],
  ["no threads", () => train(data, sideRecipe, { threads: 0 }), "bad-argument", /threads/],
  [
    "a stray option",
    () => train(data, sideRecipe, { epochs: 2 } as never),
    "bad-argument",
    /"epochs"/,
  ],
  ["a bare count", () => crossValidate(data, sideRecipe, 3 as never), "bad-argument", /folds/],
  ["a bare row", () => data.read(3 as never), "bad-argument", /list/],
  ["a missing await", () => train(loadData(rows) as never), "bad-argument", /await/],
  ["a promised recipe", () => train(data, Promise.resolve({}) as never), "bad-argument", /await/],
  ["no callback", () => search(data, {}, { onTrial: 1 as never }), "bad-argument", /onTrial/],
  ["a wild rate", () => train(data, reckless), "diverged", /rate/i],
  ["a search that only diverges", () => search(data, reckless), "diverged", /rate/i],
  ["another file as a model", () => loadModel(new Blob(["a,b\n1,2\n"])), "bad-model", /model/],
  ["a row past the end", () => data.read([200]), "bad-argument", /200/],
  ["a negative row", () => data.read([-1]), "bad-argument", /-1/],
])("%s is refused, and the engine goes on", async (_, attempt, code, message) => {
  const error = await refusal(attempt());
  expect(error).toBeInstanceOf(NetlingError);
  expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
  expect(await data.read([0])).toMatchObject([{ a: 0, b: 1 }]);
});
