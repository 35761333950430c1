import { existsSync, mkdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { compile } from "../build/cmake.ts";
import { binaries } from "../build/wasm.ts";
import { root, sourceFiles } from "../setup/paths.ts";
import { forEachInParallel } from "../setup/process.ts";
import { toolchain } from "../setup/toolchain.ts";

/** Runs a doctest program and prints its tally, or all that it said if it fails. */
async function doctest(name: string, program: string, args: string[]): Promise<void> {
  const tools = await toolchain();
  const said = await tools.run(program, [...args, "--no-intro"], { output: "capture" });
  console.log(`  ${name}: ${said.match(/test cases:.*/)?.[0] ?? said}`);
}

export async function testNative(args: string[]): Promise<void> {
  const folder = await compile("asan", ["core_tests"]);
  await doctest("ASan and UBSan", join(folder, "core_tests"), args);
}

/** The tests that have "thread" in their names. */
export async function testThreads(args: string[]): Promise<void> {
  const folder = await compile("tsan", ["core_tests"]);
  await doctest("TSan", join(folder, "core_tests"), ["--test-case=*thread*", ...args]);
}

export async function testWasm(args: string[]): Promise<void> {
  const folder = await compile(
    "wasm",
    binaries.map((binary) => `core_tests_${binary}`),
  );
  await forEachInParallel(binaries, (binary) =>
    doctest(binary, "node", [join(folder, `core_tests_${binary}.cjs`), ...args]),
  );
}

/** A short, seeded round of each fuzzer. `args` go to libFuzzer and override these settings. */
export async function fuzz(args: string[]): Promise<void> {
  const tools = await toolchain();
  const folder = await compile("asan", ["fuzzers"]);
  const names = sourceFiles(["tests/fuzz"], /_fuzz\.cpp$/).map((f) => basename(f, "_fuzz.cpp"));
  await forEachInParallel(names, async (name) => {
    // libFuzzer adds to the first folder that it is given, so the seeds come second.
    const found = join(folder, "corpus", name);
    rmSync(found, { recursive: true, force: true });
    mkdirSync(found, { recursive: true });
    const seeds = [join(root, "tests/fuzz/corpus", name)].filter(existsSync);
    const settings = ["-seed=1", "-runs=2000", "-max_total_time=10", `-artifact_prefix=${found}-`];
    await tools.run(join(folder, `fuzz_${name}`), [found, ...seeds, ...settings, ...args], {
      output: "capture",
    });
    console.log(`  ${name}: no findings`);
  });
}
