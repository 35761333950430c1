// Without shared memory, the members of an ensemble train in several workers.
import { afterAll, expect, test } from "vitest";
import { endWorker, launchChromium } from "../support/chromium.ts";
import { sampleRows, wideRecipe } from "../support/engine.ts";
import { pageWith, serve } from "../support/server.ts";

declare const netling: typeof import("netling");
declare let run: import("netling").Run;

const browser = await launchChromium();
const site = await serve();
site.routes[""] = pageWith('<script type="module" src="page.js"></script>');
site.routes["page.js"] = 'import * as all from "./netling.js"; globalThis.netling = all;';
afterAll(async () => {
  await browser.close();
  await site.close();
});

test("members on loan end as they do at home, through a change and the loss of a helper", async () => {
  const page = await browser.newPage();
  await page.goto(site.url);
  const given = {
    rows: sampleRows(),
    recipe: { ...wideRecipe, members: 4, averaging: 0.9, epochs: 1e6 },
  };
  await page.evaluate(async ({ rows, recipe }) => {
    netling.configureEngine({ simd: "plain", threads: 2 });
    Object.assign(globalThis, { run: await netling.createRun(rows, recipe) });
    // What the home worker is given back shows that a helper has trained.
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (...values: unknown[]) {
      const [{ argumentList }] = values as [{ argumentList?: { value: unknown }[] }];
      if (argumentList?.[1]?.value === "takeBack") document.body.append("back;");
      Reflect.apply(postMessage, this, values);
    };
    await run.start();
  }, given);
  const loans = async () => (await page.innerText("body")).split("back;").length - 1;
  const anotherLoan = async () =>
    expect.poll(loans, { timeout: 30_000 }).toBeGreaterThan(await loans());

  await anotherLoan();
  await page.evaluate(() => run.set({ learningRate: 0.0005 }));
  await anotherLoan();
  await anotherLoan();
  await endWorker(page, page.workers().length - 1);

  const [lent, alone] = await page.evaluate(async ({ rows }) => {
    await run.pause();
    await run.set({ epochs: Math.ceil((await run.report()).epochs) + 2 });
    await run.start();
    await run.settled();
    const models = [await run.model(), await netling.train(rows, run.recipe, { threads: 1 })];
    return Promise.all(models.map((model) => model.predict(rows.slice(0, 20))));
  }, given);
  expect(lent).toEqual(alone);
  await expect.poll(() => page.workers().length).toBe(1);
});
