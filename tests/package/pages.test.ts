import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { unzipSync } from "fflate";
import type { Report } from "netling";
import { build, createServer } from "vite";
import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test } from "vitest";
import webpack from "webpack";
import { packageDir } from "../../tools/package.ts";
import { findBrowser } from "../../tools/setup/browsers.ts";
import { temporaryFolder } from "../support/command.ts";
import { pageWith, type ServeOptions, serve } from "../support/server.ts";
import { openTab, type Tab } from "../support/tabs.ts";

const project = inject("project");
const installed = join(project, "node_modules/netling/dist");
const unzipped = temporaryFolder();

const script = (src: string) => `<script type="module" src="${src}"></script>`;
const trainer = '<netling-trainer preset="xor" autostart pace="full"></netling-trainer>';

/** Settles as `outcome` when a trainer ends, or when the page breaks its policy or a script fails. */
const listener = `globalThis.outcome = new Promise((resolve) => {
  addEventListener("netling-done", ({ detail }) => resolve({ report: detail }));
  addEventListener("netling-error", ({ detail }) => resolve({ fault: detail.message }));
  addEventListener("securitypolicyviolation", (e) => resolve({ fault: e.violatedDirective + e.sourceFile }));
  addEventListener("error", (e) => resolve({ fault: e.message ?? e.target.src }), true);
  addEventListener("unhandledrejection", (e) => resolve({ fault: String(e.reason) }));
  setTimeout(() => resolve({ fault: "It did not end." }), 60_000);
});`;
const listening = (body: string) => pageWith(`<script src="listen.js"></script>${body}`);

async function host(options: ServeOptions) {
  const site = await serve({ ...options, routes: { "listen.js": listener, ...options.routes } });
  onTestFinished(site.close);
  return site;
}

async function expectTrains(tab: Tab, url: string): Promise<void> {
  await tab.open(url);
  const { report, fault } = await tab.evaluate<{ report?: Report; fault?: string }>("outcome");
  expect(fault).toBeUndefined();
  expect(report?.train.loss).toBeLessThan(0.0139);
}

/** The two-line embed on one origin, with the package on another. Gives the files it asked for. */
async function embed(tab: Tab, isolated: boolean): Promise<string[]> {
  const headers = { "Access-Control-Allow-Origin": "*" };
  const library = await host({ folder: installed, base: "/netling/dist/", headers });
  const routes = { "": listening(script(`${library.url}elements.js`) + trainer) };
  await expectTrains(tab, (await host({ folder: unzipped, isolated, routes })).url);
  return library.requests;
}

beforeAll(() => {
  const zip = unzipSync(readFileSync(join(packageDir, "netling-site.zip")));
  for (const [path, bytes] of Object.entries(zip)) {
    mkdirSync(dirname(join(unzipped, path)), { recursive: true });
    writeFileSync(join(unzipped, path), bytes);
  }
});

for (const browser of ["chromium", "firefox", "webkit"] as const) {
  describe.runIf(browser === "chromium" || findBrowser(browser))(browser, () => {
    let tab: Tab;
    beforeAll(async () => {
      tab = await openTab(browser);
    });
    afterAll(() => tab.close());

    test.each([false, true])(
      "the embed trains from a second origin in 250 KB (isolated: %s)",
      async (isolated) => {
        const files = [...new Set(await embed(tab, isolated))];
        const sizes = files.map((file) => gzipSync(readFileSync(join(installed, file))).length);
        const total = sizes.reduce((sum, size) => sum + size);
        const listing = files.map((file, i) => `${sizes[i]} ${file}`).join("\n");
        if (browser === "chromium")
          console.log(`XOR embed, isolated: ${isolated}: ${total} bytes gzipped`);
        expect(total, listing).toBeLessThanOrEqual(250_000);
      },
    );

    test.each([false, true])(
      "the zip works under a strict policy (isolated: %s)",
      async (isolated) => {
        const policy =
          "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data:";
        const site = await host({
          folder: unzipped,
          base: "/blog/",
          isolated,
          headers: { "Content-Security-Policy": policy },
          routes: { "": listening(script("netling/elements.js") + trainer) },
        });
        await expectTrains(tab, site.url);
      },
    );
  });
}

describe("bundlers, with no configuration", () => {
  let tab: Tab;
  beforeAll(async () => {
    tab = await openTab("chromium");
    mkdirSync(join(project, "src"), { recursive: true });
    mkdirSync(join(project, "public"), { recursive: true });
    // The API goes first, and reads a file with a reader that loads on demand.
    const entry = `import "netling/elements";
      import { loadData } from "netling";
      loadData(new Uint8Array([0xe9, 44, 98, 10, 49, 44, 50, 10])).then(({ columns }) => {
        if (columns[0].name !== "é") throw new Error(columns[0].name);
        document.body.insertAdjacentHTML("beforeend", ${JSON.stringify(trainer)});
      });`;
    writeFileSync(join(project, "src/index.js"), entry);
    writeFileSync(join(project, "public/listen.js"), listener);
    writeFileSync(join(project, "index.html"), listening(script("/src/index.js")));
  });
  afterAll(() => tab.close());

  async function expectBuildTrains(options: ServeOptions) {
    for (const isolated of [false, true])
      await expectTrains(tab, (await host({ ...options, isolated })).url);
  }

  test("Vite's build", async () => {
    await build({ root: project, logLevel: "error" });
    await expectBuildTrains({ folder: join(project, "dist") });
  });

  test("Vite's development server", async () => {
    const server = await createServer({
      root: project,
      logLevel: "error",
      server: { host: "127.0.0.1", port: 0 },
    });
    onTestFinished(() => server.close());
    await server.listen();
    await expectTrains(tab, server.resolvedUrls?.local[0] as string);
  });

  test("webpack", async () => {
    const folder = join(project, "webpack");
    const stats = await new Promise<webpack.Stats | undefined>((resolve, reject) => {
      webpack({ context: project, mode: "production", output: { path: folder } }, (error, stats) =>
        error ? reject(error) : resolve(stats),
      );
    });
    const { errors, warnings = [] } = stats?.toJson() ?? {};
    expect(errors).toEqual([]);
    // It warns about any file over 244 KB, such as the wasm.
    expect(warnings.filter(({ message }) => !/size limit|performance/.test(message))).toEqual([]);
    await expectBuildTrains({
      folder,
      routes: { "": listening('<script defer src="main.js"></script>') },
    });
  });
});
