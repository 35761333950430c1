import type { Trace } from "netling";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { drawn, tags, usePages } from "./harness.ts";

const { open } = usePages();

/** The numbers that `selector` shows, in full, having checked that each is written as it is. */
async function numbersIn(page: Page, selector: string): Promise<number[]> {
  const shown = await page
    .locator(`.working ${selector} data`)
    .evaluateAll((all: HTMLDataElement[]) => all.map((data) => [data.value, data.textContent]));
  return shown.map(([full, text = ""]) => {
    const written = Number(text.replace("−", "-").replaceAll(",", ""));
    // Four significant digits are off by at most half a unit in the fourth.
    expect(Math.abs(written - Number(full))).toBeLessThanOrEqual(5e-4 * Math.abs(written));
    return Number(full);
  });
}

async function next(page: Page, title: string): Promise<void> {
  await page.getByRole("button", { name: "Next" }).click();
  await page.getByText(title, { exact: true }).waitFor();
}

const recipes = {
  "sigmoids and cross-entropy": "{}",
  "tanh, squared error and Adam": JSON.stringify({
    layers: [
      { type: "dense", units: 3, activation: "tanh" },
      { type: "dense", units: 2, activation: "relu" },
      { type: "dense", units: 1, activation: "sigmoid" },
    ],
    loss: "squaredError",
    optimizer: { type: "adam", learningRate: 0.1 },
  }),
};

test.each(Object.entries(recipes))(
  "the stepper's numbers are the engine's: %s",
  async (_, recipe) => {
    const page = await open(`<netling-trainer preset="xor">
    <script type="application/json">${recipe}</script>${tags("stepper")}</netling-trainer>`);
    await drawn(page);
    await page.evaluate(() => window.run().step(5));
    for (const row of ["Row 1", "Row 2"]) {
      await page.getByRole("button", { name: "Another row" }).click();
      await page.getByText(row, { exact: true }).waitFor();
    }
    // Through JSON, as in a page's text, −0 is 0.
    const traced = await page.evaluate(() => window.run().trace({ rows: [1] }));
    const trace: Trace = JSON.parse(JSON.stringify(traced));
    expect(await numbersIn(page, "td")).toEqual([0, 1, 1]);

    const neurons = trace.layers.flatMap((layer) => layer.neurons);
    for (const { id, incoming, bias, sum, output } of neurons) {
      await next(page, `Forward through ${id}`);
      const terms = incoming.flatMap(({ input, weight, weightedInput }) => [
        ...input,
        weight.before,
        ...weightedInput,
      ]);
      expect(await numbersIn(page, "td")).toEqual([...terms, bias.before]);
      expect(await numbersIn(page, ".line b")).toEqual([...sum, ...output]);
    }

    await next(page, "The loss");
    expect(await numbersIn(page, ".line b")).toEqual([trace.loss]);
    expect(await page.locator(".line .how").innerText()).toMatch(/−ln a|\(a − t\)²/);

    for (const neuron of trace.layers.toReversed().flatMap((layer) => layer.neurons)) {
      const { id, incoming, bias, outputGradient, slope = [], sumGradient } = neuron;
      await next(page, `Backward through ${id}`);
      const chain = outputGradient ? [...outputGradient, ...slope] : [];
      expect(await numbersIn(page, ".line b")).toEqual([...chain, ...sumGradient]);
      const gradients = [...incoming.map(({ weight }) => weight.gradient), bias.gradient];
      expect(await numbersIn(page, ".scroll:last-child td:last-child")).toEqual(gradients);
      expect(await page.locator(".working").innerText()).not.toMatch(/dropout|weighted/);
    }

    await next(page, "The update");
    const parameters = neurons.flatMap(({ incoming, bias }) => [
      ...incoming.map(({ weight }) => weight),
      bias,
    ]);
    expect(await numbersIn(page, "td")).toEqual(
      parameters.flatMap(({ before, gradient, after }) => [before, gradient, after]),
    );

    await page.getByRole("button", { name: "Apply it" }).click();
    await page.getByText("before the update").waitFor();
    const layers = await page.evaluate(() => window.run().neurons());
    const now = layers
      .slice(1)
      .flatMap((layer) => layer.neurons)
      .flatMap(({ incoming, bias }) => [...incoming.map(({ weight }) => weight), bias]);
    expect(now).toEqual(parameters.map(({ after }) => after));
  },
);

test("it says where dropout comes between the textbook's formula and the engine's number", async () => {
  const page = await open(
    `<netling-trainer preset="churn" size="200">${tags("stepper")}</netling-trainer>`,
  );
  await page.getByRole("button", { name: "Backward" }).click();
  await next(page, "Backward through h2.1");
  const [product = 0] = await numbersIn(page, ".scroll:first-child td:last-child");
  const [gradient = 0] = await numbersIn(page, ".line b");
  // A neuron is either dropped, or scaled up by 1 / (1 − 0.1).
  expect([0, 1.111]).toContain(Number((gradient / product).toFixed(3)));
  expect(await page.locator(".line .how").first().innerText()).toContain("through dropout");
});

test("with mutation it shows each change, kept or undone", async () => {
  const page = await open(
    `<netling-trainer preset="height-weight">${tags("stepper")}</netling-trainer>`,
  );
  const verdicts = new Set<string>();
  for (let step = 1; step <= 12; step++) {
    await page.getByRole("button", { name: "Try one change" }).click();
    const title = page.locator(".title", { hasText: `Change ${step} ` });
    await title.waitFor();
    const mutation = await page.evaluate(() => window.run().progress.mutation);
    expect(await numbersIn(page, "td")).toEqual([
      mutation?.before,
      mutation?.tried,
      mutation?.lossBefore,
      mutation?.triedLoss,
    ]);
    const verdict = await title.locator(".badge").innerText();
    expect(verdict).toBe(mutation?.kept ? "Kept" : "Undone");
    verdicts.add(verdict);
  }
  expect(verdicts.size).toBe(2);
  expect(await page.locator(".earlier tbody th").allInnerTexts()).toEqual([
    "11",
    "10",
    "9",
    "8",
    "7",
  ]);
});
