// The workers of one page: a home worker that holds everything, and helpers for parallel work.

import { scriptFiles } from "../assets.ts";
import { compile } from "../compile.ts";
import type { NetlingError } from "../errors.ts";
import type { BinaryFiles, Setup } from "../protocol.ts";
import type { EngineInfo, EngineOptions } from "../types/run.ts";
import { checkOptions } from "./arguments.ts";
import {
  type Binary,
  chooseBinary,
  cores,
  filesOf,
  leanFilesOf,
  withoutThreads,
} from "./binary.ts";
import { Connection, connections } from "./connection.ts";

/** Each helper has its own copy of the data, so their number is bounded on any machine. */
const mostHelpers = 7;

interface Engine {
  binary: Binary;
  home: Connection;
}

let options: EngineOptions = {};
let current: Promise<Engine> | undefined;
let helpers = 0;
/** Compiled binaries by address, so that a restart downloads and compiles nothing again. */
const modules = new Map<string, WebAssembly.Module>();

export const engineOptions = () => options;

async function launch(
  binary: Binary,
  { wasm, glue, threads, full }: BinaryFiles & Pick<Setup, "full"> = filesOf(binary),
): Promise<Engine> {
  const { worker, ...readers } = scriptFiles();
  const home = new Connection(worker);
  try {
    // The worker boots and fetches its script while the binary downloads.
    const [module] = await Promise.all([
      modules.get(wasm) ?? compile(wasm),
      home.ask((service) => service.preload(glue)),
    ]);
    modules.set(wasm, module);
    await home.start({ binary: { module, glue, threads }, full, readers });
    return { binary, home };
  } catch (error) {
    home.close();
    throw error;
  }
}

async function launchBest(forToy: boolean): Promise<Engine> {
  const asked = options;
  const best = chooseBinary(asked);
  if (forToy) return launch(best, leanFilesOf(best));
  return launch(best).catch((error: NetlingError) => {
    if (best.threads === 1 || options !== asked) throw error;
    return launch(withoutThreads(options, error.message));
  });
}

/** The running engine. It starts at the first use, and again after a failure. */
async function engine(forToy = false): Promise<Engine> {
  current ??= launchBest(forToy);
  const asked = current;
  try {
    const running = await asked;
    if (!running.home.failure) return running;
  } catch (error) {
    if (current === asked) current = undefined;
    throw error;
  }
  if (current === asked) current = undefined;
  return engine(forToy);
}

/** Starts the engine on a lean binary, unless it is running. */
export async function startForToy(): Promise<void> {
  await engine(true);
}

export async function homeWorker(): Promise<Connection> {
  return (await engine()).home;
}

export async function hasThreads(): Promise<boolean> {
  return (await engineInfo()).threads > 1;
}

/** Starts up to `count` more workers, as far as cores are free. The caller closes them. */
export async function startHelpers(count: number, work: (helper: Connection) => void) {
  const { home } = await engine();
  const { binary, readers } = await home.ask((service) => service.fullSetup());
  const most = Math.min((options.threads ?? cores()) - 1, mostHelpers);
  const started: Connection[] = [];
  try {
    for (; started.length < count && helpers < most; helpers++) {
      const helper = new Connection(scriptFiles().worker);
      started.push(helper);
      helper.start({ binary: { ...binary, threads: 1 }, readers }).then(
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
  const { binary: chosen, home } = await engine();
  const { mostThreads, threadsFailure, ...usage } = await home.ask((service) => service.usage());
  const binary = threadsFailure ? withoutThreads(options, threadsFailure) : chosen;
  return { ...binary, ...usage, threads: Math.min(binary.threads, mostThreads) };
}

/**
 * Stops the workers, and sets what the next ones may use. Data and models stay usable; runs fail.
 * Without options the engine chooses again.
 */
export function configureEngine(next: EngineOptions = {}): void {
  checkOptions(next, ["simd", "threads", "hub", "downloadBases"]);
  options = { ...next };
  current = undefined;
  for (const connection of connections) connection.close();
}
