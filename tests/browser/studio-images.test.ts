// The whole way through the studio, for images.
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { useStudio } from "../support/studio.ts";
import type { StudioPage } from "../support/studio-page.ts";

/** Drags the pointer over the pad, between points given as shares of its side. */
async function stroke({ page }: StudioPage, ...points: [number, number][]) {
  const box = await page.getByLabel(/^Drawing pad/).boundingBox();
  if (!box) throw new Error("The pad is not shown.");
  for (const [index, [x, y]] of points.entries()) {
    await page.mouse.move(box.x + x * box.width, box.y + y * box.height, { steps: 4 });
    if (index === 0) await page.mouse.down();
  }
  await page.mouse.up();
}

describe.each([false, true])("with isolated = %s", (isolated) => {
  const { visit } = useStudio({ isolated });

  test("MNIST scores 0.93, across a reload in mid-training, and reads a drawing", async () => {
    const studio = await visit();
    const { page } = studio;
    const shared = isolated && (await page.evaluate(() => navigator.hardwareConcurrency > 1));
    await studio.button(/^Digits \d/).click();
    await studio.see("60,000 images");
    await studio.see(shared ? /, \d+ threads/ : /, 1 thread/);
    if (!isolated) {
      await studio.go("Data");
      await expect.poll(() => page.locator("studio-thumbnails canvas").count()).toBeGreaterThan(40);
      await studio.go("Train");
      await studio.button("Slow").click();
      await studio.button("Train").click();
      await expect.poll(async () => (await studio.stored()).checkpoints).toBe(1);
      await studio.reaches(0.01);
      await studio.saved();
      await page.reload();
      await studio.see("Paused");
      expect(await studio.epoch()).toBeGreaterThan(0);
    }
    await studio.button(/^(Train|Continue)$/).click();
    await studio.trained();
    await studio.go("Judge");
    await studio.see("Scores on 10,000 examples");
    expect(await studio.score("Accuracy")).toBeGreaterThanOrEqual(0.93);

    await studio.go("Use");
    await stroke(studio, [0.25, 0.25], [0.75, 0.25], [0.45, 0.85]);
    await expect.poll(() => page.locator("netling-pad .figure strong").innerText()).toBe("7");
    expect(await page.getByText("unlike the pictures").count()).toBe(0);
  });
});

describe("a folder of pictures", () => {
  const { visit } = useStudio();

  test("is picked or dropped, trains, is still there after a reload, and scores a new picture", async () => {
    const studio = await visit();
    const { page } = studio;
    const bar = async (upright: boolean, place: number) => {
      const address = await page.evaluate(
        ([x, y, width, height]) => {
          const canvas = Object.assign(document.createElement("canvas"), { width: 16, height: 16 });
          const context = canvas.getContext("2d") as CanvasRenderingContext2D;
          context.fillRect(0, 0, 16, 16);
          context.fillStyle = "white";
          context.fillRect(x, y, width, height);
          return canvas.toDataURL();
        },
        upright ? ([place, 1, 2, 14] as const) : ([1, place, 14, 2] as const),
      );
      return Buffer.from(address.slice(address.indexOf(",")), "base64");
    };
    const root = await mkdtemp(join(tmpdir(), "netling-"));
    onTestFinished(() => rm(root, { recursive: true }));
    // A dropped folder is listed a hundred entries at a time.
    for (const kind of ["upright", "flat"]) {
      await mkdir(join(root, "bars", kind), { recursive: true });
      for (let index = 0; index < 110; index++) {
        await writeFile(
          join(root, "bars", kind, `${index}.png`),
          await bar(kind === "upright", 1 + index * 0.11),
        );
      }
    }

    await page.locator("input[name=folder]").setInputFiles(join(root, "bars"));
    await studio.opened("bars");
    await studio.see("flat", "studio-thumbnails");
    await studio.dropPath(join(root, "bars"));
    await studio.opened("bars (2)");
    await studio.see("220 images");
    await studio.see("upright", "studio-thumbnails");
    const changed = page.getByRole("img", { name: /^Image \d+, changed/ });
    await expect.poll(() => changed.count()).toBe(14);
    await studio.menu("Augmentation").selectOption("Off");
    await expect.poll(() => changed.count()).toBe(0);
    await studio.menu("Augmentation").selectOption("On");
    await expect.poll(() => changed.count()).toBe(14);
    await studio.go("Network");
    await studio.button("Convolution").first().waitFor();
    await studio.train();
    await expect.poll(async () => (await studio.stored()).runs).toBe(1);
    await page.reload();
    await studio.opened("bars (2)");
    await studio.go("Judge");
    expect(await studio.score("Accuracy")).toBeGreaterThan(0.9);

    await studio.go("Use");
    const picture = { name: "new.png", mimeType: "image/png", buffer: await bar(true, 6.1) };
    const scored = await studio.download(() =>
      page.locator("input[name=score]").setInputFiles(picture),
    );
    expect(String(scored.bytes).split("\n")[1]).toContain("upright");
  });
});
