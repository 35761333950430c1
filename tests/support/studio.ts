import type { BrowserContextOptions } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { collectErrors, launchChromium } from "./chromium.ts";
import { type ServeOptions, type Site, serve } from "./server.ts";
import { StudioPage } from "./studio-page.ts";

/**
 * Serves the built studio from a sub-path, with no special headers unless asked, for one test file.
 * Each test gets a fresh profile, and fails if a page logs an error or asks another origin for anything.
 */
export function useStudio(options: ServeOptions = {}) {
  let site: Site;
  let browser: Awaited<ReturnType<typeof launchChromium>>;
  beforeAll(async () => {
    [site, browser] = await Promise.all([
      serve({ base: "/a/sub/path/", ...options }),
      launchChromium(),
    ]);
  });
  afterAll(() => Promise.all([browser.close(), site.close()]));

  async function profile(settings: BrowserContextOptions = {}, allowed = [site.url]) {
    const context = await browser.newContext({
      viewport: { width: 1366, height: 768 },
      ...settings,
    });
    context.setDefaultTimeout(30_000);
    const errors: string[][] = [];
    const foreign: string[] = [];
    context.on("request", (request) => {
      const url = request.url();
      if (!["blob:", "data:", ...allowed].some((start) => url.startsWith(start))) foreign.push(url);
    });
    onTestFinished(async () => {
      await context.close();
      // The browser itself logs each download that fails.
      expect(errors.flat().filter((error) => !error.includes("net::ERR_"))).toEqual([]);
      expect(foreign).toEqual([]);
    });
    async function tab(address = site.url) {
      const page = await context.newPage();
      errors.push(collectErrors(page));
      await page.goto(address);
      return new StudioPage(page);
    }
    return { context, tab };
  }

  async function visit(settings?: BrowserContextOptions) {
    const studio = await (await profile(settings)).tab();
    await studio.opened("Circle");
    return studio;
  }
  return { profile, visit, site: () => site };
}
