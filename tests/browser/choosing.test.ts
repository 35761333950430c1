// A run on a small table first chooses among networks. Until it has, the pages say so.
import { createRun, type Recipe } from "netling";
import { describe, expect, test } from "vitest";
import { useStudio } from "../support/studio.ts";
import { customers, type StudioPage } from "../support/studio-page.ts";
import { ready, trained, upToDate, usePages } from "./elements/harness.ts";

/** A table on which the first candidate is not the best. */
const table = customers(120);
const target = "spend";

describe("the tags", () => {
  const { open } = usePages();

  test("show the choice, and then the network that was chosen", async () => {
    const page = await open(`<netling-trainer>
      <script type="text/csv">${table}</script>
      <script type="application/json">{ "target": "${target}" }</script>
      <netling-controls show="play status rate"></netling-controls>
      <netling-network></netling-network>
    </netling-trainer>`);
    await ready(page);
    const status = page.locator("netling-controls [part=status]");
    await status.getByText("this network is provisional").waitFor();
    await upToDate(page);
    const drawing = () => page.locator("netling-network").ariaSnapshot();
    const first = {
      drawing: await drawing(),
      recipe: await page.evaluate(() => window.run().recipe),
    };

    const whileChoosing = await page.evaluate(async () => {
      await window.run().start();
      const root = document.querySelector("netling-controls")?.shadowRoot;
      return [root?.querySelector("[role=status]")?.textContent, !!root?.querySelector("[inert]")];
    });
    expect(whileChoosing).toEqual(["Choosing a network", true]);

    const { recipe } = await trained(page);
    expect(recipe.layers).not.toEqual(first.recipe.layers);
    await expect.poll(drawing).not.toBe(first.drawing);
    await status.getByText(/epoch \d/).waitFor();
  });
});

describe("the studio", () => {
  const { visit } = useStudio();
  const provisional = (studio: StudioPage) => studio.page.getByText("This network is provisional");

  async function opened() {
    const studio = await visit();
    await studio.drop("customers.csv", table);
    await studio.button(target).click();
    await studio.idle();
    await studio.go("Network");
    await provisional(studio).waitFor();
    return studio;
  }

  async function shownRecipe(studio: StudioPage): Promise<Recipe> {
    await studio.idle();
    await studio.go("Network");
    await studio.page.locator("studio-json textarea").waitFor({ state: "attached" });
    return JSON.parse(await studio.page.locator("studio-json textarea").inputValue());
  }

  test("trains the network that the engine chooses, and keeps it over a reload", async () => {
    const studio = await opened();
    await studio.page.getByLabel("Seed", { exact: true }).fill("3");
    await studio.page.keyboard.press("Tab");
    const first = await shownRecipe(studio);
    expect(await provisional(studio).count()).toBe(1);
    await studio.train();

    const alone = await createRun(new Blob([table]), { target, seed: 3 });
    await alone.step();
    expect(alone.recipe.layers).not.toEqual(first.layers);
    expect(await shownRecipe(studio)).toEqual(alone.recipe);
    expect(await provisional(studio).count()).toBe(0);

    await studio.saved();
    await studio.page.reload();
    await studio.opened("customers.csv");
    expect(await shownRecipe(studio)).toEqual(alone.recipe);
    await studio.go("Train");
    await studio.trained();
    await studio.go("Data");
    await studio.see(/Left out 1 column/);
  });

  test("trains a provisional network as it is, once it has been shaped", async () => {
    const studio = await opened();
    await studio.button("Dropout").click();
    await provisional(studio).waitFor({ state: "detached" });
    const shaped = await shownRecipe(studio);
    await studio.train();
    expect(await shownRecipe(studio)).toEqual(shaped);
  });
});
