import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { minifySync } from "rolldown/utils";
import { distDir, root } from "../setup/paths.ts";
import { shipLicense } from "./licenses.ts";
import { splitBinary } from "./split.ts";
import { whenStale } from "./stale.ts";
import { binaries } from "./wasm.ts";

function kilobytes(file: string): string {
  return `${(gzipSync(readFileSync(file)).length / 1000).toFixed(1)} KB`.padStart(9);
}

/**
 * A site's webpack minifies a loader as a script, in which a top-level `await` is an error. Other
 * tools take a file that has `require` or `global` for CommonJS.
 */
function asPlainModule(loader: string): string {
  return loader
    .replaceAll(/(?:await import|require)\((["'][\w:]+["'])\)/g, "process.getBuiltinModule($1)")
    .replaceAll(/\bglobal\./g, "globalThis.");
}

async function copyBinary(from: string, binary: string): Promise<void> {
  const to = join(distDir, "engine", binary);
  await splitBinary(from, to);
  const loader = asPlainModule(readFileSync(`${from}.js`, "utf8"));
  writeFileSync(`${to}.js`, minifySync(`${binary}.js`, loader, { module: true }).code);
  const sizes = `${kilobytes(`${to}.wasm`)} wasm +${kilobytes(`${to}.js`)} JavaScript`;
  const rest = `${kilobytes(`${to}-rest.wasm`)} on demand`;
  console.error(`  ${binary.padEnd(16)}${sizes}, gzipped, and${rest}`);
}

/** Puts the binaries of `folder` that have changed into dist/engine/, and prints their sizes. */
export async function copyBinaries(folder: string): Promise<void> {
  mkdirSync(join(distDir, "engine"), { recursive: true });
  shipLicense("netling", join(root, "LICENSE"));
  shipLicense("engine", join(root, "bindings/NOTICE"));
  for (const binary of binaries) {
    const from = join(folder, binary);
    if (!existsSync(`${from}.wasm`)) continue;
    const inputs = [`${from}.wasm`, `${from}.js`, "datasets"];
    await whenStale(`dist/engine/${binary}.wasm`, inputs, () => copyBinary(from, binary));
  }
}
