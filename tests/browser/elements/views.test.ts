import type { Folds } from "netling";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { drawn, tags, trained, upToDate, usePages } from "./harness.ts";

const { open } = usePages();

async function openTrained(preset: string, ...views: string[]) {
  const page = await open(
    `<netling-trainer preset="${preset}" pace="full" autostart>${tags(...views)}</netling-trainer>`,
  );
  const report = await trained(page);
  await upToDate(page);
  return { page, report };
}

/** Presses Tab until the focus is on the control with this name. */
async function tabTo(page: Page, role: Parameters<Page["getByRole"]>[0], name: string | RegExp) {
  const control = page.getByRole(role, { name }).first();
  await control.waitFor();
  for (let presses = 0; presses < 60; presses++) {
    if (await control.evaluate((element) => element.matches(":focus"))) return;
    await page.keyboard.press("Tab");
  }
  throw new Error(`Tab never reaches ${name}.`);
}

const percent = (share = Number.NaN) => `${(share * 100).toFixed(1)}%`;

test("a toy problem works by keyboard alone", async () => {
  const page = await open(
    '<netling-trainer preset="xor" pace="20" controls="play step replay reseed pace rate"></netling-trainer>',
  );
  await drawn(page);
  const press = async (name: string | RegExp) => {
    await tabTo(page, "button", name);
    await page.keyboard.press("Enter");
  };
  const progress = () => page.evaluate(() => window.run().progress);
  const neurons = () => page.evaluate(() => window.run().neurons());
  const initial = await neurons();

  await press("Take one step");
  await expect.poll(progress).toMatchObject({ step: 1, state: "paused" });
  await press("with the same weights");
  await expect.poll(neurons).toEqual(initial);
  await press("with new random weights");
  await expect.poll(neurons).not.toEqual(initial);

  await tabTo(page, "combobox", "Learning rate");
  await page.keyboard.press("ArrowDown");
  await expect
    .poll(() => page.evaluate(() => window.run().recipe.optimizer))
    .toMatchObject({ learningRate: 3 });

  await press("Weights of neuron h1.2");
  await tabTo(page, "spinbutton", "From y");
  await page.keyboard.type("-2.5\n");
  await expect.poll(async () => (await neurons())[1]?.neurons[1]?.incoming[1]?.weight).toBe(-2.5);
  await page.keyboard.press("Escape");

  await press("Train");
  await expect.poll(progress).toMatchObject({ state: "running" });
  await press("Full speed");
  await trained(page);
  await upToDate(page);

  await tabTo(page, "img", /^Loss by epoch\. Training from/);
  await page.keyboard.press("Home");
  await page.getByText(/Loss at epoch \d\d?$/).waitFor();

  await press("Add points of 1");
  await tabTo(page, "application", "Enter adds a point");
  await page.keyboard.press("Enter");
  expect((await trained(page, 2)).rows.train).toBe(5);
  expect(await page.evaluate(() => window.run().data.read([4]))).toEqual([
    { x: 0.5, y: 0.5, label: expect.toBeOneOf([1, "1"]) },
  ]);
});

test("the boundary has each class's colour where the network answers it", async () => {
  const page =
    await open(`<netling-trainer preset="xor" pace="full" autostart><script type="text/csv">
    x,y,label
    0,0,0
    0,1,0
    1,0,1
    1,1,0
  </script></netling-trainer>`);
  await trained(page);
  // Only the bottom right is 1. The plot runs from −0.25 to 1.25, so the rows are a sixth in.
  const bluish = (canvas: HTMLCanvasElement) =>
    [
      [1, 1],
      [5, 1],
      [1, 5],
      [5, 5],
    ].map(([x = 0, y = 0]) => {
      const [red = 0, , blue = 0] =
        canvas.getContext("2d")?.getImageData((x * canvas.width) / 6, (y * canvas.height) / 6, 1, 1)
          .data ?? [];
      return blue > red;
    });
  for (const selector of ["netling-boundary canvas", "netling-network .output canvas"]) {
    await expect
      .poll(() => page.locator(selector).first().evaluate(bluish))
      .toEqual([false, false, false, true]);
  }
});

