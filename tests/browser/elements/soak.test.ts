// Each kind of network with its views: names that look like markup stay text, and views that come
// and go many times leave nothing behind.
import { zipSync } from "fflate";
import type { Recipe } from "netling";
import type { Page } from "playwright-core";
import { beforeAll, expect, test } from "vitest";
import type { Photo } from "../../../web/elements/photo/photo.ts";
import { cameraUse, watchCamera } from "../../support/camera.ts";
import { holdWorkers } from "../../support/chromium.ts";
import { discs } from "../../support/pictures.ts";
import { tinyGpt } from "../../support/prose.ts";
import { reviews } from "../../support/reviews.ts";
import { memoryInUse, tags, trained, upToDate, usePages } from "./harness.ts";

const { open, site } = usePages();

const markup = "<b class=made>";
const marked = (name: string) => markup + name;
const photos = await discs(8);

const table = reviews(200).map(({ guests, review, shop, liked, tip }) => ({
  [marked("guests")]: guests,
  [marked("review")]: review && marked(review),
  [marked("shop")]: shop && marked(shop),
  [marked("liked")]: marked(liked),
  [marked("tip")]: tip,
}));
const line = [0, 1, 2, 3, 4, 5].map((x) => ({ [marked("x")]: x, [marked("y")]: x * x }));

beforeAll(() => {
  const { routes } = site();
  const letters = [..."abcdefghij"];
  routes["table.json"] = JSON.stringify(table);
  routes["line.json"] = JSON.stringify(line);
  routes["list.txt"] = letters.flatMap((a) => letters.map((b) => marked(a + b))).join("\n");
  routes["photos.zip"] = zipSync(
    Object.fromEntries(Object.entries(photos).map(([path, bytes]) => [marked(path), bytes])),
  );
});

function trainer(id: string, data: string, recipe: Recipe) {
  return `<netling-trainer id="${id}" label="${marked(id)}" data="${data}" views="" pace="full" autostart>
    <script type="application/json">${JSON.stringify(recipe)}</script></netling-trainer>`;
}

const curve: Recipe = {
  target: marked("y"),
  split: { validation: 0, test: 0 },
  layers: [
    { type: "dense", units: 2, activation: "tanh" },
    { type: "dense", units: 1 },
  ],
  epochs: 10,
};

interface Kind {
  trainers: string[];
  /** The views that show the user's names, and the others. */
  naming: string[];
  others?: string[];
  /** What a reader does with them. */
  use?: (page: Page) => Promise<unknown>;
}

const kinds: Record<string, Kind> = {
  "an explained ensemble": {
    trainers: [trainer("a", "table.json", { target: marked("liked"), members: 2, epochs: 3 })],
    naming: [
      `form values='{"${marked("review")}": "${marked("awful")}"}'`,
      "predictions",
      "dependence",
    ],
    others: ["calibration"],
    use: async (page) => {
      await page.locator("netling-predictions tbody button").first().click();
      await page.locator("netling-predictions [part=explanation]").waitFor();
    },
  },
  "a comparison": {
    trainers: [trainer("a", "line.json", curve), trainer("b", "line.json", { ...curve, seed: 2 })],
    naming: [
      'function show="points neurons" editable',
      "landscape",
      "layers",
      "curves",
      'settings show="width derived"',
    ],
    others: ['slider weight="y1"', "controls"],
    use: (page) => page.getByRole("combobox", { name: "Neurons" }).selectOption({ index: 3 }),
  },
  "a language model": {
    trainers: [
      trainer("a", "list.txt", { ...tinyGpt, context: 20, windows: undefined, epochs: 1 }),
    ],
    naming: [`samples count="2" prompt="${markup}"`, `attention text="${markup}"`],
    others: [`prompt text="${markup}"`, "embeddings", "pairs"],
    use: (page) => page.getByRole("button", { name: "Finish it" }).click(),
  },
  "a network for pictures": {
    trainers: [trainer("a", "photos.zip", { pictureSize: 12, epochs: 1 })],
    naming: ["predictions"],
    others: ["photo", "convolution", "features", "weights"],
    use: async (page) => {
      // Playwright never lets go of an input that it has given files to.
      await page
        .locator("netling-photo")
        .evaluate(
          (view: Photo, { bytes, name }) =>
            view.add([1, 2].map(() => new File([Uint8Array.from(bytes)], name))),
          { bytes: [...(photos["red/0.jpg"] as Buffer)], name: marked(".jpg") },
        );
      await page
        .getByRole("button", { name: marked(".jpg") })
        .first()
        .waitFor();
      await page.locator("netling-photo .answer").getByText(markup).first().waitFor();
      await page.getByRole("button", { name: "Start the camera" }).click();
      await page.locator("netling-photo video").waitFor();
    },
  },
  "an autoencoder": {
    trainers: [
      trainer("a", "table.json", { task: "reconstruction", target: marked("liked"), epochs: 2 }),
    ],
    naming: ["reconstructions", "code-map"],
  },
};

