// A convolution, step by step.
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { idx } from "../../bench/formats.ts";
import { accessibilityFaults } from "../../support/accessibility.ts";
import { upToDate, usePages } from "./harness.ts";

const { open, site } = usePages();

const layers = [
  {
    type: "conv2d",
    filters: 4,
    kernel: 3,
    stride: 2,
    padding: 1,
    activation: "relu",
    init: { deviation: 0.5 },
  },
  {
    type: "residual",
    layers: [
      {
        type: "conv2d",
        filters: 4,
        kernel: 2,
        padding: "same",
        groups: 2,
        init: { deviation: 0.5 },
      },
    ],
  },
  { type: "maxPool2d" },
  { type: "dense", units: 1, activation: "sigmoid" },
];

/** A view of an untrained network on pictures of 9 × 12, whose first pixels are 0, 7, 14, … of 255. */
function openView(attributes = "", options = {}): Promise<Page> {
  const pixels = Uint8Array.from({ length: 24 * 108 }, (_, at) => at * 7);
  const labels = Uint8Array.from({ length: 24 }, (_, at) => at % 2);
  site().routes.images = (response) => response.end(idx(pixels, [24, 9, 12]));
  site().routes.labels = (response) => response.end(idx(labels, [24]));
  return open(
    `<netling-trainer data="images" labels="labels">
      <script type="application/json">${JSON.stringify({ layers })}</script>
      <netling-convolution ${attributes}></netling-convolution>
    </netling-trainer>`,
    options,
  );
}

async function numbers(page: Page, selector: string): Promise<number[]> {
  const texts = await page.locator(selector).allInnerTexts();
  return texts.map((text) => Number(text.replace("−", "-")));
}

const placeOf = async (page: Page) =>
  (await page.getByRole("slider").getAttribute("aria-valuetext"))?.split(":")[0];

test("the patch is the picture's, and its products add up to the engine's sum", async () => {
  const page = await openView('filter="2"');
  await page.getByRole("slider").click({ position: { x: 2, y: 2 } });
  await page.keyboard.press("ArrowRight");
  expect(await placeOf(page)).toBe("Row 1, column 2");
  const pixels = [0, 0, 0, 1, 2, 3, 13, 14, 15].map((at) => Number(((at * 7) / 255).toFixed(2)));
  expect(await numbers(page, "table:nth-child(1) td")).toEqual(pixels);
  // Each figure is rounded to 0.001.
  const [products = NaN, bias = NaN, sum = NaN, output] = await numbers(page, ".term b");
  expect(products + bias).toBeCloseTo(sum, 2);
  expect(output).toBe(Math.max(0, sum));

  // In groups, the last filter reads the last two channels, and the two shares make its sum.
  await page.getByRole("combobox", { name: /^Convolution/ }).selectOption("2 of 2");
  await page.getByRole("combobox", { name: /^Filter/ }).selectOption("4 of 4");
  await page.getByRole("slider").press("ArrowDown");
  await page.getByRole("slider").press("ArrowDown");
  const [first = NaN, others = NaN] = await numbers(page, ".term b");
  await page.getByRole("combobox", { name: /^Input channel/ }).selectOption("2 of 2");
  const [second = NaN, rest = NaN] = await numbers(page, ".term b");
  expect(Math.abs(first) + Math.abs(second)).toBeGreaterThan(0.02);
  expect(second).toBeCloseTo(others, 2);
  expect(rest).toBeCloseTo(first, 2);
  expect(await accessibilityFaults(page)).toEqual([]);

  const engine = await page.evaluate(async () => {
    const picture = {
      x: Float32Array.from({ length: 108 }, (_, at) => Math.sin(at) ** 2),
      shape: [9, 12, 1],
    };
    const [, inner] = await window.run().convolutions(picture);
    const [, residual] = await window.run().activations(picture);
    const two = { ...picture, x: new Float32Array(216) };
    return {
      place: [inner?.layer, inner?.inner, inner?.input.shape],
      outputs: [...(inner?.outputs.values ?? [])],
      activations: [...(residual?.layers?.[0]?.values ?? [])],
      refusal: await window
        .run()
        .convolutions(two)
        .catch((error) => error.message),
    };
  });
  expect(engine.place).toEqual([1, [0], [4, 6, 7]]);
  expect(engine.outputs).toEqual(engine.activations);
  expect(engine.refusal).toMatch(/takes one picture, and got 2/);
});

test("a finger moves the filter, and it slides by itself, on a dark phone", async () => {
  const viewport = { width: 360, height: 1200 };
  const page = await openView("", { viewport, hasTouch: true, colorScheme: "dark" });
  await page.getByRole("img", { name: "The input" }).tap({ position: { x: 2, y: 2 } });
  expect(await placeOf(page)).toBe("Row 1, column 1");
  await page.getByRole("button", { name: "Next" }).tap();
  expect(await placeOf(page)).toBe("Row 1, column 2");
  await page.getByRole("button", { name: "Slide" }).tap();
  await expect.poll(() => placeOf(page)).not.toMatch(/^Row 1/);
  await page.getByRole("button", { name: "Stop" }).tap();
  await upToDate(page);
  expect(await accessibilityFaults(page)).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test("it says when there is no such convolution", async () => {
  await (await openView('layer="3"')).getByText("there are only 2 convolutions").waitFor();
  const toy = await open(`<netling-trainer preset="xor" views="convolution"></netling-trainer>`);
  await toy.getByText("needs a network that reads images").waitFor();
});
