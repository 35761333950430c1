// Pretrained bases through the API and the command, with their real weights.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  baseInfo,
  configureEngine,
  createRun,
  crossValidate,
  type Data,
  loadBase,
  loadData,
  loadModel,
  type Model,
  type Prediction,
  type Progress,
  plan,
  type Recipe,
  search,
  train,
} from "netling";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { netlingIn, temporaryFolder } from "../support/command.ts";
import { refusal, sampleRows } from "../support/engine.ts";
import {
  antsAndBees,
  hasWeights,
  hubPath,
  inTurn,
  sending,
  serveHub,
  weightsPath,
  writeShapes,
} from "../support/hub.ts";
import { runOnnx } from "../support/onnx.ts";
import { startPython } from "../support/python.ts";
import type { Site } from "../support/server.ts";

const folder = temporaryFolder();
const [shapes, unseen] = [join(folder, "shapes"), join(folder, "unseen")];
const netling = netlingIn(folder);
let hub: Site;
let data: Data;

beforeAll(async () => {
  hub = await serveHub();
  vi.stubEnv("HF_ENDPOINT", hub.url);
  vi.stubEnv("NETLING_BASES", join(folder, "kept"));
  await writeShapes(shapes, 10);
  await writeShapes(unseen, 5, 100);
  data = await loadData(shapes);
});
afterAll(() => hub.close());

/** Later commands are as on a machine that has never had a base. */
const forgetBases = (name: string) => vi.stubEnv("NETLING_BASES", join(folder, name));

function expectAlike(found: Prediction[], expected: Prediction[], tolerance: number) {
  expect(found.length).toBe(expected.length);
  for (const [row, { probabilities }] of expected.entries()) {
    const difference = (found[row]?.probabilities?.ring ?? 9) - (probabilities?.ring ?? 0);
    expect(Math.abs(difference)).toBeLessThan(tolerance);
  }
}

const rightShare = (answers: Prediction[]) =>
  answers.filter(({ file, label }) => file?.includes(`${label}`)).length / answers.length;

test("a plan names the base and its checksum, and downloads nothing", async () => {
  const planned = await plan(data, { base: "large" });
  expect(planned.recipe.base).toEqual({
    name: "facebook/dinov2-small",
    sha256: expect.stringMatching(/^[0-9a-f]{64}$/),
    unfreeze: 0,
  });
  expect(planned.rows.validation).toBe(0);
  expect((await plan(data, { base: "large", earlyStopping: true })).rows.validation).toBe(3);
  expect(planned.parameters).toBe((planned.base?.features ?? 0) + 1);
  expect((await plan(data, planned.recipe)).recipe).toEqual(planned.recipe);
  expect((await plan(data, { base: "none" })).recipe).toEqual((await plan(data)).recipe);
  expect(await baseInfo("small")).toMatchObject({
    address: hub.url + hubPath("small"),
    isAtHand: false,
  });
  expect(hub.requests).toEqual([]);
});

test.each<[Recipe["base"], string, RegExp]>([
  ["smal", "base", /Did you mean "small"/],
  ["./nowhere.safetensors", "base", /no such file/],
  [{}, "base", /neither a name nor a file/],
  [{ name: "resnet" }, "base.name", /not known/],
  [{ name: "small", sha256: "../secret" }, "base.sha256", /hexadecimal/],
  [{ name: "small", sha256: "0".repeat(64) }, "base", /not on this machine/],
  [{ name: "small", unfreeze: 50 }, "base.unfreeze", /at most 15/],
])("the base %j is refused before any download", async (base, path, message) => {
  const error = await refusal(train(data, { base }));
  expect([error.path, error.message]).toEqual([path, expect.stringMatching(message)]);
  expect(hub.requests).toEqual([]);
});

test.each<[string, Recipe]>([
  ["augmentation", { base: "small", augmentation: true }],
  ["augmentation", { base: { name: "small", unfreeze: 1 }, augmentation: true }],
  ["pictureSize", { base: "small", pictureSize: 64 }],
])("%s is refused with a base, before any download", async (path, recipe) => {
  expect([(await refusal(train(data, recipe))).path, hub.requests]).toEqual([path, []]);
});

test("a table takes no base, and an engine can be told to download none", async () => {
  expect((await refusal(train(sampleRows(), { target: "side", base: "small" }))).path).toBe("base");
  configureEngine({ downloadBases: false });
  const error = await refusal(train(data, { base: "small" }));
  configureEngine();
  expect([error.code, error.path, hub.requests]).toEqual(["download-failed", "base", []]);
});

