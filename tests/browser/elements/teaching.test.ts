// The examples of docs/teaching.md, used as a reader would.
import { readFileSync } from "node:fs";
import type { Run } from "netling";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { accessibilityFaults } from "../../support/accessibility.ts";
import { drawn, ready, tags, trained, upToDate, usePages } from "./harness.ts";

const { open, site } = usePages();

const manual = readFileSync(new URL("../../../docs/teaching.md", import.meta.url), "utf8");
const examples = new Map(
  manual.split(/^## /m).flatMap((section) => {
    const html = section.match(/```html\n(.*?)```/s)?.[1];
    return html ? [[section.slice(0, section.indexOf("\n")), html]] : [];
  }),
);
const tried = new Set<string>();

async function settled(page: Page): Promise<void> {
  await upToDate(page);
  await expect.poll(() => page.locator("[aria-busy=true]").count()).toBe(0);
  await upToDate(page);
}

/** Opens an example on a dark phone, where it must fit and pass axe, and then goes on with `use`. */
function example(heading: string, runs: number, use: (page: Page) => Promise<void>): void {
  tried.add(heading);
  test(heading, async () => {
    const page = await open(`${examples.get(heading)}<style>:root { color-scheme: dark }</style>`, {
      viewport: { width: 360, height: 3000 },
      colorScheme: "dark",
      reducedMotion: "reduce",
      hasTouch: true,
    });
    await (runs > 0 ? trained(page, runs) : ready(page));
    await settled(page);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    expect(await accessibilityFaults(page)).toEqual([]);
    await use(page);
  });
}

const runOf = (page: Page, id: string) =>
  page.evaluateHandle((id) => Reflect.get(document.getElementById(id) ?? {}, "source") as Run, id);
const numbersIn = (text: string | null) =>
  text
    ?.replaceAll("−", "-")
    .match(/-?\d+(\.\d+)?(e-?\d+)?/g)
    ?.map(Number) ?? [];
const shownLoss = async (page: Page) =>
  Number(await page.locator("netling-function .legend b").innerText());
const choose = (page: Page, name: string, label: string) =>
  page.getByRole("combobox", { name }).selectOption({ label });
const layersOf = (page: Page) => page.evaluate(() => window.run().recipe.layers);

/** Where a share of the way across and up a plot is on the page. */
async function spot(page: Page, across: number, up: number): Promise<[number, number]> {
  const {
    x = 0,
    y = 0,
    width = 0,
    height = 0,
  } = (await page.locator(".target").boundingBox()) ?? {};
  return [x + across * width, y + (1 - up) * height];
}

example("A line by hand", 0, async (page) => {
  await page.getByRole("slider", { name: "Weight" }).fill("0.8");
  await page.getByRole("slider", { name: "Bias" }).fill("1.95");
  await page.keyboard.press("ArrowRight");
  // The errors of 0.8 x + 2 are 0.1, 0.2, 0.5, 0.5, 0.2 and 0.1.
  await expect.poll(() => shownLoss(page)).toBe(0.1);
});

example("Gradient descent", 3, async (page) => {
  const picture = page.locator("netling-landscape .paths");
  // The first step of plain descent from (−1.5, −1.5): the gradient is (−21.4, −11).
  const [, , x = 0, y = 0] = numbersIn(await picture.locator(".path").first().getAttribute("d"));
  expect([x / 200 - 2, 3 - y / 200]).toEqual([expect.closeTo(-0.43, 2), expect.closeTo(-0.95, 2)]);

  await page.touchscreen.tap(...(await spot(page, 0.8, 0.2)));
  await trained(page, 6);
  await settled(page);
  const journeys =
    (await picture.getAttribute("aria-label"))?.matchAll(/from (\(.*?\)) to (\(.*?\))/g) ?? [];
  const near = (value: number, within: number) =>
    expect.toSatisfy((one) => Math.abs(one - value) < within);
  // The least-squares line is 0.46 x + 1.06.
  const journey = [near(2, 0.03), near(-1, 0.03), near(0.46, 0.2), near(1.06, 0.3)];
  expect([...journeys].map(([both]) => numbersIn(both))).toEqual([journey, journey, journey]);

  await page.getByRole("button", { name: /same weights/ }).click();
  await page.getByRole("button", { name: "Take one step" }).click();
  for (const id of ["plain", "momentum", "adam"]) {
    const run = await runOf(page, id);
    await expect.poll(() => run.evaluate(({ progress }) => progress.step)).toBe(1);
  }
  await expect
    .poll(async () => numbersIn(await picture.locator(".path").first().getAttribute("d")).length)
    .toBe(4);
});

