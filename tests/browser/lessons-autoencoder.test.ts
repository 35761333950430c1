import { expect, test } from "vitest";
import {
  expectSound,
  expectStated,
  fill,
  runOf,
  stated,
  train,
  useLessons,
} from "../support/lessons.ts";

const { open } = useLessons();

test("autoencoder: the errors, the digits that gather, and an odd penguin", async () => {
  const page = await open("autoencoder");
  const squeezed = await train(page, "squeezed");
  expect(squeezed.test?.rmse).toBeLessThanOrEqual(0.21);
  await expectStated(page, "squeezed-error", squeezed.test?.rmse, 0.007);
  await expectStated(page, "guessing-error", squeezed.test?.baseline?.rmse, 0.005);
  const { size, codes, labels } = await (await runOf(page, "squeezed")).evaluate(async (run) => {
    const { rows, codes = [] } = await run.outcomes("test", { limit: 1500 });
    const labels = (await run.test?.read([...rows]))?.map((row) => Object.values(row)[0]) ?? [];
    return { size: run.signature.code?.size, codes: [...codes], labels };
  });
  await expectStated(page, "code-size", size);
  const apart = (a: number, b: number) =>
    Math.hypot(...[0, 1].map((axis) => (codes[2 * a + axis] ?? 0) - (codes[2 * b + axis] ?? 0)));
  const agreeing = labels.filter((label, at) => {
    const distances = labels.map((_, other) => (other === at ? Infinity : apart(at, other)));
    return label === labels[distances.indexOf(Math.min(...distances))];
  });
  await expectStated(page, "same-neighbour", agreeing.length / labels.length, 0.07);

  await train(page, "denoising");
  const errors = await (await runOf(page, "denoising")).evaluate(async (run) => {
    const shown = await run.reconstructions("test", [...Array(300).keys()]);
    return shown.map(({ error }) => error);
  });
  const mean = errors.reduce((sum, error) => sum + error) / errors.length;
  await expectStated(page, "denoised-error", mean, 0.01);

  await expectStated(page, "usual-error", (await train(page, "birds")).test?.rmse, 0.05);
  await page.locator("netling-form").scrollIntoViewIfNeeded();
  const shown = async () => Number(await page.locator("netling-form .figure strong").innerText());
  await expect.poll(shown).toBeLessThan(await stated(page, "ordinary-error"));
  await fill(page, "netling-form", { body_mass_g: 3200 });
  await expect.poll(shown).toBeCloseTo(await stated(page, "light-error"), 0.7);
  await fill(page, "netling-form", { body_mass_g: 510 });
  await expect.poll(shown).toBeGreaterThan(await stated(page, "slipped-error"));
  expect(await page.locator("netling-form .figure").innerText()).toContain(
    "odd, most of all in body_mass_g",
  );
  await expectSound(page);
});
