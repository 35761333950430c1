import { expect, test } from "vitest";
import { drawn, tags, usePages } from "./harness.ts";

const { open } = usePages();

const dense = (units: number, activation = "tanh") => ({ type: "dense", units, activation });

async function show(inner: object[], width: number, ...views: string[]) {
  const layers = [dense(width), { type: "residual", layers: inner }, dense(1, "sigmoid")];
  const page = await open(`<netling-trainer preset="xor">
    <script type="application/json">${JSON.stringify({ layers })}</script>${tags(...views)}</netling-trainer>`);
  await drawn(page);
  return page;
}

// The larger is drawn from its matrices, and the smaller from its list of neurons.
test.each([3, 40])("the diagram adds both paths of a residual layer of %i", async (width) => {
  const page = await show([dense(width), dense(width)], width, "network resizable");
  const shown = Math.min(width, 8);
  expect(await page.locator(".titles b").allInnerTexts()).toEqual([
    ...["Inputs", "Hidden 1", "Hidden 2", "Hidden 3", "Sum 4", "Output"],
  ]);
  expect(await page.locator("path.added").count()).toBe(2 * shown);
  expect(await page.locator(".resize").count()).toBe(0);

  await page.getByRole("button", { name: "Weights of neuron h3.2" }).click();
  const field = page.getByLabel("From h2.1");
  const weight = () =>
    page.evaluate(async (at) => (await window.run().weights())[2]?.weights[at], width);
  expect(Number((await field.inputValue()).replace("−", "-"))).toBeCloseTo(
    Number(await weight()),
    4,
  );
  await field.fill("0.75");
  await field.press("Enter");
  await expect.poll(weight).toBe(0.75);
});

test("the stepper adds both paths, and takes a gradient back along each", async () => {
  const page = await show([dense(2)], 2, "stepper");
  const stepTo = async (title: string) => {
    while (!(await page.getByText(title, { exact: true }).isVisible())) {
      await page.getByRole("button", { name: "Next" }).click();
    }
    return (await page.locator(".working").innerText()).replace(/\s+/g, " ");
  };
  expect(await stepTo("Forward through h3.1")).toMatch(/h2\.1 .* h1\.1 .* Sum z/);
  expect(await stepTo("Backward through h1.1")).toMatch(/h2\.2 .* h3\.1 .* the sum of these/);
  expect(await stepTo("The update")).not.toContain("Bias of h3.1");
});

test("a network with layerNorm is drawn as blocks, one within another", async () => {
  const page = await show([{ type: "layerNorm" }, dense(3)], 3, "network");
  expect(await page.locator(".group b").allInnerTexts()).toEqual([
    ...["Layer normalisation", "Dense", "Residual"],
  ]);
  expect(await page.locator(".group").innerText()).toContain("12 parameters");
});
