import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { distDir, filesUnder } from "../setup/paths.ts";
import { bundle } from "./library.ts";

const checksum = (contents: string | Uint8Array) =>
  `sha256-${createHash("sha256").update(contents).digest("base64")}`;

/** The files of a built site that the studio and the lessons may ask for. */
export function siteFiles(folder = distDir): string[] {
  const unused = /^(cli\/|licenses\/|service-worker\.js$|custom-elements\.json$)|\.d\.ts$/;
  return filesUnder(folder).filter((file) => !unused.test(relative(folder, file)));
}

/** service-worker.js, which knows the checksum of each of those files. */
export async function buildServiceWorker(folder = distDir): Promise<void> {
  const checksums = Object.fromEntries(
    siteFiles(folder).map((file) => [relative(folder, file), checksum(readFileSync(file))]),
  );
  const version = JSON.stringify({ id: checksum(JSON.stringify(checksums)), checksums });
  await bundle(
    { "service-worker": "web/site/worker/service-worker.ts" },
    { output: { dir: folder, format: "iife", intro: `const OWN_VERSION = ${version};` } },
  );
}
