// The index, and the lessons on the first networks, on a table and on digits.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Folds, Report } from "netling";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { root } from "../../tools/setup/paths.ts";
import { colours } from "../../web/elements/shared/theme.ts";
import { lessons } from "../../web/lessons/contents.ts";
import {
  expectSound,
  expectStated,
  fill,
  runOf,
  stated,
  train,
  useLessons,
} from "../support/lessons.ts";

const { open, site } = useLessons();

test("the index links every lesson", async () => {
  const page = await open("index");
  expect(await page.locator(".contents a").count()).toBe(lessons.length);
  await expectSound(page);
});

test("the stylesheet has the tags' colours", () => {
  const css = readFileSync(join(root, "web/lessons/lessons.css"), "utf8");
  const found: Record<string, string[]> = {};
  for (const [, name = "", value = ""] of css.matchAll(/--(\w+): (#\w+)/g))
    found[name] = [...(found[name] ?? []), value];
  expect(Object.keys(found)).toContain("background");
  expect(colours).toMatchObject(found);
});

test("neuron: AND becomes OR, a layer makes XOR, and three lines fence a disc", async () => {
  const page = await open("neuron");
  const truthTable = async (id: string) =>
    (await runOf(page, id)).evaluate(async (run) => {
      const rows = [0, 1, 2, 3].map((row) => ({ x1: row >> 1, x2: row & 1 }));
      return (await run.predict(rows)).map(({ label }) => label).join("");
    });
  const edit = async (id: string, values: Record<string, number>) => {
    await page.locator(`#${id}`).getByLabel("Weights of neuron y1").click();
    await fill(page, `#${id}`, values);
  };

  expect(await truthTable("one")).toBe("0001");
  await edit("one", { Bias: await stated(page, "or-bias") });
  await expect.poll(() => truthTable("one")).toBe("0111");

  expect(await truthTable("three")).toBe("0110");
  await edit("three", { "From h1.2": 0 });
  await expect.poll(() => truthTable("three")).toBe("0111");

  const { validation, test } = await train(page, "disc");
  for (const scores of [validation, test])
    expect(scores?.accuracy).toBeGreaterThanOrEqual(await stated(page, "disc-accuracy"));
  await expectSound(page);
});

test("mutation: three changes do nothing, and a thousand sort the people", async () => {
  const page = await open("mutation");
  const run = await runOf(page, "people");
  for (const change of [1, 2, 3]) {
    await page.getByRole("button", { name: "Try one change" }).click();
    await page.getByText(`Change ${change} Undone`).waitFor();
    const tried = await run.evaluate(({ progress }) => progress.mutation);
    expect(tried?.triedLoss).toBe(tried?.lossBefore);
    await expectStated(page, "first-loss", tried?.lossBefore, 0.01);
  }

  expect((await train(page, "people")).train.loss).toBeLessThan(await stated(page, "last-loss"));
  const [heavy, light] = await run.evaluate((run) =>
    run.predict([
      { weight: 167, height: 73 },
      { weight: 105, height: 67 },
    ]),
  );
  await expectStated(page, "heavy-group", Number(heavy?.label));
  await expectStated(page, "light-group", Number(light?.label));
  await expectSound(page);
});

test("backpropagation: the worked example is the engine's, and XOR is learned", async () => {
  const page = await open("backpropagation");
  const worked = await runOf(page, "worked");
  await page.getByText("Row 4").waitFor();
  const { layers, loss } = await worked.evaluate((run) => run.trace({ rows: [3] }));
  const rounding = 0.0005;
  await expectStated(page, "output", layers[1]?.neurons[0]?.output[0], rounding);
  await expectStated(page, "second-delta", layers[0]?.neurons[1]?.sumGradient[0], rounding);
  await expectStated(page, "loss-before", loss, rounding);
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  await press("Update");
  await press("Apply it");
  const shown = async (selector: string) => Number(await page.locator(selector).innerText());
  await expectStated(page, "loss-after", await shown(".outcome b"), rounding);
  await press("Loss");
  await expectStated(page, "loss-after", await shown("#worked .line b"), rounding);

  expect((await train(page, "xor")).train.loss).toBeLessThan(await stated(page, "xor-loss"));
  await page.locator("#xor").scrollIntoViewIfNeeded();
  await fill(page, "#xor", { "Learning rate": "0.1" });
  await expectStated(page, "slow-loss", (await train(page, "xor")).train.loss, 0.005);
  await expectSound(page);
});

// Rounding differs between processors, and over 80,000 steps that changes a run a little.
const about = { score: 0.015, share: 0.07 };

async function expectBankFigures(page: Page, prefix: string): Promise<Report> {
  const report = await train(page, "bank");
  await expectStated(page, `${prefix}accuracy`, report.test?.accuracy, about.score);
  await expectStated(page, `${prefix}recall`, report.test?.recall, about.share);
  await expectStated(page, `${prefix}precision`, report.test?.precision, about.share);

  const form = page.locator("netling-form");
  const leaving = async () => {
    const [, percent] = (await form.locator(".bars").innerText()).match(/leaves\s+([\d.]+)%/) ?? [];
    return Number(percent) / 100;
  };
  await form.scrollIntoViewIfNeeded();
  await expect.poll(leaving).toBeLessThan(await stated(page, "loyal"));
  const changes = { Gender: "Female", Geography: "Germany", NumOfProducts: 3, IsActiveMember: 0 };
  await fill(page, "netling-form", { ...changes, Age: 55 });
  await expect.poll(leaving).toBeGreaterThan(await stated(page, "at-risk"));
  return report;
}

test("churn: the scores, the new customer and the folds", async () => {
  const page = await open("churn");
  const { test } = await expectBankFigures(page, "");
  await expectStated(page, "guessing", test?.baseline?.accuracy, 0.005);
  await expectStated(page, "auc", test?.auc, about.score);
  const run = await runOf(page, "bank");
  await expectStated(page, "inputs", await run.evaluate((run) => run.signature.inputNames.length));

  const view = page.locator("netling-folds");
  await view.scrollIntoViewIfNeeded();
  const [{ mean, deviation }] = await Promise.all([
    view.evaluate(
      (view) =>
        new Promise<Folds>((resolve) =>
          view.addEventListener("netling-folds", (event) => resolve((event as CustomEvent).detail)),
        ),
    ),
    view.getByRole("button", { name: "Run 10 folds" }).click(),
  ]);
  await expectStated(page, "folds-mean", mean.accuracy, 0.01);
  await expectStated(page, "folds-spread", deviation.accuracy, 0.005);
  await expectSound(page);
});

test("churn: a reader's file need not be spelt like the page's", async () => {
  const page = await open("churn");
  await page.setViewportSize({ width: 1100, height: 10_000 });
  await runOf(page, "bank");
  const choose = (name: string, header: string, outcomes: string[]) => {
    const rows = Array.from({ length: 120 }, (_, row) => [
      `Name${row % 9}`,
      ["Italy", "Malta", "Wales"][row % 3],
      "MFFM"[row % 4],
      20 + (row % 41),
      row % 5 ? "Yes" : "No",
      outcomes[row % outcomes.length],
    ]);
    const buffer = Buffer.from([header, ...rows].join("\n"));
    return page.locator("input[type=file]").setInputFiles({ name, mimeType: "text/csv", buffer });
  };
  const alerts = async () => (await page.getByRole("alert").allInnerTexts()).join();

  await choose("left.csv", "surname,Geography,Gender,Age,HasCrCard,Left", ["0", "1"]);
  await expect.poll(alerts).toMatch(/predicts “Exited”.*Its columns are surname, Geography/);
  await choose("three.csv", "surname,Geography,Gender,Age,HasCrCard,Exited", ["a", "b", "c"]);
  await expect.poll(alerts).toMatch(/does not fit three.csv.*3 different values/);

  await choose("mine.csv", "surname,Geography,Gender,age,HasCrCard,exited", ["No", "Yes"]);
  await page.getByText("Using mine.csv").waitFor();
  const run = await runOf(page, "bank");
  const { columns, layers } = await run.evaluate((run) => run.signature);
  expect(columns.map(({ name }) => name)).toEqual(["Geography", "Gender", "age", "HasCrCard"]);
  expect(layers).toHaveLength(5);
  const form = page.locator("netling-form");
  await form.locator(".bars").getByText("Yes").waitFor();
  expect(await form.getByLabel("Gender").inputValue()).toBe("M");
  expect(await form.getByLabel("age").inputValue()).toBe("40");
  expect(await alerts()).toBe("");
});

const original = join(process.env.NETLING_REFERENCE_DATA ?? "", "Churn_Modelling.csv");

test.skipIf(!existsSync(original))("churn: the reader's copy of the original", async () => {
  const page = await open("churn");
  await runOf(page, "bank");
  await page.locator("input[type=file]").setInputFiles(original);
  await page.getByText("Using Churn_Modelling.csv").waitFor();
  await expectBankFigures(page, "original-");
});

test("digits: both networks, which download nothing until they are started", async () => {
  site().requests.length = 0;
  const page = await open("digits");
  await page.locator("#dense").scrollIntoViewIfNeeded();
  await page.locator("#dense").getByRole("button", { name: "Download" }).waitFor();
  expect(site().requests.filter((path) => path.includes("mnist"))).toEqual([]);

  await page.locator("h1").scrollIntoViewIfNeeded();
  const accuracies: number[] = [];
  for (const id of ["dense", "sliding"]) {
    accuracies.push((await train(page, id)).test?.accuracy ?? NaN);
    await expectStated(page, `${id}-accuracy`, accuracies.at(-1), 0.01);
  }
  const [, sliding = NaN] = accuracies;
  expect((1 - sliding) * 10_000).toBeLessThan(await stated(page, "sliding-mistakes"));
  for (const id of ["dense", "sliding"]) {
    const layers = await (await runOf(page, id)).evaluate((run) => run.signature.layers);
    const count = layers.reduce((sum, { parameters }) => sum + parameters, 0);
    await expectStated(page, `${id}-parameters`, count);
  }
  const [, second] = await (await runOf(page, "sliding")).evaluate(async (run) =>
    (await run.weights()).map(({ weights, biases }) => weights.length / biases.length),
  );
  await expectStated(page, "second-products", second);
  await expectSound(page);
});
