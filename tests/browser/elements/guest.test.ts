import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { accessibilityFaults } from "../../support/accessibility.ts";
import { endWorker, holdWorkers } from "../../support/chromium.ts";
import { drawn, idle, memoryInUse, ready, tags, trained, usePages } from "./harness.ts";

const { open, site } = usePages();

const xor = '<netling-trainer preset="xor" pace="full" autostart></netling-trainer>';
const laptop = { viewport: { width: 900, height: 700 } };

function progress(page: Page) {
  return page.evaluate(() => window.run().progress);
}

test("ten on a page share one download of the engine and one worker", async () => {
  const page = await open(xor.repeat(10), { viewport: { width: 900, height: 8000 } });
  await trained(page, 10);
  const losses = await page.evaluate(() => window.reports.map((report) => report.train.loss));
  expect(new Set(losses).size).toBe(1);
  expect(losses[0]).toBeLessThan(0.0139);
  const binaries = site().requests.filter((path) => path.endsWith(".wasm"));
  expect(binaries).toEqual(["engine/relaxed-lean.wasm"]);
  expect(page.workers()).toHaveLength(1);
  expect(site().requests.filter((path) => /stepper|confusion|pad/.test(path))).toEqual([]);
});

test("a dead worker is said once, the pictures stay, and the trainer starts again", async () => {
  const page = await open(
    '<netling-trainer preset="xor" pace="50" views="boundary curves" autostart></netling-trainer>',
  );
  await drawn(page);
  await endWorker(page);
  await page.getByRole("button", { name: "Try again" }).waitFor();
  await expect
    .poll(() => page.getByRole("alert").allInnerTexts())
    .toEqual([expect.stringContaining("worker stopped")]);
  await page.getByRole("button", { name: "Try again" }).click();
  await expect.poll(async () => (await progress(page)).state).toBe("running");
  await drawn(page);
});

test("an address that is none is said in place", async () => {
  const page = await open('<netling-trainer data="http://" target="y"></netling-trainer>');
  expect(await page.getByRole("alert").innerText()).toContain("is not an address");
});

test("off the screen nothing starts, a paced run waits and nothing is drawn", async () => {
  const before = () => {
    const { putImageData, stroke } = CanvasRenderingContext2D.prototype;
    for (const method of [putImageData, stroke]) {
      Reflect.set(
        CanvasRenderingContext2D.prototype,
        method.name,
        function (this: unknown, ...values: unknown[]) {
          document.title = String(Number(document.title) + 1 || 1);
          return Reflect.apply(method, this, values);
        },
      );
    }
  };
  const page = await open(
    '<div style="height: 3000px"></div><netling-trainer preset="xor" pace="50" autostart></netling-trainer>',
    { ...laptop, before },
  );
  await page.locator(".offer").waitFor();
  await idle(page);
  expect(page.workers()).toEqual([]);
  expect(site().requests.filter((path) => path.includes("engine/"))).toEqual([]);

  await page.evaluate(() => scrollTo(0, 9000));
  await page.waitForFunction(() => window.run()?.progress.step > 5 && Number(document.title) > 0);
  await page.evaluate(() => scrollTo(0, 0));
  await expect.poll(async () => (await progress(page)).state).toBe("paused");
  await idle(page);
  const [{ step }, drawings] = [await progress(page), await page.title()];
  await page.waitForTimeout(300); // A run that went on would take 15 steps.
  expect((await progress(page)).step).toBe(step);
  await page.evaluate(() => window.run().step(10));
  await idle(page);
  expect(await page.title()).toBe(drawings);

  await page.evaluate(() => scrollTo(0, 9000));
  await expect.poll(async () => (await progress(page)).state).toBe("running");
  await expect.poll(() => page.title()).not.toBe(drawings);
});

