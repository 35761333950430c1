// The views that say why an answer is what it is, and how sure.
import { loadData, train } from "netling";
import type { Locator } from "playwright-core";
import { expect, test } from "vitest";
import { accessibilityFaults } from "../../support/accessibility.ts";
import { reviews } from "../../support/reviews.ts";
import { customers } from "../../support/studio-page.ts";
import { tags, trained, upToDate, usePages } from "./harness.ts";

const { open, site } = usePages();

const numberIn = (text: string) => Number.parseFloat(text.replace("−", "-").replace(",", ""));
const amounts = async (view: Locator) =>
  (await view.locator("[part=explanation] td.number").allInnerTexts()).map(numberIn);

function trainer(recipe: object, rows: object[], views: string) {
  const scripts = [{ effort: "quick", ...recipe }, rows].map(
    (json) => `<script type="application/json">${JSON.stringify(json)}</script>`,
  );
  return open(
    `<netling-trainer autostart pace="full">${scripts.join("")}${views}</netling-trainer>`,
  );
}

test("a saved model's form shows its interval, and a chart that adds up to its answer", async () => {
  const data = await loadData(new Blob([customers()]));
  const model = await train(data, {
    target: "spend",
    columns: { renews: "ignore" },
    effort: "quick",
  });
  site().routes["spend.safetensors"] = await model.save();
  const page = await open(
    `<netling-trainer model="spend.safetensors">${tags("form", 'dependence column="plan"')}</netling-trainer>`,
  );
  const form = page.locator("netling-form");
  await form.getByLabel("hours").fill("39");
  await form.getByRole("rowheader", { name: "hours 39" }).waitFor();

  const [base = 0, ...steps] = await amounts(form);
  const value = steps.pop() ?? 0;
  expect(steps.reduce((sum, step) => sum + step, base)).toBeCloseTo(value, -0.5);
  expect(steps[0]).toBeCloseTo(3 * 19, -1.2);
  const [, low = "", high = ""] =
    /90% interval: (\S+) to (\S+)/.exec(await form.locator("[part=answer]").innerText()) ?? [];
  expect([numberIn(low) < value, value < numberIn(high)]).toEqual([true, true]);

  const along = page.locator("netling-dependence");
  await expect
    .poll(() => along.getByRole("rowheader").allInnerTexts())
    .toEqual(["premium", "basic"]);
  await along.getByRole("combobox").selectOption("hours");
  await along.getByRole("img", { name: /^Predicted spend along hours/ }).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
});

test("the words that mattered show in the form and for a selected row", async () => {
  const views = tags(
    `form values='{"review": "<b>the</b> soup was awful"}'`,
    "predictions",
    "calibration",
  );
  const page = await trainer({ target: "liked", columns: { tip: "ignore" } }, reviews(400), views);
  await trained(page);
  await upToDate(page);
  const form = page.locator("netling-form");
  expect(await form.locator(".words li").first().innerText()).toMatch(/^awful \+\d/);
  expect(await form.locator("caption").innerText()).toContain("probability of no");

  const answers = page.locator("netling-predictions");
  const row = answers.locator(".examples tbody tr").nth(2);
  await row.getByRole("button").click();
  await answers.getByText("This answer").waitFor();
  expect((await amounts(answers)).at(-1)).toBeCloseTo(
    numberIn(await row.locator(".note").innerText()),
    -0.1,
  );
  await page
    .locator("netling-calibration")
    .getByRole("img", { name: /^Said \d+% for/ })
    .waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
});

test("several labels have their default views, and each can be explained", async () => {
  const rows = reviews(300).map(({ guests, tip, shop }) => ({
    guests,
    tip,
    shop,
    many: guests > 2,
    kind: tip > 5,
  }));
  const page = await trainer({ target: ["many", "kind"] }, rows, "");
  expect((await trained(page)).task).toBe("multiLabel");
  await upToDate(page);
  const form = page.locator("netling-form");
  await form.getByLabel("guests").fill("3.5");
  await form.getByLabel("tip").fill("2");
  await expect.poll(() => form.locator("[part=answer] strong").innerText()).toBe("many");
  await form.getByLabel("Explain").selectOption("kind");
  await form.getByText("probability of kind").waitFor();
  expect(await form.getByRole("rowheader").nth(1).innerText()).toBe("tip 2");
});
