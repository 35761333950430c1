import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, join } from "node:path";
import { buildDataset } from "../../datasets/build.ts";
import { buildDir, findProgram, root } from "../setup/paths.ts";
import { toolchain } from "../setup/toolchain.ts";

const consumerDir = join(buildDir, "consumer");

/** The program of docs/cpp.md, with the page's later examples at the end of its `main`. */
async function writeExamples(folder: string): Promise<void> {
  const page = readFileSync(join(root, "docs/cpp.md"), "utf8");
  const [program = "", ...later] = page.match(/(?<=^```cpp\n).*?(?=^```$)/gms) ?? [];
  const blocks = later.map((example) => `{\n${example}}\n`).join("");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "examples.cpp"), `${program.trimEnd().slice(0, -1)}${blocks}}\n`);
  await buildDataset("penguins.csv", folder);
}

/**
 * Links a program to netling::core from the sources, and then from an install of that build. The
 * host's own compiler does it where there is one, as it would for a user.
 */
export async function testConsumer(): Promise<void> {
  const tools = await toolchain();
  const compiler = findProgram("g++") ?? join(tools.prefix, "bin", "clang++");
  const [installed, examples] = [join(consumerDir, "installed"), join(consumerDir, "examples")];
  const cmake = (...args: string[]) => tools.run("cmake", args, { output: "capture" });

  async function buildAndRun(name: string, ...settings: string[]): Promise<string> {
    const folder = join(consumerDir, name);
    await cmake(
      ...["-S", "tests/cmake", "-B", folder, "-G", "Ninja", ...settings],
      // A build type without flags of its own compiles fastest.
      ...["-DCMAKE_BUILD_TYPE=None", "-DCMAKE_UNITY_BUILD=ON"],
      ...[`-DCMAKE_CXX_COMPILER=${compiler}`, `-DCMAKE_PREFIX_PATH=${tools.nativePrefixes}`],
    );
    await cmake("--build", folder, "--parallel", String(availableParallelism()));
    await tools.run("ctest", ["--test-dir", folder, "--output-on-failure"], { output: "capture" });
    console.log(`  ${name}, with ${basename(compiler)}: passed`);
    return folder;
  }

  const built = await buildAndRun("add_subdirectory", `-DNETLING_SOURCES=${root}`);
  rmSync(installed, { recursive: true, force: true });
  await cmake("--install", built, "--prefix", installed);
  await writeExamples(examples);
  await buildAndRun("find_package", `-Dnetling_ROOT=${installed}`, `-DEXAMPLES=${examples}`);
}
