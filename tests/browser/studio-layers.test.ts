import { expect, test } from "vitest";
import { useStudio } from "../support/studio.ts";

const { visit } = useStudio();

test("a residual layer is added ready to train, and its own layers are edited in place", async () => {
  const studio = await visit();
  const group = (name: string) => studio.page.getByRole("group", { name, exact: true });
  const press = async (within: string, name: string) => {
    await group(within).getByRole("button", { name, exact: true }).click();
    await studio.idle();
  };
  const setUnits = async (layer: string, units: number) => {
    const field = group(layer).getByLabel("Neurons");
    await field.fill(String(units));
    await field.press("Enter");
    await studio.idle();
  };
  await studio.go("Network");
  await press("Add a layer", "Residual");
  const number = await studio.page.locator("li:has(.inner-layers) > .mark").innerText();
  const width = Number(await group(`Layer ${number}.2`).getByLabel("Neurons").inputValue());

  await press(`Add within layer ${number}`, "Layer normalisation");
  await press(`Layer ${number}.3`, `Move layer ${number}.3 up`);
  await setUnits(`Layer ${number}.1`, 11);
  await expect.poll(() => group(`Layer ${number}.2`).innerText()).toContain("22 parameters");

  await setUnits(`Layer ${number}.3`, width + 1);
  expect(await group(`Layer ${number}`).getByRole("alert").innerText()).toContain(
    `dense layer of ${width} units`,
  );
  await press(`Layer ${number}.3`, `Remove layer ${number}.3`);
  await press(`Add within layer ${number}`, "Dense");
  expect(await studio.page.getByRole("alert").filter({ visible: true }).count()).toBe(0);

  await studio.trainAWhile();
  await studio.button("Weights by layer").click();
  await studio.see(`Layer ${number}.3`);
});
