// The whole way through the studio, for tables.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadModel } from "netling";
import { expect, test } from "vitest";
import { atRisk, customer } from "../support/churn.ts";
import { useStudio } from "../support/studio.ts";
import { customers, type StudioPage } from "../support/studio-page.ts";

const { visit } = useStudio();
const reference = process.env.NETLING_REFERENCE_DATA;

async function fill({ page }: StudioPage, values: Record<string, string | number>) {
  for (const [name, value] of Object.entries(values)) {
    const field = page.locator("netling-form label", {
      has: page.getByText(name, { exact: true }),
    });
    await field.waitFor();
    if (await field.locator("select").count())
      await field.locator("select").selectOption(`${value}`);
    else await field.locator("input").fill(`${value}`);
  }
}

function answer({ page }: StudioPage) {
  return page.locator("netling-form .figure strong").innerText();
}

test("a toy problem plays with one click, all in view, and has Playground's controls", async () => {
  const studio = await visit();
  const { page } = studio;
  await studio.button("Train").click();
  await expect.poll(() => studio.epoch()).toBeGreaterThan(1);
  for (const view of ["controls", "network", "boundary", "curves"]) {
    const box = await page.locator(`netling-${view}`).boundingBox();
    expect(box && box.height > 30 && box.y + box.height <= 768, view).toBe(true);
  }

  await studio.button("Pause").click();
  await studio.see("Paused");
  const epoch = await studio.epoch();
  await studio.menu("Learning rate").selectOption("0.01");
  await studio.menu("L2 penalty").selectOption("0.001");
  await expect.poll(() => studio.chosen("L2 penalty")).toBe("0.001");
  expect(await studio.epoch()).toBe(epoch);

  // Inputs x, y and x², then layers of 5, 3, 3 and 1: 20 + 18 + 12 + 4 parameters.
  await studio.button("x²").click();
  await studio.button("Add a hidden layer").click();
  await studio.see("47 parameters");
  await page.locator("netling-network .resize button").nth(1).click();
  await studio.see("54 parameters");
  await studio.menu("Activation").selectOption("ReLU");
  await studio.menu("Data size").selectOption("200");
  await studio.see("200 rows · generated");
  await studio.menu("Noise").selectOption("0%");
  await studio.idle();
  await studio.button("Full speed").click();
  await studio.train();
  expect(await studio.chosen("Learning rate")).toBe("0.01");
  expect(await studio.chosen("Activation")).toBe("ReLU");
  await studio.go("Judge");
  expect(await studio.score("Accuracy")).toBeGreaterThan(0.9);

  // A new seed reaches the recipe, and so links and stored work.
  await studio.go("Train");
  await studio.button(/new random weights/).click();
  await studio.see("Ready", "netling-controls");
  await studio.go("Network");
  await expect.poll(() => page.getByLabel("Seed", { exact: true }).inputValue()).not.toBe("1");
});

