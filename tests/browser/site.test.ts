// The studio and the lessons on a static host: threads, working offline, and a new version.
import { appendFileSync, cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { buildServiceWorker, siteFiles } from "../../tools/build/offline.ts";
import { findBrowser } from "../../tools/setup/browsers.ts";
import { distDir } from "../../tools/setup/paths.ts";
import { launchChromium } from "../support/chromium.ts";
import { pageWith, type ServeOptions, serve } from "../support/server.ts";
import { customers, StudioPage } from "../support/studio-page.ts";
import { openTab } from "../support/tabs.ts";

let browser: Browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser.close());

const slowly = { timeout: 60_000 };

async function host(options: ServeOptions = {}) {
  const site = await serve({ base: "/my/fork/", ...options });
  const context = await browser.newContext({ serviceWorkers: "allow" });
  onTestFinished(async () => {
    await context.close();
    await site.close();
  });
  const page = await context.newPage();
  const loads: string[] = [];
  page.on("request", (request) => request.isNavigationRequest() && loads.push(request.url()));
  return { site, context, page, loads };
}

/** A busy machine may start the service worker too late for the first visit. */
async function visitUntilServed(page: Page, url: string) {
  await page.goto(url);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await page.locator("netling-trainer, netling-boundary canvas").first().waitFor();
  await page.goto("about:blank");
  await page.goto(url);
}

async function seeNetwork(page: Page) {
  await page.locator("netling-trainer").first().scrollIntoViewIfNeeded();
  await page.locator("netling-boundary canvas").first().waitFor();
}

async function untilFilesAreKept(page: Page) {
  const kept = () =>
    page.evaluate(async () => {
      const name = (await caches.keys()).find((each) => each.startsWith("netling-site")) ?? "";
      return (await (await caches.open(name)).keys()).length;
    });
  const wanted = siteFiles().filter((file) => !file.includes("data/mnist-")).length;
  await expect.poll(kept, slowly).toBeGreaterThanOrEqual(wanted);
}

test("after one visit the studio has threads, can be installed, and trains offline", async () => {
  const { site, page } = await host();
  await visitUntilServed(page, site.url);
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
  const tools = await page.context().newCDPSession(page);
  const { installabilityErrors } = await tools.send("Page.getInstallabilityErrors");
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);
  await untilFilesAreKept(page);
  expect(site.requests.filter((path) => path.includes("mnist"))).toEqual([]);

  await site.close();
  await page.reload();
  const studio = new StudioPage(page);
  await studio.drop("customers.csv", customers());
  await studio.button("renews").click();
  await studio.train();
  await page.goto(`${site.url}lessons/neuron.html`);
  await seeNetwork(page);
});

test("a page reloads once at most where it cannot be isolated", async () => {
  const worker = readFileSync(join(distDir, "service-worker.js"), "utf8");
  const routes = { "service-worker.js": worker.replace("require-corp", "unsafe-none") };
  const { site, page, loads } = await host({ routes });
  await page.goto(site.url);
  await page.locator("netling-boundary canvas").first().waitFor();
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(false);
  expect(loads.length).toBeLessThanOrEqual(2);
});

test("a page that has had input does not reload", async () => {
  const { site, page, loads } = await host();
  const worker = readFileSync(join(distDir, "service-worker.js"));
  const asked = new Promise<() => void>((resolve) => {
    site.routes["service-worker.js"] = (response) => {
      delete site.routes["service-worker.js"];
      resolve(() => response.writeHead(200, { "Content-Type": "text/javascript" }).end(worker));
    };
  });
  await page.goto(site.url);
  const answer = await asked;
  await page.keyboard.press("Tab");
  answer();
  await untilFilesAreKept(page);
  expect(loads).toHaveLength(1);
});

test("a new version waits for the old one's tabs, and keeps the saved work", async () => {
  const folder = mkdtempSync(join(tmpdir(), "netling-site-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  cpSync(distDir, folder, { recursive: true });
  const { site, context, page } = await host({ folder });
  await visitUntilServed(page, site.url);
  const studio = new StudioPage(page);
  await studio.drop("customers.csv", customers());
  await studio.button("renews").click();
  await studio.idle();
  await untilFilesAreKept(page);

  const changed = ["index.html", "engine/zip.js"];
  for (const file of changed) appendFileSync(join(folder, file), "<!-- second version -->");
  await buildServiceWorker(folder);
  const areNew = (tab: Page) =>
    tab.evaluate(
      (files) =>
        Promise.all(
          files.map(async (file) => (await (await fetch(file)).text()).includes("second version")),
        ),
      changed,
    );
  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  const isWaiting = () =>
    page.evaluate(async () => Boolean((await navigator.serviceWorker.ready).waiting));
  await expect.poll(isWaiting, slowly).toBe(true);

  const second = await context.newPage();
  await second.goto(site.url);
  await second.getByText("customers.csv").first().waitFor();
  expect([await areNew(page), await areNew(second)].flat()).not.toContain(true);
  await second.close();

  await page.reload();
  await expect.poll(() => areNew(page).catch(() => []), slowly).toEqual([true, true]);
  await studio.see("customers.csv");
});

test("a host that changes its pages as it serves them still works", async () => {
  const lesson = readFileSync(join(distDir, "lessons/neuron.html"), "utf8");
  const { site, page } = await host({ routes: { "lessons/neuron.html": `${lesson}<!-- -->` } });
  await visitUntilServed(page, `${site.url}lessons/neuron.html`);
  await seeNetwork(page);
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
});

for (const name of ["firefox", "webkit"] as const) {
  test.runIf(findBrowser(name))(`${name} is isolated from the second visit on`, async () => {
    const [site, tab] = await Promise.all([serve(), openTab(name)]);
    onTestFinished(async () => void (await Promise.all([tab.close(), site.close()])));
    await tab.open(`${site.url}lessons/`);
    // Only a page that will not reload asks for the site's other files.
    await expect.poll(() => site.requests, slowly).toContain("engine/worker.js");
    await tab.open(`${site.url}lessons/`);
    expect(await tab.evaluate("crossOriginIsolated")).toBe(true);
  });
}

test("the tags register no service worker on an author's page", async () => {
  const tags = `<script type="module" src="elements.js"></script><netling-trainer preset="xor"></netling-trainer>`;
  const { site, page } = await host({ routes: { "own.html": pageWith(tags) } });
  await page.goto(`${site.url}own.html`);
  await seeNetwork(page);
  expect(await page.evaluate(() => navigator.serviceWorker.getRegistrations())).toEqual([]);
});
