// What only shows on some screens and pages: colours, the numbers on axes, and what is cut off.
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { endLabels, tickLabels } from "../../../web/engine/display/ticks.ts";
import { drawn, tags, trained, upToDate, usePages } from "./harness.ts";

const { open, site } = usePages();

const phone = { viewport: { width: 360, height: 6000 }, deviceScaleFactor: 2 };

test("a plain view follows the page's colours, and not the reader's system", async () => {
  const view = (more = "") => tags(`curves for="t" plain ${more}`);
  const page = await open(
    `<netling-trainer id="t" preset="xor" views=""></netling-trainer>${view()}
    <div style="background: #112">${view()}</div>
    <div style="background: linear-gradient(navy, black); color: white">${view()}</div>
    ${view('theme="dark"')}`,
    { colorScheme: "dark" },
  );
  await drawn(page);
  const lightTexts = () =>
    page
      .locator("netling-curves .heading")
      .evaluateAll((all) =>
        all.map((text) => getComputedStyle(text).color === "rgb(232, 235, 240)"),
      );
  expect(await lightTexts()).toEqual([false, true, true, true]);
  await page.addStyleTag({ content: ":root { color-scheme: light dark }" });
  await expect.poll(lightTexts).toEqual([true, true, true, true]);
  await page.emulateMedia({ colorScheme: "light" });
  await expect.poll(lightTexts).toEqual([false, true, true, true]);
});

test("labels are short, and tell their ticks apart", () => {
  expect(tickLabels([0, 250_000, 1_500_000])).toEqual(["0", "250K", "1.5M"]);
  expect(tickLabels([1990, 2000, 2010])).toEqual(["1990", "2000", "2010"]);
  expect(tickLabels([-0.2, 0.1 * 3])).toEqual(["−0.2", "0.3"]);
  expect(tickLabels([99.95, 99.96])).toEqual(["99.95", "99.96"]);
  expect(tickLabels([1_000_001, 1_000_002])).toEqual(["1,000,001", "1,000,002"]);
  expect(tickLabels([2e-7, 2.5e-7, 1e30])).toEqual(["2e-7", "2.5e-7", "1e+30"]);
  expect(endLabels(0.501, 0.504)).toEqual(["0.501", "0.504"]);
});

test.each([
  ["large", 15_000, 500_000],
  ["negative", -3e13, -1e12],
  ["tiny", 1e-9, 8e-9],
  ["long", 1_700_000_001, 1_700_000_009],
])("%s values stand clear of one another on a plot's axes", async (_, low, high) => {
  const rows = Array.from({ length: 41 }, (_, row) => low + ((high - low) * row) / 40);
  site().routes["values.csv"] =
    `x,z,y\n${rows.map((y, row) => `${row / 7},${row % 3},${y}`).join("\n")}`;
  const page = await open(
    `<netling-trainer data="values.csv" target="y" autostart>${tags('fit rows="train"')}
      <script type="application/json">{ "task": "regression" }</script></netling-trainer>`,
    phone,
  );
  await trained(page);
  await upToDate(page);
  const view = await page.locator("netling-fit").boundingBox();
  const boxes = await page
    .locator(".x-ticks span:visible")
    .evaluateAll((spans) => spans.map((span) => span.getBoundingClientRect().toJSON()));
  expect(boxes.length).toBeGreaterThan(1);
  for (const [index, { left }] of boxes.entries())
    expect(left).toBeGreaterThan((boxes[index - 1]?.right ?? 0) + 3);
  expect(boxes.at(-1).right).toBeLessThan((view?.x ?? 0) + (view?.width ?? 0) + 6);
  for (const axis of [".x-ticks", ".y-ticks"]) {
    const labels = await page.locator(`${axis} span`).allInnerTexts();
    expect([...new Set(labels)]).toEqual(labels);
  }
});

interface Painted {
  text: string;
  size: number;
  left: number;
  right: number;
  upright: boolean;
}

