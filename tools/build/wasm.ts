import { join, resolve } from "node:path";
import { root } from "../setup/paths.ts";
import { step } from "../setup/process.ts";
import { toolchain } from "../setup/toolchain.ts";
import { compile } from "./cmake.ts";
import { whenStale } from "./stale.ts";

const allBinaries = ["plain", "relaxed", "plain-threads", "relaxed-threads"];

/** The binaries to build and test: all, or those that NETLING_BINARIES lists. */
export const binaries = process.env.NETLING_BINARIES?.split(",") ?? allBinaries;

/** Gives the folder of the engine's binaries: NETLING_WASM, or else a fresh build. */
export async function buildWasm(): Promise<string> {
  if (process.env.NETLING_WASM) return resolve(process.env.NETLING_WASM);
  const targets = binaries.map((binary) => `netling_${binary}`);
  const folder = "build/wasm/bindings";
  const sources = ["core", "bindings", "cmake", "CMakeLists.txt", "tools/setup"];
  async function work() {
    await toolchain();
    await step("Compiling the core to WebAssembly", () => compile("wasm", targets));
  }
  // Ninja would find nothing to do as well, but would say so before every command.
  await whenStale(`${folder}/${binaries[0]}.wasm`, sources, work, binaries.join());
  return join(root, folder);
}
