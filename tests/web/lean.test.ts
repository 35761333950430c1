// The lean binary answers as a full one does, and hands over to one without a trace.
import { cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as full from "netling";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { distDir } from "../../tools/setup/paths.ts";
import { namedValues, type Schema, variants } from "../../web/elements/shared/schema.ts";
import { preferLean } from "../../web/engine/prefer-lean.ts";
import { Journal } from "../../web/engine/worker/journal.ts";
import { temporaryFolder } from "../support/command.ts";
import { refusal } from "../support/engine.ts";

type Engine = typeof full;

/** A second engine, which has a full binary only once `supplyFull` has put it there. */
const folder = temporaryFolder();
const isFull = (path: string) => /(plain|relaxed)(-threads)?\.wasm$/.test(path);
cpSync(distDir, folder, { recursive: true, filter: (path) => !/\/(data|studio)$/.test(path) });
cpSync(join(distDir, "../package.json"), join(folder, "package.json"));
const lean: Engine = await import(pathToFileURL(join(folder, "netling.js")).href);

function supplyFull(): void {
  cpSync(join(distDir, "engine"), join(folder, "engine"), { recursive: true });
}

beforeEach(() => {
  lean.configureEngine();
  const files = readdirSync(join(folder, "engine"));
  for (const file of files.filter(isFull)) rmSync(join(folder, "engine", file));
});

async function toy(engine: Engine, name: string, changes: full.Recipe = {}) {
  const options = { size: undefined, [preferLean]: engine === lean };
  const { data, recipe } = await engine.loadPreset(name, options);
  return engine.createRun(data, { ...recipe, ...changes });
}

/** All that the views of a toy show. */
async function shown(run: full.Run) {
  const { seconds, examplesPerSecond, ...progress } = run.progress;
  const [x, y] = run.signature.columns.map(({ name }) => ({ column: name, min: -2, max: 2 }));
  return {
    progress,
    plan: [run.recipe, run.signature, run.rows, run.data.columns, run.data.notes],
    rows: await run.data.read([0, 3]),
    weights: await run.weights(),
    neurons: await run.neurons(),
    history: await run.history(),
    threshold: await run.threshold(),
    scores: await run.scores("train"),
    outcomes: await run.outcomes("train", { limit: 100 }),
    answers: await run.predict(run.data),
    surface: x && y && (await run.surface({ x, y, size: 25, neurons: true })),
    report: await run.report(),
  };
}

/** Uses each control that a reader has, and gives what the views showed on the way. */
async function play(run: full.Run) {
  const seen = [await shown(run)];
  await run.step(40);
  await run.set({ learningRate: 0.1, l2: run.recipe.optimizer?.type === "mutation" ? 0 : 0.001 });
  await run.step(7);
  await run.replay();
  await run.step(45);
  await run.setBias("y1", 0.5);
  await run.step(3);
  seen.push(await shown(run));
  await run.reseed(undefined, { keepSplit: true });
  await run.set({ epochs: 20 });
  await run.step(100_000);
  return [...seen, await shown(run)];
}

const toys = full.presets.filter(({ kind }) => kind === "toy").map(({ name }) => name);

/** Fails, with the name of the missing function, unless the lean binary alone gives the full one's bits. */
async function expectSameInLean(name: string, changes?: full.Recipe) {
  // A worker's console writes to this thread's output.
  const output = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  onTestFinished(() => output.mockRestore());
  const seen = await toy(lean, name, changes).then(play).catch(String);
  const wanted = await play(await toy(full, name, changes));
  const left = output.mock.calls.map(([text]) => String(text)).filter((it) => it.includes("lean"));
  expect(left, "Add the source that a toy needs to cmake/lean.cmake").toEqual([]);
  expect(seen).toEqual(wanted);
}

test.each(toys)("%s needs only the lean binary, and gives the same bits", (name) =>
  expectSameInLean(name),
);

const output = { type: "dense", units: 1, activation: "sigmoid" } as const;
const hidden = (activation: string) => ({ type: "dense", units: 5, activation }) as const;
const { properties } = (await full.recipeSchema()) as Schema;
const denseSettings = variants(properties?.layers?.items).get("dense")?.properties;
const activations = namedValues(denseSettings?.activation) as string[];
const smooth = activations.filter((name) => !["step", "softmax"].includes(name));

/** Muon is for large networks, and takes a full binary. */
const toyOptimisers = [...variants(properties?.optimizer).keys()].filter((type) => type !== "muon");

test.each<[string, object]>([
  ["every activation", { layers: [...smooth.map(hidden), output] }],
  ["dropout", { layers: [hidden("relu"), { type: "dropout", rate: 0.2 }, output] }],
  ["two outputs", { layers: [hidden("tanh"), { ...output, units: 2, activation: "softmax" }] }],
  ["derived inputs", { derived: [{ type: "product", of: ["x", "y"] }] }],
  ["penalties and clipping", { l1: 0.001, clipNorm: 1, classWeights: "balanced" }],
  ...toyOptimisers.map((type): [string, object] => [
    `the optimiser ${type}`,
    { optimizer: { type } },
  ]),
  ["a cosine schedule", { schedule: { type: "cosine" } }],
])("so does a toy with %s", (_, changes) => expectSameInLean("circle", changes));

test("a function that the lean binary lacks is named", async () => {
  const groups = { split: { validation: 0.2, test: 0.2 } };
  const failure = await expectSameInLean("circle", groups).catch((error) => error);
  expect(failure.actual[0]).toMatch(/holdRun.*missing function.*find_/);
});

test.each(toys)("the numbers of %s give the plan that its rows give", async (name) => {
  const { data, recipe } = await full.loadPreset(name);
  const rows = await data.read(Array.from({ length: data.rows }, (_, row) => row));
  expect(await full.plan(data, recipe)).toEqual(await full.plan(rows, recipe));
});

/** Runs that have been edited, changed and ended in several ways, by turns. */
async function eventful(engine: Engine) {
  const edited = await toy(engine, "xor");
  const stopping = await toy(engine, "moons", { earlyStopping: { patience: 2 } });
  const diverging = await toy(engine, "surface", { optimizer: { type: "sgd" } });
  const gone = await toy(engine, "circle");
  for (const it of [gone, gone.data]) it.dispose();
  const runs = [edited, stopping, diverging];
  for (const steps of [30, 1, 59]) for (const run of runs) await run.step(steps);
  // The worker does not repeat what only reads, so that must leave no trace.
  for (const run of runs) await shown(run);
  await edited.setWeight("x1", "h1.1", 2);
  await edited.set({ learningRate: 0.5 });
  await diverging.set({ learningRate: 1e6 });
  for (const run of runs) await run.step(200);
  expect(diverging.progress.state).toBe("diverged");
  return runs;
}

test("every run goes on in the full binary as if it had begun there", async () => {
  const [moved, native] = [await eventful(lean), await eventful(full)];
  supplyFull();
  // A call that waits for the full binary keeps its place before later ones.
  const ends = (runs: full.Run[]) =>
    Promise.all(runs.flatMap((run) => [run.checkpoint(), run.step(50).then(() => shown(run))]));
  expect(await ends(moved)).toEqual(await ends(native));
});

test.each<[string, full.Recipe]>([
  ["a layer that it lacks", { layers: [{ type: "batchNorm" }, { type: "dense", units: 2 }] }],
  ["the default network", { layers: undefined, optimizer: undefined }],
  ["the search for groups", { split: { validation: 0.2, test: 0.2 } }],
])("a recipe with %s moves to the full binary", async (_, changes) => {
  await expect(toy(lean, "circle", changes)).rejects.toThrow(/wasm/);
  supplyFull();
  const [moved, native] = [await toy(lean, "circle", changes), await toy(full, "circle", changes)];
  for (const run of [moved, native]) await run.step(20);
  expect(await moved.report()).toEqual(await native.report());
});

test("a run that needs more in the middle of a step loses none of its steps", async () => {
  supplyFull();
  // Wide layers skip their zeros, with a kernel that no toy needs.
  const wide = { ...hidden("relu"), units: 64 };
  const changes = { layers: [wide, wide, output] } as full.Recipe;
  const [moved, native] = [await toy(lean, "circle", changes), await toy(full, "circle", changes)];
  for (const run of [moved, native]) await Promise.all([run.step(300), run.step(5)]);
  expect(await shown(moved)).toEqual(await shown(native));
});

test("a refusal is worded by the full binary, and costs nothing while that is missing", async () => {
  const [run, other, native] = [
    await toy(lean, "xor"),
    await toy(lean, "xor"),
    await toy(full, "xor"),
  ];
  await run.step(100);
  await other.start({ stepsPerSecond: 8000 });
  expect((await refusal(run.scores("test"))).message).toMatch(/wasm/);
  expect((await other.settled()).state).toBe("done");
  await run.step(100);
  await native.step(200);
  expect(await shown(run)).toEqual(await shown(native));

  supplyFull();
  expect(await refusal(run.scores("test"))).toEqual(await refusal(native.scores("test")));
  await native.step(3800);
  expect(await shown(other)).toEqual(await shown(native));
});

test("a journal forgets what is released, but not the data under a run", () => {
  const journal = new Journal();
  const repeated = () => {
    const calls: string[] = [];
    journal.repeatIn((name, [id]) => calls.push(`${name} ${id}`));
    return calls;
  };
  journal.add("holdNumbers", [1], 1);
  for (const id of [2, 3]) journal.add("holdRun", [id, "{}", { data: 1 }], 1);
  for (const id of [2, 3, 2]) journal.addSteps(id, 10, 100);
  journal.release(1);
  journal.release(3);
  expect(repeated()).toEqual(["holdNumbers 1", "holdRun 2", "advance 2", "release 1"]);
  expect(journal.milliseconds).toBe(202);
  journal.release(2);
  expect(repeated()).toEqual([]);
});