test.each(Object.entries(kinds))("%s", async (_, { trainers, naming, others = [], use }) => {
  const ids = ["a", "b"].slice(0, trainers.length).join(" ");
  const views = tags(...[...naming, ...others].map((view) => `${view} for="${ids}"`));
  const page = await open('<div id="trainers"></div><div id="views"></div>', {
    before: watchCamera,
    permissions: ["camera"],
  });
  const fill = (id: string, html: string) =>
    page.locator(id).evaluate((box, html) => Object.assign(box, { innerHTML: html }) && null, html);
  const add = async () => {
    await page.evaluate(() => window.reports.splice(0) && null);
    await fill("#trainers", trainers.join(""));
    await fill("#views", views);
  };
  const remove = async () => {
    await fill("#views", "");
    await fill("#trainers", "");
  };
  const round = async (check?: () => Promise<void>) => {
    await add();
    await trained(page, trainers.length);
    // The views go while they are being drawn, and their trainers stay.
    for (let again = 0; again < 2; again++) {
      await fill("#views", views);
      await page.evaluate(() => new Promise(requestAnimationFrame));
    }
    await upToDate(page);
    await check?.();
    await use?.(page);
    expect(await page.locator(".made").count()).toBe(0);
    await remove();
    // These go while they load.
    await add();
    await remove();
  };
  const held = async () => {
    await expect.poll(async () => (await cameraUse(page)).on).toBe(0);
    return { ...(await memoryInUse(page)), workers: page.workers().length };
  };

  await round(async () => {
    for (const view of naming) {
      const shown = page.locator(`netling-${view.split(" ")[0]}`).getByText(markup);
      expect(await shown.count(), view).toBeGreaterThan(0);
    }
  });
  const before = await held();
  const rounds = 3;
  for (let count = 0; count < rounds; count++) await round();
  const after = await held();
  // The margins are for caches and compiled code. A round may not keep even one listener.
  expect(after.workers).toBeLessThanOrEqual(before.workers);
  expect(after.wasm - before.wasm).toBeLessThan(1000);
  expect(after.nodes - before.nodes).toBeLessThan(30);
  expect(after.listeners - before.listeners).toBeLessThan(rounds);
  expect(after.heap - before.heap).toBeLessThan(1_000_000);
  expect(await page.evaluate(() => window.failures)).toEqual([]);
});

test.each(["layers", "landscape"])(
  "%s leaves no run behind when it goes in mid-request",
  async (view) => {
    const page = await open(trainer("a", "line.json", curve));
    await trained(page);
    const add = () =>
      page.evaluate(
        (html) => document.body.insertAdjacentHTML("beforeend", html),
        tags(`${view} for="a"`),
      );
    const remove = () => page.locator(`netling-${view}`).evaluate((view) => view.remove());
    await add();
    await upToDate(page);
    await remove();
    const before = await memoryInUse(page);

    const release = await holdWorkers(page);
    await add();
    await page.waitForFunction("held.length > 0");
    await remove();
    await release();
    expect((await memoryInUse(page)).wasm - before.wasm).toBeLessThan(1000);
  },
);
