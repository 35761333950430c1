// The views of an autoencoder.
import { train } from "netling";
import { expect, test } from "vitest";
import { accessibilityFaults } from "../../support/accessibility.ts";
import { drawn, trained, upToDate, usePages } from "./harness.ts";

const { open, site } = usePages();

const birds = (more = "") => `<netling-trainer preset="penguins" pace="full" autostart>
  <script type="application/json">{"version": 1, "task": "reconstruction", "epochs": 15${more}}</script>
</netling-trainer>`;

test("the map follows a finger, the arrow keys and its legend", async () => {
  const page = await open(birds(), { hasTouch: true, viewport: { width: 360, height: 4000 } });
  await trained(page);
  await upToDate(page);
  const map = page.locator("netling-code-map");
  const code = async () => {
    const text = await map.getByRole("status").innerText();
    return (
      text
        .replaceAll("−", "-")
        .match(/-?[\d.]+/g)
        ?.map(Number) ?? []
    );
  };
  const [x = 0, y = 0] = await code();
  const handle = map.getByRole("application");
  await handle.press("ArrowRight");
  await expect.poll(async () => (await code())[0]).toBeGreaterThan(x);
  expect((await code())[1]).toBe(y);

  const box = (await handle.boundingBox()) ?? { x: 0, y: 0, width: 0, height: 0 };
  const touch = await page.context().newCDPSession(page);
  const at = (share: number) => [{ x: box.x + share * box.width, y: box.y + share * box.height }];
  await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: at(0.9) });
  await expect.poll(async () => (await code())[1]).toBeLessThan(y);
  await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: at(0.1) });
  await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await expect.poll(async () => (await code())[1]).toBeGreaterThan(y);

  for (const species of ["Gentoo", "Chinstrap"]) {
    await map.getByRole("button", { name: `Move to ${species}` }).click();
    await expect.poll(() => map.locator("[part=decoded]").innerText()).toContain(species);
  }
  expect(await accessibilityFaults(page)).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test("the oddest rows come first, and a longer code has menus", async () => {
  const page = await open(birds(', "codeSize": 3'));
  await trained(page);
  await page.getByRole("button", { name: "Oddest" }).click();
  await page.locator("netling-reconstructions mark").first().waitFor();
  const errors = await page.evaluate(async () => [
    ...(await window.run().outcomes("test")).predicted,
  ]);
  const first = await page.locator("netling-reconstructions tbody b").first().innerText();
  expect(Number(first)).toBeCloseTo(Math.max(...errors), 1);
  await page.locator("netling-code-map").getByLabel("Up").selectOption("Code 3");
  await expect.poll(() => page.locator("netling-code-map .y-label").innerText()).toBe("Code 3");
});

test("a saved model of pictures shows a grid of decoded ones", async () => {
  const x = Float32Array.from({ length: 40 * 36 }, (_, at) =>
    Number(at % 6 === Math.floor(at / 36) % 6),
  );
  const model = await train(
    { x, shape: [6, 6, 1] },
    { task: "reconstruction", codeSize: 2, epochs: 3 },
  );
  site().routes["bars.safetensors"] = Buffer.from(await model.save());
  const page = await open('<netling-trainer model="bars.safetensors"></netling-trainer>');
  await drawn(page);
  const grid = page.getByRole("img", { name: "What a grid of codes is decoded to" });
  expect(await grid.getAttribute("width")).toBe(String(12 * 6));
});
