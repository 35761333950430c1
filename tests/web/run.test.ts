import {
  createRun,
  crossValidate,
  loadData,
  loadModel,
  type Progress,
  plan,
  type Run,
  train,
} from "netling";
import { expect, test } from "vitest";
import { endlessRecipe, refusal, sampleRows, sideRecipe } from "../support/engine.ts";

const data = await loadData(sampleRows());

function reaches(run: Run, step: number): Promise<void> {
  return new Promise((resolve) =>
    run.addEventListener("progress", () => run.progress.step >= step && resolve()),
  );
}

test("stepping, pacing and pausing end in the weights of an unbroken run", async () => {
  const run = await createRun(data, sideRecipe);
  expect(run.progress).toMatchObject({ state: "ready", step: 0, epochs: 20 });
  await run.step(7);
  expect(run.progress).toMatchObject({ state: "paused", step: 7, examples: 70 });

  await run.start({ stepsPerSecond: 10 });
  expect(run.progress.state).toBe("running");
  await reaches(run, 10);
  await run.pause();
  const { step } = run.progress;
  await new Promise((resolve) => setTimeout(resolve, 60));
  expect(run.progress).toMatchObject({ state: "paused", step });

  run.start();
  expect(await run.settled()).toMatchObject({ state: "done", step: 240 });
  expect(await run.weights()).toEqual(await (await train(data, sideRecipe)).weights());
});

test("a paced run is never ahead of its pace, and takes up a new one at once", async () => {
  const run = await createRun(data, sideRecipe);
  const began = performance.now();
  await run.start({ stepsPerSecond: 50 });
  await reaches(run, 10);
  expect(run.progress.step).toBeLessThanOrEqual(1 + (50 * (performance.now() - began)) / 1000);
  await run.start({ stepsPerSecond: 0.001 });
  await run.start();
  expect((await run.settled()).state).toBe("done");
  expect((await refusal(run.start({ stepsPerSecond: 0 }))).code).toBe("bad-argument");
});

test("many steps are exact, and a pause ends them early", async () => {
  const run = await createRun(data, endlessRecipe);
  await run.step(150_001);
  expect(run.progress).toMatchObject({ state: "paused", step: 150_001 });
  const stepping = run.step(10_000_000);
  await run.pause();
  await stepping;
  expect(run.progress.step).toBeLessThan(10_150_001);
  run.dispose();
});

test("steps that are asked for while others are being taken add to them", async () => {
  const run = await createRun(data, endlessRecipe);
  await Promise.all([run.step(100_000), run.step(100_000), run.step()]);
  expect(run.progress).toMatchObject({ state: "paused", step: 200_001 });
  run.dispose();
});

test.each([
  ["typed", sampleRows(1)],
  ["in a file", new Blob(["a,b\n0,1\n"])],
  ["held", data],
])("rows that are %s are answered before a later call changes the weights", async (_, rows) => {
  const run = await createRun(data, sideRecipe);
  const before = await run.predict(rows);
  const [early, , , late] = await Promise.all([
    run.predict(rows),
    refusal(run.predict(7 as never)),
    run.step(100),
    run.predict(rows),
  ]);
  expect(early).toEqual(before);
  expect(late).toEqual(await run.predict(rows));
  expect(late).not.toEqual(before);
});

test("an option that a view would pass over is refused", async () => {
  const run = await createRun(data, sideRecipe);
  const attempts = [
    run.scores("test", { treshold: 0.9 } as never),
    run.scores("test", { threshold: Number.NaN }),
    run.curves("test", "above" as never),
    run.outcomes("test", 10 as never),
    run.trace({ row: 1 } as never),
  ];
  const errors = await Promise.all(attempts.map(refusal));
  expect(errors.map(({ code }) => code)).toEqual(attempts.map(() => "bad-argument"));
});

test("runs take turns, and questions are answered meanwhile", async () => {
  const runs = await Promise.all([1, 2, 3].map(() => createRun(data, endlessRecipe)));
  const order: Run[] = [];
  for (const run of runs) run.addEventListener("progress", () => order.push(run));
  await Promise.all(runs.map((run) => run.start()));
  order.length = 0;
  await expect.poll(() => order.length).toBeGreaterThan(30);
  for (const run of runs) expect(order.filter((one) => one === run).length).toBeGreaterThan(5);
  expect((await runs[0]?.predict([{ a: 1, b: 1 }]))?.[0]?.label).toBe("above");

  const waits = runs.map((run) => run.settled());
  for (const run of runs) run.dispose();
  expect((await Promise.all(waits)).map(({ state }) => state)).not.toContain("running");
});

test("replay repeats a run, and reseed makes another", async () => {
  const run = await createRun(data, sideRecipe);
  await run.step(30);
  const first = await run.weights();
  await run.replay();
  expect(run.progress).toMatchObject({ state: "ready", step: 0, seconds: 0 });
  await run.step(30);
  expect(await run.weights()).toEqual(first);
  await run.reseed(99);
  expect(run.recipe.seed).toBe(99);
  await run.step(30);
  expect(await run.weights()).not.toEqual(first);
  await expect(run.reseed(Number.NaN)).rejects.toMatchObject({ code: "bad-argument" });
});

