// Each step of the studio, for a table without a target.
import { expect, test } from "vitest";
import { accessibilityFaults } from "../support/accessibility.ts";
import { useStudio } from "../support/studio.ts";
import { customers } from "../support/studio-page.ts";

const { visit } = useStudio();

test("a table is rebuilt, judged by its oddest rows, used and kept", async () => {
  const studio = await visit();
  const { page } = studio;
  await studio.drop("customers.csv", customers(150));
  await studio.see("Which column should it predict?");
  await studio.button("Rebuild each row").click();
  await studio.see("It squeezes each one");
  await page.locator("#codeSize").selectOption("3 numbers");
  await studio.idle();
  await studio.train();
  await studio.see("rebuilt", "netling-reconstructions");
  await studio.button("Code").click();
  await studio.see("Decoded from");

  await studio.go("Judge");
  await studio.see("The column that differs most is marked.");
  expect(await studio.score("R²")).toBeGreaterThan(0.3);
  expect(await accessibilityFaults(page)).toEqual([]);

  await studio.go("Use");
  await studio.saved();
  await page.reload();
  await studio.see("99 in 100 stay within");

  // Layers that are edited set the code's size, in place of the menu.
  await studio.go("Train");
  await page.getByRole("button", { name: "Remove a hidden layer" }).click();
  await page.getByRole("button", { name: "Remove a hidden layer" }).click();
  await studio.idle();
  expect(await page.getByRole("alert").allInnerTexts()).toEqual([]);
});
