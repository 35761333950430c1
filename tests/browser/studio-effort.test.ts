// The choice of effort, and ensembles, in the studio.
import { loadModel, plan, type Recipe } from "netling";
import { expect, test } from "vitest";
import { useStudio } from "../support/studio.ts";
import { customers, type StudioPage } from "../support/studio-page.ts";

const { visit } = useStudio();
const table = customers();

async function opened(recipe?: Recipe) {
  const studio = await visit();
  await studio.drop("customers.csv", table);
  await studio.button("renews").click();
  await studio.idle();
  if (recipe) {
    await studio.drop("recipe.json", JSON.stringify({ target: "renews", ...recipe }));
    await studio.see("now uses that recipe");
  }
  return studio;
}

async function shownRecipe(studio: StudioPage): Promise<Recipe> {
  await studio.idle();
  return JSON.parse(await studio.page.locator("studio-json textarea").inputValue());
}

test("an effort is offered with its time, and sets aside a network that was shaped", async () => {
  const studio = await opened();
  expect(await studio.chosen("Effort")).toMatch(/^Standard effort: (about|a second)/);
  await studio.go("Network");
  await studio.button("Batch normalisation").click();
  await expect.poll(() => studio.chosen("Effort")).toMatch(/^This network: (about|a second)/);
  const shaped = await shownRecipe(studio);
  await studio.menu("Effort").selectOption("Quick effort");
  await studio.see("Yours is kept");
  await expect.poll(() => studio.chosen("Effort")).toMatch(/^Quick effort: /);
  const quick = await plan(new Blob([table]), { target: "renews", effort: "quick" });
  expect(await shownRecipe(studio)).toEqual(quick.recipe);

  await studio.saved();
  await studio.page.reload();
  await studio.menu("Effort").selectOption("Your own network");
  await expect.poll(() => shownRecipe(studio)).toEqual(shaped);
});

test("each shaped network outlasts a change of task, and comes back for another target", async () => {
  const layers = (units: number, activation: "sigmoid" | "linear") => [
    { type: "dense", units, activation: "relu" } as const,
    { type: "dense", units: 1, activation } as const,
  ];
  const studio = await opened({ layers: layers(5, "sigmoid") });
  await studio.drop(
    "other.json",
    JSON.stringify({ target: "renews", layers: layers(7, "sigmoid") }),
  );
  await expect.poll(() => shownRecipe(studio)).toMatchObject({ layers: layers(7, "sigmoid") });
  await studio.go("Data");
  await studio.menu("Task").selectOption("Rebuild each row");
  await studio.button("Bring it back").click();
  await expect.poll(() => studio.chosen("Task")).toBe("Classification");
  await studio.menu("Target").selectOption("spend");
  await studio.see("to suit the target");
  await studio.go("Network");
  await studio.menu("Start over from").selectOption("Your network: 5 → 1");
  await expect
    .poll(() => shownRecipe(studio))
    .toMatchObject({ target: "spend", layers: layers(5, "linear") });
});

test("an ensemble is counted whole, keeps its members when shaped, and is of use once paused", async () => {
  const studio = await opened({ members: 3, embeddings: {}, epochs: 1e6 });
  await studio.button("Dropout").click();
  const recipe = await shownRecipe(studio);
  const { parameters } = await plan(new Blob([table]), recipe);
  await studio.see("This is an ensemble of 3 networks");
  await studio.see(`${parameters.toLocaleString("en")} parameters in all 3 networks`);
  await studio.see("in embeddings");

  await studio.button("Train").click();
  await studio.reaches(5);
  await studio.see(/\d%/, "studio-score");
  await studio.button("Pause").click();
  await studio.page.getByRole("link", { name: "Judge it" }).click();
  expect(await studio.score("Accuracy")).toBeGreaterThan(0.8);
  await studio.go("Use");
  const { bytes } = await studio.download(() => studio.button(/^Model/).click());
  const model = await loadModel(bytes);
  expect(model.recipe).toMatchObject({ members: 3, layers: recipe.layers });
  const answers = await model.predict(
    [2, 39].map((hours) => ({ hours, plan: "basic", noise: 0.5, spend: 3 * hours })),
  );
  expect(answers.map(({ label }) => label)).toEqual(["no", "yes"]);

  await studio.go("Network");
  await studio.button("Train only one").click();
  await studio.page.getByText("This is an ensemble").waitFor({ state: "detached" });
  expect((await shownRecipe(studio)).layers).toEqual(recipe.layers);
});