test("points that a reader taps in are never test rows, and training goes on from its weights", async () => {
  const page = await open(
    `<netling-trainer preset="blobs" size="100">${tags("boundary editable")}</netling-trainer>`,
    { hasTouch: true },
  );
  await drawn(page);
  await page.evaluate(() => window.run().step(50));
  const state = () =>
    page.evaluate(async () => {
      const run = window.run();
      const test = await (run.test ?? run.data).read((await run.outcomes("test")).rows);
      return { test, neurons: await run.neurons(), others: run.rows.train + run.rows.validation };
    });
  const before = await state();
  await page.getByRole("button", { name: "Add points of" }).last().tap();
  for (const x of [40, 80, 120]) await page.locator(".target").tap({ position: { x, y: 30 } });
  await expect.poll(() => page.evaluate(() => window.run().data.rows)).toBe(before.others + 3);
  expect(await state()).toEqual({ ...before, others: before.others + 3 });
});

test("scores, the matrix and its examples agree with the report", async () => {
  const { page, report } = await openTrained(
    "churn",
    "scores",
    "confusion",
    "predictions mistakes",
  );
  await expect
    .poll(() => page.locator(".summary strong").first().innerText())
    .toBe(percent(report.test?.accuracy));
  expect(await page.locator(".summary").innerText()).toContain(
    `guessing: ${percent(report.test?.baseline?.accuracy)}`,
  );
  expect(await page.locator("netling-scores .frame").innerText()).toContain(
    "2,000 test rows of generated data",
  );
  const cells = async () =>
    (await page.locator(".cell").allInnerTexts()).map((text) => Number(text.replace(",", "")));
  await expect.poll(cells).toEqual(report.test?.confusion?.flat());

  await page.getByRole("button", { name: "of leaves predicted as stays" }).click();
  const rows = page.locator("netling-confusion .examples tbody th");
  await rows.first().waitFor();
  const indexes = (await rows.allInnerTexts()).map((text) => Number(text.replace(",", "")) - 1);
  const answers = await page.evaluate(async (indexes) => {
    const rows = await window.run().data.read(indexes);
    return (await window.run().predict(rows)).map(
      ({ label }, at) => `${rows[at]?.Exited} as ${label}`,
    );
  }, indexes);
  expect(answers).toEqual(Array(24).fill("1 as 0"));

  const sureness = (await page.locator("netling-predictions .wrong .note").allInnerTexts()).map(
    Number.parseFloat,
  );
  expect(sureness).toHaveLength(8);
  expect(sureness).toEqual(sureness.toSorted((a, b) => b - a));
});

test("the threshold slider gives the engine's counts, and is adopted only off the test rows", async () => {
  const { page } = await openTrained("churn", "roc");
  await page.getByRole("slider").fill("0.2");
  const scores = await page.evaluate(() => window.run().scores("test", { threshold: 0.2 }));
  const [alarms, found] = scores.confusion?.map((row) => row[1]) ?? [];
  const counts = async () =>
    (await page.locator("netling-roc td").allInnerTexts())
      .slice(0, 2)
      .map((text) => Number.parseInt(text, 10));
  await expect.poll(counts).toEqual([found, alarms]);
  const adopt = page.getByRole("button", { name: "Use this threshold" });
  expect(await adopt.count()).toBe(0);
  await page.getByRole("button", { name: "Training" }).click();
  await adopt.click();
  await expect
    .poll(() => page.evaluate(async () => (await window.run().report()).threshold))
    .toBeCloseTo(0.2);
});

test("the form answers as the engine does, and flags values unlike the training rows'", async () => {
  const { page } = await openTrained("surface", "form", "fit");
  await page.locator("input[name=x]").fill("");
  await page.locator("input[name=x]").pressSequentially("-0.25");
  await page.locator("input[name=y]").fill("900");
  const [prediction] = await page.evaluate(() => window.run().predict([{ x: -0.25, y: 900 }]));
  const answer = async () =>
    Number((await page.locator(".figure strong").innerText()).replace("−", "-"));
  await expect.poll(answer).toBe(Number(prediction?.value?.toPrecision(4)));
  expect(await page.locator("small:visible").allInnerTexts()).toEqual([
    expect.stringMatching(/^Trained on/),
  ]);
});

