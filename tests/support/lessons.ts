// A figure that a lesson states has an id. Tests read it there, and compare it with the engine's.
import type { Report, Run } from "netling";
import type { Browser, JSHandle, Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { accessibilityFaults } from "./accessibility.ts";
import { collectErrors, launchChromium } from "./chromium.ts";
import { type Site, serve } from "./server.ts";

type Trainer = HTMLElement & { source?: Run; pace: string; play(): void };

export function useLessons() {
  let browser: Browser;
  let site: Site;
  beforeAll(async () => {
    [browser, site] = await Promise.all([
      launchChromium(),
      serve({ base: "/netling/", isolated: true }),
    ]);
  });
  afterAll(() => Promise.all([browser.close(), site.close()]));

  /** An error, or a request to another origin, fails the test. */
  async function open(lesson: string): Promise<Page> {
    const page = await browser.newPage({ viewport: { width: 1100, height: 800 } });
    const faults = collectErrors(page);
    page.context().on("request", (request) => {
      if (!request.url().replace("blob:", "").startsWith(new URL(site.url).origin))
        faults.push(request.url());
    });
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(`${site.url}lessons/${lesson}.html`);
    return page;
  }
  return { open, site: () => site };
}

/** With every view drawn: links lead somewhere, it fits a phone, and axe-core finds nothing. */
export async function expectSound(page: Page): Promise<void> {
  for (const [width, colorScheme] of [
    [1100, "light"],
    [360, "dark"],
  ] as const) {
    await page.setViewportSize({ width, height: 12_000 });
    await page.emulateMedia({ colorScheme });
    await expect
      .poll(() => page.locator("p.empty, .offer, .error, :not(:defined)").allInnerTexts())
      .toEqual([]);
    expect(await accessibilityFaults(page)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  }
  const links = await page.evaluate(() => [...document.links].map(({ href }) => href));
  for (const link of new Set(links)) expect((await page.request.head(link)).ok(), link).toBe(true);
}

export async function stated(page: Page, id: string): Promise<number> {
  const text = await page.locator(`#${id}`).innerText();
  return Number(text.replace("−", "-").replace(/[,%]/g, "")) / (text.endsWith("%") ? 100 : 1);
}

/** `within` is what the page's "about" or rounding allows. */
export async function expectStated(
  page: Page,
  id: string,
  measured: number | undefined,
  within = 0,
) {
  const error = Math.abs((measured ?? NaN) - (await stated(page, id)));
  expect.soft(error, `#${id} is ${measured}`).toBeLessThanOrEqual(within);
}

export async function expectAbove(page: Page, id: string, measured: number | undefined) {
  expect.soft(measured, `#${id}`).toBeGreaterThan(await stated(page, id));
}

export async function expectBelow(page: Page, id: string, measured: number | undefined) {
  expect.soft(measured, `#${id}`).toBeLessThan(await stated(page, id));
}

export async function runOf(page: Page, id: string): Promise<JSHandle<Run>> {
  await page.locator(`#${id}`).scrollIntoViewIfNeeded();
  const source = (id: string) => (document.getElementById(id) as Trainer).source;
  return (await page.waitForFunction(source, id)) as JSHandle<Run>;
}

export function train(page: Page, id: string): Promise<Report> {
  return page.evaluate(async (id) => {
    await customElements.whenDefined("netling-trainer");
    const trainer = document.getElementById(id) as Trainer;
    trainer.pace = "full";
    trainer.play();
    return new Promise<Report>((resolve, reject) => {
      trainer.addEventListener("netling-done", (event) => resolve((event as CustomEvent).detail));
      trainer.addEventListener("netling-error", (event) =>
        reject(new Error((event as CustomEvent).detail.message)),
      );
    });
  }, id);
}

export async function fill(page: Page, view: string, values: Record<string, number | string>) {
  for (const [label, value] of Object.entries(values)) {
    const field = page.locator(view).getByLabel(label);
    if (typeof value === "string") await field.selectOption(value);
    else await field.fill(String(value)).then(() => field.press("Tab"));
  }
}