example("Softmax", 1, async (page) => {
  const heights = async () =>
    (
      await page.locator(".answer").evaluateAll((all) => all.map((path) => path.getAttribute("d")))
    ).map((path) => numbersIn(path)[241] ?? 0);
  const before = await heights();
  await page.getByRole("slider").fill("5");
  await expect
    .poll(async () => (await heights()).map((y, at) => y < (before[at] ?? 0)))
    .toEqual([false, false, true]);
});

example("A playground", 1, async (page) => {
  const changes = [
    ["Hidden layers", "0"],
    ["Hidden layers", "3"],
    ["Neurons in each", "6"],
    ["Activation", "ReLU"],
    ["Learning rate", "0.03"],
    ["Optimiser", "RMSprop"],
    ["Loss", "Squared error"],
    ["Initial weights", "He normal"],
    ["Rows", "100"],
    ["Noise", "0.3"],
  ] as const;
  for (const [name, label] of changes) {
    await choose(page, name, label);
    await settled(page);
  }
  await page.getByRole("button", { name: "x × y" }).click();
  await settled(page);
  const hidden = { units: 6, activation: "relu", init: "heNormal" };
  expect(await page.evaluate(() => window.run().recipe)).toMatchObject({
    layers: [hidden, hidden, hidden, { units: 1, activation: "sigmoid" }],
    optimizer: { type: "rmsprop", learningRate: 0.03 },
    loss: "squaredError",
    derived: [{ type: "product", of: ["x", "y"] }],
  });
  expect(await page.evaluate(() => window.run().rows)).toEqual({
    train: 60,
    validation: 20,
    test: 20,
  });
  expect(await page.getByRole("combobox", { name: "Noise" }).inputValue()).toBe("0.3");
  await page.getByText("Finished").waitFor();
});

example("A saturated neuron", 2, async (page) => {
  const halved = async (id: string) =>
    (await runOf(page, id)).evaluate(async (run) => {
      const { loss, epoch } = await run.history();
      return epoch[loss.findIndex((value) => value < (loss[0] ?? 0) / 2)];
    });
  expect(await halved("squared")).toBeGreaterThan(200);
  expect(await halved("entropy")).toBeLessThan(20);
  expect(await page.locator("netling-curves .key").allInnerTexts()).toEqual([
    expect.stringContaining("Squared error"),
    expect.stringContaining("Cross-entropy"),
  ]);
});

example("Overfitting", 1, async (page) => {
  const { train, validation } = await trained(page);
  expect(validation?.loss).toBeGreaterThan(5 * train.loss);
  await choose(page, "L2 penalty", "0.001");
  expect((await trained(page, 2)).validation?.loss).toBeLessThan(validation?.loss ?? 0);
});

example("Initial weights", 2, async (page) => {
  const starts = await page
    .getByRole("img", { name: /^Saturation/ })
    .evaluateAll((all) => all.map(({ ariaLabel }) => Number(ariaLabel?.match(/from (\d+)/)?.[1])));
  expect(starts).toEqual([expect.toSatisfy((share) => share > 60), 0]);
  const [large = 0, small = 0] = numbersIn(
    (await page.locator("netling-curves b").allInnerTexts()).join(),
  );
  expect(small).toBeGreaterThan(large);
});

example("A bump from two neurons", 0, async (page) => {
  for (const [name, value] of Object.entries({ Start: "0.4", End: "0.75", Height: "1.2" }))
    await page.getByRole("slider", { name }).fill(value);
  await expect.poll(() => shownLoss(page)).toBeLessThan(1e-6);
  // At the right, one neuron adds 1.2 and the other takes it away. The plot runs from 2 down to −2.
  const shares = await page
    .locator(".share")
    .evaluateAll((all) => all.map((path) => path.getAttribute("d")));
  expect(shares.map((path) => numbersIn(path).at(-1))).toEqual([200, 800]);
});

example("A tower", 0, async (page) => {
  await page.getByRole("slider", { name: "Bias" }).fill("-12");
  // A square of side 5, on a plane of about 11.
  await page.getByRole("img", { name: /1 on 2\d%/ }).waitFor();
});

example("Vanishing gradients", 1, async (page) => {
  const lastOverFirst = async () => {
    const summary = await page.getByRole("img", { name: /^Speed/ }).getAttribute("aria-label");
    const starts = summary?.match(/from \S+/g)?.flatMap(numbersIn) ?? [];
    return (starts.at(-2) ?? 0) / (starts[0] ?? 0);
  };
  expect(await lastOverFirst()).toBeGreaterThan(30);
  await choose(page, "Activation", "ReLU");
  await choose(page, "Initial weights", "Deviation 1");
  await expect.poll(lastOverFirst).toBeLessThan(1);
});

test("every example is tried", () => {
  expect([...tried]).toEqual([...examples.keys()]);
});

