// A table with a column of sentences, through the studio.
import { expect, test } from "vitest";
import { reviews } from "../support/reviews.ts";
import { useStudio } from "../support/studio.ts";

const { visit } = useStudio();

test("a text is read by its words, can be used in other ways, and is typed into the form", async () => {
  const studio = await visit();
  const { page } = studio;
  const rows = reviews(300).map(({ tip: _, ...row }) => row);
  await studio.drop("reviews.json", JSON.stringify(rows));
  await studio.opened("reviews.json");
  expect(await studio.chosen("Use of review")).toBe("Undecided");
  await studio.menu("Use of liked").selectOption("The target");
  await expect.poll(() => studio.chosen("Use of review")).toBe("Input, by its words");

  for (const use of ["Input, one-hot", "Ignored", "Input, by its words"]) {
    await studio.menu("Use of review").selectOption(use);
    await studio.idle();
    expect(await studio.chosen("Use of review")).toBe(use);
    expect(await page.locator("studio-columns .fault").count()).toBe(0);
  }
  await studio.menu("Use of shop").selectOption("Input, embedded");
  await studio.idle();

  await studio.go("Train");
  await studio.train();
  await studio.go("Use");
  await studio.see(/words, pairs of words and parts of words of "review" \(each from 5 rows/);
  const answer = () => page.locator("netling-form .figure strong").innerText();
  await page.locator("netling-form textarea").fill("the soup was 非常好吃");
  await expect.poll(answer).toBe("yes");
  await page.locator("netling-form textarea").fill("The soup was AWFUL");
  await expect.poll(answer).toBe("no");
});

test("editing the layers of a default network keeps its text", async () => {
  const studio = await visit();
  await studio.drop("reviews.json", JSON.stringify(reviews(300)));
  await studio.opened("reviews.json");
  await studio.menu("Use of liked").selectOption("The target");
  await studio.idle();
  await studio.go("Network");
  await studio.page.getByRole("group", { name: "Add a layer" }).getByRole("button").first().click();
  await studio.idle();
  await studio.go("Data");
  expect(await studio.chosen("Use of review")).toBe("Input, by its words");
});
