import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { accessibilityFaults } from "../../support/accessibility.ts";
import { digitPaths } from "./digits.ts";
import { tags, trained, upToDate, usePages } from "./harness.ts";

const { open, site } = usePages();

/** The digit's height and top left corner, as shares of the pad: large, small and off-centre. */
const placements = [
  { size: 0.75, left: 0.27, top: 0.12 },
  { size: 0.22, left: 0.06, top: 0.05 },
  { size: 0.4, left: 0.68, top: 0.55 },
];

async function draw(page: Page, path: string, { size, left, top }: (typeof placements)[number]) {
  const box = await page.locator("netling-pad .pad").boundingBox();
  if (!box) throw new Error("The pad is not shown.");
  const strokes = await page.evaluate(
    (paths) =>
      paths.map((path) => {
        const curve = document.createElementNS("http://www.w3.org/2000/svg", "path");
        curve.setAttribute("d", path);
        const count = Math.ceil(curve.getTotalLength() / 14);
        return Array.from({ length: count + 1 }, (_, index) => {
          const { x, y } = curve.getPointAtLength((index / count) * curve.getTotalLength());
          return { x, y };
        });
      }),
    path.split(/(?=M)/),
  );
  for (const stroke of strokes) {
    for (const [index, { x, y }] of stroke.entries()) {
      await page.mouse.move(
        box.x + box.width * (left + (x * size) / 100),
        box.y + box.height * (top + (y * size) / 100),
      );
      if (index === 0) await page.mouse.down();
    }
    await page.mouse.up();
  }
}

async function answerOf(page: Page): Promise<string> {
  await page.locator('netling-pad [part="answer"][aria-busy="false"]').waitFor();
  return page.locator("netling-pad .figure strong").innerText();
}

test("MNIST waits for the reader, and the pad then reads at least 27 of 30 digits", async () => {
  const page = await open('<netling-trainer preset="mnist"></netling-trainer>', {
    viewport: { width: 900, height: 1700 },
  });
  const start = page.getByRole("button", { name: /Download [\d.]+ MB and train/ });
  await start.waitFor();
  expect(site().requests.filter((path) => /mnist|wasm/.test(path))).toEqual([]);
  await start.click();
  await trained(page);
  await upToDate(page);

  const misread: string[] = [];
  for (const [digit, paths] of digitPaths.entries()) {
    for (const [style, path] of paths.entries()) {
      const placement = placements[(digit + style) % placements.length];
      if (placement) await draw(page, path, placement);
      const answer = await answerOf(page);
      if (answer !== String(digit)) misread.push(`${digit} (style ${style}) as ${answer}`);
      await page.getByRole("button", { name: "Clear" }).click();
    }
  }
  expect(misread.length, misread.join(", ")).toBeLessThanOrEqual(3);
  expect(await accessibilityFaults(page)).toEqual([]);
});

test("a drawing made with the keyboard goes through a convolutional network's maps", async () => {
  const page = await open(`<netling-trainer preset="mnist-cnn" autostart>
    <script type="application/json">{ "epochs": 1 }</script>
    ${tags("network", "pad", "weights", "features")}</netling-trainer>`);
  await trained(page);
  await upToDate(page);
  await page.locator("netling-pad .pad").focus();
  for (const key of ["Space", ...Array(9).fill("ArrowDown"), "Space"])
    await page.keyboard.press(key);
  expect(await answerOf(page)).toBe("1");

  await page.getByRole("img", { name: "Your drawing" }).waitFor();
  expect(
    await page
      .getByRole("img", { name: "Convolution: 8 maps of 24 × 24" })
      .locator("canvas")
      .count(),
  ).toBe(8);
  expect(
    await page
      .getByRole("img", { name: "8 filters, each with 25 weights" })
      .locator("canvas")
      .count(),
  ).toBe(8);
  expect(await accessibilityFaults(page)).toEqual([]);
});
