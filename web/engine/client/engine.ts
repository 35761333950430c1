// The workers of one page: a home worker that holds everything, and helpers for parallel work.

import { scriptFiles } from "../assets.ts";
import { compile } from "../compile.ts";
import type { NetlingError } from "../errors.ts";
import type { Setup } from "../protocol.ts";
import type { EngineInfo, EngineOptions } from "../types/run.ts";
import { checkOptions } from "./arguments.ts";
import { type Binary, chooseBinary, cores, filesOf } from "./binary.ts";
import { Connection, connections } from "./connection.ts";

/** Each helper has its own copy of the data, so their number is bounded on any machine. */
const mostHelpers = 7;

interface Engine {
  binary: Binary;
  setup: Setup;
  home: Connection;
}

let options: EngineOptions = {};
let current: Promise<Engine> | undefined;
let helpers = 0;
/** Compiled binaries by address, so that a restart downloads and compiles nothing again. */
const modules = new Map<string, WebAssembly.Module>();

async function launch(binary: Binary): Promise<Engine> {
  const { worker, ...readers } = scriptFiles();
  const { wasm, rest, glue } = filesOf(binary);
  const home = new Connection(worker);
  try {
    // The worker boots and fetches its script while the binary downloads.
    const [module] = await Promise.all([
      modules.get(wasm) ?? compile(wasm),
      home.ask((service) => service.preload(glue)),
    ]);
    modules.set(wasm, module);
    const setup = { module, rest, readers, glue, threads: binary.threads };
    await home.start(setup);
    return { binary, setup, home };
  } catch (error) {
    home.close();
    throw error;
  }
}

async function launchBest(): Promise<Engine> {
  const asked = options;
  const best = chooseBinary(asked);
  return launch(best).catch((error: NetlingError) => {
    if (best.threads === 1 || options !== asked) throw error;
    return launch(chooseBinary(options, `the threaded binary failed: ${error.message}`));
  });
}

/** The running engine. It starts at the first use, and again after a failure. */
async function engine(): Promise<Engine> {
  current ??= launchBest();
  const asked = current;
  try {
    const running = await asked;
    if (!running.home.failure) return running;
  } catch (error) {
    if (current === asked) current = undefined;
    throw error;
  }
  if (current === asked) current = undefined;
  return engine();
}

export async function homeWorker(): Promise<Connection> {
  return (await engine()).home;
}

/** Starts up to `count` more workers, as far as cores are free. The caller closes them. */
export async function startHelpers(count: number, work: (helper: Connection) => void) {
  const { setup, home } = await engine();
  const rest = count > 0 ? await home.ask((service) => service.rest()) : setup.rest;
  const most = Math.min((options.threads ?? cores()) - 1, mostHelpers);
  const started: Connection[] = [];
  try {
    for (; started.length < count && helpers < most; helpers++) {
      const helper = new Connection(scriptFiles().worker);
      started.push(helper);
      helper.start({ ...setup, rest, threads: 1 }).then(
        () => work(helper),
        () => helper.close(),
      );
    }
  } catch {
    // The other workers do the share of one that cannot be made, or that fails to start.
  }
  const close = () => {
    helpers -= started.length;
    for (const helper of started.splice(0)) helper.close();
  };
  return { count: started.length, close };
}

/** Which binary runs and why, and the memory that it holds. Starts the engine. */
export async function engineInfo(): Promise<EngineInfo> {
  const { binary, home } = await engine();
  const { mostThreads, ...usage } = await home.ask((service) => service.usage());
  return { ...binary, ...usage, threads: Math.min(binary.threads, mostThreads) };
}

/**
 * Stops the workers, and sets what the next ones may use. Data and models stay usable; runs fail.
 * Without options the engine chooses again.
 */
export function configureEngine(next: EngineOptions = {}): void {
  checkOptions(next, ["simd", "threads"]);
  options = { ...next };
  current = undefined;
  for (const connection of connections) connection.close();
}
