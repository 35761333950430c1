// The engine in Chromium: its choice of binary, other origins, policies, faults and pictures.
import { zipSync } from "fflate";
import type { Page } from "playwright-core";
import { afterAll, afterEach, describe, expect, test } from "vitest";
import { endWorker, launchChromium } from "../support/chromium.ts";
import { endlessRecipe, sampleRows, sideRecipe, wideRecipe } from "../support/engine.ts";
import { pageWith, type ServeOptions, serve } from "../support/server.ts";

declare const netling: typeof import("netling");

const browser = await launchChromium();
afterAll(() => browser.close());
const cleanUps: (() => Promise<void>)[] = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

/** A page that has the engine as `netling`, from its own site or from `from`. */
async function open(options: ServeOptions = {}, from = "./") {
  const site = await serve(options);
  site.routes[""] = pageWith('<script type="module" src="page.js"></script>');
  site.routes["page.js"] = `import * as all from "${from}netling.js"; globalThis.netling = all;`;
  const page = await browser.newPage();
  cleanUps.push(site.close, () => page.close());
  await page.goto(site.url);
  return { site, page };
}

const rows = sampleRows();

/** Trains the wide network, and gives its score or the error. */
function trainWide(page: Page) {
  return page.evaluate(
    async ({ rows, recipe }) => {
      try {
        const { report } = await netling.train(rows, recipe);
        return { learnt: (report.test?.accuracy ?? 0) > 0.9, ...(await netling.engineInfo()) };
      } catch (error) {
        return { code: (error as { code: string }).code, message: (error as Error).message };
      }
    },
    { rows, recipe: wideRecipe },
  );
}

const binariesOf = (requests: string[]) => requests.filter((path) => path.endsWith(".wasm"));

describe("the choice of binary", () => {
  test("without the isolation headers it is one thread, and no reader is loaded", async () => {
    const { site, page } = await open();
    await page.evaluate(() => netling.configureEngine({ threads: 2 }));
    expect(await trainWide(page)).toMatchObject({
      learnt: true,
      reason: "Relaxed SIMD; one thread, as the page lacks the isolation headers.",
    });
    expect(site.requests.filter((path) => path.startsWith("engine/")).sort()).toEqual([
      "engine/relaxed.js",
      "engine/relaxed.wasm",
      "engine/worker.js",
    ]);
  });

  test("with them it has threads, which start only for work that gains from them", async () => {
    const { site, page } = await open({ isolated: true });
    await page.evaluate(async () => {
      netling.configureEngine({ threads: 2 });
      const { data, recipe } = await netling.loadPreset("xor");
      await netling.train(data, recipe);
    });
    expect(page.workers()).toHaveLength(1);
    expect(await trainWide(page)).toMatchObject({ learnt: true, simd: "relaxed", threads: 2 });
    await expect.poll(() => page.workers().length).toBe(2);
    expect(binariesOf(site.requests)).toEqual(["engine/relaxed-threads.wasm"]);
  });

  test("a threaded binary that fails gives way to the other, with the reason", async () => {
    const routes = { "engine/relaxed-threads.js": "throw new Error('no shared memory');" };
    const { page } = await open({ isolated: true, routes });
    await page.evaluate(() => netling.configureEngine({ threads: 2 }));
    const reason = expect.stringMatching(/threaded binary failed.*no shared memory/);
    expect(await trainWide(page)).toMatchObject({ learnt: true, threads: 1, reason });
  });
});

test.each([
  ["the threaded binary", {}, { threads: 2, reason: "Relaxed SIMD; threads." }],
  [
    "the other one, if that fails",
    { "engine/relaxed-threads.js": "throw new Error('no shared memory');" },
    { threads: 1, reason: expect.stringMatching(/threaded binary failed.*no shared memory/) },
  ],
])("an isolated page that began with a toy moves to %s", async (_, routes, engine) => {
  const { site, page } = await open({ isolated: true, routes });
  await page.evaluate(async () => {
    netling.configureEngine({ threads: 2 });
    await netling.loadPreset("xor", { size: 4, [Symbol.for("netling.preferLean")]: true });
  });
  expect(binariesOf(site.requests)).toEqual(["engine/relaxed-lean.wasm"]);
  expect(await trainWide(page)).toMatchObject({ learnt: true, ...engine });
  await expect.poll(() => page.workers().length).toBe(engine.threads);
});

test.each([false, true])("it runs from another origin (isolated: %s)", async (isolated) => {
  const host = await serve({ headers: { "Access-Control-Allow-Origin": "*" } });
  cleanUps.push(host.close);
  const { site, page } = await open({ isolated }, host.url);
  if (isolated) await page.evaluate(() => netling.configureEngine({ threads: 2 }));
  expect(await trainWide(page)).toMatchObject({ learnt: true, threads: isolated ? 2 : 1 });
  await expect.poll(() => page.workers().length).toBe(isolated ? 2 : 1);
  expect(site.requests).toEqual(["", "page.js"]);
});