test("a classification table goes from a drop to a saved model", async () => {
  const studio = await visit();
  const { page } = studio;
  await studio.drop("customers.csv", customers());
  await studio.button("renews").click();
  await studio.see("How the rows are split");
  expect(await studio.chosen("Use of customer_id")).toBe("Ignored");
  await studio.menu("Use of spend").selectOption("Ignored");
  await studio.button("As the network sees them").click();
  await expect.poll(() => page.locator(".encoded th").allInnerTexts()).not.toContain("spend");

  await studio.go("Network");
  const offered = await page.getByRole("group", { name: "Add a layer" }).innerText();
  expect(offered).toContain("Dropout");
  expect(offered).not.toMatch(/Convolution|pooling|Flatten/);
  const neurons = page.getByRole("group", { name: "Layer 1" }).getByLabel("Neurons");
  await neurons.fill("0");
  await neurons.press("Enter");
  await page.getByRole("group", { name: "Layer 1" }).getByRole("alert").waitFor();
  await neurons.fill("7");
  await neurons.press("Enter");
  await studio.see("7 numbers");
  await studio.train();

  await studio.go("Judge");
  expect(await studio.score("Accuracy")).toBeGreaterThan(0.9);
  await studio.see("guessing:");
  expect(await page.locator("studio-importance .bars .clip").first().innerText()).toBe("hours");
  await studio.button("Run 10 folds").click();
  await studio.see("one of 10 folds");
  await studio.button("Search").click();
  await studio.button("Search again").waitFor();
  const trainWorst = page.locator("studio-search tbody tr").last().getByRole("button");
  await trainWorst.click();
  await studio.see("Run 2", "studio-runs table");
  await studio.see(/^(Layers|Learning rate)$/, "studio-runs thead");

  await studio.button("Go back to run 1").click();
  await trainWorst.waitFor(); // It is offered again once it is no longer in use.
  await studio.go("Use");
  await fill(studio, { hours: 38, plan: "premium" });
  await expect.poll(() => answer(studio)).toBe("yes");
  await fill(studio, { hours: 3, plan: "basic" });
  await expect.poll(() => answer(studio)).toBe("no");
  const scored = await studio.download(() =>
    studio.pick("score", "new.csv", "plan,noise,hours\nbasic,0.5,39\nbasic,0.5,2"),
  );
  expect(String(scored.bytes)).toMatch(/prediction.*\n.*,39,yes.*\n.*,2,no/s);

  const save = (name: RegExp) => studio.download(() => studio.button(name).click());
  expect(String((await save(/^History/)).bytes)).toMatch(/^epoch,loss,validationLoss.*\n[\d.]+,/);
  expect(String((await save(/^PyTorch/)).bytes)).toContain("import torch");
  expect(String((await save(/^ONNX/)).bytes)).toContain("probabilities");
  const file = await save(/^Model/);
  expect((await loadModel(file.bytes)).signature.layers[0]?.shape).toEqual([7]);

  await studio.pick("model", "cut.safetensors", file.bytes.subarray(0, 300));
  await page.getByRole("alert").waitFor();
  await studio.opened("customers.csv");
  await studio.pick("model", file.name, file.bytes);
  await studio.opened("customers.safetensors");
  await fill(studio, { hours: 38 });
  await expect.poll(() => answer(studio)).toBe("yes");
});

test("a pasted regression table trains, and survives a reload in mid-training", async () => {
  const studio = await visit();
  await studio.button("Paste").click();
  await studio.page.getByRole("textbox").fill(customers().replaceAll(",", "\t"));
  await studio.button("Read it").click();
  await studio.button("spend").click();
  await studio.see("How the rows are split");
  await studio.go("Train");
  await studio.button("Slow").click();
  await studio.button("Train").click();
  await expect.poll(async () => (await studio.stored()).checkpoints).toBe(1);
  await studio.reaches(1);
  await studio.saved();
  await studio.page.reload();

  await studio.opened("Pasted table");
  await studio.see("Paused");
  expect(await studio.epoch()).toBeGreaterThan(0);
  await studio.button("Continue").click();
  await studio.trained();
  await studio.go("Judge");
  expect(await studio.score("R²")).toBeGreaterThan(0.95);
  await studio.go("Use");
  await fill(studio, { hours: 30, plan: "basic", renews: "yes" });
  // 3 × 30, and 2 of noise on average.
  await expect.poll(async () => Math.abs(Number(await answer(studio)) - 92)).toBeLessThan(5);
});

test.skipIf(!reference)(
  "the churn preset's recipe is used on a dropped copy of the real table",
  async () => {
    const studio = await visit();
    await studio.button(/^Bank churn/).click();
    await studio.see("10,000 rows · generated");
    await studio.drop(
      "Churn_Modelling.csv",
      readFileSync(join(`${reference}`, "Churn_Modelling.csv"), "utf8"),
    );
    await studio.see("fits the recipe of “Bank churn”");
    await studio.train();
    await studio.go("Judge");
    // One split, so a little under the 0.84 and 0.83 that the mean of three must reach.
    expect(await studio.score("Accuracy")).toBeGreaterThan(0.83);
    expect(await studio.score("AUC")).toBeGreaterThan(0.82);

    await studio.go("Use");
    await fill(studio, customer);
    await expect.poll(() => answer(studio)).toBe("stays");
    await fill(studio, atRisk);
    await expect.poll(() => answer(studio)).toBe("leaves");
  },
);

