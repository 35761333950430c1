// The parts of the engine that rest on the browser, in the two browsers besides Chromium.
import type { ServerResponse } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { findBrowser } from "../../tools/setup/browsers.ts";
import { sampleRows, sideRecipe } from "../support/engine.ts";
import { pageWith, serve } from "../support/server.ts";
import { openTab } from "../support/tabs.ts";

const script = `import { crossValidate, engineInfo, loadData, train } from "./netling.js";
const recipe = ${JSON.stringify(sideRecipe)};
const rows = new Blob([${JSON.stringify(JSON.stringify(sampleRows()))}]);
const gzipped = await new Response(rows.stream().pipeThrough(new CompressionStream("gzip"))).blob();
const data = await loadData(gzipped);

const wide = { type: "dense", units: 256, activation: "relu" };
const layers = [wide, wide, recipe.layers[1]];
const model = await train(data, { ...recipe, layers, batchSize: 120, epochs: 100 });
const folds = await crossValidate(data, { ...recipe, epochs: 2000 }, { folds: 4 });

const canvas = new OffscreenCanvas(2, 1);
canvas.getContext("2d").fillRect(0, 0, 1, 1);
const picture = await loadData([new File([await canvas.convertToBlob()], "class/one.png")]);

export default {
  accuracies: [model.report.test.accuracy, folds.mean.accuracy],
  pixels: [...(await picture.pictures([0])).pixels],
  reason: (await engineInfo()).reason,
};`;

/** Runs that script when the server says so, and tells it what came of it. */
const page = pageWith(`<script>
  onload = () => fetch("start")
    .then(() => import("./try.js"))
    .then((module) => module.default, (error) => ({ fault: String(error) }))
    .then((result) => fetch("result?" + encodeURIComponent(JSON.stringify(result))));
</script>`);

for (const browser of ["firefox", "webkit"] as const) {
  test.runIf(findBrowser(browser))(`threads, folds, gzip and pictures in ${browser}`, async () => {
    const site = await serve({ isolated: true, routes: { "": page, "try.js": script } });
    onTestFinished(site.close);
    const askedFor = (path: string) =>
      new Promise<ServerResponse>((resolve) => {
        site.routes[path] = resolve;
      });
    const [start, result] = [askedFor("start"), askedFor("result")];
    const tab = await openTab(browser);
    onTestFinished(() => tab.close());
    await tab.open(site.url);
    await tab.letGo?.();
    (await start).end();

    const [, query = ""] = (await result).end().req.url?.split("?") ?? [];
    const { fault, accuracies, pixels, reason } = JSON.parse(decodeURIComponent(query));
    expect(fault).toBeUndefined();
    expect(Math.min(...accuracies)).toBeGreaterThan(0.9);
    expect(pixels).toEqual([0, 255]);
    expect(reason).not.toMatch(/failed|isolation/);
  });
}
