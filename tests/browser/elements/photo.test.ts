import { train } from "netling";
import type { Page } from "playwright-core";
import sharp from "sharp";
import { beforeAll, expect, test } from "vitest";
import { accessibilityFaults } from "../../support/accessibility.ts";
import { cameraUse, watchCamera } from "../../support/camera.ts";
import { discs, heic } from "../../support/pictures.ts";
import { usePages } from "./harness.ts";

const { open, site } = usePages();
const others = await discs(1, 100);
const night = sharp({ create: { width: 80, height: 60, channels: 3, background: "black" } });
const markup = `<netling-trainer model="discs.safetensors"></netling-trainer><div style="height:9000px"></div>`;

beforeAll(async () => {
  const files = Object.entries(await discs(12)).map(
    ([name, bytes]) => new File([bytes as BlobPart], name),
  );
  const model = await train(files, { epochs: 15, pictureSize: 16 });
  site().routes["discs.safetensors"] = Buffer.from(await model.save());
});

const answerOn = (page: Page) => page.locator("netling-photo .figure strong").innerText();

test("a saved model of pictures offers the tag, which answers each picture", async () => {
  const page = await open(markup, { before: watchCamera });
  const files = { ...others, "phone.heic": heic, "night.png": await night.png().toBuffer() };
  await page
    .locator("netling-photo input")
    .setInputFiles(Object.entries(files).map(([name, buffer]) => ({ name, buffer, mimeType: "" })));
  await expect
    .poll(() => page.locator("netling-photo .tried b").allInnerTexts())
    .toEqual([
      expect.stringMatching(/^red/),
      expect.stringMatching(/^blue/),
      "Not readable",
      expect.any(String),
    ]);
  expect(await answerOn(page)).toBe("red");
  await page.getByRole("button", { name: /^blue/ }).click();
  await expect.poll(() => answerOn(page)).toBe("blue");
  expect(await page.getByText("unlike the pictures").count()).toBe(0);
  await page.getByRole("button", { name: /Unfamiliar night/ }).click();
  await page.getByText("unlike the pictures").waitFor();
  await page.getByRole("button", { name: /^Not readable/ }).click();
  await page.getByRole("alert").getByText("HEIC").waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  expect(await cameraUse(page)).toEqual({ opened: 0, on: 0 });
});

test("the camera starts on a click, is answered, and stops however it is left", async () => {
  const page = await open(markup, { before: watchCamera, permissions: ["camera"] });
  const ways = {
    button: () => page.getByRole("button", { name: "Stop the camera" }).click(),
    "hidden tab": () =>
      page.evaluate(() => {
        for (const value of [true, false]) {
          Object.defineProperty(document, "hidden", { value, configurable: true });
          document.dispatchEvent(new Event("visibilitychange"));
        }
      }),
    scrolling: () => page.evaluate(() => scrollTo(0, 5000)),
    removal: () => page.locator("netling-trainer").evaluate((trainer) => trainer.remove()),
  };
  let opened = 0;
  for (const [way, leave] of Object.entries(ways)) {
    await page.getByRole("button", { name: "Start the camera" }).click();
    await expect.poll(() => answerOn(page)).toMatch(/red|blue/);
    expect(await cameraUse(page), way).toEqual({ opened: ++opened, on: 1 });
    await leave();
    await expect.poll(() => cameraUse(page), { message: way }).toEqual({ opened, on: 0 });
  }
});

test("a camera that is allowed only after the tag has gone is closed at once", async () => {
  const page = await open(markup, { before: watchCamera, permissions: ["camera"] });
  await page.getByRole("button", { name: "Start the camera" }).evaluate((button: HTMLElement) => {
    button.click();
    document.querySelector("netling-trainer")?.remove();
  });
  await expect.poll(() => cameraUse(page)).toEqual({ opened: 1, on: 0 });
});

test("a camera that is refused is explained", async () => {
  const page = await open(markup, { permissions: [] });
  await page.getByRole("button", { name: "Start the camera" }).click();
  await page.getByRole("alert").getByText("The camera is not allowed").waitFor();
});
