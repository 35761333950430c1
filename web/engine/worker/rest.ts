// Each binary comes in two files (tools/build/split.ts): what the toy problems call,
// and the rest. Until the rest is linked, the first file's table holds stand-ins for its functions.
import { checkWasm, compile } from "../compile.ts";
import { messageOf, NetlingError } from "../errors.ts";
import { node } from "../host.ts";
import type { Setup } from "../protocol.ts";

function downloadNow(address: string): Uint8Array<ArrayBuffer> {
  if (node) return node("fs").readFileSync(new URL(address));
  const request = new XMLHttpRequest();
  request.open("GET", address, false);
  request.responseType = "arraybuffer";
  request.send();
  return new Uint8Array(request.response);
}

export class Rest {
  private exports: WebAssembly.Exports = {};
  /** The name under which the two files import from one another. */
  private pair = "";
  private linked?: WebAssembly.Module;
  private loading?: Promise<WebAssembly.Module>;

  constructor(
    private readonly main: WebAssembly.Module,
    private readonly source: Setup["rest"],
  ) {}

  /** Instantiates the first file, with stand-ins for every import that `imports` lacks. */
  async instantiate(imports: WebAssembly.Imports) {
    const { main } = this;
    const standIns: WebAssembly.ModuleImports = {};
    for (const { module, name } of WebAssembly.Module.imports(main)) {
      if (module in imports) continue;
      this.pair = module;
      standIns[name] = (...values: unknown[]) => this.callLate(Number(name), values);
    }
    const instance = await WebAssembly.instantiate(main, { ...imports, [this.pair]: standIns });
    this.exports = instance.exports;
    return instance;
  }

  /** Loads the rest ahead of a call that needs it. If that fails, nothing is lost. */
  async load(): Promise<WebAssembly.Module> {
    if (this.linked) return this.linked;
    const { source } = this;
    this.loading ??= typeof source === "string" ? compile(source) : Promise.resolve(source);
    try {
      const module = await this.loading;
      await WebAssembly.instantiate(module, { [this.pair]: this.exports });
      this.linked = module;
      return module;
    } catch (error) {
      this.loading = undefined;
      throw this.failure("download-failed", error);
    }
  }

  /** For when the core is in the middle of a call, and cannot wait for a promise. */
  private loadNow(): WebAssembly.Module {
    if (this.linked) return this.linked;
    const { source } = this;
    try {
      const module =
        typeof source === "string"
          ? new WebAssembly.Module(checkWasm(source, downloadNow(source)))
          : source;
      new WebAssembly.Instance(module, { [this.pair]: this.exports });
      this.linked = module;
      return module;
    } catch (error) {
      throw this.failure("engine-failed", error); // The call is half done: the worker is spent.
    }
  }

  private callLate(index: number, values: unknown[]): unknown {
    this.loadNow();
    const table = Object.values(this.exports).find((value) => value instanceof WebAssembly.Table);
    return (table as WebAssembly.Table).get(index)(...values);
  }

  /** What bindings/link-thread.js starts a thread from. Sending it to one loads the rest. */
  forThreads() {
    const rest = { enumerable: true, get: () => this.loadNow() };
    return Object.defineProperty({ main: this.main, pair: this.pair }, "rest", rest);
  }

  private failure(code: NetlingError["code"], error: unknown): NetlingError {
    if (error instanceof NetlingError) {
      return code === "engine-failed" ? new NetlingError(code, error.message) : error;
    }
    const message = `Cannot load ${this.source}, or it is from another build: ${messageOf(error)}`;
    return new NetlingError(code, message);
  }
}
