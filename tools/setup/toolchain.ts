import { createHash } from "node:crypto";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { cacheDir, findProgram } from "./paths.ts";
import { Failure, type RunOptions, run, step } from "./process.ts";

const emscriptenVersion = "4.0.9";

/** The conda-forge packages of each environment. */
const environments = {
  compiler: [
    `emscripten=${emscriptenVersion}`,
    "clang-tools=21.1.8",
    "compiler-rt=21.1.8",
    "cmake=4.4.4",
    "ninja=1.13.2",
    "eigen=5.0.1",
    "nlohmann_json=3.12.0",
    "fast_float=8.1.0",
    "doctest=2.5.2",
  ],
  // Emscripten's package pins Binaryen 117, which lacks an option that an optimised link passes.
  binaryen: ["binaryen=121"],
  linters: ["ruff=0.16.9", "gersemi=0.24.0", "shellcheck=0.11.0", "actionlint=1.7.12"],
  // The one library that the native core links to, and WebAssembly does without.
  unicode: ["libutf8proc=2.11.3"],
  pytorch: [
    "pytorch-cpu=2.13.0",
    "python=3.12",
    "numpy",
    "safetensors=0.8.0",
    "pandas=3.0.6",
    "openpyxl=3.1.5",
  ],
  // The peers of `npm run bench -- --quality`.
  boosting: ["catboost=1.2.10", "lightgbm=4.7.0", "scikit-learn=1.9", "python=3.12"],
};

function findInstaller(): string {
  const installer =
    findProgram("micromamba", "mamba", "conda") ?? process.env.MAMBA_EXE ?? process.env.CONDA_EXE;
  if (installer) return installer;
  throw new Failure(
    "Netling gets its compiler with micromamba, mamba or conda: install one, as " +
      "https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html shows.",
  );
}

/** Installs an environment into the user's cache unless it is there, and gives its folder. */
export async function environment(name: keyof typeof environments): Promise<string> {
  const packages = environments[name];
  const hash = createHash("sha256").update(packages.join()).digest("hex").slice(0, 8);
  const prefix = join(cacheDir, `${name}-${hash}`);
  // Written last, so that an interrupted install is made again.
  const marker = join(prefix, ".complete");
  if (existsSync(marker)) return prefix;

  const installer = findInstaller();
  await step(`Installing the ${name} environment`, async () => {
    console.error(`  ${packages.join(", ")}\n  into ${prefix}`);
    rmSync(prefix, { recursive: true, force: true });
    mkdirSync(cacheDir, { recursive: true });
    const channel = ["--override-channels", "--channel", "conda-forge"];
    await run(installer, ["create", "--yes", "--prefix", prefix, ...channel, ...packages], {
      output: process.stderr.isTTY ? "stderr" : "capture",
    });
    writeFileSync(marker, "");
  });
  return prefix;
}

/** A Python with PyTorch, for the exports' tests and the benchmarks. */
export async function findPython(): Promise<string> {
  return process.env.NETLING_PYTHON ?? join(await environment("pytorch"), "bin/python");
}

export interface Toolchain {
  /** Holds the compilers, and the header-only libraries. */
  prefix: string;
  /** Where a native build finds all of its libraries, as a CMake list. */
  nativePrefixes: string;
  emscripten: string;
  /** Runs one of the toolchain's programs, or any program by its full path. */
  run(program: string, args: string[], options?: RunOptions): Promise<string>;
}

export async function toolchain(): Promise<Toolchain> {
  const prefix = await environment("compiler");
  const bin = join(prefix, "bin");
  const emscripten = join(prefix, "lib", `emscripten-${emscriptenVersion}`);
  // These also override the settings of any other Emscripten that the user has.
  const env = {
    PATH: [bin, process.env.PATH].join(delimiter),
    EM_CONFIG: join(prefix, ".emscripten"),
    EM_CACHE: join(emscripten, "cache"),
    EM_LLVM_ROOT: bin,
    EM_NODE_JS: join(bin, "node"),
    EM_BINARYEN_ROOT: await environment("binaryen"),
    EMSDK_PYTHON: join(bin, "python3"),
  };
  if (!existsSync(env.EM_CONFIG)) writeFileSync(env.EM_CONFIG, "");
  return {
    prefix,
    nativePrefixes: `${prefix};${await environment("unicode")}`,
    emscripten,
    run: (program, args, options) =>
      run(program, args, { ...options, env: { ...env, ...options?.env } }),
  };
}