test("a run that the reader paused stays paused when it comes back into view", async () => {
  const page = await open(
    '<netling-trainer preset="xor" pace="50" autostart></netling-trainer><div style="height: 3000px"></div>',
    laptop,
  );
  const pause = page.getByRole("button", { name: "Pause" });
  await pause.waitFor();
  const release = await holdWorkers(page);
  await pause.click();
  for (const top of [9000, 0]) {
    await page.evaluate((top) => scrollTo(0, top), top);
    await page.waitForFunction(
      `document.querySelector("netling-trainer").shadowRoot.querySelector("netling-controls").onScreen === ${!top}`,
    );
  }
  await release();
  await idle(page);
  expect((await progress(page)).state).toBe("paused");
});

test("a speed that is chosen before the worker has started the run counts", async () => {
  const page = await open('<netling-trainer preset="xor" pace="1"></netling-trainer>');
  await drawn(page);
  const release = await holdWorkers(page);
  await page.getByRole("button", { name: "Train" }).click();
  await page.getByRole("button", { name: "Full speed" }).click();
  await release();
  expect((await trained(page)).epochs).toBe(4000);
});

test("memory stays flat over 200 rounds of adding and removing a trainer", async () => {
  const page = await open("", laptop);
  const rounds = (count: number) =>
    page.evaluate(async (count) => {
      await customElements.whenDefined("netling-trainer");
      const frame = () => new Promise(requestAnimationFrame);
      for (let round = 0; round < count; round++) {
        const trainer = document.createElement("netling-trainer");
        trainer.setAttribute("preset", round % 2 ? "xor" : "circle");
        trainer.setAttribute("autostart", "");
        const loaded = new Promise((resolve) => trainer.addEventListener("netling-ready", resolve));
        document.body.append(trainer);
        // Some are removed while they load, some before they draw, and some while they train.
        if (round % 5 > 0) await loaded;
        for (let frames = 0; frames < 2 + (round % 5); frames++) await frame();
        trainer.remove();
      }
    }, count);
  await rounds(20);
  const before = await memoryInUse(page);
  await rounds(200);
  const after = await memoryInUse(page);
  // The margins are for caches and compiled code. A round may not keep even one listener.
  expect(after.wasm - before.wasm).toBeLessThan(20_000);
  expect(after.nodes - before.nodes).toBeLessThan(2000);
  expect(after.listeners - before.listeners).toBeLessThan(200);
  expect(after.heap - before.heap).toBeLessThan(2_000_000);
  expect(await page.evaluate(() => window.failures)).toEqual([]);
});

test("a trainer that is moved keeps its run, and one that is put back starts afresh", async () => {
  const page = await open(`${xor}<div id="elsewhere"></div>`);
  await trained(page);
  const trainer = page.locator("netling-trainer");
  await trainer.evaluate((element) => document.querySelector("#elsewhere")?.append(element));
  await drawn(page);
  await page.locator("netling-curves canvas").first().waitFor();
  expect(await progress(page)).toMatchObject({ state: "done" });
  expect(await page.evaluate(() => window.reports.length)).toBe(1);

  await trainer.evaluate(async (element) => {
    element.remove();
    await new Promise(requestAnimationFrame);
    document.querySelector("main")?.append(element);
  });
  await trained(page, 2);
  await drawn(page);
});

test("a page's styles stay out, the tags' stay in, and variables theme them", async () => {
  const looks = (page: Page, selector: string) =>
    page
      .locator(selector)
      .first()
      .evaluate((element) => {
        const { color, font, letterSpacing, textTransform, padding, textAlign } =
          getComputedStyle(element);
        return { color, font, letterSpacing, textTransform, padding, textAlign };
      });
  const plain = await open(`<button id="own">Own</button>${xor}`);
  const loud = await open(`<style>
    * { color: red !important; font: italic 30px serif; letter-spacing: 3px; text-transform: uppercase; text-align: right }
    button, p, span { padding: 20px }
    body { --netling-accent: rgb(1, 2, 3) }</style>${xor}`);
  const bare = await open('<button id="own">Own</button>');
  for (const page of [plain, loud]) {
    await trained(page);
    await drawn(page);
  }
  for (const selector of [".primary", "netling-network .heading", ".foot"]) {
    expect(await looks(loud, selector)).toEqual(await looks(plain, selector));
  }
  expect(await looks(plain, "#own")).toEqual(await looks(bare, "#own"));
  expect(
    await loud.locator(".primary").evaluate((button) => getComputedStyle(button).backgroundColor),
  ).toBe("rgb(1, 2, 3)");
});

