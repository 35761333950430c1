// What a view shows belongs to the weights, recipe and threshold as they are now.
import { crossValidate, type Folds, loadPreset, train } from "netling";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { ready, tags, trained, upToDate, usePages } from "./harness.ts";

const { open, site } = usePages();

const percent = (share = 0) => `${(100 * share).toFixed(1)}%`;

function inline(recipe: object, rows?: object[]): string {
  return [recipe, rows]
    .flatMap((json) =>
      json ? `<script type="application/json">${JSON.stringify(json)}</script>` : [],
    )
    .join("");
}

async function runFolds(page: Page): Promise<Folds> {
  const handle = await page.evaluateHandle(() => ({
    folds: new Promise<Folds>((resolve) =>
      addEventListener("netling-folds", (event) => resolve((event as CustomEvent).detail)),
    ),
  }));
  await page.getByRole("button", { name: "Run 3 folds" }).click();
  return handle.evaluate(({ folds }) => folds);
}

test("folds take a reader's settings, also when the engine chose the network", async () => {
  const page = await open(`<netling-trainer preset="penguins" autostart>
    ${inline({ version: 1, target: "species" })}
    ${tags('controls show="play rate reseed"', 'folds k="3"')}</netling-trainer>`);
  await trained(page);
  expect((await runFolds(page)).mean.accuracy).toBeGreaterThan(0.95);

  await page.getByLabel("Learning rate").selectOption("0.00001");
  await page.getByText("The last folds are out of date").waitFor();
  await page.getByRole("button", { name: "Retrain" }).click();
  const { recipe } = await trained(page, 2);
  const expected = await crossValidate((await loadPreset("penguins")).data, recipe, { folds: 3 });
  expect(expected.mean.accuracy).toBeLessThan(0.9);
  expect((await runFolds(page)).mean.accuracy).toBeCloseTo(expected.mean.accuracy ?? 0, 2);

  const testRows = () => page.evaluate(async () => [...(await window.run().outcomes("test")).rows]);
  const rows = await testRows();
  await page.getByRole("button", { name: "new random weights" }).click();
  await page.getByText("The last folds are out of date").waitFor();
  expect(await testRows()).toEqual(rows);
});

test("the boundary, the ROC view and the form use the threshold that the core chose", async () => {
  const wobble = (row: number, salt: number) => Math.abs(Math.sin(row * salt) * 1000) % 1;
  const rows = Array.from({ length: 1500 }, (_, row) => {
    const [a, b] = [wobble(row, 1.7), wobble(row, 2.9)];
    return { a, b, event: wobble(row, 4.3) < 0.3 * a ** 4 ? "yes" : "no" };
  });
  const layers = [{ type: "dense", units: 1, activation: "sigmoid" }];
  const page = await open(`<netling-trainer autostart>
    ${inline({ target: "event", layers, epochs: 30 }, rows)}
    ${tags("boundary", 'roc rows="validation"', "form")}</netling-trainer>`);
  const { threshold = 0.5, validation } = await trained(page);
  expect(threshold).toBeLessThan(0.4);
  await upToDate(page);

  const roc = await page.locator("netling-roc .side").innerText();
  expect(Number(/probability of ([\d.]+)/.exec(roc)?.[1])).toBeCloseTo(threshold, 2);
  expect(roc).toMatch(new RegExp(`recall\\)\\s+${validation?.confusion?.[1]?.[1]} of`));
  expect(roc).not.toContain("Use this threshold");
  expect(await page.locator("netling-form .answer").innerText()).toContain(
    `from ${percent(threshold)} up`,
  );
  // No probability on the plane reaches 0.5.
  const map = await page.locator("netling-boundary canvas[role=img]").getAttribute("aria-label");
  expect(map).toMatch(/yes on [1-9]\d?%/);
});

test("the curves' figures and the notes follow an edit, and a saved model's scores go", async () => {
  const { data, recipe } = await loadPreset("circle");
  const saved = await (await train(data, { ...recipe, epochs: 5 })).save();
  site().routes["circle.safetensors"] = (response) => response.end(saved);
  const page = await open(`
    <netling-trainer preset="circle" pace="full" autostart>${tags('curves show="score"')}</netling-trainer>
    <netling-trainer id="saved" model="circle.safetensors">${tags("network", "scores")}</netling-trainer>`);
  await trained(page);
  const { accuracy } = await page.evaluate(async () => {
    await window.run().setBias("y1", 100);
    return window.run().scores("train");
  });
  expect(accuracy).toBeLessThan(0.6);
  await expect.poll(() => page.locator(".legend b").first().innerText()).toBe(percent(accuracy));
  await page.getByText("does not reproduce this run").waitFor({ state: "attached" });

  await page.locator("#saved netling-scores .figure").first().waitFor();
  await page
    .locator("#saved")
    .getByRole("button", { name: /y1|output/i })
    .first()
    .click();
  await page.locator("#saved").getByLabel("Bias").fill("100");
  await page.keyboard.press("Enter");
  await page.getByText("The saved scores are out of date").waitFor();
});

test("scores in training name their epoch, and are never those of the run before", async () => {
  const page = await open(`<netling-trainer preset="circle" pace="full">
    ${inline({ epochs: 1e6 })}${tags("scores")}</netling-trainer>`);
  await ready(page);
  await page.evaluate(() => window.run().start());
  await page.getByText(/, at epoch [\d.,]+\./).waitFor();
  await page.evaluate(() => window.run().pause());
  await page.getByText(/of generated data\./).waitFor();

  // The view is asked nothing between the two, as when a reader presses Retrain.
  const figures = await page.evaluate(async () => {
    const view = document.querySelector("netling-scores") as HTMLElement;
    Object.defineProperty(view, "onScreen", { value: false });
    await Promise.all([window.run().replay(), window.run().start()]);
    await new Promise(requestAnimationFrame);
    return view.shadowRoot?.querySelectorAll(".figure").length;
  });
  expect(figures).toBe(0);
});

test("a forecast's scores stand beside those of repeating the last year", async () => {
  const months = Array.from({ length: 96 }, (_, at) => {
    const month = `${2010 + Math.floor(at / 12)}-${String(1 + (at % 12)).padStart(2, "0")}`;
    return `${month},${(100 + at + 30 * Math.sin((at * Math.PI) / 6)).toFixed(1)}`;
  });
  const page = await open(`<netling-trainer autostart>
    <script type="text/csv">month,sales\n${months.join("\n")}</script>
    <script type="application/json">{ "target": "sales", "epochs": 5 }</script>
    <netling-scores></netling-scores>
  </netling-trainer>`);
  const { test } = await trained(page);
  const remarks = page.locator(".figure", { hasText: "R²" }).locator("strong ~ .note");
  await expect
    .poll(() => remarks.last().textContent())
    .toBe(`repeating last year: ${test?.lastSeason?.r2?.toFixed(3)}`);
});
