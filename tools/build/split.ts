// Cuts a binary in two, so that a page with a toy problem downloads only what it calls. The toy
// presets run on an instrumented copy, and wasm-split moves every function that they never called
// to a second file. web/engine/worker/rest.ts loads that one when it is first needed.
import { createHash } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import type { Core, Failure as Refusal } from "../../bindings/core.d.ts";
import { definitions } from "../../datasets/presets.ts";
import { Failure, run } from "../setup/process.ts";
import { environment } from "../setup/toolchain.ts";

/** Not reference types: with those, wasm-split would add a second table, and a jump to each call. */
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

/** What the worker and the views of a toy preset ask of the core, whatever a reader clicks. */
function playToys(core: Core): void {
  const ids: number[] = [];
  core.fileLimit();
  for (const { name, kind, source, recipe, size = 0, noise = 0 } of definitions) {
    if (kind !== "toy") continue;
    const [data, run] = [ids.length + 1, ids.length + 2];
    ids.push(data, run);
    const rows = JSON.stringify(source({ files: {} as never, size, noise, seed: 1 }).data);
    core.usage();
    const text = new TextEncoder().encode(rows);
    core.addText(data, text, text.length);
    core.holdTable(data, {}, () => {});
    const [x, y] = core.describeData(data).columns.map((column) => column.name);
    const side = (column = "") => ({ column, min: -1, max: 1 });
    // Rows that a reader types in are read for the model's columns.
    const scored = { header: undefined, modelColumns: [x, y] };
    core.addText(data, text, text.length);
    core.holdTable(data, scored, () => {});
    core.readRows(data, [0, 1]);
    // One run has a pool, as on an isolated page. It is too small to start a thread.
    const threads = name === "xor" ? 2 : 1;
    core.holdRun(run, JSON.stringify(recipe), { data, threads, watched: true }, undefined);

    for (const steps of [0, 1, Infinity]) {
      core.advance(run, steps, 10);
      const views = ["recipe", "signature", "rows", "progress", "history", "neurons"] as const;
      for (const view of [...views, "headline", "threshold", "tensors", "runReport"] as const)
        core[view](run);
      core.scores(run, "train", {});
      core.outcomes(run, "train", { limit: 100 });
      core.predict(run, data);
      for (const size of [25, 64])
        core.surface(run, { x: side(x), y: side(y), size, neurons: true });
    }
    // A replay meets the first change on its way, and starts with the second.
    for (const settings of [{ learningRate: 0.1 }, { l2: 0.001 }]) {
      core.replay(run);
      core.advance(run, 2, 10);
      core.set(run, settings);
      if ("learningRate" in settings) core.advance(run, 1, 10);
    }
    core.replay(run);
    core.reseed(run, undefined, true);
    core.setWeight(run, "x1", core.neurons(run)[1]?.neurons[0]?.id ?? "", 1);
    core.setBias(run, "y1", 1);
    core.runReport(run);
  }
  // Held together and freed out of order, as on a page with many trainers: that rebalances a map.
  for (const id of ids.sort((a, b) => (a % 5) - (b % 5))) core.release(id);
}

/** Plays the toys on an instrumented binary, and gives the record of which functions ran. */
async function profile(wasm: Buffer<ArrayBuffer>, glue: string): Promise<Uint8Array> {
  if (!WebAssembly.validate(wasm)) setFlagsFromString("--experimental-wasm-relaxed-simd"); // Node 20
  let exports: WebAssembly.Exports = {};
  let memory: unknown;
  const core = await (await import(glue)).default({
    instantiateWasm(imports: WebAssembly.Imports, done: (instance: unknown) => void) {
      const instance = new WebAssembly.Instance(new WebAssembly.Module(wasm), imports);
      exports = instance.exports;
      // A binary with threads imports its memory.
      const everything = [exports, ...Object.values(imports)].flatMap(Object.values);
      memory = everything.find((value) => value instanceof WebAssembly.Memory);
      done(instance);
    },
  });
  const checked =
    (name: string) =>
    (...values: unknown[]) => {
      const result: Partial<Refusal> | undefined = core[name](...values);
      if (result?.failure) throw new Failure(`A toy preset fails: ${result.failure.message}`);
      return result;
    };
  playToys(new Proxy({} as Core, { get: (_, name: string) => checked(name) }));

  const page = 1 << 16;
  const start = (memory as WebAssembly.Memory).grow(1) * page;
  const length = (exports.__write_profile as CallableFunction)(start, page);
  return new Uint8Array((memory as WebAssembly.Memory).buffer, start, length);
}

/** Writes `${to}.wasm` and `${to}-rest.wasm` from `${from}.wasm`, whose loader is `${from}.js`. */
export async function splitBinary(from: string, to: string): Promise<void> {
  const binaryen = join(await environment("binaryen"), "bin");
  const scratch = mkdtempSync(join(tmpdir(), "netling-split-"));
  const sorted = join(scratch, "sorted.wasm");
  const instrumented = join(scratch, "instrumented.wasm");
  const glue = join(scratch, "glue.mjs");
  const record = join(scratch, "profile");
  const split = (...args: string[]) =>
    run(join(binaryen, "wasm-split"), [...features, sorted, ...args]);
  try {
    // A template's instances then lie side by side, where gzip finds what they share.
    const sorting = [`${from}.wasm`, "--reorder-functions-by-name", "-o", sorted];
    await run(join(binaryen, "wasm-opt"), [...features, ...sorting]);
    await split("--instrument", "-o", instrumented);
    writeFileSync(glue, readFileSync(`${from}.js`));
    const calls = await profile(readFileSync(instrumented), glue);
    writeFileSync(record, calls);
    // The halves import from one another under this name, so those of two builds never link.
    const name = createHash("sha256").update(readFileSync(`${from}.wasm`));
    const pair = name.update(calls.map(Math.sign)).digest("hex").slice(0, 6);
    await split(
      ...["--profile", record, "-o1", `${to}.wasm`, "-o2", `${to}-rest.wasm`],
      ...[`--placeholder-namespace=${pair}`, `--import-namespace=${pair}`],
    );
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