test("the columns view shows a row as the network gets it", async () => {
  const page = await open(`<netling-trainer preset="churn">${tags("columns")}</netling-trainer>`);
  await page.getByRole("button", { name: "Another row" }).click();
  const row =
    Number(
      (await page.getByRole("columnheader", { name: /^Row/ }).innerText()).replace(/\D/g, ""),
    ) - 1;
  const { inputs } = await page.evaluate((row) => window.run().trace({ rows: [row] }), row);
  const shown = (await page.locator(".input").allInnerTexts()).map((text) =>
    Number(text.replace("−", "-").split(" ").at(-1)),
  );
  expect(shown).toEqual(inputs[0]?.map((value) => Number(value.toPrecision(3))));
  expect(await page.getByRole("row", { name: /^Geography/ }).innerText()).toMatch(
    /France is all zeros.*Germany.*Spain/s,
  );
  expect(await page.getByRole("row", { name: /^Surname/ }).innerText()).toContain("Left out");
});

test("k-fold shows each fold, and their mean and deviation", async () => {
  const page = await open(
    `<netling-trainer preset="penguins">${tags('folds k="4"')}</netling-trainer>`,
  );
  const button = page.getByRole("button", { name: "Run 4 folds" });
  await button.waitFor();
  const [folds] = await Promise.all([
    page.evaluate(
      () =>
        new Promise<Folds>((resolve) =>
          addEventListener("netling-folds", (event) => resolve((event as CustomEvent).detail)),
        ),
    ),
    button.click(),
  ]);
  const accuracy = page.locator(".spread").first();
  expect(await accuracy.locator("strong").innerText()).toBe(
    `${percent(folds.mean.accuracy)} ± ${percent(folds.deviation.accuracy)}`,
  );
  expect(await accuracy.locator(".dot").count()).toBe(4);
});

test("at full speed, a run's views have one request in flight at a time", async () => {
  const page =
    await open(`${tags("curves", "network", "boundary", "scores", "confusion")}<script type="module">
    import { createRun, loadPreset } from "./netling.js";
    const { data, recipe } = await loadPreset("spiral");
    const run = await createRun(data, { ...recipe, epochs: 1e6 });
    Object.assign(window, { flying: 0, most: 0, asked: 0 });
    for (const name of ["history", "surface", "neurons", "scores", "outcomes"]) {
      const request = run[name].bind(run);
      run[name] = (...values) => {
        asked++;
        most = Math.max(most, ++flying);
        return request(...values).finally(() => flying--);
      };
    }
    for (const view of document.querySelectorAll("main > :not(h1, script)")) view.source = run;
    await run.start();
  </script>`);
  await drawn(page);
  await page.waitForFunction("asked > 20");
  expect(await page.evaluate("most")).toBe(1);
});

test("the curves' cursor follows the pointer and the keys, and the legend gives its values", async () => {
  const page = await open(`<netling-trainer preset="circle" pace="full" autostart>
    <script type="application/json">{ "epochs": 10 }</script>${tags('curves show="loss"')}
  </netling-trainer>`);
  await trained(page);
  const { epoch, loss } = await page.evaluate(async () => {
    const history = await window.run().history();
    return { epoch: history.epoch[0] ?? 0, loss: history.loss[0] ?? 0 };
  });
  const [chart, legend] = [
    page.locator("netling-curves .chart"),
    page.locator("netling-curves .legend"),
  ];
  await legend.getByText("as it is now").waitFor();
  await chart.hover({ position: { x: 5, y: 40 } });
  await legend.getByText(`at epoch ${Number(epoch.toPrecision(4))}`).waitFor();
  expect(Number(await legend.locator("b").first().textContent())).toBeCloseTo(loss, 2);
  await chart.press("End");
  await legend.getByText("at epoch 10").waitFor();
  await page.mouse.move(0, 0);
  await legend.getByText("by epoch").waitFor();
});
