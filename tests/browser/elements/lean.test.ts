// A page of toys downloads only a lean binary, and a full one when it is asked for more.
import { presets, type Run } from "netling";
import type { Page, Route } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";

import { drawn, ready, trained, upToDate, usePages } from "./harness.ts";

const { open, site } = usePages();

const binaries = () => site().requests.filter((path) => path.endsWith(".wasm"));
const xor = '<netling-trainer preset="xor" pace="full" autostart></netling-trainer>';

const savedEpochs = (page: Page) =>
  page.evaluate(() =>
    window
      .run()
      .model()
      .then(
        ({ report }) => report.epochs,
        (error) => error.code,
      ),
  );

test("the default views of every toy need no full binary", async () => {
  const toys = presets.filter(({ kind }) => kind === "toy");
  const short = '<script type="application/json">{ "epochs": 5 }</script>';
  const page = await open(
    toys
      .map(({ name }) => `<netling-trainer preset="${name}" autostart>${short}</netling-trainer>`)
      .join(""),
    { viewport: { width: 900, height: 12_000 } },
  );
  await trained(page, toys.length);
  await upToDate(page);
  expect(binaries()).toEqual(["engine/relaxed-lean.wasm"]);
});

test("a toy outlives a failure of the full binary, and then gives its model", async () => {
  site().routes["engine/relaxed.wasm"] = "<!doctype html><title>Not found</title>";
  onTestFinished(() => void delete site().routes["engine/relaxed.wasm"]);
  const page = await open(xor);
  await trained(page);
  expect(await savedEpochs(page)).toBe("download-failed");
  await drawn(page);
  delete site().routes["engine/relaxed.wasm"];
  expect(await savedEpochs(page)).toBe(4000);
  expect(page.workers()).toHaveLength(1);
});

test("a running toy goes on while another trainer brings the full binary", async () => {
  const page = await open(xor);
  const alone = await trained(page);
  await page.evaluate(async () => {
    await window.run().replay();
    await window.run().start({ stepsPerSecond: 20 });
    const penguins = '<netling-trainer id="second" preset="penguins"></netling-trainer>';
    document.body.insertAdjacentHTML("beforeend", penguins);
    await new Promise((done) => addEventListener("netling-ready", done));
  });
  await ready(page);
  expect(binaries()).toEqual(["engine/relaxed-lean.wasm", "engine/relaxed.wasm"]);
  expect(await page.evaluate(() => window.run().progress.state)).toBe("running");
  await page.evaluate(() => window.run().start());
  expect(await trained(page, 2)).toEqual(alone);
});

test("toys go on while a call that stopped the lean binary waits for the full one", async () => {
  const page = await open(`${xor}${xor.replace("autostart", 'autostart id="second"')}`);
  await trained(page, 2);
  const held: Route[] = [];
  await page.context().route("**/relaxed.wasm", (route) => void held.push(route));
  const steps = await page.evaluate(async () => {
    const run = (document.querySelector("#second") as unknown as { source: Run }).source;
    const refused = window
      .run()
      .scores("test")
      .catch(({ code }) => code);
    Object.assign(window, { refused });
    await run.replay();
    await run.step(7);
    await run.step(3);
    return run.progress.step;
  });
  expect(steps).toBe(10);
  await expect.poll(() => held.length).toBe(1);
  await held[0]?.continue();
  expect(await page.evaluate("refused")).toBe("bad-argument");
});
