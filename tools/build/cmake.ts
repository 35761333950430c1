import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { buildDir, root } from "../setup/paths.ts";
import { type Toolchain, toolchain } from "../setup/toolchain.ts";

function native({ prefix, nativePrefixes }: Toolchain) {
  return { CMAKE_CXX_COMPILER: join(prefix, "bin", "clang++"), CMAKE_PREFIX_PATH: nativePrefixes };
}

const thisProcessor = process.arch === "arm64" ? "-mcpu=native" : "-march=native";

/** Assertions stay on, and line tables are all that a sanitizer's report needs. */
const sanitized = { CMAKE_BUILD_TYPE: "Debug", CMAKE_CXX_FLAGS_DEBUG: "-gline-tables-only" };

/** The CMake settings of each folder under build/. */
const configurations = {
  wasm: ({ prefix, emscripten }: Toolchain) => ({
    CMAKE_TOOLCHAIN_FILE: join(emscripten, "cmake/Modules/Platform/Emscripten.cmake"),
    CMAKE_FIND_ROOT_PATH: prefix,
    // The toolchain's own Node, which has relaxed SIMD.
    CMAKE_CROSSCOMPILING_EMULATOR: join(prefix, "bin", "node"),
  }),
  asan: (tools: Toolchain) => ({
    ...native(tools),
    ...sanitized,
    // The widest vectors are tested here, and those of four floats in WebAssembly.
    CMAKE_CXX_FLAGS: thisProcessor,
    NETLING_SANITIZE: "address,undefined",
    NETLING_FUZZ: "ON",
    NETLING_WERROR: "ON",
  }),
  tsan: (tools: Toolchain) => ({ ...native(tools), ...sanitized, NETLING_SANITIZE: "thread" }),
  release: (tools: Toolchain) => ({
    ...native(tools),
    CMAKE_CXX_FLAGS: thisProcessor,
    NETLING_BENCH: "ON",
  }),
};

type Configuration = keyof typeof configurations;

/** Configures `folder` unless its settings are unchanged. */
async function configure(name: Configuration, folder: string, further = {}): Promise<void> {
  const tools = await toolchain();
  const settings = {
    CMAKE_UNITY_BUILD: "ON",
    CMAKE_EXPORT_COMPILE_COMMANDS: "ON",
    ...configurations[name](tools),
    ...further,
  };
  const args = [
    ...["-S", root, "-B", folder, "-G", "Ninja", "--fresh"],
    ...Object.entries(settings).map(([key, value]) => `-D${key}=${value}`),
  ];
  const record = join(folder, "arguments.txt");
  if (!existsSync(record) || readFileSync(record, "utf8") !== args.join("\n")) {
    await tools.run("cmake", args, { output: "capture" });
    writeFileSync(record, args.join("\n"));
  }
}

/** Runs Ninja in build/NAME with `args`, which name the targets, and gives that folder. */
export async function compile(name: Configuration, args: string[]): Promise<string> {
  const folder = join(buildDir, name);
  await configure(name, folder);
  const tools = await toolchain();
  await tools.run("ninja", ["-C", folder, `-j${availableParallelism()}`, ...args]);
  return folder;
}

/** Gives a folder with a current compilation database, which no build is using. */
export async function compileCommands(name: Configuration): Promise<string> {
  const folder = join(buildDir, "commands", name);
  await configure(name, folder, { CMAKE_DISABLE_PRECOMPILE_HEADERS: "ON" }); // nothing builds them
  const tools = await toolchain();
  await tools.run("ninja", ["-C", folder, "build.ninja"], { output: "capture" }); // globs again
  return folder;
}
