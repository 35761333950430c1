// The compiled core of this worker.
import type { Core, Failure } from "../../../bindings/core.d.ts";
import { messageOf, NetlingError } from "../errors.ts";
import { node, workerAddress } from "../host.ts";
import type { Setup } from "../protocol.ts";
import { Rest } from "./rest.ts";

export let core: Core;
export let setup: Setup;
let rest: Rest;

/** Comes before work that no toy problem does. */
export function loadRest(): Promise<WebAssembly.Module> {
  return rest.load();
}

/** How many threads work gets that asks for at most so many. */
export function threadsFor(asked = Infinity): number {
  return Math.min(asked, setup.threads);
}

/** A browser remembers a failed import for good, so each new try needs an address of its own. */
const failures = new Map<string, number>();

export async function importScript<Module>(address: string): Promise<Module> {
  const failed = failures.get(address) ?? 0;
  try {
    return await import(/* @vite-ignore */ failed ? `${address}#${failed}` : address);
  } catch (error) {
    failures.set(address, failed + 1);
    throw new NetlingError("download-failed", `Cannot load ${address}: ${messageOf(error)}`);
  }
}

type Exports = Record<string, (...values: unknown[]) => Partial<Failure> | undefined>;

function throwing(exports: Exports): Core {
  return new Proxy({} as Core, {
    get:
      (_, name: string) =>
      (...values: unknown[]) => {
        const result = (exports[name] as Exports[string])(...values);
        if (result?.failure) throw new NetlingError(result.failure.code, result.failure.message);
        return result;
      },
  });
}

export async function startCore(given: Setup): Promise<void> {
  setup = given;
  rest = new Rest(setup.module, setup.rest);
  const glue = await importScript<{ default(options: object): Promise<Exports> }>(setup.glue);
  const exports = await new Promise<Exports>((resolve, reject) => {
    const options = {
      instantiateWasm(imports: WebAssembly.Imports, done: (...values: unknown[]) => void) {
        rest
          .instantiate(imports)
          .then((instance) => done(instance, rest.forThreads()))
          .catch(reject);
      },
      // Where the threads of a threaded binary start from.
      mainScriptUrlOrBlob: node ? undefined : workerAddress(setup.glue),
    };
    glue.default(options).then(resolve, reject);
  });
  core = throwing(exports);
}

let lastOwnId = 0;

/** Lends `work` an id for an object that is needed only meanwhile. The page's ids are positive. */
export async function withOwnId<Value>(work: (id: number) => Value | Promise<Value>) {
  const id = --lastOwnId;
  try {
    return await work(id);
  } finally {
    core.release(id);
  }
}
