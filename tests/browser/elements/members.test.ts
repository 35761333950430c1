import { expect, test } from "vitest";
import { drawn, tags, usePages } from "./harness.ts";

const { open } = usePages();

test("the reader opens one member of an ensemble, and edits only that", async () => {
  const page = await open(`<netling-trainer preset="circle">
    <script type="application/json">{ "members": 3 }</script>${tags("network", "weights")}</netling-trainer>`);
  await drawn(page);
  const pickers = page.getByRole("combobox", { name: "Member of the ensemble" });
  expect(await pickers.count()).toBe(2);
  const weightOf = (member: number) =>
    page.evaluate(
      async (member) => (await window.run().weights({ member }))[0]?.weights[0],
      member,
    );
  const [first, third] = [await weightOf(0), await weightOf(2)];

  await page.getByRole("button", { name: "Weights of neuron h1.1" }).click();
  const field = page.getByLabel("From x");
  await pickers.first().selectOption("Member 3 of 3");
  await expect.poll(async () => Number(await field.inputValue())).toBeCloseTo(Number(third), 4);
  await field.fill("0.75");
  await field.press("Enter");
  await expect.poll(() => weightOf(2)).toBe(0.75);
  expect(await weightOf(0)).toBe(first);
});