test("folds use a second worker and the same download, under a strict policy", async () => {
  const policy = "default-src 'self'; img-src data:; script-src 'self' 'wasm-unsafe-eval'";
  const { site, page } = await open({ headers: { "Content-Security-Policy": policy } });
  await page.evaluate(() => Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 }));
  // Folds that can end may do so before the second worker is up.
  const endless = await page.evaluateHandle(
    ({ rows, recipe }) => {
      const controller = new AbortController();
      netling.crossValidate(rows, recipe, { signal: controller.signal }).catch(() => {});
      return controller;
    },
    { rows, recipe: endlessRecipe },
  );
  await expect.poll(() => page.workers().length).toBe(2);
  await endless.evaluate((controller) => controller.abort());
  await expect.poll(() => page.workers().length).toBe(1);

  const folds = await page.evaluate(({ rows, recipe }) => netling.crossValidate(rows, recipe), {
    rows,
    recipe: { ...sideRecipe, epochs: 2000 },
  });
  expect(folds.mean.accuracy).toBeGreaterThan(0.9);
  expect(binariesOf(site.requests)).toEqual(["engine/relaxed.wasm"]);
  await expect.poll(() => page.workers().length).toBe(1);
});

test("a paced run needs neither the page's timers nor its thread", async () => {
  const { site, page } = await open();
  const run = await page.evaluateHandle(({ rows, recipe }) => netling.createRun(rows, recipe), {
    rows,
    recipe: sideRecipe,
  });
  // The page's thread stands still in one request, until the worker makes another at the run's end.
  const ended = new Promise<void>((resolve) => {
    site.routes.ended = (response) => response.end(resolve);
  });
  site.routes.stand = (response) => void ended.then(() => response.end());
  const worker = page.workers()[0] ?? (await page.waitForEvent("worker"));
  await worker.evaluate(`{
    const post = postMessage;
    postMessage = (message, moved) => {
      if (message.news?.progress.state === "done") fetch("${site.url}ended");
      post(message, moved);
    };
  }`);
  const state = await run.evaluate(async (run) => {
    // A hidden tab starves these.
    Object.assign(window, { setTimeout() {}, setInterval() {}, requestAnimationFrame() {} });
    await run.start({ stepsPerSecond: 500 });
    const request = new XMLHttpRequest();
    request.open("GET", "stand", false);
    request.send();
    return (await run.settled()).state;
  });
  expect(state).toBe("done");
});

describe("faults", () => {
  const html = pageWith("Not found");
  const cutOff: NonNullable<ServeOptions["routes"]>[string] = (response) => {
    response.writeHead(200, { "Content-Length": 9999 }).write("\0asm", () => response.destroy());
  };
  const asHtml: typeof cutOff = (response) =>
    response.writeHead(200, { "Content-Type": "text/html" }).end(html);

  test.each([
    ["engine/relaxed.wasm", asHtml, "download-failed", /not WebAssembly.*HTML/],
    ["engine/relaxed.wasm", cutOff, "download-failed", /broke off/],
    ["engine/relaxed.js", asHtml, "download-failed", /relaxed\.js/],
    ["engine/worker.js", asHtml, "engine-failed", /did not start.*worker\.js/],
  ])("a bad %s is named, and the next try works", async (path, route, code, message) => {
    const { site, page } = await open({ routes: { [path]: route } });
    expect(await trainWide(page)).toEqual({ code, message: expect.stringMatching(message) });
    delete site.routes[path];
    expect(await trainWide(page)).toMatchObject({ learnt: true });
  });

  test("a reader that failed to download is tried again", async () => {
    const { site, page } = await open({ routes: { "engine/text.js": asHtml } });
    const read = () =>
      page.evaluate(() =>
        netling.loadData(Uint8Array.of(0xe9, 10, 49, 10, 50, 10)).then(
          (data) => data.columns[0]?.name,
          (error) => error.code,
        ),
      );
    expect(await read()).toBe("download-failed");
    delete site.routes["engine/text.js"];
    expect(await read()).toBe("é");
  });

  test("a policy that forbids WebAssembly is named", async () => {
    const { page } = await open({ headers: { "Content-Security-Policy": "script-src 'self'" } });
    expect(await trainWide(page)).toMatchObject({
      message: expect.stringMatching(/wasm-unsafe-eval/),
    });
  });

  test("a worker that ends without a word fails its run, and the model still works", async () => {
    const { page } = await open();
    const held = await page.evaluateHandle(
      async ({ rows, recipe, endless }) => {
        const data = await netling.loadData(new Blob([JSON.stringify(rows)]));
        const run = await netling.createRun(data, endless);
        await run.start();
        return { data, run, model: await netling.train(data, recipe) };
      },
      { rows, recipe: sideRecipe, endless: endlessRecipe },
    );
    await endWorker(page);
    const after = await held.evaluate(async ({ data, run, model }) => [
      (await run.settled()).state,
      (await model.predict(data)).length,
    ]);
    expect(after).toEqual(["failed", 200]);
  });
});