test("it follows the system's scheme, canvases included, unless it has a theme or variables", async () => {
  const page = await open(`<netling-trainer preset="xor" views="boundary"></netling-trainer>
    <netling-trainer preset="xor" views="boundary" theme="light"></netling-trainer>`);
  await drawn(page);
  const areLight = () =>
    page
      .locator(".area canvas:first-of-type")
      .evaluateAll((canvases: HTMLCanvasElement[]) =>
        canvases.map(
          (canvas) => (canvas.getContext("2d")?.getImageData(5, 5, 1, 1).data[1] ?? 0) > 128,
        ),
      );
  expect(await areLight()).toEqual([true, true]);
  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(areLight).toEqual([false, true]);
  await page.addStyleTag({
    content: "body { --netling-background: black; --netling-text: white }",
  });
  await expect.poll(areLight).toEqual([false, false]);
});

test("with reduced motion, autostart goes straight to the result", async () => {
  const page = await open('<netling-trainer preset="xor" pace="1" autostart></netling-trainer>', {
    reducedMotion: "reduce",
  });
  expect((await trained(page)).epochs).toBe(4000);
});

test("every view works under a strict content security policy, on a page with no doctype", async () => {
  const policy = "default-src 'self'; img-src data:; script-src 'self' 'wasm-unsafe-eval'";
  const page = await open("");
  site().routes["strict.html"] = (response) =>
    response.writeHead(200, { "Content-Type": "text/html", "Content-Security-Policy": policy }).end(
      `<link rel="icon" href="data:,"><script type="module" src="elements.js"></script>
      <netling-trainer preset="moons" pace="full" autostart
        views="controls network boundary curves stepper scores confusion roc predictions form weights columns"></netling-trainer>`,
    );
  await page.goto(`${site().url}strict.html`);
  await trained(page);
  await drawn(page);
});

test("without JavaScript, only the other children show", async () => {
  const body = `<netling-trainer preset="xor">${tags("controls")}<p>A picture goes here.</p></netling-trainer>`;
  const off = await open(body, { javaScriptEnabled: false });
  expect(await off.getByText("A picture goes here.").isVisible()).toBe(true);
  const on = await open(body);
  await ready(on);
  await on.getByRole("button", { name: "Train" }).waitFor();
  expect(await on.getByText("A picture goes here.").isVisible()).toBe(false);
});

test.each([
  { colorScheme: "light", width: 1000 },
  { colorScheme: "dark", width: 360 },
] as const)(
  "every table view fits $width px, and axe finds nothing in $colorScheme",
  async ({ colorScheme, width }) => {
    const views =
      "network boundary curves stepper scores confusion roc predictions form weights columns folds file";
    const page = await open(
      `<netling-trainer preset="penguins" pace="full" autostart views="controls ${views}" controls="play step pace status rate batch epochs"></netling-trainer>
    <netling-trainer preset="surface" pace="full" autostart views="network boundary scores fit predictions form"></netling-trainer>
    <netling-trainer preset="height-weight" pace="full" autostart></netling-trainer>
    <netling-trainer preset="mnist"></netling-trainer><netling-trainer preset="none"></netling-trainer>`,
      { colorScheme, viewport: { width, height: 14_000 } },
    );
    await page.waitForFunction(() => window.reports.length === 3);
    await page.getByRole("button", { name: "Run 10 folds" }).click();
    await page.locator("button.cell").first().click();
    await page.locator("netling-network button.neuron").first().click();
    await page.getByRole("button", { name: "Backward" }).click();
    await page.getByRole("button", { name: "Add points", exact: true }).click();
    await page.locator(".strip").first().waitFor();
    await expect.poll(() => page.locator("p.empty").count()).toBe(0);
    await idle(page);
    expect(await accessibilityFaults(page)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  },
);
