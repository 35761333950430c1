import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Locator } from "playwright-core";
import { launchChromium } from "../../support/chromium.ts";
import { serve } from "../../support/server.ts";
import { StudioPage } from "../../support/studio-page.ts";
import { browserFormats, defaults } from "./jobs.ts";
import { type Job, stopwatch, type Times } from "./stopwatch.ts";

/** Playwright's own waiting looks only twice a second. This is late by 10 ms, or by 4%. */
async function appearing(locator: Locator): Promise<void> {
  const start = performance.now();
  while (!(await locator.first().isVisible())) {
    const waited = performance.now() - start;
    if (waited > 60_000) throw new Error(`${locator} did not appear.`);
    await setTimeout(Math.max(10, waited / 25));
  }
}

/** From a click to its result on the screen, always with the default recipe. */
export async function studioTimes({ folder, match, threads }: Job): Promise<Times> {
  const { times, need, time } = stopwatch(match);
  const [browser, site] = [await launchChromium(), await serve({ isolated: threads > 1 })];
  const studio = new StudioPage(await browser.newPage({ viewport: { width: 1366, height: 768 } }));
  const { page } = studio;
  const pick = (input: string, ...files: (string | undefined)[]) =>
    page
      .locator(`input[name=${input}]`)
      .setInputFiles(files.flatMap((file) => (file ? join(folder, file) : [])));
  const ready = (name: string | RegExp) =>
    page.getByRole("button", { name, exact: true, disabled: false });
  const press = (name: string | RegExp) =>
    appearing(ready(name)).then(() => ready(name).dispatchEvent("click"));
  const see = (text: string | RegExp) => appearing(page.getByText(text).filter({ visible: true }));
  const opened = (name: string) =>
    appearing(page.getByRole("heading", { level: 1, name, exact: true }));
  const open = (name: string, labels?: string) =>
    pick("data", name, labels).then(() => opened(name));
  const step = async (name: Parameters<StudioPage["go"]>[0], sign: Locator) => {
    await page.getByRole("navigation").getByRole("link", { name }).dispatchEvent("click");
    await appearing(sign);
  };

  try {
    await need("start", () => page.goto(site.url).then(() => opened("Circle")));
    // The table that is to be trained on comes last.
    const { CSV: _, ...others } = browserFormats;
    for (const [format, files] of Object.entries(others))
      await time(`read ${format}`, () => open(...files));
    await need("read CSV", () => open("table.csv"));
    await need("plan", () => press(defaults.target).then(() => see("How the rows are split")));
    await need("encode and build", () =>
      step("Train", page.locator("netling-controls").locator(ready("Train"))),
    );
    await need("train, defaults", () => press("Train").then(() => see(/Finished|Stopped early/)));
    await need("evaluate", () => step("Judge", page.locator("netling-scores .figure")));
    await need("importance", async () => {
      // For a large table it waits to be asked.
      if (await ready("Measure it").isVisible()) await press("Measure it");
      await appearing(page.locator("studio-importance .bars"));
    });
    await time("10 folds", () => press("Run 10 folds").then(() => see("one of 10 folds")));
    await time("search", () => press("Search").then(() => see("Search again")));
    await need("predict one", () => step("Use", page.locator("netling-form .figure strong")));
    await time("score a file", () => studio.download(() => pick("score", "table.csv")));
    await time("export ONNX", () => studio.download(() => press(/^ONNX/)));
    await time("export PyTorch", () => studio.download(() => press(/^PyTorch/)));
    const { name, bytes } = await need("save", () => studio.download(() => press(/^Model/)));
    await time("load", () => studio.pick("model", name, bytes).then(() => opened(name)));
    return times;
  } finally {
    await Promise.all([browser.close(), site.close()]);
  }
}