describe("pictures", () => {
  /** PNG files of a bar on white: upright in one folder and lying in the other. */
  function draw(page: Page, side: (index: number) => number, colour: string) {
    const sides = Array.from({ length: 40 }, (_, index) => side(index));
    return page.evaluateHandle(
      ({ sides, colour }) =>
        Promise.all(
          sides.map(async (side, index) => {
            const canvas = new OffscreenCanvas(side, side);
            const context = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
            context.fillStyle = colour;
            if (index % 2) context.fillRect(side / 2, 0, side / 4, side);
            else context.fillRect(0, side / 2, side, side / 4);
            const path = `bars/${index % 2 ? "upright" : "lying"}/${index}.png`;
            return new File([await canvas.convertToBlob()], path);
          }),
        ),
      { sides, colour },
    );
  }

  test("a folder of many sizes trains, and new pictures are brought to the model's", async () => {
    const { page } = await open();
    const files = await draw(page, (index) => 40 + 4 * index, "red");
    const others = await draw(page, () => 16, "red");
    const result = await page.evaluate(
      async ({ files, others }) => {
        const extras = ["bars/.DS_Store", "bars/notes.txt", "bars/lying/bad.png"];
        const data = await netling.loadData([
          ...files,
          ...extras.map((path) => new File(["?"], path)),
        ]);
        const answers = await (await netling.train(data, { epochs: 40 })).predict(
          others.slice(1, 3),
        );
        return { ...data, labels: answers.map(({ label }) => label) };
      },
      { files, others },
    );
    expect(result).toMatchObject({ name: "bars", rows: 40, shape: [188, 188, 3] });
    expect(result.labels).toEqual(["upright", "lying"]);
    expect(result.notes.join(" ")).toMatch(/1 file.*bad\.png.*Scaled 39/);
  });

  test("answers name their files: a list keeps its order, and a zip goes by name", async () => {
    const { page } = await open();
    const files = await draw(page, () => 8, "red");
    const entries = await files.evaluate((all) =>
      Promise.all(
        [11, 2, 9].map(async (at) => [
          `${at}.png`,
          new Uint8Array(await (all[at] as File).arrayBuffer()),
        ]),
      ),
    );
    const answers = await files.evaluate(
      async (all, zip) => {
        const model = await netling.train(all, { epochs: 40 });
        const both = [await model.predict(all.slice(0, 2).reverse()), await model.predict(zip)];
        return both.map((some) => some.map(({ file, label }) => `${file} ${label}`));
      },
      zipSync(Object.fromEntries(entries)),
    );
    expect(answers).toEqual([
      ["bars/upright/1.png upright", "bars/lying/0.png lying"],
      ["2.png lying", "9.png upright", "11.png upright"],
    ]);
  });

  test("a test folder is the test set, at the size of the training pictures", async () => {
    const { page } = await open();
    const files = await draw(page, (index) => (index < 30 ? 8 : 16), "red");
    const result = await files.evaluate(async (all) => {
      const moved = all.map(
        (file, i) => new File([file], file.name.replace("bars", i < 30 ? "train" : "test")),
      );
      const data = await netling.loadData([...moved, new File(["?"], "test/lying/bad.png")]);
      const { report } = await netling.train(data, { epochs: 40, split: { validation: 0 } });
      return { shape: data.test?.shape, report };
    });
    expect(result).toMatchObject({
      shape: [8, 8, 3],
      report: { rows: { train: 30, test: 10 }, test: { accuracy: 1 } },
    });
    expect(result.report.notes.join(" ")).toMatch(/11 pictures of "test" aside.*bad\.png/);
  });

  test("a zip of small grey pictures keeps their size and pixels", async () => {
    const { page } = await open();
    const files = await draw(page, () => 4, "rgb(50 50 50)");
    const entries = await files.evaluate((all) =>
      Promise.all(all.map(async (file) => [file.name, new Uint8Array(await file.arrayBuffer())])),
    );
    const first = await page.evaluate(
      async (zip) => (await netling.loadData(zip)).pictures([0]),
      zipSync(Object.fromEntries(entries)),
    );
    const pixels = new Uint8Array(16).fill(255).fill(50, 8, 12);
    expect(first).toEqual({ shape: [4, 4, 1], labels: ["lying"], pixels });
  });
});