/** The texts that are on the canvas of the loss, for a history whose losses fall from `top`. */
async function paintedLabels(page: Page, top: number, epochs: number, log: boolean) {
  await page.evaluate(
    async ([top, epochs, log]) => {
      const painted: Painted[] = [];
      const { fillText, clearRect } = CanvasRenderingContext2D.prototype;
      Object.assign(window, { painted });
      Object.assign(CanvasRenderingContext2D.prototype, {
        clearRect(this: CanvasRenderingContext2D, ...box: [number, number, number, number]) {
          painted.length = 0;
          clearRect.apply(this, box);
        },
        fillText(this: CanvasRenderingContext2D, text: string, x: number, y: number) {
          const { actualBoundingBoxLeft: before, actualBoundingBoxRight: after } =
            this.measureText(text);
          const scale = this.getTransform().a;
          const size = (scale * Number.parseFloat(this.font)) / devicePixelRatio;
          const right = this.canvas.width - scale * (x + after);
          painted.push({
            text,
            size,
            left: x - before,
            right,
            upright: this.textAlign === "right",
          });
          fillText.call(this, text, x, y);
        },
      });
      await customElements.whenDefined("netling-curves");
      const loss = [top, top / 2, top / 300];
      const history = { epoch: [0, epochs / 2, epochs], loss, validationLoss: [] };
      const overlays = [{ name: "Run", history }];
      Object.assign(document.querySelector("netling-curves") ?? {}, {
        overlays,
        log,
        source: undefined,
      });
    },
    [top, epochs, log] as const,
  );
  await page.waitForFunction("painted.length > 0");
  return page.evaluate<Painted[]>("painted");
}

test.each([
  [0.7, 4000, false],
  [3e11, 2_000_000, false],
  [4e30, 3, false],
  [4e30, 100_000, true],
  [5e-14, 0.01, false],
  [5e-14, 50, true],
])(
  "a curve from %s over %s epochs has whole, readable labels (log: %s)",
  async (top, epochs, log) => {
    const page = await open(tags('curves show="loss"'), phone);
    const labels = await paintedLabels(page, top, epochs, log);
    for (const { text, size, left, right } of labels) {
      expect(size, text).toBe(12);
      expect(Math.min(left, right), text).toBeGreaterThanOrEqual(0);
    }
    for (const upright of [true, false]) {
      const texts = labels.filter((label) => label.upright === upright).map(({ text }) => text);
      expect(new Set(texts).size, texts.join()).toBe(texts.length);
      expect(texts.length, texts.join()).toBeGreaterThan(1);
    }
  },
);

test("on a phone the stepper's results are in sight, and what is cut short has a tooltip", async () => {
  const long = (name: string) => `${name} ${"with a very long name ".repeat(3).trim()}`;
  const rows = Array.from({ length: 40 }, (_, row) => [
    row / 7,
    row % 3,
    long(`kind ${row % 2}`),
    long(`class ${Number(row > 20)}`),
  ]);
  site().routes["long.csv"] = [[long("x"), long("z"), long("kind"), "y"], ...rows].join("\n");
  const page = await open(
    `<netling-trainer data="long.csv" target="y" autostart
      views="stepper network boundary weights predictions confusion scores roc form"></netling-trainer>`,
    phone,
  );
  await trained(page);
  await upToDate(page);
  for (const phase of ["Input", "Forward", "Loss", "Backward", "Update"]) {
    await page.getByRole("button", { name: phase, exact: true }).click();
    const hidden = await page
      .locator(".working .scroll")
      .evaluateAll((boxes) => boxes.map((box) => box.scrollWidth - box.clientWidth));
    expect(Math.max(...hidden), phase).toBe(0);
  }
  const cut = await page.locator(".frame *").evaluateAll((all) =>
    all
      .filter((part) => getComputedStyle(part).textOverflow === "ellipsis")
      .filter(
        (part) => part.scrollWidth > part.clientWidth || part.scrollHeight > part.clientHeight + 2,
      )
      .map((part) => [part.textContent.trim(), part.closest("[title]") !== null] as const),
  );
  expect(cut.length).toBeGreaterThan(10);
  expect(cut.filter(([, hasTooltip]) => !hasTooltip)).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test("a table that is wider than the screen has a shadow on the side that hides more", async () => {
  const page = await open(
    '<netling-trainer preset="penguins" views="predictions" autostart></netling-trainer>',
    phone,
  );
  await trained(page);
  await upToDate(page);
  const box = page.locator(".examples");
  await page
    .locator(".examples table")
    .evaluate((table) => table.style.setProperty("opacity", "0"));
  const shadows = async () => {
    const picture = `data:image/png;base64,${(await box.screenshot()).toString("base64")}`;
    return page.evaluate(async (picture) => {
      const image = await createImageBitmap(await (await fetch(picture)).blob());
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context?.drawImage(image, 0, 0);
      return [4, image.width - 5].map(
        (x) => (context?.getImageData(x, 100, 1, 1).data[0] ?? 0) < 240,
      );
    }, picture);
  };
  expect(await shadows()).toEqual([false, true]);
  await box.evaluate((box) => box.scrollTo(9999, 0));
  expect(await shadows()).toEqual([true, false]);
});
