// Starting a compiled binary, and any other script that the worker loads on demand.
import type { Core, Failure } from "../../../bindings/core.d.ts";
import { errorFrom, messageOf, NetlingError } from "../errors.ts";
import { node, workerAddress } from "../host.ts";
import type { CompiledBinary } from "../protocol.ts";

/** A browser remembers a failed import for good, so each new try needs an address of its own. */
const failures = new Map<string, number>();

export async function importScript<Module>(address: string): Promise<Module> {
  const failed = failures.get(address) ?? 0;
  try {
    return await import(
      /* @vite-ignore */ /* webpackIgnore: true */ failed ? `${address}#${failed}` : address
    );
  } catch (error) {
    failures.set(address, failed + 1);
    throw new NetlingError("download-failed", `Cannot load ${address}: ${messageOf(error)}`);
  }
}

export type Exports = Record<string, ((...values: unknown[]) => unknown) | undefined>;

/** Gives the functions of a new instance. A lean one adds to `changing`, as boundary.h says. */
export async function instantiate({ module, glue }: CompiledBinary, changing?: string[]) {
  const loader = await importScript<{ default(options: object): Promise<Exports> }>(glue);
  return new Promise<Exports>((resolve, reject) => {
    const options = {
      changing,
      // A lean binary stops by design, and what it then throws says why.
      printErr() {},
      instantiateWasm(imports: WebAssembly.Imports, done: (...values: unknown[]) => void) {
        WebAssembly.instantiate(module, imports)
          .then((instance) => done(instance, module))
          .catch(reject);
      },
      // Where the threads of a threaded binary start from.
      mainScriptUrlOrBlob: node ? undefined : workerAddress(glue),
    };
    loader.default(options).then(resolve, reject);
  });
}

export type Call = (name: string, values: unknown[]) => unknown;

export function coreThrough(call: Call): Core {
  return new Proxy({} as Core, {
    get:
      (_, name: string) =>
      (...values: unknown[]) =>
        call(name, values),
  });
}

/** Calls the functions of a full binary, and throws the failures that they return. */
export function throwing(exports: Exports): Call {
  return (name, values) => {
    const result = (exports[name] as CallableFunction)(...values) as Partial<Failure> | undefined;
    if (result?.failure) throw errorFrom(result.failure);
    return result;
  };
}
