// The views of a language model, and what the other views make of one.
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { accessibilityFaults } from "../../support/accessibility.ts";
import { madeUpProse, tinyGpt } from "../../support/prose.ts";
import { drawn, ready, tags, trained, upToDate, usePages } from "./harness.ts";

const { open, site } = usePages();

const recipe = `<script type="application/json">${JSON.stringify(tinyGpt)}</script>`;

async function trainOn(text: string, views: string): Promise<Page> {
  site().routes["text.txt"] = text;
  const page = await open(
    `<netling-trainer data="text.txt" autostart>${recipe}${views}</netling-trainer>`,
  );
  await trained(page);
  return page;
}

test("a text preset gets views that suit it, and downloads only its own text", async () => {
  const page = await open(`<netling-trainer preset="names" autostart>${recipe}</netling-trainer>`);
  await trained(page);
  await upToDate(page);
  expect(await page.locator(".views .heading").allInnerTexts()).toEqual([
    "",
    "What it writes",
    "Learning curves",
    "The next character",
    "Embeddings",
    "Attention",
    "Scores",
    "Use your own text",
  ]);
  expect(site().requests.filter((path) => path.includes("data/"))).toEqual([
    expect.stringMatching(/names.txt$/),
  ]);
  expect(await page.locator("[part=sample] li").count()).toBe(18);
  expect(await page.locator("netling-scores .frame").innerText()).toMatch(
    /Perplexity.*Counting pairs/s,
  );
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.setViewportSize({ width: 360, height: 5000 });
  await page.emulateMedia({ colorScheme: "dark" });
  await upToDate(page);
  expect(await accessibilityFaults(page)).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test("the views show what the engine answers for the reader's text", async () => {
  const page = await trainOn(madeUpProse(), tags("prompt", "attention", "embeddings", "pairs"));
  const prompt = page.locator("netling-prompt");
  await prompt.getByRole("textbox").fill("the ☃sea");
  await prompt.getByText("It skips what its text does not have: ☃").waitFor();
  await upToDate(page);
  const [first] = await page.evaluate(() => window.run().nextCharacter("the sea"));
  const likeliest = prompt.locator("[part=chances] button").first();
  expect(await likeliest.innerText()).toContain(`${(100 * (first?.probability ?? 0)).toFixed(1)}%`);
  await likeliest.press("Enter");
  expect(await prompt.getByRole("textbox").inputValue()).toBe(`the ☃sea${first?.character}`);
  await prompt.getByRole("button", { name: "Go on" }).click();
  await expect.poll(async () => (await prompt.getByRole("textbox").inputValue()).length).toBe(89);

  const attention = page.locator("netling-attention");
  await attention.getByRole("textbox").fill("a whale");
  await upToDate(page);
  await attention.getByRole("slider").press("ArrowLeft");
  const weights = await page.evaluate(async () => [
    ...((await window.run().attention("a whale")).heads[1]?.weights.subarray(35, 42) ?? []),
  ]);
  const shown = attention.locator("li").nth(1).locator(".passage span");
  expect(await shown.evaluateAll((all) => all.map((span) => span.getAttribute("title")))).toEqual(
    weights.map((weight) => `${(100 * weight).toFixed(1)}%`),
  );
  await shown.first().click();
  await attention.getByText("Head 1 looks most at itself: 100%").waitFor();

  const alphabet = await page.evaluate(() => window.run().signature.alphabet);
  expect(await page.locator("netling-embeddings .glyph").count()).toBe(alphabet?.length);
  await page.locator("netling-pairs select").selectOption("w");
  const count = madeUpProse().split("wh").length - 1;
  expect(await page.locator("netling-pairs .bars").innerText()).toMatch(
    new RegExp(`h\\s+${count}\\s`),
  );
});

test("samples are kept from earlier in the run, until it starts again", async () => {
  site().routes["text.txt"] = madeUpProse();
  const page = await open(
    `<netling-trainer data="text.txt">${recipe}${tags('samples prompt="the " length="40"')}</netling-trainer>`,
  );
  await ready(page);
  await upToDate(page);
  const sample = page.locator("[part=sample]");
  const untrained = await sample.textContent();
  expect(untrained).toMatch(/^the .{40}$/s);
  await page.evaluate(() => window.run().start());
  await trained(page);
  await upToDate(page);
  expect(await sample.textContent()).not.toBe(untrained);
  expect(await page.locator("dt").first().innerText()).toBe("Before training");
  expect(await page.locator("dd").first().textContent()).toBe(untrained?.replaceAll("\n", " "));
  await page.evaluate(() => window.run().replay());
  await expect.poll(() => sample.textContent()).toBe(untrained);
  expect(await page.locator("dt").count()).toBe(0);
});

test("a reader's own list stays text, and runs from right to left", async () => {
  const page = await trainOn(madeUpProse(), tags("file", 'samples prompt="ש<b>"'));
  const paste = async (text: string) => {
    await page.getByLabel("Your text").fill(text);
    await page.getByRole("button", { name: "Train on this text" }).click();
  };
  await paste("a");
  await page.getByRole("alert").waitFor();
  expect(await page.getByLabel("Your text").inputValue()).toBe("a");

  const letters = [..."אבגדהוזחטי"];
  await paste(letters.flatMap((a) => letters.map((b) => `ש<b>${a}${b}`)).join("\n"));
  await page.getByText("Using Pasted text, with 100 lines.").waitFor();
  await trained(page, 2);
  await upToDate(page);
  const list = page.locator("ul[part=sample]");
  expect(await list.locator("li").first().textContent()).toMatch(/^ש<b>/);
  expect(await list.locator("b").count()).toBe(0);
  expect(await list.evaluate((list) => getComputedStyle(list).direction)).toBe("rtl");
});

test("a saved language model writes, and views that do not suit say why", async () => {
  const unsuited = [
    "boundary",
    "stepper",
    "confusion",
    "roc",
    "fit",
    "predictions",
    "form",
    "pad",
    "weights",
    "features",
    "columns",
    "folds",
  ];
  const page = await trainOn(madeUpProse(), tags("network", ...unsuited));
  await expect
    .poll(() => page.locator("p.empty", { hasText: /view|needs|is for/ }).allInnerTexts())
    .toHaveLength(unsuited.length);
  expect(await page.locator(".error").count()).toBe(0);
  await page.locator("netling-network").getByText("2 heads").waitFor();

  const saved = await page.evaluate(async () => [...(await (await window.run().model()).save())]);
  site().routes["model.safetensors"] = (response) => response.end(Buffer.from(saved));
  const other = await open(`<netling-trainer model="model.safetensors"></netling-trainer>`);
  await drawn(other);
  expect((await other.locator("[part=sample]").textContent())?.length).toBe(300);

  const toy = await open(
    `<netling-trainer preset="xor" views="samples prompt attention embeddings pairs"></netling-trainer>`,
  );
  await expect.poll(() => toy.getByText("needs a network that learns to write").count()).toBe(5);
});