const json = (recipe: object) =>
  `<script type="application/json">${JSON.stringify(recipe)}</script>`;

test("readers add, move, remove and draw points, by pointer and by keys", async () => {
  const recipe = {
    target: "y",
    split: { validation: 0, test: 0 },
    layers: [{ type: "dense", units: 1 }],
    epochs: 20,
  };
  const page = await open(
    `<netling-trainer autostart><script type="text/csv">x,y\n1,1\n5,5\n9,2</script>${json(recipe)}
    ${tags('function editable x-range="0 10" y-range="0 10"')}</netling-trainer>`,
    { hasTouch: true },
  );
  let runs = 0;
  const points = async () => {
    await trained(page, ++runs);
    await upToDate(page);
    const rows = await page.evaluate(() =>
      window.run().data.read([...Array(window.run().data.rows).keys()]),
    );
    return rows.map(({ x, y }) => `${Math.round(Number(x))} ${Math.round(Number(y))}`);
  };
  const drag = async (from: [number, number], to: [number, number]) => {
    await page.mouse.move(...(await spot(page, ...from)));
    await page.mouse.down();
    await page.mouse.move(...(await spot(page, ...to)), { steps: 4 });
    await page.mouse.up();
  };
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.locator(".target").press(key);
  };
  await points();
  await page.touchscreen.tap(...(await spot(page, 0.3, 0.8)));
  expect(await points()).toEqual(["1 1", "5 5", "9 2", "3 8"]);
  await drag([0.5, 0.5], [0.6, 0.9]);
  expect(await points()).toEqual(["1 1", "6 9", "9 2", "3 8"]);
  await press("PageDown", "Enter", ...Array(5).fill("ArrowUp"), "Enter");
  expect(await points()).toEqual(["1 1", "6 9", "9 3", "3 8"]);
  // A finger on a point drags it, and not the page.
  const device = await page.context().newCDPSession(page);
  for (const [type, up] of [
    ["touchStart", 0.3],
    ["touchMove", 0.4],
    ["touchMove", 0.6],
    ["touchEnd", 0],
  ] as const) {
    const [x, y] = await spot(page, 0.9, up);
    await device.send("Input.dispatchTouchEvent", { type, touchPoints: up ? [{ x, y }] : [] });
  }
  expect(await points()).toEqual(["1 1", "6 9", "9 6", "3 8"]);
  await page.getByRole("button", { name: "Remove" }).click();
  await press("Enter");
  expect(await points()).toEqual(["1 1", "6 9", "3 8"]);
  await page.getByRole("button", { name: "Draw" }).click();
  await drag([0.5, 0.4], [0.7, 0.4]);
  const after = await points();
  expect(after.slice(0, 2)).toEqual(["1 1", "3 8"]);
  expect(after.slice(2)).toEqual(Array(9).fill(expect.stringMatching(/^[567] 4$/)));
  await page.getByRole("button", { name: "Reset" }).click();
  expect(await points()).toEqual(["1 1", "5 5", "9 2"]);
});

test("a setting is offered by its path, and a refused one leaves the run as it was", async () => {
  const page = await open(
    `<netling-trainer preset="penguins">${tags(
      `settings show="optimizer optimizer.momentum layers.0.units schedule earlyStopping dropout size loss" options='{"loss": ["crossEntropy", "binaryCrossEntropy"]}'`,
    )}</netling-trainer>`,
  );
  await ready(page);
  await drawn(page);
  expect(await page.getByRole("textbox", { name: "Momentum" }).isDisabled()).toBe(true);
  await choose(page, "Optimiser", "Nesterov");
  for (const [name, text] of [
    ["Momentum", "0,5"],
    ["Layer 1", "5"],
  ] as const) {
    await page.getByRole("textbox", { name }).fill(text);
    await page.keyboard.press("Enter");
    await settled(page);
  }
  for (const [name, label] of [
    ["Schedule", "Step"],
    ["Early stopping", "On"],
    ["Dropout", "0.2"],
    ["Rows", "100"],
  ] as const)
    await choose(page, name, label);
  await settled(page);
  expect(await page.evaluate(() => window.run().recipe)).toMatchObject({
    optimizer: { type: "nesterov", momentum: 0.5 },
    layers: [{ units: 5 }, { type: "dropout", rate: 0.2 }, { units: 3 }],
    schedule: { type: "step" },
    earlyStopping: { patience: 20 },
    size: 100,
  });

  const before = await layersOf(page);
  await choose(page, "Loss", "Binary cross-entropy");
  expect(await page.getByRole("alert").innerText()).toMatch(/sigmoid/);
  expect(await page.getByRole("combobox", { name: "Loss" }).inputValue()).toBe("Cross-entropy");
  expect(await layersOf(page)).toEqual(before);
});

