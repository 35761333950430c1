// The studio by keyboard, on a phone, in the dark, and under axe-core.
import { expect, test } from "vitest";
import { lessons } from "../../web/lessons/contents.ts";
import { accessibilityFaults } from "../support/accessibility.ts";
import { useStudio } from "../support/studio.ts";
import { customers, type StudioPage } from "../support/studio-page.ts";

const { visit, site } = useStudio();

test.each([
  { colorScheme: "light", viewport: { width: 1366, height: 768 } },
  { colorScheme: "dark", viewport: { width: 360, height: 740 } },
] as const)(
  "every step passes axe and fits, in $colorScheme at $viewport.width px",
  async (settings) => {
    const studio = await visit(settings);
    const { page } = studio;
    const check = async (step: string) => {
      await studio.idle();
      expect(await accessibilityFaults(page), step).toEqual([]);
      const width = await page.evaluate(() => document.documentElement.scrollWidth);
      expect(width, step).toBeLessThanOrEqual(settings.viewport.width);
    };
    await page.locator("netling-boundary canvas").first().waitFor();
    await check("arriving");
    await studio.drop("customers.csv", customers());
    await studio.button("renews").click();
    await studio.see("How the rows are split");
    await check("data");
    await studio.go("Network");
    await check("network");
    await studio.train();
    await studio.go("Judge");
    await studio.see("Run 1", "studio-runs table");
    await studio.see("guessing:");
    await check("judge");
    await studio.go("Use");
    await studio.see("Put it in your own page");
    await check("use");
  },
);

test("a low window shows every neuron of a layer of 12, and the whole map", async () => {
  const studio = await visit({ viewport: { width: 1366, height: 650 } });
  const { page } = studio;
  await studio.button("Spiral").click();
  await studio.button("Weights of neuron h2.12").waitFor();
  const hiddenHeight = (selector: string) =>
    page.locator(selector).evaluate((box) => box.scrollHeight - box.clientHeight);
  await expect.poll(() => hiddenHeight("netling-network .diagram")).toBe(0);
  await studio.see("Not trained on");
  await expect.poll(() => hiddenHeight(".result .view")).toBe(0);
  const cardsEnd = await page
    .locator(".bench")
    .evaluate((box) => box.getBoundingClientRect().bottom);
  expect(cardsEnd).toBeLessThan(650);
  // Here the controls wrap, so the page has to grow.
  await page.setViewportSize({ width: 1120, height: 600 });
  await page.waitForFunction("innerWidth === 1120");
  await expect.poll(() => hiddenHeight("netling-network .diagram")).toBe(0);
});

/** Presses Tab until the focus is on something with this name. */
async function tabTo({ page }: StudioPage, name: RegExp) {
  for (let presses = 0; presses < 150; presses++) {
    await page.keyboard.press("Tab");
    const focused = await page.evaluate(() => {
      let element = document.activeElement;
      while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
      return element?.getAttribute("aria-label") ?? element?.textContent?.trim() ?? "";
    });
    if (name.test(focused)) return;
  }
  throw new Error(`Tab never reaches ${name}.`);
}

test("the keyboard alone goes from a table to a saved model", async () => {
  const studio = await visit();
  const { keyboard } = studio.page;
  const press = async (name: RegExp) => {
    await tabTo(studio, name);
    await keyboard.press("Enter");
  };
  await press(/^Paste$/);
  await keyboard.insertText(customers(100));
  await press(/^Read it$/);
  await studio.see("Which column should it predict?");
  await press(/^renews$/);
  await studio.see("How the rows are split");
  await keyboard.press("Enter");
  await studio.trained();
  await press(/^Judge it$/);
  await press(/^Use it$/);
  const { name } = await studio.download(() => press(/^Model/));
  expect(name).toBe("pasted-table.safetensors");
});

test("the course and each of its lessons are linked", async () => {
  const { page } = await visit();
  await page.getByText("Lessons", { exact: true }).click();
  const links = await page.locator("studio-header details a").all();
  expect(links).toHaveLength(1 + lessons.length);
  for (const link of links) {
    const address = new URL(`${await link.getAttribute("href")}`, site().url);
    expect((await fetch(address)).status, address.href).toBe(200);
  }
});
