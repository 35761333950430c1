// The lean binary answers as a full one does, and hands over to one without a trace.
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as full from "netling";
import { beforeEach, expect, test } from "vitest";
import { distDir } from "../../tools/setup/paths.ts";
import { preferLean } from "../../web/engine/prefer-lean.ts";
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
  rmSync(join(folder, "engine"), { recursive: true });
  const filter = (path: string) => !isFull(path);
  cpSync(join(distDir, "engine"), join(folder, "engine"), { recursive: true, filter });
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

// If a function is missing from the lean binary, the output of this test names it.
test.each(toys)("%s needs only the lean binary, and gives the same bits", async (name) => {
  expect(await play(await toy(lean, name))).toEqual(await play(await toy(full, name)));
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
  (await toy(engine, "circle")).dispose();
  const runs = [edited, stopping, diverging];
  for (const steps of [30, 1, 59]) for (const run of runs) await run.step(steps);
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
  ["the search for groups", { split: { validation: 0.2, test: 0.2 } }],
])("a recipe with %s moves to the full binary", async (_, changes) => {
  await expect(toy(lean, "circle", changes)).rejects.toThrow(/wasm/);
  supplyFull();
  const [moved, native] = [await toy(lean, "circle", changes), await toy(full, "circle", changes)];
  for (const run of [moved, native]) await run.step(20);
  expect(await moved.report()).toEqual(await native.report());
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
