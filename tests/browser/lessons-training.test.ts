// The lessons on fitting a curve, on overfitting and on deep networks.
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import {
  expectAbove,
  expectBelow,
  expectSound,
  expectStated,
  fill,
  runOf,
  train,
  useLessons,
} from "../support/lessons.ts";

const { open } = useLessons();

/** Chooses from a menu of settings, and waits for the run that takes the old one's place. */
async function change(page: Page, id: string, values: Record<string, string>) {
  const old = await runOf(page, id);
  await fill(page, `#${id} netling-settings`, values);
  await expect
    .poll(async () => (await runOf(page, id)).evaluate((run, old) => run === old, old))
    .toBe(false);
}

test("curve: the best line, the rates and optimisers that reach it, and a wave", async () => {
  const page = await open("curve");
  const rows = await (await runOf(page, "hand")).evaluate((run) =>
    run.data.read([0, 1, 2, 3, 4, 5, 6]),
  );
  const mean = (of: (x: number, y: number) => number) =>
    rows.reduce((sum, { weeks, height }) => sum + of(Number(weeks), Number(height)), 0) /
    rows.length;
  const [meanX, meanY] = [mean((x) => x), mean((_, y) => y)];
  const weight = mean((x, y) => (x - meanX) * y) / mean((x) => (x - meanX) ** 2);
  const bias = meanY - weight * meanX;
  await expectStated(page, "best-weight", weight, 0.05);
  await expectStated(page, "best-bias", bias, 0.05);
  await expectStated(
    page,
    "least-loss",
    mean((x, y) => (weight * x + bias - y) ** 2),
    0.005,
  );

  await runOf(page, "descent");
  await expectStated(page, "slow-loss", (await train(page, "descent")).train.loss, 0.05);
  await fill(page, "#descent", { "Learning rate": "0.1" });
  await expectStated(page, "quick-loss", (await train(page, "descent")).train.loss, 0.005);
  await fill(page, "#descent", { "Learning rate": "0.3" });
  const steep = await train(page, "descent").then(
    ({ train }) => train.loss,
    () => Infinity,
  );
  expect(steep).toBeGreaterThan(1000);
  await fill(page, "#descent", { "Learning rate": "0.1" });
  await train(page, "descent");
  for (const id of ["momentum", "adam"])
    await expectStated(page, "better-loss", (await train(page, id)).train.loss, 0.005);

  await expectBelow(page, "wave-loss", (await train(page, "bending")).train.loss);
  await change(page, "bending", { Neurons: "1" });
  await expectAbove(page, "one-loss", (await train(page, "bending")).train.loss);
  await expectSound(page);
});

test("overfitting: the losses part, and each cure brings them together", async () => {
  const page = await open("overfitting");
  const free = await train(page, "free");
  await expectBelow(page, "free-train", free.train.loss);
  await expectAbove(page, "free-validation", free.validation?.loss);
  const { rows, layers } = await (await runOf(page, "free")).evaluate(({ rows, signature }) => ({
    rows,
    layers: signature.layers,
  }));
  await expectStated(page, "training-rows", rows.train);
  await expectStated(page, "validation-rows", rows.validation);
  await expectStated(
    page,
    "parameters",
    layers.reduce((sum, { parameters }) => sum + parameters, 0),
  );
  await expectStated(
    page,
    "noise-loss",
    Number(await page.locator("#free").getAttribute("noise")) ** 2,
    1e-9,
  );

  await expectStated(page, "early-validation", (await train(page, "early")).validation?.loss, 0.02);
  await expectBelow(
    page,
    "early-epochs",
    await (await runOf(page, "early")).evaluate((run) => run.progress.epoch),
  );
  for (const id of ["penalty", "dropout"]) {
    await expectStated(page, "cured-validation", (await train(page, id)).validation?.loss, 0.05);
  }
  await expectStated(page, "more-validation", (await train(page, "more")).validation?.loss, 0.015);
  await change(page, "more", { "L2 penalty": "0.3" });
  const stiff = await train(page, "more");
  for (const scores of [stiff.train, stiff.validation])
    await expectAbove(page, "stiff-loss", scores?.loss);
  await expectSound(page);
});

test("deep: gradients vanish and sums explode, until residuals and norms are added", async () => {
  const page = await open("deep");
  await page.setViewportSize({ width: 1100, height: 10_000 });
  const signals = async (id: string) => (await runOf(page, id)).evaluate((run) => run.signals());
  const [six, around, residual] = [
    await signals("six"),
    await signals("around"),
    await signals("residual"),
  ];
  const first = six[0]?.gradient ?? NaN;
  await expectAbove(page, "vanishing", (six.at(-1)?.gradient ?? NaN) / first);
  await expectAbove(page, "regained", (around[0]?.gradient ?? NaN) / first);
  await expectAbove(page, "exploding", residual.at(-2)?.deviation);

  const accuracy = async (id: string) => (await train(page, id)).validation?.accuracy;
  for (const id of ["shallow", "around", "normalised"])
    await expectAbove(page, `${id}-accuracy`, await accuracy(id));
  for (const id of ["six", "plain"])
    await expectStated(page, `${id}-accuracy`, await accuracy(id), 0.1);
  await expectSound(page);
  await expect(train(page, "residual")).rejects.toThrow(/diverged/);
});
