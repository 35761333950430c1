// Messages use the page's own words, and lead to the controls that they name.
import { expect, test } from "vitest";
import { useStudio } from "../support/studio.ts";
import { customers } from "../support/studio-page.ts";

const { visit } = useStudio();

test("a setting that a message names is a link to its control, wherever that is", async () => {
  const studio = await visit();
  const { page } = studio;
  const rows = Array.from({ length: 300 }, (_, row) => {
    const size = (row * 37) % 101;
    return `${row % 97 === 5 ? 1e6 : (row * 13) % 17},${size},${3 * size + (row % 7)}`;
  });
  await studio.drop("wild.csv", ["depth,size,price", ...rows].join("\n"));
  await studio.button("price").click();
  await page.getByRole("link", { name: "“Clip”" }).click();
  await page.locator(':focus[id="columns.depth.clip"]').waitFor();

  await studio.go("Network");
  await studio.menu("Optimiser").selectOption("SGD");
  await page.getByLabel("Learning rate", { exact: true }).fill("1e9");
  await page.keyboard.press("Tab");
  await studio.idle();
  await studio.button("Train").click();
  await page.getByRole("link", { name: "“Clip norm”" }).click();
  await page.locator("studio-network :focus#clipNorm").waitFor();
});

test("an ambiguous date is settled with the menu that the message names", async () => {
  const studio = await visit();
  const rows = Array.from(
    { length: 60 },
    (_, row) => `${1 + (row % 9)}/${1 + (row % 7)}/2024,${row % 2}`,
  );
  await studio.drop("days.csv", ["day,open", ...rows].join("\n"));
  await studio.button("open").click();
  await studio.see("to “Day first”, “Month first” or “Year first”");
  expect(await studio.page.getByText(/dmy|dateOrder/).count()).toBe(0);
  await studio.page.getByRole("link", { name: "“Date order”" }).first().click();
  await studio.page.locator("select:focus").selectOption("Day first");
  await studio.see("How the rows are split");
});

test("a file that is scored can be read another way, as its message advises", async () => {
  const studio = await visit();
  const rows = Array.from(
    { length: 60 },
    (_, row) => `${1 + ((row * 5) % 28)}/${1 + (row % 7)}/2024,${row % 2}`,
  );
  await studio.drop("days.csv", ["day,open", ...rows].join("\n"));
  await studio.button("open").click();
  await studio.train();
  await studio.go("Use");
  await studio.download(() => studio.pick("score", "new.csv", "day,note\n2/3/2024,a\n4/5/2024,b"));
  await studio.see("“Date order”");
  await studio.download(() => studio.menu("Date order").selectOption("Month first"));
  await studio.see("are in your downloads");
  expect(await studio.page.getByText("is ambiguous").count()).toBe(0);
});

test("whatever is clipped has its whole text as a tooltip", async () => {
  const studio = await visit({ viewport: { width: 900, height: 700 } });
  const long = (word: string) => `${word} ${"with a very long tail ".repeat(5)}end`;
  const table = customers()
    .replace("hours", long("hours"))
    .replaceAll("basic", long("basic"))
    .replaceAll("yes", long("yes"));
  await studio.drop(`${long("file")}.csv`, table);
  const clipped = () =>
    studio.page.locator("netling-studio *").evaluateAll((all) =>
      all
        .filter((it) => getComputedStyle(it).textOverflow === "ellipsis")
        .filter((it) => it.scrollWidth > it.clientWidth)
        .map((it) => ({
          text: it.textContent.trim(),
          title: it.closest("[title]")?.getAttribute("title"),
        })),
    );
  const check = async () => {
    const found = await clipped();
    expect(found.length).toBeGreaterThan(0);
    expect(found.filter(({ title }) => !title)).toEqual([]);
  };
  await studio.see("Which column");
  await check();
  await studio.button("renews").click();
  await studio.see("How the rows are split");
  await check();
  await studio.train();
  await check();
  for (const step of ["Judge", "Use"] as const) {
    await studio.go(step);
    await studio.see(/^yes with/, "main");
    await check();
  }
});

test("a network that learns noise by heart is said to overfit", async () => {
  const studio = await visit();
  const noise = (at: number) => (Math.abs(Math.sin(at * 12.9898) * 43_758.5453) % 1).toFixed(3);
  const rows = Array.from({ length: 150 }, (_, row) => [
    ...Array.from({ length: 8 }, (_, column) => noise(row * 9 + column + 1)),
    Number(noise(row * 9 + 9)) > 0.5 ? "heads" : "tails",
  ]);
  await studio.drop("coins.csv", ["a,b,c,d,e,f,g,h,side", ...rows].join("\n"));
  await studio.opened("coins.csv");
  // Biases this low leave most of the first layer dead, which is not what is wrong.
  const biases = Array.from({ length: 64 }, (_, unit) => (unit < 40 ? -100 : 0));
  const layers = [
    { type: "dense", units: 64, activation: "relu", biases },
    { type: "dense", units: 1, activation: "sigmoid" },
  ];
  await studio.drop("recipe.json", JSON.stringify({ target: "side", layers, epochs: 300 }));
  await studio.see("now uses that recipe");
  await studio.train();
  await studio.see("It is overfitting", "studio-hints");
});

test("advice can be followed before any recipe has been accepted", async () => {
  const studio = await visit();
  await studio.drop("sizes.csv", customers());
  await studio.button("plan").click();
  await studio.idle();
  await studio.go("Train");
  await studio.button("Add a hidden layer").click();
  await studio.saved();
  await studio.drop("sizes.csv", customers().replace(/(\n700\d,[\d.]+),\w+/g, "$1,gold"));
  await studio.see("the target has 3 classes. Set it to 3");
  await studio.see("How the rows are split");
  await studio.page.getByRole("link", { name: "“Neurons”" }).click();
  const neurons = studio.page.locator("studio-layers input:focus");
  await neurons.fill("3");
  await neurons.press("Tab");
  await expect.poll(() => studio.button("Train").isEnabled()).toBe(true);
});

test("where there are too few rows for the folds, fewer can be chosen", async () => {
  const studio = await visit();
  await studio.drop("few.csv", "size,kind\n3,a\n9,b\n1,a\n7,b\n4,a\n2,a\n8,b\n6,b");
  await studio.button("kind").click();
  await studio.train();
  await studio.go("Judge");
  await studio.page.locator("netling-folds").scrollIntoViewIfNeeded();
  await studio.button("Run 10 folds").click();
  await studio.see("Use fewer folds");
  await studio.menu("Number of folds").selectOption("3 folds");
  await studio.button("Run 3 folds").click();
  await studio.see("one of 3 folds");
});