test("a file that is no base is refused", async () => {
  const other = await train(sampleRows(), { target: "side", epochs: 1, members: 1 });
  expect((await refusal(loadBase(await other.save()))).message).toMatch(/without a base/);
  expect((await refusal(loadBase(new Blob(["<html>Not found</html>"])))).code).toBe("bad-model");
});

describe.skipIf(!hasWeights)("with the real weights", () => {
  let model: Model;
  const heard: Progress[] = [];
  const stagesOf = async (work: (onProgress: (progress: Progress) => void) => Promise<unknown>) => {
    const stages = new Set<string>();
    await work(({ stage }) => stage && stages.add(stage));
    return [...stages];
  };

  beforeAll(async () => {
    const broken = [sending("small", "cut"), sending("small", "changed")];
    hub.routes[hubPath("small")] = inTurn(...broken, sending("small"));
    hub.routes[hubPath("small").replace("main", "96f46a1c52932f27492dff66c72378eb99b443a7")] =
      sending("small");
    model = await train(data, { base: "small" }, { onProgress: (each) => heard.push(each) });
  });

  test("a model goes on with new pictures, and the earlier ones stay familiar", async () => {
    const more = await loadData(unseen);
    let next = model;
    const stages = await stagesOf(async (onProgress) => {
      next = await train(more, { base: "small" }, { from: model, onProgress });
    });
    expect(stages).toContain("features");
    expect(next.recipe.base).toEqual(model.recipe.base);
    const answers = await next.predict(data);
    expect(rightShare(answers)).toBe(1);
    expect(answers.filter(({ unfamiliar }) => unfamiliar)).toEqual([]);
    expect((await refusal(train(more, { base: "large" }, { from: model }))).path).toBe("base");
    expect((await refusal(model.local())).remedy).toMatch(/Use predict/);
  });

  test("a broken download is said and made again, and what is kept has its checksum", async () => {
    expect(heard.flatMap(({ message }) => message ?? [])).toEqual([
      expect.stringMatching(/broke off\. Trying again/),
      expect.stringMatching(/does not match its checksum\. Trying again/),
    ]);
    expect(heard.findLast(({ stage }) => stage === "features")?.stageDone).toBe(1);
    const sha256 = createHash("sha256")
      .update(readFileSync(weightsPath("small")))
      .digest("hex");
    expect(model.recipe.base).toMatchObject({ sha256 });
    const kept = readFileSync(join(folder, "kept", `${sha256}.safetensors`));
    expect(createHash("sha256").update(kept).digest("hex")).toBe(sha256);
  });

  test("ten pictures a class are enough, however the new ones arrive", async () => {
    const answers = await model.predict(unseen);
    expect(rightShare(answers)).toBeGreaterThanOrEqual(0.9);
    const byFile = (all: Prediction[]) =>
      Object.fromEntries(all.map(({ file, probabilities }) => [file, probabilities]));
    expect(byFile(await model.predict(await loadData(unseen)))).toEqual(byFile(answers));
    expect(model.report.notes.join()).toContain("mobilenetv3");
  });

  test("later runs, folds and the search compute and download nothing again", async () => {
    const asked = hub.requests.length;
    const recipe = { base: "small", effort: "quick" } as const;
    expect(
      await stagesOf((onProgress) => train(data, recipe, { onProgress, refit: true })),
    ).toEqual(["refit"]);
    expect((await crossValidate(data, recipe, { folds: 4 })).mean.accuracy).toBeGreaterThan(0.8);
    expect((await search(data, recipe)).length).toBeGreaterThan(1);
    expect(hub.requests.length).toBe(asked);
  });

  test("the same bits come from kept features, from helpers and from one thread", async () => {
    const weightsOf = async (source: string | Data) =>
      (await train(source, { base: weightsPath("small") })).weights();
    expect(await weightsOf(shapes)).toEqual(await model.weights());
    forgetBases("one-thread");
    configureEngine({ threads: 1 });
    expect(await weightsOf(data)).toEqual(await model.weights());
    configureEngine();
  });

  test("features can be cancelled, and those that were done are kept", async () => {
    forgetBases("cancelled");
    const fresh = await loadData(shapes);
    const controller = new AbortController();
    const onProgress = ({ stage }: Progress) => stage === "features" && controller.abort();
    const stopped = createRun(fresh, { base: "small" }, { onProgress, signal: controller.signal });
    expect((await refusal(stopped)).code).toBe("aborted");
    expect(await (await train(fresh, { base: "small" })).weights()).toEqual(await model.weights());
  });

  test("pictures may come as an array of floats", async () => {
    const shape = [64, 64, 3];
    const { pixels } = await data.pictures([0, 1, 2, 10, 11, 12], shape);
    const x = Float32Array.from(pixels, (byte) => byte / 255);
    const rows = { x, y: Int32Array.of(0, 0, 0, 1, 1, 1), shape };
    const trained = await train(rows, { base: "small", split: { validation: 0, test: 0 } });
    expect((await trained.predict({ x, shape })).map(({ label }) => label).join("")).toBe("000111");
  });

  test("a picture unlike the training ones is pointed out", async () => {
    const { inputShape: shape } = model.signature;
    const size = shape.reduce((product, side) => product * side);
    const x = Float32Array.from({ length: size }, (_, at) => Math.abs(Math.sin(at * at)));
    const saved = await loadModel(await model.save());
    expect((await saved.predict({ x, shape }))[0]?.unfamiliar).toBe(true);
    expect((await saved.predict(unseen)).filter((each) => each.unfamiliar).length).toBeLessThan(3);
  });

  test.each([0, 1])("a checkpoint resumes exactly, with %i blocks unfrozen", async (unfreeze) => {
    const recipe = { base: { name: "small", unfreeze }, epochs: 3, batchSize: 8 };
    const run = await createRun(data, recipe);
    await run.step(2);
    const [whole, light] = [await run.checkpoint(), await run.checkpoint({ withBase: false })];
    await run.step(100);
    const expected = await run.predict(unseen);
    expect(whole.length - light.length).toBeGreaterThan(1e7);
    for (const resume of [whole, light]) {
      expect(await (await train(data, {}, { resume })).predict(unseen)).toEqual(expected);
    }
    const resumed = await createRun(data, {}, { resume: whole });
    await resumed.replay();
    await resumed.step(100);
    expect(await resumed.predict(unseen)).toEqual(expected);
    expect((await refusal(loadModel(light))).message).toMatch(/without its base/);
    expect((await refusal(train(data, { base: "large" }, { resume: light }))).path).toBe("base");
  });

  describe("exports", () => {
    let python: Awaited<ReturnType<typeof startPython>>;
    beforeAll(async () => {
      python = await startPython();
    });
    afterAll(() => python.stop());

    test.each<Recipe>([
      { base: "small" },
      { base: { name: "small", unfreeze: 1 }, epochs: 2, members: 2 },
      { base: { name: "large", unfreeze: 1 }, epochs: 2 },
    ])("hold the base and agree with predict: %j", async (recipe) => {
      const few = join(folder, "few");
      await writeShapes(few, 2);
      const trained = await train(few, { ...recipe, split: { validation: 0, test: 0 } });
      const shape = trained.signature.inputShape;
      const { pixels } = await (await loadData(unseen)).pictures([0], shape);
      const rows = { x: Float32Array.from(pixels, (byte) => byte / 255), shape };
      const expected = await trained.predict(rows);
      // The engine multiplies in 16-bit integers, and the exports in float32.
      const onnx = await runOnnx(await trained.toOnnx(), rows);
      expectAlike(onnx.predictions, expected, 0.005);
      expect(onnx.metadata.notes).toContain(`to ${shape[1]} wide and ${shape[0]} high`);
      const image = `np.array(rows, dtype=np.uint8).reshape(1, ${shape})`;
      const [answers] = await python.predict(trained, [[...pixels]], image);
      expectAlike(answers as Prediction[], expected, 0.005);
    });
  });

  test("the command trains with a base, and its model needs no hub", async () => {
    forgetBases("command");
    const before = hub.requests.length;
    const trainIt = () =>
      netling("train", shapes, "--base", "small", "--out", "shapes.safetensors");
    expect((await trainIt()).status).toBe(0);
    const kept = join(folder, "command");
    const file = readdirSync(kept).find((name) => name.endsWith(".safetensors")) as string;
    expect((await trainIt()).status).toBe(0);
    expect(hub.requests.length).toBe(before + 1);
    writeFileSync(join(kept, file), "damaged");
    expect((await trainIt()).status).toBe(0);
    expect(hub.requests.length).toBe(before + 2);

    forgetBases("offline");
    hub.routes[hubPath("small")] = (response) => void response.writeHead(503).end();
    const { stdout } = await netling("predict", "shapes.safetensors", unseen);
    expect(stdout).toMatch(/^file,prediction,probability_cross,probability_ring,unfamiliar\n/);
    expect(hub.requests.length).toBe(before + 2);
    const failed = await trainIt();
    expect([failed.status, failed.stderr]).toEqual([
      1,
      expect.stringMatching(/503.*Try again later/s),
    ]);
  });

  test.skipIf(!antsAndBees)("small tells real ants from bees", async () => {
    const { report } = await train(antsAndBees as string, { base: weightsPath("small") });
    expect(report.test?.accuracy).toBeGreaterThanOrEqual(0.92);
  });
});