test("bad input gets a message that names the cause, and loses nothing", async () => {
  const studio = await visit();
  const { page } = studio;
  await studio.drop("nothing.csv", "");
  await studio.see(/empty/, "[role=alert]");
  await studio.opened("Circle");

  await studio.go("Network");
  await studio.button("JSON").click();
  const editor = page.getByLabel("The recipe as JSON");
  const recipe = await editor.inputValue();
  const broken = [
    [recipe.replace('"label"', '"lable"'), /lable.*label/],
    [recipe.replace('"tanh"', '"tahn"'), /layers\[0\].*tanh/],
    ['{\n"target": }', /line 2/],
  ] as const;
  for (const [text, message] of broken) {
    await editor.fill(text);
    await studio.button("Apply").click();
    await studio.see(message, "[role=alert]");
  }
  await editor.fill(recipe.replace(/"learningRate": [\d.]+/, '"learningRate": 1e-9'));
  await studio.button("Apply").click();
  await studio.button("Discard").waitFor({ state: "detached" });
  await studio.button("Train").click();
  await studio.button("Full speed").click();
  await studio.see("no better than guessing");

  await studio.go("Network");
  await studio.menu("Optimiser").selectOption("SGD");
  await studio.idle();
  await page.getByLabel("Learning rate").fill("1e30");
  await page.getByLabel("L2 penalty").fill("1");
  await page.keyboard.press("Enter");
  await studio.button("Train").click();
  await studio.see(/learning rate/i, "netling-controls");
});

test("names and cells stay text, and a long table scrolls to its end", async () => {
  const studio = await visit();
  const markup = "<b class=made>x</b>";
  const rows = Array.from(
    { length: 300_000 },
    (_, row) => `${row / 2},${row % 2 ? markup : "plain"}`,
  );
  await studio.drop(`${markup}.csv`, [`half,${markup}`, ...rows].join("\n"));
  await studio.button(markup).click();
  await studio.see("How the rows are split");
  await studio.see(markup, "studio-rows tbody");
  await studio.page.getByRole("region", { name: "Rows" }).press("End");
  await studio.see("149999.5", "studio-rows");
  expect(await studio.page.locator("studio-rows tr").count()).toBeLessThan(20);
  expect(await studio.page.locator("b.made").count()).toBe(0);
});

test("a table that can be read in two ways asks which, and keeps the chosen target", async () => {
  const studio = await visit();
  const rows = Array.from({ length: 30 }, (_, row) => `0${(row % 9) + 1}/02/2020,${row * 1.5}`);
  await studio.drop("dates.csv", ["when,sales", ...rows].join("\n"));
  await studio.button("sales").click();
  await studio.see(/ambiguous/, "[role=alert]");
  await studio.menu("Date order").selectOption("Day first");
  await studio.see("How the rows are split");
  expect(await studio.chosen("Target")).toBe("sales");
  await studio.see("2020-02-01 to 2020-02-09");
});

test("a dropped recipe is applied, and without validation rows Train shows no test rows", async () => {
  const studio = await visit();
  const recipe = JSON.stringify({ target: "renews", split: { validation: 0 }, epochs: 3 });
  await studio.drop("recipe.json", recipe);
  await studio.see(/That is a recipe, and “Circle” cannot use it/);
  await studio.drop("customers.csv", customers());
  await studio.opened("customers.csv");
  await studio.drop("recipe.json", recipe);
  await studio.see("now uses that recipe");
  await studio.train();
  await studio.see("training rows, which the network has seen", "netling-confusion");
});
