// The browser and the two sites, with and without the isolation headers, that timings run on.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "rolldown";
import { whenStale } from "../../tools/build/stale.ts";
import { type BrowserName, requireBrowser } from "../../tools/setup/browsers.ts";
import { root, sourceFiles } from "../../tools/setup/paths.ts";
import { run } from "../../tools/setup/process.ts";
import { toolchain } from "../../tools/setup/toolchain.ts";
import { pageWith, type Site, serve } from "../support/server.ts";
import { openTab } from "../support/tabs.ts";
import { scratchFile } from "./native.ts";
import type { RowCase, RowTimes } from "./rows.ts";

const peersDir = join(root, "tests/bench/peers");

/** What the peers' modules, which the main type check does not see, export. */
interface Peer {
  speed(...args: unknown[]): Promise<import("./timing.ts").Speed>;
}

/** The modules that run in the page. */
interface Modules {
  netling: typeof import("./page/netling.ts");
  bases: typeof import("./page/bases.ts");
  language: typeof import("./page/language.ts");
  pictures: typeof import("./page/pictures.ts");
  limit: typeof import("./page/limit.ts");
  figures: typeof import("./page/figures.ts");
  start: typeof import("./page/start.ts");
  javascript: typeof import("./page/javascript.ts");
  tags: typeof import("./page/tags.ts");
  jax: Peer;
  "jax-text": Peer;
  tfjs: Peer;
  "tfjs-text": Peer;
  convnet: Peer;
  brain: { time(each: RowCase): RowTimes };
}

/** A module as seen from Node: each function answers with a promise. */
type Remote<Module> = {
  [Name in keyof Module]: Module[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

async function scripts(folder: string): Promise<Site["routes"]> {
  const inputs = sourceFiles([folder], /\.ts$/).map((path) => join(root, path));
  const { output } = await build({
    input: Object.fromEntries(inputs.map((path) => [basename(path, ".ts"), path])),
    external: ["netling"],
    write: false,
    output: { paths: { netling: "../netling.js" } },
  });
  return Object.fromEntries(
    output.map((file) => [`bench/${file.fileName}`, file.type === "chunk" ? file.code : ""]),
  );
}

function fileRoute(path: string): Site["routes"][string] {
  const type = path.endsWith(".wasm") ? "application/wasm" : "text/javascript";
  return (response) => response.writeHead(200, { "Content-Type": type }).end(readFileSync(path));
}

function share(routes: Site["routes"], folder: string, address: string): string {
  for (const name of readdirSync(folder))
    routes[`${address}/${name}`] = fileRoute(join(folder, name));
  return address;
}

async function limitRoutes(): Promise<Site["routes"]> {
  const tools = await toolchain();
  const routes: Site["routes"] = {};
  for (const [name, flag] of Object.entries({ plain: "-msimd128", relaxed: "-mrelaxed-simd" })) {
    const file = scratchFile(`limit-${name}.wasm`, "");
    const flags = ["--no-default-config", "--target=wasm32", "-nostdlib", "-Wl,--no-entry", "-O2"];
    await tools.run("clang++", [...flags, flag, "tests/bench/page/limit.cpp", "-o", file]);
    routes[basename(file)] = fileRoute(file);
  }
  return routes;
}

async function peerRoutes(): Promise<Site["routes"]> {
  // Without --legacy-peer-deps, brain.js would bring a native OpenGL library.
  await whenStale("tests/bench/peers/node_modules", [join(peersDir, "package-lock.json")], () =>
    run("npm", ["ci", "--ignore-scripts", "--legacy-peer-deps", "--prefix", peersDir]),
  );
  const routes = await scripts("tests/bench/peers");
  const folders = [
    "@tensorflow/tfjs/dist",
    "@tensorflow/tfjs-backend-wasm/dist",
    "convnetjs/build",
    "brain.js/dist",
  ];
  for (const folder of folders) {
    share(routes, join(peersDir, "node_modules", folder), `peers/${folder}`);
  }
  return routes;
}

export type Stage = Awaited<ReturnType<typeof openStage>>;

export async function openStage(browser: BrowserName, withPeers: boolean) {
  await requireBrowser(browser);
  const routes: Site["routes"] = {
    "bench.html": pageWith(""),
    ...(await scripts("tests/bench/page")),
    ...(await limitRoutes()),
    ...(withPeers ? await peerRoutes() : {}),
  };
  const [plain, isolated] = [await serve({ routes }), await serve({ routes, isolated: true })];
  const tab = await openTab(browser);
  return {
    browser: tab.version,
    url: plain.url,
    /** Serves a folder's files, and gives the folder's address from the page. */
    share: (folder: string) => share(routes, folder, `inputs/${basename(folder)}`),
    processorSeconds: async () => (await tab.processorSeconds?.()) ?? Number.NaN,
    /** Opens a new page, which has the isolation headers if it is to use threads. */
    async fresh<Name extends keyof Modules>(name: Name, threads: number) {
      await tab.open(`${(threads > 1 ? isolated : plain).url}bench.html`);
      const call = (method: string, args: unknown[]) =>
        tab.evaluate(
          `import("/bench/${name}.js").then((m) => m.${method}(...${JSON.stringify(args)}))`,
        );
      return new Proxy({} as Remote<Modules[Name]>, {
        get: (_, method: string) =>
          method === "then" ? undefined : (...args: unknown[]) => call(method, args),
      });
    },
    close: () => Promise.all([tab.close(), plain.close(), isolated.close()]),
  };
}
