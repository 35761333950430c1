import { existsSync, readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { type BuildOptions, build } from "rolldown";
import { distDir, root, sourceFiles } from "../setup/paths.ts";
import { bundledLicenses } from "./licenses.ts";
import { browserTargets, compactStyles, inlineWasm, sharedEngine } from "./plugins.ts";

export function bundle(input: Record<string, string>, options: BuildOptions) {
  return build({
    cwd: root,
    input,
    platform: "browser",
    transform: { target: browserTargets },
    ...options,
    plugins: [bundledLicenses, compactStyles, inlineWasm, options.plugins],
    output: { dir: distDir, minify: true, comments: { legal: false }, ...options.output },
  });
}

/**
 * dist/netling.js, dist/elements.js and their chunks. They lie side by side because the engine
 * names its files with `new URL("./engine/…", import.meta.url)`, which users' bundlers follow.
 */
export async function buildLibrary(): Promise<void> {
  for (const name of existsSync(distDir) ? readdirSync(distDir) : []) {
    if (name.endsWith(".js")) rmSync(join(distDir, name));
  }
  await bundle(
    { netling: "web/engine/index.ts", elements: "web/elements/index.ts" },
    { output: { chunkFileNames: "netling-[name]-[hash].js" } },
  );
}

/** The worker and the readers that it loads on demand, each one file that imports nothing. */
export async function buildWorker(): Promise<void> {
  const readers = sourceFiles(["web/engine/readers"], /readers\/[^/.]+\.ts$/);
  const entries = [
    { "engine/worker": "web/engine/worker/main.ts" },
    ...readers.map((path) => ({ [`engine/${basename(path, ".ts")}`]: path })),
  ];
  await Promise.all(entries.map((entry) => bundle(entry, { output: { codeSplitting: false } })));
}

export async function buildCommand(): Promise<void> {
  await bundle(
    { "cli/netling": "web/cli/main.ts" },
    {
      platform: "node",
      plugins: [sharedEngine],
      transform: { target: "node20" },
      output: { minify: false, codeSplitting: false },
    },
  );
}
