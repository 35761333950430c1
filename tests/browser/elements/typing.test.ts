import type { Locator } from "playwright-core";
import { expect, test } from "vitest";
import { parseTypedNumber } from "../../../web/elements/shared/typed-number.ts";
import { tags, upToDate, usePages } from "./harness.ts";

const { open } = usePages();

async function paste(field: Locator, text: string): Promise<void> {
  await field.selectText();
  await field.page().keyboard.insertText(text);
  await field.press("Enter");
}

test("numbers are read as people write them, and other text is refused", () => {
  const numbers = {
    "−0.5": -0.5,
    "– 0,5": -0.5,
    "\u200e-1,5\u00a0": -1.5,
    "－１２．５": -12.5,
    "7.5e−6": 7.5e-6,
    ",5": 0.5,
    "0,125": 0.125,
    "1,234.5": 1234.5,
    "1.234,5": 1234.5,
    "1\u202f234,5": 1234.5,
    "1’234’567": 1_234_567,
    "1.234.567": 1_234_567,
    "12,34,567": 1_234_567,
  };
  for (const thousands of [false, true]) {
    for (const [text, value] of Object.entries(numbers))
      expect(parseTypedNumber(text, thousands), text).toBe(value);
    for (const text of ["", "-", "1,2,3", "1.2.3", "1 2", "0x10", "1e999", "5 kg", "3–4"])
      expect(parseTypedNumber(text, thousands), text).toBeNaN();
  }
  expect([parseTypedNumber("1,250"), parseTypedNumber("1,250", true)]).toEqual([1.25, 1250]);
});

test("a weight and the epochs take a true minus sign and commas", async () => {
  const page = await open(
    `<netling-trainer preset="xor">${tags("network", 'controls show="epochs"')}</netling-trainer>`,
  );
  await page.getByLabel("Weights of neuron y1").click();
  const field = page.getByLabel("Bias");
  const bias = () => page.evaluate(async () => (await window.run().neurons())[2]?.neurons[0]?.bias);
  await paste(field, "−0.5");
  await expect.poll(bias).toBe(-0.5);
  await paste(field, "0,25");
  await expect.poll(bias).toBe(0.25);
  await field.press("ArrowDown");
  await expect.poll(bias).toBe(-0.75);
  await upToDate(page);
  await paste(field, "2 or 3");
  expect(await field.evaluate((input: HTMLInputElement) => input.validationMessage)).toContain(
    "not a number",
  );
  expect([await field.inputValue(), await bias()]).toEqual(["-0.75", -0.75]);

  await paste(page.getByLabel("Epochs"), "2,500");
  await expect.poll(() => page.evaluate(() => window.run().progress.epochs)).toBe(2500);
});

test("the form answers for a pasted number as for a typed one, and for no other text", async () => {
  const page = await open('<netling-trainer preset="surface" views="form"></netling-trainer>');
  const answerTo = async (text: string) => {
    await paste(page.getByRole("spinbutton").first(), text);
    await upToDate(page);
    return page.locator(".answer").innerText();
  };
  const [negative, positive] = [await answerTo("-0.5"), await answerTo("0.5")];
  expect(negative).not.toBe(positive);
  expect([await answerTo("−0.5"), await answerTo("0,5")]).toEqual([negative, positive]);
  expect(await answerTo("half")).toContain("Type a number");
});