test("predictions keep their labels when the caller reorders the signature's", async () => {
  const run = await createRun(data, sideRecipe);
  const before = await run.predict(data);
  run.signature.labels.reverse();
  expect(await run.predict(data)).toEqual(before);
});

test("a live setting shows in the recipe, and more epochs reopen a finished run", async () => {
  const run = await createRun(data, sideRecipe);
  await run.step(1000);
  expect(run.progress.state).toBe("done");
  await run.set({ epochs: 21, learningRate: 0.001 });
  expect(run.recipe).toMatchObject({ epochs: 21, optimizer: { learningRate: 0.001 } });
  await run.start();
  expect(await run.settled()).toMatchObject({ state: "done", step: 252 });
  expect((await refusal(run.set({ learningRate: -1 }))).message).toMatch(/learningRate/);
});

test("a replay and a saved model's recipe repeat a run whose settings changed", async () => {
  const run = await createRun(data, sideRecipe);
  await run.step(31);
  await run.set({ learningRate: 0.5, batchSize: 7 });
  await run.step(10_000);
  const weights = await run.weights();
  const { recipe } = await loadModel(await (await run.model()).save());
  expect(await (await train(data, recipe)).weights()).toEqual(weights);
  await run.replay();
  await run.step(10_000);
  expect(await run.weights()).toEqual(weights);

  const { rows } = await run.outcomes("test");
  await run.reseed(undefined, { keepSplit: true });
  expect((await run.outcomes("test")).rows).toEqual(rows);
});

test("a run's model takes folds into its report", async () => {
  const run = await createRun(data, sideRecipe);
  const folds = await crossValidate(data, sideRecipe, { folds: 2 });
  expect(await (await run.model({ folds })).summary()).toContain("2 folds");
  expect((await refusal(run.model({ folds: 2 as never }))).code).toBe("bad-argument");
});

test("a checkpoint resumes to the same bits", async () => {
  const run = await createRun(data, sideRecipe);
  await run.step(101);
  const resumed = await createRun(data, sideRecipe, { resume: await run.checkpoint() });
  expect(resumed.progress).toMatchObject({ state: "paused", step: 101 });
  await Promise.all([run.step(1000), resumed.step(1000)]);
  expect(await resumed.weights()).toEqual(await run.weights());

  const finished = await createRun(data, {}, { resume: await run.checkpoint() });
  expect(finished.progress.state).toBe("done");
  expect(await finished.history()).toEqual(await run.history());
});

test("an edit or a traced step is announced before its call returns", async () => {
  const run = await createRun(data, sideRecipe);
  const seen: Progress[] = [];
  run.addEventListener("progress", (event) => seen.push((event as CustomEvent<Progress>).detail));
  await run.setBias("y1", 0.5);
  expect(seen).toHaveLength(1);
  const trace = await run.trace({ apply: true });
  expect(seen.at(-1)?.step).toBe(1);
  const bias = trace.layers.at(-1)?.neurons[0]?.bias;
  expect(bias?.before).toBe(0.5);
  expect((await run.neurons()).at(-1)?.neurons[0]?.bias).toBeCloseTo(bias?.after ?? NaN, 6);
});

test("its views agree with one another", async () => {
  const run = await createRun(data, sideRecipe);
  await run.step(20);
  const { rows, actual, predicted, probabilities } = await run.outcomes("test");
  const right = actual.filter((label, row) => label === predicted[row]).length;
  expect((await run.scores("test")).accuracy).toBeCloseTo(right / 40, 6);
  expect((await run.report()).test).toEqual(await run.scores("test"));
  expect((await run.outcomes("train", { limit: 10 })).rows).toHaveLength(10);
  const { encoded } = await plan(data, sideRecipe);
  const { inputs = [] } = await run.outcomes("train", { inputs: true });
  expect(inputs.slice(0, encoded.flat().length)).toEqual(Float32Array.from(encoded.flat()));
  expect((await run.curves("test")).recall.at(-1)).toBe(1);
  expect((await run.importance()).map(({ column }) => column).sort()).toEqual(["a", "b"]);
  expect((await run.statistics()).map(({ layer }) => layer)).toEqual([0, 1]);

  const [first] = await (await run.model()).predict(await data.read(rows.slice(0, 1)));
  expect(Object.values(first?.probabilities ?? {})[1]).toBeCloseTo(probabilities[1] ?? NaN, 6);

  const side = (column: string) => ({ column, min: -1, max: 1 });
  const surface = await run.surface({ x: side("a"), y: side("b"), size: 3, neurons: true });
  expect(surface.layers?.map(({ shape }) => shape)).toEqual([
    [9, 4],
    [9, 1],
  ]);
  const [hidden] = await run.activations([{ a: -1, b: -1 }]);
  expect(hidden?.values[0]).toBeCloseTo(surface.layers?.[0]?.values[0] ?? NaN, 5);
});
