// Runs the pages, commands and headers of docs/embedding.md. tests/package has the bundlers and zip.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { root } from "../../tools/setup/paths.ts";
import { collectErrors, launchChromium } from "../support/chromium.ts";
import { netlingIn, temporaryFolder } from "../support/command.ts";
import { type ServeOptions, serve } from "../support/server.ts";

const guide = readFileSync(join(root, "docs/embedding.md"), "utf8");
const project = temporaryFolder();
const base = "/repository/";

/** The code blocks of one language under a heading. */
function blocks(heading: string, language: string): string[] {
  const section = guide.split(/^## /m).find((text) => text.startsWith(heading)) ?? "";
  const found = section.split(`\`\`\`${language}\n`).slice(1);
  expect(found, `${language} under "${heading}"`).not.toEqual([]);
  return found.map((text) => text.slice(0, text.indexOf("\n```")));
}

function headersOf(block = ""): Record<string, string> {
  return Object.fromEntries([...block.matchAll(/^(.*?): (.*)/gm)].map((match) => match.slice(1)));
}

let browser: Browser;
beforeAll(async () => {
  browser = await launchChromium();
  const [command = ""] = blocks("Get the files", "sh");
  expect((await netlingIn(project)(...command.split(" ").slice(1))).status).toBe(0);
});
afterAll(() => browser.close());

async function host(options: ServeOptions) {
  const site = await serve({ folder: join(project, "site"), base, ...options });
  onTestFinished(site.close);
  return site;
}

/** Gives the files that the page asked its own host for. */
async function expectTrains(body: string, headers?: Record<string, string>): Promise<string[]> {
  const html = `<!doctype html><link rel="icon" href="icon">${body}`;
  const site = await host({ headers, routes: { "": html, icon: "" } });
  // With reduced motion, `autostart` trains at full speed.
  const page = await browser.newPage({ reducedMotion: "reduce" });
  onTestFinished(() => page.close());
  await page.addInitScript('Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 })');
  const errors = collectErrors(page);
  await page.goto(site.url);
  const outcome = page.getByText(/^(Finished|Stopped early)/).or(page.getByRole("alert"));
  await outcome.first().waitFor();
  expect([...errors, ...(await page.getByRole("alert").allInnerTexts())]).toEqual([]);
  return site.requests;
}

const plainPage = () => blocks("Plain HTML", "html")[0] ?? "";

/** The raw block, after the script as Quarto rewrites it for a page at the top of the site. */
function quartoPage(): string {
  const script = blocks("Quarto", "yaml")[0]?.match(/<script.*/)?.[0] ?? "";
  return script.replace('src="/', 'src="./') + blocks("Quarto", "{=html}").join("");
}

test("plain HTML", async () => {
  for (const page of blocks("Plain HTML", "html")) await expectTrains(page);
});

test("the first page is laid out at a phone's own width", async () => {
  const site = await host({ routes: { "": plainPage() } });
  const page = await browser.newPage({ isMobile: true, viewport: { width: 360, height: 700 } });
  onTestFinished(() => page.close());
  await page.goto(site.url);
  expect(await page.evaluate(() => innerWidth)).toBe(360);
});

test("GitHub Pages, with relative_url filled in as Jekyll does it", async () => {
  const [page = ""] = blocks("GitHub Pages", "html");
  await expectTrains(page.replace(/{{ '\/(.*?)' \| relative_url }}/, `${base}$1`));
});

test("Quarto's block, whose inline recipe the policy lets be", async () => {
  await expectTrains(quartoPage(), headersOf(blocks("A content security policy", "http")[0]));
});

test("another origin, under a policy", async () => {
  const [cors, policy = ""] = blocks("From another origin", "http");
  const library = await host({ headers: headersOf(cors) });
  await expectTrains(
    plainPage().replace('src="', `src="${library.url}`),
    headersOf(policy.replaceAll("https://static.example", new URL(library.url).origin)),
  );
  expect(library.requests).toContain("netling/engine/worker.js");
});

test("the isolation headers bring threads", async () => {
  const page = plainPage().replace('preset="xor"', 'preset="penguins" pace="full"'); // A toy has none.
  const requests = await expectTrains(page, headersOf(blocks("Threads", "http")[0]));
  expect(requests.some((path) => path.endsWith("-threads.wasm"))).toBe(true);
});