test("a trainer follows the one that it is like, and one set of settings changes both", async () => {
  const page = await open(
    `<netling-trainer id="a" preset="moons" size="40" views="">${json({ epochs: 3 })}</netling-trainer>
    <netling-trainer id="b" like="a" seed="7" views=""></netling-trainer>
    ${tags('settings for="a b" show="width"', 'controls for="a b"', 'scores for="a b"')}`,
  );
  await ready(page);
  await page.evaluate(() => document.getElementById("a")?.setAttribute("size", "60"));
  await choose(page, "Neurons", "2");
  await page.locator(".fields[aria-busy=false]").waitFor();
  await page.getByRole("button", { name: "Train", exact: true }).first().click();
  await trained(page, 2);
  const states = ["a", "b"].map(async (id) =>
    (await runOf(page, id)).evaluate(({ recipe, data, signature }) => [
      recipe.seed,
      recipe.epochs,
      data.rows,
      signature.layers[0]?.shape,
    ]),
  );
  expect(await Promise.all(states)).toEqual([
    [1, 3, 60, [2]],
    [7, 3, 60, [2]],
  ]);
  expect(await page.locator("netling-scores netling-scores .heading").allInnerTexts()).toEqual([
    "a",
    "b",
  ]);
});

test("a path is the same whether it was watched or not, and follows a change of rate", async () => {
  const view = tags('landscape for="t" x-range="-4 4" y-range="-4 4"');
  const page = await open(
    `<netling-trainer id="t" preset="xor" pace="100" autostart>${json({ epochs: 60 })}${tags('controls show="play rate"')}</netling-trainer>${view}`,
  );
  await trained(page);
  await page.evaluate(() => window.run().set({ epochs: 120, learningRate: 0.1 }));
  await page.getByRole("button", { name: "Continue" }).click();
  await trained(page, 2);
  await page.evaluate(
    (view) => document.querySelector("main")?.insertAdjacentHTML("beforeend", view),
    view,
  );
  await expect.poll(() => page.locator(".path").count()).toBe(2);
  await settled(page);
  const [watched, late] = await page
    .locator(".path")
    .evaluateAll((all) => all.map((path) => path.getAttribute("d")));
  expect(numbersIn(watched ?? "")).toHaveLength(2 * 121);
  expect(late).toBe(watched);
});

test("new noise replaces a reader's points, and keeps the split", async () => {
  const page = await open(
    `<netling-trainer preset="wave">${tags('settings show="noise"', "function editable")}</netling-trainer>`,
  );
  await drawn(page);
  await page.mouse.click(...(await spot(page, 0.1, 0.95)));
  await expect.poll(() => page.evaluate(() => window.run().data.rows)).toBe(81);
  await settled(page);
  await choose(page, "Noise", "0.5");
  await settled(page);
  expect(await page.evaluate(() => window.run().rows)).toEqual({
    train: 60,
    validation: 20,
    test: 20,
  });
  expect(await page.getByRole("button", { name: "Reset" }).isDisabled()).toBe(true);
});

test("effort chooses the network again, and other settings leave it", async () => {
  const page = await open(
    `<netling-trainer data="data/penguins.csv" target="sex">${tags('settings show="effort columns.island"')}</netling-trainer>`,
  );
  await drawn(page);
  await choose(page, "Effort", "Quick");
  await choose(page, "island", "Ignore");
  await settled(page);
  expect((await layersOf(page))?.[0]).toMatchObject({ units: 32 });
  expect(await page.evaluate(() => window.run().signature.inputNames.join())).not.toMatch(/island/);
});

test("an author's mistakes are explained", async () => {
  const mistakes: [string, RegExp][] = [
    ['curves for="t nobody"', /"nobody"/],
    ['trainer like="nobody"', /like attribute/],
    ['settings for="t" show="widht"', /Did you mean "width"/],
    ['settings for="t" options="{width}"', /not valid JSON/],
    ['slider for="t"', /needs a weight/],
    ['slider for="t" weight="x1:y1"', /no weight "x1:y1".*h1.1:y1/],
    ['landscape for="t" x-range="3"', /two rising numbers/],
    ['layers for="t" show="slope"', /no "slope"/],
  ];
  const page = await open(
    tags('trainer id="t" preset="xor" views=""', ...mistakes.map(([tag]) => tag)),
  );
  await expect
    .poll(() => page.getByRole("alert").allInnerTexts())
    .toEqual(mistakes.map(([, words]) => expect.stringMatching(words)));
});

test("a page that has none of these views downloads none", async () => {
  await drawn(await open(tags('trainer preset="xor"')));
  expect(
    site().requests.filter((path) => /function|slider|settings|landscape|course/.test(path)),
  ).toEqual([]);
});
