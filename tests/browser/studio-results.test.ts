// A result belongs to what it was computed from.
import { loadModel, loadPreset, type Recipe, train } from "netling";
import { expect, test } from "vitest";
import { useStudio } from "../support/studio.ts";
import { customers, type StudioPage } from "../support/studio-page.ts";

const { visit } = useStudio();

const quick = {
  target: "renews",
  columns: { spend: "ignore" },
  layers: [
    { type: "dense", units: 3, activation: "tanh" },
    { type: "dense", units: 1, activation: "sigmoid" },
  ],
  optimizer: { type: "adam", learningRate: 0.01 },
  epochs: 6,
} satisfies Recipe;

async function useRecipe(studio: StudioPage, recipe: Recipe) {
  await studio.go("Data");
  await studio.drop("recipe.json", JSON.stringify(recipe));
  await studio.see("now uses that recipe");
}

async function trainCustomers(recipe: Recipe = quick, width = 1366) {
  const studio = await visit({ viewport: { width, height: 3000 } });
  await studio.drop("customers.csv", customers());
  await studio.opened("customers.csv");
  await useRecipe(studio, recipe);
  await studio.train();
  return studio;
}

/** Calls the open run, as the controls of a tag do. */
function onRun<Value>(studio: StudioPage, call: string): Promise<Value> {
  return studio.page.evaluate(`document.querySelector("netling-studio").studio.bench.run.${call}`);
}

async function retrainWithDie(studio: StudioPage) {
  await studio.go("Train");
  await studio.button(/new random weights/).click();
  await studio.see("Ready", "netling-controls");
  await studio.train();
}

function textOf(studio: StudioPage, selector: string) {
  return expect.poll(async () => (await studio.page.locator(selector).allInnerTexts()).join("\n"), {
    timeout: 30_000,
  });
}

async function linkOf(studio: StudioPage) {
  await studio.go("Use");
  return studio.page.getByLabel("Link", { exact: true }).inputValue();
}

async function savedModel(studio: StudioPage) {
  await studio.go("Use");
  return loadModel((await studio.download(() => studio.button(/^Model/).click())).bytes);
}

test("importance and the notes follow new and edited weights, and Use names what it saves", async () => {
  const studio = await trainCustomers();
  async function expectOwnImportance() {
    await studio.go("Judge");
    const [first] = await onRun<{ mean: number }[]>(studio, "importance()");
    const figure = `${first?.mean.toPrecision(3)} ±`;
    await textOf(studio, "studio-importance .number").toContain(figure);
    return figure;
  }
  const figures = [await expectOwnImportance()];
  await retrainWithDie(studio);
  figures.push(await expectOwnImportance());
  await studio.go("Use");
  await studio.see("This is run 2.");

  await onRun(studio, 'setBias("y1", 2)');
  await studio.see("as you edited it");
  await studio.see("leaves out what was changed by hand", "studio-share");
  figures.push(await expectOwnImportance());
  await studio.see("does not reproduce this run");
  await onRun(studio, 'setBias("y1", -2)');
  figures.push(await expectOwnImportance());
  expect(new Set(figures).size).toBe(4);

  // Going back keeps the edited weights too.
  await studio.button("Go back to run 1").click();
  await studio.see("You are back at run 1");
  await textOf(studio, "studio-runs [aria-current=true] th").toMatch(/^Run 1\s+In use$/);
  await textOf(studio, "studio-runs tbody th").toMatch(/Run 3\s+edited/);
  expect(await expectOwnImportance()).toBe(figures[0]);
});

test("folds go on at another step, last through a reload, and belong to their threshold", async () => {
  const studio = await trainCustomers({ ...quick, epochs: 60 });
  await studio.go("Judge");
  await studio.button("Run 10 folds").click();
  await studio.go("Use");
  await expect
    .poll(
      () =>
        studio.page.evaluate(
          'document.querySelector("netling-studio").studio.bench.project.results?.length',
        ),
      { timeout: 60_000 },
    )
    .toBe(1);
  const { folds } = (await savedModel(studio)).report;
  expect(folds?.each).toHaveLength(10);
  const figure = `${(100 * (folds?.mean.accuracy ?? 0)).toFixed(1)}% ±`;

  await studio.saved();
  await studio.page.reload();
  await studio.go("Judge");
  await studio.see(figure, "netling-folds");

  await onRun(studio, "set({ threshold: 0.99 })");
  await studio.see("out of date: the threshold has changed", "netling-folds");
  expect((await savedModel(studio)).report.folds).toBeUndefined();
  await studio.see("This is run 1, with a threshold of 0.99.");

  await studio.go("Judge");
  await studio.button("Go back to run 1").click();
  await studio.see(figure, "netling-folds");
});

