// The modules and parameters that a network holds, placed so that its state_dict has the model
// file's names.

import type { Use } from "./helpers.ts";
import { list } from "./operations.ts";

interface Part {
  /** The Python that makes it, unless it only holds others. */
  source?: string;
  /** The parameters that `source` brings. */
  brings: string[];
  isParameter?: boolean;
  parts: Map<string, Part>;
}

export const indented = (lines: string[]) => lines.map((line) => line && `    ${line}`);

/** `lines`, with `before` at their start and `after` at their end. */
function within(before: string, lines: string[], after: string): string[] {
  return `${before}${lines.join("\n")}${after}`.split("\n");
}

/** A path is a name in the model file, or the start of one: `layers.1.layers.0`. */
export class Modules {
  readonly #root: Part = { brings: [], parts: new Map() };

  constructor(private readonly use: Use) {}

  /** Gives the Python that names the module, or nothing if another has its place. */
  addModule(path: string, source: string, brings: string[]): string | undefined {
    const part = this.#at(path);
    if (part.source !== undefined && part.source !== source) return undefined;
    Object.assign(part, { source, brings });
    return Modules.#named(path);
  }

  addParameter(path: string, shape: number[]): string {
    const source = `nn.Parameter(torch.zeros(${list(shape)}))`;
    Object.assign(this.#at(path), { source, isParameter: true });
    return Modules.#named(path);
  }

  /** The lines of `__init__` that make them all. */
  lines(): string[] {
    return [...this.#root.parts].flatMap(([name, part]) =>
      within(`self.${name} = `, this.#make(part), ""),
    );
  }

  static #named(path: string): string {
    return `self.${path.replace(/\.(\d+)/g, "[$1]")}`;
  }

  #at(path: string): Part {
    return path.split(".").reduce(({ parts }, name) => {
      if (!parts.has(name)) parts.set(name, { brings: [], parts: new Map() });
      return parts.get(name) as Part;
    }, this.#root);
  }

  #make({ source, brings, parts }: Part): string[] {
    const others = [...parts].filter(([name]) => !brings.includes(name));
    if (others.length === 0) return [source ?? "nn.Identity()"];
    if (others.every(([name]) => /^\d+$/.test(name))) return this.#makeList(parts);
    const named = others.map(([name, part]) => within(`${name}=`, this.#make(part), ","));
    const values = [...(source ? [`${source},`] : []), ...named.flat()];
    return [`${this.use("block")}(`, ...indented(values), ")"];
  }

  /** A layer that does nothing keeps its place in the list. */
  #makeList(parts: Map<string, Part>): string[] {
    const length = Math.max(...[...parts.keys()].map(Number)) + 1;
    const items = Array.from({ length }, (_, at) => {
      const part = parts.get(String(at)) ?? { brings: [], parts: new Map() };
      return within("", this.#make(part), ",");
    });
    const hasParameters = [...parts.values()].some(({ isParameter }) => isParameter);
    return [`nn.${hasParameters ? "Parameter" : "Module"}List([`, ...indented(items.flat()), "])"];
  }
}
