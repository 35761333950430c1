import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "rolldown";
import { root } from "../setup/paths.ts";

/** The oldest browsers that have WebAssembly SIMD, module workers, `toSorted` and `color-mix`. */
export const browserTargets = ["chrome111", "firefox115", "safari16.4"];

/** Leaves the engine out of a bundle that lies one folder below dist/netling.js. */
export const sharedEngine = {
  name: "shared-engine",
  async resolveId(source, importer) {
    if (!source.endsWith("engine/index.ts")) return null;
    const isEngine =
      (await this.resolve(source, importer))?.id === join(root, "web/engine/index.ts");
    return isEngine ? { id: "../netling.js", external: true } : null;
  },
} satisfies Plugin;

/** Takes the comments and spare spaces out of `css` templates, which a minifier leaves as they are. */
export const compactStyles = {
  name: "compact-styles",
  transform: {
    filter: { id: /web\/elements\// },
    handler: (code) =>
      code.replace(/(?<=[\s[(]css`)[^`]*/g, (styles) =>
        styles
          .replace(/\/\*.*?\*\//gs, "")
          .replace(/\s+/g, " ")
          .replace(/ ?([{;,>]) ?|(:) | (})/g, "$1$2$3")
          .replaceAll(";}", "}"),
      ),
  },
} satisfies Plugin;

/** Puts a library's WebAssembly module inside the script that imports it, which stays one file. */
export const inlineWasm = {
  name: "inline-wasm",
  load: {
    filter: { id: /node_modules\/.*\.wasm$/ },
    handler(path) {
      const bytes = readFileSync(path);
      const module = new WebAssembly.Module(bytes);
      const scripts = [...new Set(WebAssembly.Module.imports(module).map((one) => one.module))];
      // A script and its module import each other, so its functions are looked up when called.
      const imports = scripts.map(
        (script, at) =>
          `"${script}": new Proxy({}, { get: (_, name) => (...all) => script${at}[name](...all) })`,
      );
      const names = WebAssembly.Module.exports(module).map(({ name }) => name);
      return `${scripts.map((script, at) => `import * as script${at} from "${script}";`).join("")}
        const bytes = Uint8Array.from(atob("${bytes.toString("base64")}"), (c) => c.charCodeAt(0));
        export const { ${names} } =
          new WebAssembly.Instance(new WebAssembly.Module(bytes), { ${imports} }).exports;`;
    },
  },
} satisfies Plugin;
