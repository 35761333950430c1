// Native Netling and native PyTorch, on the same rows as the browser.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { compile } from "../../tools/build/cmake.ts";
import { buildDir, distDir, root } from "../../tools/setup/paths.ts";
import { run } from "../../tools/setup/process.ts";
import { findPython } from "../../tools/setup/toolchain.ts";
import { examplesOf, mnistFiles } from "./examples.ts";
import { npy } from "./formats.ts";
import { type Effort, measure, type Speed } from "./timing.ts";
import { recipeOf, type Workload } from "./workloads.ts";

/** Writes a file under build/bench/, and gives its path. */
export function scratchFile(name: string, contents: Uint8Array | string): string {
  const path = join(buildDir, "bench", name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
  return path;
}

export async function runForJson<T>(program: string, args: (string | number)[]): Promise<T> {
  return JSON.parse(await run(program, args.map(String), { output: "capture" }));
}

type Contestant = (threads: number, effort: Effort) => Promise<Speed>;

/** Builds and installs what is needed, and gives a function that readies both for a workload. */
export async function prepareNative(site: string) {
  const program = join(await compile("release", ["bench_train"]), "bench_train");
  const python = await findPython();

  return async (workload: Workload): Promise<Record<string, Contestant>> => {
    const { x, y, shape } = await examplesOf(workload, site);
    const arrays = [
      scratchFile("x.npy", npy(x, [y.length, ...shape])),
      scratchFile("y.npy", npy(y, [y.length])),
    ];
    const unpack = ([name, path]: [string, string]) =>
      scratchFile(name, gunzipSync(readFileSync(join(distDir, path))));
    const files = workload.data === "mnist" ? Object.entries(mnistFiles).map(unpack) : arrays;
    const script = [join(root, "tests/bench/peers/pytorch.py"), JSON.stringify(workload)];
    return {
      "Netling, native": (threads, effort) =>
        measure(
          (epochs) =>
            runForJson(program, [...files, JSON.stringify(recipeOf(workload, epochs)), threads]),
          effort,
        ),
      "PyTorch, native": (threads, { seconds, rounds }) =>
        runForJson(python, [...script, ...arrays, threads, seconds, rounds]),
    };
  };
}
