// Each step of the studio, for a text.
import { expect, test } from "vitest";
import { accessibilityFaults } from "../support/accessibility.ts";
import { madeUpProse, tinyGpt } from "../support/prose.ts";
import { sequenceProblems } from "../support/sequence-problems.ts";
import { pageWith } from "../support/server.ts";
import { useStudio } from "../support/studio.ts";

const { visit, profile, site } = useStudio();

test("a pasted text is trained, judged, used, kept and shared", async () => {
  const studio = await visit();
  const { page } = studio;
  const expectAccessible = async () => expect(await accessibilityFaults(page)).toEqual([]);
  await studio.button("Paste").click();
  await page.locator("textarea[name=table]").fill(madeUpProse());
  await studio.button("Read it").click();
  await studio.opened("Pasted text");
  await studio.see(`${madeUpProse().length.toLocaleString("en")} characters`);
  await studio.see("Then", "studio-data");
  await expectAccessible();

  await studio.drop("recipe.json", JSON.stringify(tinyGpt));
  await studio.see("now uses that recipe");
  expect(await studio.button("Convolution").count()).toBe(0);
  await studio.button("GRU").click();
  await studio.idle();
  await studio.train();
  await studio.see("After 20 steps");
  await studio.button("Attention").click();
  await page.getByLabel("Type a text for it to read").fill("the whale hid");
  await studio.see("Head 2");
  await expectAccessible();

  await studio.go("Judge");
  await studio.see("Counting pairs");
  const perplexity = await studio.score("Perplexity");
  await studio.see("Validation perplexity");

  await studio.go("Use");
  await studio.saved();
  await page.reload();
  await expect.poll(() => page.locator("[part=sample]").textContent()).toMatch(/^the whale hid/);
  await studio.see("may recite passages");
  await expectAccessible();

  for (const [name, ending] of [
    [/^Model/, ".safetensors"],
    [/^ONNX/, ".onnx"],
    [/^PyTorch/, ".py"],
    [/^Full report/, ".html"],
  ] as const) {
    expect((await studio.download(() => studio.button(name).click())).name).toContain(ending);
  }

  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  await page.getByLabel("Where your site keeps Netling").fill("./");
  await page.getByLabel("Write my text into the HTML").check();
  site().routes["own.html"] = pageWith(await page.locator("#html").inputValue());
  const { tab } = await profile();
  const embed = (await tab(`${site().url}own.html`)).page;
  await embed.getByRole("button", { name: "Train", exact: true }).click();
  await embed.getByText("Finished").waitFor();
  const figure = embed.locator("netling-scores .figure strong").first();
  await embed.locator("netling-scores").scrollIntoViewIfNeeded();
  expect(Number(await figure.innerText())).toBe(perplexity);

  const linked = await tab(link);
  await linked.see("To train it, add a text.");
  await linked.drop("other.txt", madeUpProse(20).replaceAll("sea", "мо́ре"));
  await linked.see("so that recipe is used");
  await linked.train();
});

test("a table's text column can be read by its characters, or written", async () => {
  const studio = await visit();
  const rows = sequenceProblems.motif.make(60, 1) as { text: string; answer: string }[];
  await studio.drop(
    "words.csv",
    `text,answer\n${rows.map((row) => `${row.text},${row.answer}`).join("\n")}`,
  );
  await studio.opened("words.csv");
  await studio.page
    .locator("studio-columns")
    .getByLabel("Use of answer")
    .selectOption("The target");
  await studio.page
    .locator("studio-columns")
    .getByLabel("Use of text")
    .selectOption("Input, by its characters");
  await studio.idle();
  await studio.go("Network");
  await studio.see("Pooling over time", "studio-layers");

  await studio.go("Data");
  await studio.menu("Target").selectOption("text");
  await studio.idle();
  await studio.menu("Task").selectOption("Write more like it");
  await studio.see("How the text is split");
  await studio.go("Train");
  await studio.see("Before training");
});
