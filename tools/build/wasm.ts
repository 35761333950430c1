import { join, resolve } from "node:path";
import { toolchain } from "../setup/toolchain.ts";
import { compile } from "./cmake.ts";

const allBinaries = ["plain", "relaxed", "plain-threads", "relaxed-threads"];

/** The binaries to build and test: all, or those that NETLING_BINARIES lists. */
export const binaries = process.env.NETLING_BINARIES?.split(",") ?? allBinaries;

/** Those, and the lean binary of each kind of SIMD among them. */
export const engineBinaries = [
  ...binaries,
  ...new Set(binaries.map((binary) => binary.replace(/(-threads)?$/, "-lean"))),
];

/** Gives the folder of the engine's binaries: NETLING_WASM, or else a fresh build. */
export async function buildWasm(): Promise<string> {
  if (process.env.NETLING_WASM) return resolve(process.env.NETLING_WASM);
  const targets = engineBinaries.map((binary) => `netling_${binary}`);
  await toolchain();
  // This comes before every command, and mostly finds nothing to do.
  const notice = setTimeout(console.error, 1000, "▸ Compiling the core to WebAssembly");
  const folder = await compile("wasm", ["--quiet", ...targets]).finally(() => clearTimeout(notice));
  return join(folder, "bindings");
}
