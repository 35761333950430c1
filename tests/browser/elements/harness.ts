import type { Report, Run } from "netling";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { collectErrors, launchChromium } from "../../support/chromium.ts";
import { pageWith, type Site, serve } from "../../support/server.ts";

declare global {
  interface Window {
    reports: Report[];
    failures: { code: string; message: string }[];
    /** The run of the page's first trainer. */
    run(): Run;
    /** The calls to a worker that it has yet to answer, apart from those that last as a run does. */
    calls: Map<string, Worker>;
  }
}

const recorder = `
  window.reports = [];
  window.failures = [];
  window.run = () => document.querySelector("netling-trainer").source;
  addEventListener("netling-done", (event) => reports.push(event.detail));
  addEventListener("netling-error", (event) => failures.push(event.detail));
  window.calls = new Map();
  const answered = ({ data }) => calls.delete(data.id);
  const { postMessage, terminate } = Worker.prototype;
  Worker.prototype.postMessage = function (call, moved) {
    if (call.argumentList[1]?.value !== "settled") calls.set(call.id, this);
    this.addEventListener("message", answered);
    postMessage.call(this, call, moved);
  };
  Worker.prototype.terminate = function () {
    for (const [id, worker] of calls) if (worker === this) calls.delete(id);
    terminate.call(this);
  };`;

interface PageOptions extends BrowserContextOptions {
  /** Runs before the page's own scripts. */
  before?: () => void;
}

/** Gives a test file a browser and a site. A page that throws or logs an error fails its test. */
export function usePages() {
  let browser: Browser;
  let site: Site;
  let opened: { page: Page; errors: string[] }[] = [];
  beforeAll(async () => {
    [browser, site] = await Promise.all([launchChromium(), serve()]);
  });
  afterEach(async () => {
    const errors = opened.flatMap((entry) => entry.errors);
    await Promise.all(opened.map(({ page }) => page.context().close()));
    opened = [];
    expect(errors.filter((error) => !error.includes("status of 404"))).toEqual([]);
  });
  afterAll(() => Promise.all([browser.close(), site.close()]));

  return {
    site: () => site,
    /** Opens a page that loads the elements. It is tall, so that all of `body` is on the screen. */
    async open(body: string, { before, ...options }: PageOptions = {}): Promise<Page> {
      const context = await browser.newContext({
        viewport: { width: 900, height: 3200 },
        ...options,
      });
      const page = await context.newPage();
      page.setDefaultTimeout(30_000);
      opened.push({ page, errors: collectErrors(page) });
      await page.addInitScript(recorder);
      if (before) await page.addInitScript(before);
      site.routes["page.html"] = pageWith(
        `<script type="module" src="elements.js"></script>${body}`,
      );
      site.requests.length = 0;
      await page.goto(`${site.url}page.html`);
      return page;
    },
  };
}

/** Waits for `count` runs to have ended, and gives the last one's report. */
export async function trained(page: Page, count = 1): Promise<Report> {
  await page.waitForFunction(
    (count) => window.reports.length >= count || window.failures.length > 0,
    count,
    { timeout: 100_000 },
  );
  expect(await page.evaluate(() => window.failures)).toEqual([]);
  return page.evaluate(() => window.reports.at(-1) as Report);
}

export async function ready(page: Page): Promise<void> {
  await page.waitForFunction(() => window.run());
}

/** Waits until every view on the page has something other than a placeholder. */
export async function drawn(page: Page): Promise<void> {
  await page.locator(".frame").first().waitFor();
  await expect
    .poll(() => page.locator("p.empty, .error, .offer, :not(:defined)").allInnerTexts())
    .toEqual([]);
}

/** Waits until nothing is being asked of the engine, after frames in which views could have asked. */
export async function idle(page: Page): Promise<void> {
  await page.evaluate(async () => {
    for (let quiet = 0; quiet < 3; quiet = window.calls.size > 0 ? 0 : quiet + 1) {
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    }
  });
}

/** Waits until the views of runs that have stopped show them as they are. */
export async function upToDate(page: Page): Promise<void> {
  await drawn(page);
  await idle(page);
}

/** What the engine and the page hold, once both are at rest and the garbage is collected. */
export async function memoryInUse(page: Page) {
  await idle(page);
  const wasm: number = await page.evaluate(
    'import("./netling.js").then((n) => n.engineInfo()).then((i) => i.usedBytes)',
  );
  const session = await page.context().newCDPSession(page);
  await session.send("HeapProfiler.collectGarbage");
  const { nodes, jsEventListeners } = await session.send("Memory.getDOMCounters");
  const { usedSize } = await session.send("Runtime.getHeapUsage");
  await session.detach();
  return { wasm, nodes, listeners: jsEventListeners, heap: usedSize };
}

export function tags(...names: string[]): string {
  return names.map((name) => `<netling-${name}></netling-${name.split(" ")[0]}>`).join("");
}
