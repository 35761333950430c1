// The engine's life under Node: crashes, memory, and the end of the process.
import type { Worker } from "node:worker_threads";
import { configureEngine, createRun, crossValidate, engineInfo, loadData, train } from "netling";
import { afterEach, expect, test } from "vitest";
import { endlessRecipe, refusal, runScript, sampleRows, sideRecipe } from "../support/engine.ts";

const workers: Worker[] = [];
process.on("worker", (worker) => workers.push(worker));
const alive = () => workers.filter((worker) => worker.threadId > 0);

afterEach(async () => {
  configureEngine();
  await expect.poll(alive).toEqual([]);
});

test("after the worker dies, nothing hangs, and data and models still work", async () => {
  const data = await loadData(sampleRows());
  const model = await train(data, sideRecipe);
  await model.setBias("y1", 3);
  const before = await model.predict(data);
  const run = await createRun(data, endlessRecipe);
  await run.start();
  const training = refusal(train(data, endlessRecipe));
  await run.history();

  await alive()[0]?.terminate();
  expect(await run.settled()).toMatchObject({
    state: "failed",
    message: expect.stringMatching(/worker stopped/),
  });
  expect((await training).code).toBe("engine-failed");
  expect((await refusal(run.step())).code).toBe("engine-failed");

  expect(await model.predict(data)).toEqual(before);
  expect((await train(data, sideRecipe)).report.test).toEqual(model.report.test);
  await run.replay();
  await run.step(5);
  expect(run.progress).toMatchObject({ state: "paused", step: 5 });
});

test("when a helper dies, the others train its fold", async () => {
  configureEngine({ threads: 2 });
  const data = await loadData(sampleRows());
  const slow = { ...sideRecipe, epochs: 8000 };
  let killed: Promise<number> | undefined;
  const onProgress = (share: number) => {
    if (share > 0.5) killed ??= alive()[1]?.terminate();
  };
  const folds = await crossValidate(data, slow, { folds: 6, onProgress });
  expect(await killed).toBe(1);
  expect(folds).toEqual(await crossValidate(data, slow, { folds: 6, threads: 1 }));
});

test("the engine says which binary it runs, and why", async () => {
  configureEngine({ simd: "plain", threads: 1 });
  expect(await engineInfo()).toMatchObject({
    simd: "plain",
    threads: 1,
    reason: "Plain SIMD, as it was asked for; one thread, as one was asked for.",
  });
  configureEngine({ threads: 2 });
  expect((await engineInfo()).threads).toBe(2);
});

test("a call starts no more threads than it asks for, or than the engine may use", async () => {
  const [x, y] = [new Float32Array(2 ** 21).fill(0.5), Int32Array.of(0, 1, 0, 1, 0, 1, 0, 1)];
  const large = { x, y, shape: [x.length / y.length] };
  const recipe = { layers: [{ type: "dense" as const, units: 2 }], epochs: 1 };
  /** Each thread that has started keeps a stack of 1 MiB. */
  async function started(most: number, threads: number) {
    configureEngine({ threads: most });
    await train(large, recipe, { threads });
    return Math.round((await engineInfo()).usedBytes / 2 ** 20);
  }
  expect([await started(4, 1), await started(4, 2), await started(3, 8)]).toEqual([0, 1, 2]);
});

test("memory stays flat over 1,000 rounds of train, cancel and dispose", async () => {
  const rows = sampleRows(40);
  async function round() {
    const data = await loadData(rows);
    const model = await train(data, { ...sideRecipe, epochs: 1 });
    await model.predict(rows.slice(0, 1));
    const controller = new AbortController();
    const options = { signal: controller.signal, onProgress: () => controller.abort() };
    await refusal(train(data, { ...sideRecipe, epochs: 200 }, options));
    await refusal(train(data, { target: "no such column" }));
    model.dispose();
    data.dispose();
  }
  for (let i = 0; i < 10; i++) await round();
  const before = await engineInfo();
  for (let i = 0; i < 1000; i++) await round();
  // Under 16 bytes a round, which is the least that one forgotten allocation would take.
  await expect
    .poll(async () => (await engineInfo()).usedBytes)
    .toBeLessThan(before.usedBytes + 16_000);
  expect((await engineInfo()).memoryBytes).toBe(before.memoryBytes);
});

const prelude = `
  import { createRun, engineInfo, loadData, train } from "netling";
  const rows = ${JSON.stringify(sampleRows(40))};
  const recipe = ${JSON.stringify(sideRecipe)};
  const withHidden = (...sizes) => ({
    ...recipe,
    epochs: 1,
    layers: [...sizes.map((units) => ({ type: "dense", units })), recipe.layers[1]],
  });`;

test("forgetting dispose() is no leak that grows without bound", async () => {
  // Each run takes at least 3 MB for its weights and Adam's state, so 600 MB in all.
  const printed = await runScript(`${prelude}
    for (let i = 0; i < 200; i++) await (await createRun(rows, withHidden(500, 500))).step();
    console.log((await engineInfo()).memoryBytes);`);
  expect(Number(printed)).toBeLessThan(400e6);
});

test("when memory runs out, the error says so and the next run works", async () => {
  const printed = await runScript(
    `${prelude}
    const data = await loadData(rows);
    console.log(await train(data, withHidden(5000, 5000)).catch((error) => error.code));
    console.log((await train(data, recipe)).report.epochs);`,
    { flags: ["--wasm-max-mem-pages=2048"] }, // 128 MB
  );
  expect(printed).toBe("out-of-memory\n20\n");
});

test("a process waits for a running run, and then ends by itself", async () => {
  const printed = await runScript(`${prelude}
    await createRun(rows, recipe);
    const run = await createRun(rows, recipe);
    process.on("exit", () => console.log(run.progress.state));
    run.start({ stepsPerSecond: 300 });`);
  expect(printed).toBe("done\n");
});

test("importing starts no worker", async () => {
  const printed = await runScript(`
    import { presets } from "netling";
    process.on("exit", () => console.log(process.report.getReport().workers.length, presets.length > 0));`);
  expect(printed).toBe("0 true\n");
});
