import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { lessonPages } from "../../web/lessons/layout.ts";
import { distDir, root } from "../setup/paths.ts";
import { bundle } from "./library.ts";
import { bundledLicenses } from "./licenses.ts";
import { browserTargets, sharedEngine } from "./plugins.ts";

/** dist/index.html and dist/studio/. Every address in them is relative. */
export async function buildStudio(): Promise<void> {
  const { build } = await import("vite");
  rmSync(join(distDir, "studio"), { recursive: true, force: true });
  // Vite takes its mode from this variable, and leaves it set for every program that runs later.
  const { NODE_ENV } = process.env;
  process.env.NODE_ENV = "production";
  await build({
    configFile: false,
    root: join(root, "web/studio"),
    base: "./",
    logLevel: "warn",
    plugins: [{ ...sharedEngine, enforce: "pre" }, bundledLicenses],
    build: {
      outDir: distDir,
      assetsDir: "studio",
      emptyOutDir: false,
      modulePreload: false,
      target: browserTargets,
    },
  }).finally(() => {
    if (NODE_ENV === undefined) delete process.env.NODE_ENV;
    else process.env.NODE_ENV = NODE_ENV;
  });
}

/** dist/lessons/: each lesson's text in the one layout. */
export async function buildLessons(): Promise<void> {
  const [from, to] = [join(root, "web/lessons"), join(distDir, "lessons")];
  rmSync(to, { recursive: true, force: true });
  cpSync(join(from, "lessons.css"), join(to, "lessons.css"));
  cpSync(join(root, "web/studio/icon.svg"), join(to, "icon.svg"));
  await bundle({ "lessons/main": "web/lessons/main.ts" }, {});
  const pages = lessonPages((name) => readFileSync(join(from, `${name}.html`), "utf8"));
  for (const [name, html] of pages) writeFileSync(join(to, `${name}.html`), html);
}
