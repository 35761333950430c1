// An edit changes what it names, and what has been typed or trained stays.
import { expect, test } from "vitest";
import { useStudio } from "../support/studio.ts";
import { customers, type StudioPage } from "../support/studio-page.ts";

const { visit } = useStudio();

async function withTable(text = customers(), target = "renews") {
  const studio = await visit();
  await studio.drop("table.csv", text);
  await studio.button(target).click();
  await studio.see("How the rows are split");
  return studio;
}

/** Applies a recipe as JSON if one is given, and gives the recipe in use. Ends at the Data step. */
async function recipeOf(studio: StudioPage, recipe?: object) {
  await studio.idle();
  await studio.go("Network");
  await studio.button("JSON").click();
  const area = studio.page.getByLabel("The recipe as JSON");
  if (recipe) {
    await area.fill(JSON.stringify(recipe));
    await studio.button("Apply").click();
    await expect.poll(() => area.inputValue()).toContain('"version"');
    await studio.idle();
  }
  const inUse = JSON.parse(await area.inputValue());
  await studio.go("Data");
  return inUse;
}

test("another target or task changes only the output of a hand-built network", async () => {
  const studio = await withTable();
  const hidden = [
    { type: "dense", units: 7, activation: "gaussian" },
    { type: "dropout", rate: 0.3 },
  ];
  const training = { optimizer: { type: "sgd", learningRate: 0.07 }, epochs: 9 };
  const network = (units: number, activation: string) => ({
    ...training,
    layers: [...hidden, { type: "dense", units, activation }],
  });
  const ofClasses = { loss: "crossEntropy", classWeights: "balanced", threshold: 0.3 };
  await recipeOf(studio, { target: "renews", ...network(2, "softmax"), ...ofClasses });

  await studio.menu("Target").selectOption("plan");
  expect(await recipeOf(studio)).toMatchObject({ target: "plan", ...network(2, "softmax") });
  await studio.menu("Task").selectOption("Regression");
  await studio.see("Regression needs numbers");
  await studio.menu("Target").selectOption("spend");
  await studio.see("Its output is now 1 neuron, Linear");
  expect(await recipeOf(studio)).toMatchObject({ loss: "squaredError", ...network(1, "linear") });

  await studio.menu("Use of spend").selectOption("Ignored");
  await studio.button("renews").click();
  expect(await recipeOf(studio)).toMatchObject({
    columns: { spend: "ignore" },
    ...network(1, "sigmoid"),
  });
});

test("a column's type and its use change apart", async () => {
  const studio = await withTable();
  await recipeOf(studio, { target: "renews", columns: { noise: { impute: 0.25 } } });
  for (const name of ["hours", "noise"])
    await studio.menu(`Use of ${name}`).selectOption("Ignored");
  for (const name of ["hours", "customer_id"]) {
    await studio.idle();
    await studio.menu(`Type of ${name}`).selectOption("Category");
  }
  await studio.menu("Use of noise").selectOption("Input, as it is");
  expect((await recipeOf(studio)).columns).toMatchObject({
    customer_id: "ignore",
    hours: "ignore",
    noise: { encode: "raw", impute: 0.25 },
  });
  expect(await studio.chosen("Type of hours")).toBe("Category");

  for (const target of ["hours", "renews"]) await studio.menu("Target").selectOption(target);
  expect((await recipeOf(studio)).columns).toMatchObject({ hours: "ignore" });
});

test("early stopping comes back with the validation rows, after a reload too", async () => {
  const studio = await withTable();
  await recipeOf(studio, { target: "renews", earlyStopping: { patience: 7 } });
  await studio.menu("Validation").selectOption("None");
  await studio.see("Early stopping is off until");
  await studio.saved();
  await studio.page.reload();
  await studio.menu("Validation").selectOption("20%");
  expect(await recipeOf(studio)).toMatchObject({ earlyStopping: { patience: 7 } });
});

test("edits made after a mistake outlive a reload, and can still be undone", async () => {
  const studio = await visit();
  await studio.go("Network");
  const type = async (label: string, text: string) => {
    await studio.page.getByLabel(label, { exact: true }).fill(text);
    await studio.page.keyboard.press("Tab");
  };
  const epochs = studio.page.getByLabel("Epochs", { exact: true });
  const usual = await epochs.inputValue();
  await type("Batch size", "many");
  await studio.button("Undo the change").waitFor();
  await type("Epochs", "77");
  await studio.saved();
  await studio.page.reload();
  await studio.button("Undo the change").waitFor();
  expect(await epochs.inputValue()).toBe("77");
  expect(await studio.page.getByLabel("Batch size").inputValue()).toBe("many");
  await studio.button("Undo the change").click();
  await expect.poll(() => epochs.inputValue()).toBe(usual);
});

test("a run that was watched on Slow is kept when a change replaces it", async () => {
  const studio = await visit();
  await studio.button("Slow").click();
  await studio.button("Train").click();
  await studio.reaches(0.01);
  await studio.page.waitForTimeout(4000); // Watching is the very thing that makes it worth keeping.
  await studio.menu("Activation").selectOption("ReLU");
  await studio.go("Judge");
  await studio.see("unfinished", "studio-runs table");
});

test("the form takes a blank category and a time of day, and keeps what was typed", async () => {
  const rows = Array.from({ length: 200 }, (_, row) => {
    const flag = row % 4 ? "" : row % 8 ? "red" : "green";
    const day = String(1 + ((row * 11) % 28)).padStart(2, "0");
    return `2024-03-${day} ${13 + (row % 9)}:30,${flag},${(row * 37) % 11},${flag ? "bad" : "fine"}`;
  });
  const studio = await withTable(["seen,flag,size,state", ...rows].join("\n"), "state");
  await studio.page.getByTitle("2024-03-01 to 2024-03-28", { exact: true }).waitFor();
  await studio.train();
  await studio.go("Use");
  const leading = studio.page.locator("netling-form [part=answer] strong").first();
  await expect.poll(() => leading.innerText()).toBe("bad");
  await studio.menu("flag").selectOption("(blank)");
  await expect.poll(() => leading.innerText()).toBe("fine");
  await studio.page.getByLabel("seen").fill("2024-03-28T23:00");
  await studio.see(/Trained on 2024-03-01 \d\d:30 to 2024-03-\d\d \d\d:30 only/);
  await studio.page.getByLabel("size").fill("7");
  await studio.page.getByLabel("Where your site keeps Netling").fill("/lib/");

  await studio.go("Judge");
  await studio.saved();
  await studio.page.reload();
  await studio.go("Use");
  expect(await studio.chosen("flag")).toBe("(blank)");
  expect(await studio.page.getByLabel("size").inputValue()).toBe("7");
  expect(await studio.page.getByLabel("seen").inputValue()).toBe("2024-03-28T23:00");
  expect(await studio.page.getByLabel("Where your site keeps Netling").inputValue()).toBe("/lib/");
  await studio.button("Typical values").click();
  await expect.poll(() => studio.page.getByLabel("size").inputValue()).toBe("5");
});

test("weights that were edited by hand are kept when the run starts again", async () => {
  const studio = await withTable();
  await studio.train();
  await studio.page.evaluate(
    'document.querySelector("netling-studio").studio.bench.run.setBias("y1", 2)',
  );
  await studio.saved();
  await studio.button("Retrain").click();
  await studio.go("Judge");
  await studio.see("edited", "studio-runs table");
});
