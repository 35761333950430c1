import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Browser, Locator } from "playwright-core";
import { launchChromium } from "../../support/chromium.ts";
import { serve } from "../../support/server.ts";
import { StudioPage } from "../../support/studio-page.ts";
import { defaults, formats, type Task, wantedTasks } from "./jobs.ts";
import { type Job, stopwatch, type Times } from "./stopwatch.ts";

/** Playwright's own waiting looks only twice a second. This is late by 10 ms, or by 4%. */
async function appearing(locator: Locator): Promise<void> {
  const start = performance.now();
  while (!(await locator.first().isVisible())) {
    const waited = performance.now() - start;
    if (waited > 600_000) throw new Error(`${locator} did not appear.`);
    await setTimeout(Math.max(10, waited / 25));
  }
}

/** A studio with nothing stored, and what a person does there. */
async function newStudio(browser: Browser, url: string, folder: string) {
  // Tall enough for a whole step, as a view draws only while it is on the screen.
  const page = await browser.newPage({ viewport: { width: 1366, height: 3000 } });
  const studio = new StudioPage(page);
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
  const toTrain = () => step("Train", page.locator("netling-controls").locator(ready("Train")));
  const train = () => press("Train").then(() => see(/Finished|Stopped early/));

  const start = () => page.goto(url).then(() => opened("Circle"));
  return { studio, page, pick, ready, press, see, opened, open, step, toTrain, train, start };
}

type Visit = Awaited<ReturnType<typeof newStudio>>;
type Stopwatch = ReturnType<typeof stopwatch>;

async function timeTable(visit: Visit, { need, time }: Stopwatch) {
  const { studio, page, pick, ready, press, see, opened, open, step, toTrain, train } = visit;
  await need("start", visit.start);
  // The table that is to be trained on comes last.
  const { CSV: _, ...others } = formats;
  for (const [format, files] of Object.entries(others))
    await time(`read ${format}`, () => open(...files));
  await time("read a folder", () => pick("folder", "pictures").then(() => opened("pictures")));
  await need("read CSV", () => open("table.csv"));
  await need("plan", () => press(defaults.target).then(() => see("How the rows are split")));
  await need("encode and build", toTrain);
  await need("train, defaults", train);
  await need("evaluate", () => step("Judge", page.locator("netling-scores .figure")));
  await need("importance", async () => {
    // For a large table it waits to be asked.
    if (await ready("Measure it").isVisible()) await press("Measure it");
    await appearing(page.locator("studio-importance .bars"));
  });
  await time("10 folds", () => press("Run 10 folds").then(() => see("one of 10 folds")));
  await time("search", () => press("Search").then(() => see("Search again")));
  const form = page.locator("netling-form");
  await Promise.all([
    need("predict one", () => step("Use", form.locator(".figure strong"))),
    time("explain one", () => appearing(form.getByText("This answer"))),
  ]);
  await time("score a file", () => studio.download(() => pick("score", "table.csv")));
  await time("export ONNX", () => studio.download(() => press(/^ONNX/)));
  await time("export PyTorch", () => studio.download(() => press(/^PyTorch/)));
  const { name, bytes } = await need("save", () => studio.download(() => press(/^Model/)));
  await need("load", () => studio.pick("model", name, bytes).then(() => opened(name)));
  await time("go on, defaults", () =>
    pick("more", "table.csv")
      .then(() => see("This goes on from"))
      .then(train),
  );
}

async function timeTask(
  visit: Visit,
  { need, time }: Stopwatch,
  { file, recipe, writes, names }: Task,
) {
  const { studio, page, pick, ready, press, see, open, step, toTrain, train } = visit;
  await visit.start();
  await need(names.train, async () => {
    await open(file);
    await studio.drop("recipe.json", JSON.stringify(recipe));
    await see("now uses that recipe");
    await toTrain();
    await train();
  });
  const use = () =>
    step("Use", writes ? page.locator("studio-use [part=sample]") : ready(/^Choose /));
  if (writes) await need(names.answer, use);
  else await use().then(() => time(names.answer, () => studio.download(() => pick("score", file))));
  await time(names.report, () => studio.download(() => press(/^Full report/)));
}

/** From a click to its result on the screen. The table has the default recipe. */
export async function studioTimes({ folder, match, threads }: Job): Promise<Times> {
  const watch = stopwatch(match);
  const [browser, site] = [await launchChromium(), await serve({ isolated: threads > 1 })];
  try {
    await timeTable(await newStudio(browser, site.url, folder), watch);
    for (const task of wantedTasks(watch.wants)) {
      for (const context of browser.contexts()) await context.close();
      await timeTask(await newStudio(browser, site.url, folder), watch, task);
    }
    return watch.times;
  } finally {
    await Promise.all([browser.close(), site.close()]);
  }
}