test("the die keeps the rows, and the comparison says when rows or targets differ", async () => {
  const studio = await trainCustomers({
    ...quick,
    epochs: 300,
    earlyStopping: { patience: 3 },
    optimizer: { type: "adam", learningRate: 0.3 },
  });
  const testRows = () => onRun(studio, 'outcomes("test").then(({ rows }) => [...rows])');
  const rows = await testRows();
  await retrainWithDie(studio);
  expect(await testRows()).toEqual(rows);
  await studio.go("Judge");
  await studio.see("Run 2", "studio-runs table");
  await textOf(studio, "studio-runs thead").toMatch(/Training loss\s+Seed\s*$/);
  expect(await studio.page.getByText("different rows").count()).toBe(0);

  // The curves go on past the epoch that was kept, and their figures are that epoch's.
  const loss = await studio.page
    .locator('studio-runs [data-label="Validation loss"]')
    .first()
    .innerText();
  await textOf(studio, "studio-runs .legend").toMatch(new RegExp(`Run 2\\s+${loss}\\s`));

  await useRecipe(studio, { ...quick, seed: 5 });
  await studio.train();
  await studio.go("Judge");
  await studio.see("scored on different rows");
  await textOf(studio, 'studio-runs [data-label="Rows"]').toBe("B\nA\nA");
  await textOf(studio, 'studio-runs [data-label="Early stopping"]').toMatch(/^Off\npatience 3,/);

  await useRecipe(studio, { target: "spend", layers: [{ type: "dense", units: 1 }], epochs: 3 });
  await studio.train();
  await studio.go("Judge");
  await textOf(studio, "studio-runs h4").toBe(
    "Predicting spend, as a number\nPredicting renews, as classes",
  );
  await textOf(studio, "studio-runs .legend strong").toBe("Loss\nR²\nLoss\nAccuracy");
});

test("a link and a saved model repeat a run whose rate and seed changed on the way", async () => {
  const sender = await visit();
  await sender.button(/new random weights/).click();
  await sender.trainAWhile();
  await sender.menu("Learning rate").selectOption("0.001");
  await sender.see(/Learning rate: [\d.]+, then 0\.001 from epoch/, "netling-controls");
  await sender.button("Full speed").click();
  await sender.button("Continue").click();
  await sender.trained();
  await sender.go("Judge");
  await sender.see("Run 1", "studio-runs table");
  const sent = await savedModel(sender);
  expect(sent.recipe).toMatchObject({ seed: 2, split: { seed: 1 } });

  const receiver = await visit();
  await receiver.page.goto(await linkOf(sender));
  await receiver.opened("Circle (from a link)");
  await receiver.button("Full speed").click();
  await receiver.train();
  expect(await (await savedModel(receiver)).weights()).toEqual(await sent.weights());
  expect(await sender.page.getByLabel("HTML", { exact: true }).inputValue()).toContain(
    "earlierSettings",
  );

  // Node's binary rounds differently from the browser's.
  const again = await train((await loadPreset("circle")).data, sent.recipe);
  expect(again.report.train.loss).toBeCloseTo(sent.report.train.loss, 3);

  await sender.go("Train");
  await sender.button("Restart with the last values").click();
  await sender.train();
  await sender.go("Judge");
  await textOf(sender, 'studio-runs [data-label="Learning rate"]').toMatch(
    /^0\.001\n[\d.]+, then 0\.001 from/,
  );
});

test("a search is marked once the settings change, and its scores and buttons fit a phone", async () => {
  const studio = await trainCustomers(quick, 360);
  await studio.go("Judge");
  await studio.button("Search").click();
  await studio.go("Use");
  await studio.go("Judge");
  await studio.see(/^best$/, "studio-search");
  await studio.page.locator("studio-search tbody").getByRole("button").first().click();
  await studio.see("Run 2", "studio-runs table");
  expect(await studio.page.locator("studio-search").getByText("Out of date").count()).toBe(0);

  const ends = await studio.page
    .locator(":is(studio-search, studio-runs) tbody :is(td, button)")
    .evaluateAll((cells) => cells.map((cell) => cell.getBoundingClientRect().right));
  expect(ends.length).toBeGreaterThan(40);
  expect(Math.max(...ends)).toBeLessThan(360);

  await retrainWithDie(studio);
  await studio.go("Judge");
  await studio.see("Out of date", "studio-search");
});

test("a diverged run says so on every step, also after a reload", async () => {
  const studio = await visit();
  await studio.drop("customers.csv", customers());
  await studio.opened("customers.csv");
  const optimizer = { type: "sgd", learningRate: 3 } as const;
  await useRecipe(studio, {
    target: "spend",
    layers: [{ type: "dense", units: 1 }],
    optimizer,
    epochs: 50,
  });
  await studio.button("Train").click();
  for (const step of ["Train", "Judge", "Use", "Network", "Data"] as const) {
    await studio.go(step);
    await studio.see(/diverged/);
  }
  await studio.saved();
  await studio.page.reload();
  await studio.see(/diverged/);
  await studio.button("Train at a rate of 0.3").click();
  await studio.trained();
  await studio.go("Data");
  expect(await studio.page.getByText(/diverged/).count()).toBe(0);
});
