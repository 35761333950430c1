import { readFileSync } from "node:fs";
import { join } from "node:path";
import { compileCommands } from "../build/cmake.ts";
import { packageProgram, sourceFiles } from "../setup/paths.ts";
import { forEachInParallel, run } from "../setup/process.ts";
import { environment, toolchain } from "../setup/toolchain.ts";

/** Runs the formatter or linter of each language. With `fix` they rewrite what they can. */
export async function checkFormat(fix = false): Promise<void> {
  const tools = await toolchain();
  const linters = join(await environment("linters"), "bin");
  const ruff = join(linters, "ruff");
  const cpp = sourceFiles(["bindings", "core", "tests"], /\.(cpp|h)$/);
  const cmake = sourceFiles(
    ["CMakeLists.txt", "bindings", "cmake", "tests"],
    /CMakeLists|\.cmake$/,
  );
  const checks = [
    () => tools.run("clang-format", [...(fix ? ["-i"] : ["--dry-run", "--Werror"]), ...cpp]),
    () =>
      run(packageProgram("biome"), ["check", "--error-on-warnings", ...(fix ? ["--write"] : [])]),
    async () => {
      await run(ruff, ["format", "--no-cache", ...(fix ? [] : ["--diff"]), "tests"]);
      await run(ruff, ["check", "--no-cache", ...(fix ? ["--fix"] : []), "tests"]);
    },
    () => run(join(linters, "gersemi"), [...(fix ? ["-i"] : ["--check", "--diff"]), ...cmake]),
    () => run(join(linters, "shellcheck"), [".ci/run"]),
    () =>
      run(join(linters, "actionlint"), [
        `-shellcheck=${join(linters, "shellcheck")}`,
        ...sourceFiles([".github/workflows"], /\.yml$/),
      ]),
  ];
  await forEachInParallel(checks, (check) => check());
}

export async function checkTypes(): Promise<void> {
  for (const project of [".", "web/site/worker"]) await run(packageProgram("tsc"), ["-p", project]);
}

function compiledFiles(folder: string): string[] {
  const commands = JSON.parse(readFileSync(join(folder, "compile_commands.json"), "utf8"));
  return commands.map((command: { file: string }) => command.file);
}

/** Runs clang-tidy on each folder's translation unit, or on those whose path has one of `words`. */
export async function checkTidy(words: string[]): Promise<void> {
  const tools = await toolchain();
  const [native, wasm] = [await compileCommands("asan"), await compileCommands("wasm")];
  // em++ adds these itself, so the compilation database lacks them.
  const wasmFlags = await tools.run("em++", ["--cflags", "-msimd128", "-msse4.2"], {
    output: "capture",
  });
  const extra = ["--no-default-config", ...wasmFlags.trim().split(/\s+/)]
    .filter((flag, i, flags) => flag !== "-mllvm" && flags[i - 1] !== "-mllvm")
    .map((flag) => `--extra-arg=${flag}`);
  const units = [
    ...compiledFiles(native).map((file) => ({ file, flags: ["-p", native] })),
    ...compiledFiles(wasm)
      .filter((file) => file.includes("netling_objects.dir"))
      .map((file) => ({ file, flags: ["-p", wasm, ...extra, "--extra-arg=-Qunused-arguments"] })),
  ].filter(({ file }) => words.length === 0 || words.some((word) => file.includes(word)));
  await forEachInParallel(units, ({ file, flags }) =>
    tools.run("clang-tidy", ["--quiet", ...flags, file], { output: "capture" }),
  );
}
