// Collecting classes from a camera, and using the model on pictures and on the camera.
import { expect, test } from "vitest";
import { accessibilityFaults } from "../support/accessibility.ts";
import { cameraUse, watchCamera } from "../support/camera.ts";
import { scene } from "../support/pictures.ts";
import { useStudio } from "../support/studio.ts";
import type { StudioPage } from "../support/studio-page.ts";

const { profile } = useStudio();
/** A name that looks like markup, once its slash has gone. */
const green = "<b class=made>green screen";

async function countIn({ page }: StudioPage, name: string): Promise<number> {
  const status = page.getByRole("region", { name, exact: true }).getByRole("status");
  return Number.parseInt(await status.innerText(), 10);
}

/** Holds the button of a class until it has this many pictures. */
async function record(studio: StudioPage, name: string, count: number) {
  const { page } = studio;
  await page.getByRole("region", { name }).getByRole("button", { name: "Hold to record" }).hover();
  await page.mouse.down();
  await expect.poll(() => countIn(studio, name), { timeout: 20_000 }).toBeGreaterThanOrEqual(count);
  await page.mouse.up();
}

async function discFiles(count: number, firstSeed = 0) {
  const files = Array.from({ length: count }, async (_, at) => ({
    name: `disc-${at}.jpg`,
    mimeType: "image/jpeg",
    buffer: await scene({ seed: firstSeed + at })
      .jpeg()
      .toBuffer(),
  }));
  return Promise.all(files);
}

test("classes are recorded, kept, trained on, tried, and changed without losing a run", async () => {
  const { context, tab } = await profile({ permissions: ["camera"] });
  await context.addInitScript(watchCamera);
  const studio = await tab();
  const { page } = studio;
  await studio.opened("Circle");
  await studio.button("Use a camera").click();
  await studio.opened("Camera");
  expect(await studio.button("Use these pictures").isDisabled()).toBe(true);
  expect(await cameraUse(page)).toEqual({ opened: 0, on: 0 });

  await studio.button("Start the camera").click();
  await studio.button("Add a class").click();
  await record(studio, "Class 3", 2);
  await record(studio, "Class 1", 12);
  await studio.button("Remove “Class 3”").click();
  await page.getByLabel("Name of the class").first().fill("<b class=made>green/screen");
  await page.keyboard.press("Enter");
  await page
    .locator("input[name=pictures]")
    .last()
    .setInputFiles(await discFiles(15));
  await studio.button("Remove picture 15 of “Class 2”").click();
  await expect.poll(() => countIn(studio, "Class 2")).toBe(14);
  await studio.button("Undo").click();
  expect(await accessibilityFaults(page)).toEqual([]);

  await studio.go("Train");
  await studio.see("First finish collecting pictures");
  expect(await cameraUse(page)).toEqual({ opened: 1, on: 0 });
  await studio.go("Data");
  const recorded = await countIn(studio, green);
  await studio.saved();
  await page.reload();
  expect([await countIn(studio, green), await countIn(studio, "Class 2")]).toEqual([recorded, 15]);
  expect((await studio.stored()).files).toBe(1);

  await studio.button("Use these pictures").click();
  await studio.see(`${recorded + 15} images`);
  await studio.go("Train");
  await studio.train();
  await studio.go("Use");
  await page.locator("netling-photo input").setInputFiles(await discFiles(1, 50));
  const answer = () => page.locator("netling-photo .figure strong").innerText();
  await expect.poll(answer).toBe("Class 2");
  await studio.button("Start the camera").click();
  await expect.poll(answer).toBe(green);
  expect(await page.locator(".made").count()).toBe(0);
  await studio.go("Data");
  expect(await cameraUse(page)).toEqual({ opened: 1, on: 0 });

  await studio.button("Add or remove pictures").click();
  await studio.button("Use the camera").first().click();
  await studio.button("Hold to record").first().press("Space");
  await expect.poll(() => countIn(studio, green)).toBeGreaterThan(recorded);
  await studio.button("Use these pictures").click();
  await studio.button("Camera, earlier").click();
  await studio.see(`${recorded + 15} images`);
  expect(await studio.stored()).toMatchObject({ files: 2, runs: 1 });
});
