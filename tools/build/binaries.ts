import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { minifySync } from "rolldown/utils";
import { distDir, root } from "../setup/paths.ts";
import { run } from "../setup/process.ts";
import { environment } from "../setup/toolchain.ts";
import { shipLicense } from "./licenses.ts";
import { whenStale } from "./stale.ts";
import { engineBinaries } from "./wasm.ts";

const features = [
  "simd",
  "relaxed-simd",
  "exception-handling",
  "bulk-memory",
  "sign-ext",
  "mutable-globals",
  "nontrapping-float-to-int",
  "multivalue",
  "threads",
].map((name) => `--enable-${name}`);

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

/** A lean binary checks recipes by their schema, but never shows the descriptions in it. */
function blankDescriptions(wasm: string): void {
  const described = /(?<="description": ")(?:[^"\\]|\\.)*/g;
  const bytes = readFileSync(wasm, "latin1").replace(described, (text) => " ".repeat(text.length));
  writeFileSync(wasm, bytes, "latin1");
}

/** Keeps the first word of each missing function's mangled name, which is enough to find it. */
function shortenMissingNames(loader: string): string {
  return loader.replace(
    /(?<=missing function: )_ZN?K?(?:7netling)?(\w+)/g,
    (name, rest: string) => {
      const words = /^(\d+)(.*)/.exec(rest);
      return words?.[2]?.slice(0, Number(words[1])) ?? name;
    },
  );
}

async function copyBinary(from: string, binary: string): Promise<void> {
  const to = join(distDir, "engine", binary);
  // A template's instances then lie side by side, where gzip finds what they share.
  const isLean = binary.endsWith("-lean");
  const shrinking = isLean ? ["--flatten", "--rereloop", "-Oz", "-Oz"] : [];
  const sorting = [`${from}.wasm`, ...shrinking, "--reorder-functions-by-name", "-o", `${to}.wasm`];
  await run(join(await environment("binaryen"), "bin/wasm-opt"), [...features, ...sorting]);
  if (isLean) blankDescriptions(`${to}.wasm`);
  const loader = shortenMissingNames(asPlainModule(readFileSync(`${from}.js`, "utf8")));
  writeFileSync(`${to}.js`, minifySync(`${binary}.js`, loader, { module: true }).code);
  const sizes = `${kilobytes(`${to}.wasm`)} wasm +${kilobytes(`${to}.js`)} JavaScript`;
  console.error(`  ${binary.padEnd(16)}${sizes}, gzipped`);
}

/** Puts the binaries of `folder` that have changed into dist/engine/, and prints their sizes. */
export async function copyBinaries(folder: string): Promise<void> {
  mkdirSync(join(distDir, "engine"), { recursive: true });
  shipLicense("netling", join(root, "LICENSE"));
  shipLicense("engine", join(root, "bindings/NOTICE"));
  for (const binary of engineBinaries) {
    const from = join(folder, binary);
    if (!existsSync(`${from}.wasm`)) continue;
    const inputs = [`${from}.wasm`, `${from}.js`];
    await whenStale(`dist/engine/${binary}.wasm`, inputs, () => copyBinary(from, binary));
  }
}
