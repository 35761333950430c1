import type { ReadOptions, Recipe } from "../../engine/index.ts";
import { readOptionsIn } from "../../engine/read-options.ts";
import { formatVersion, type Generation, type Project, type Source } from "./project.ts";
import { isObject } from "./recipe.ts";

/** All that a link holds. It lies in the fragment, which browsers send to no server. */
interface Contents {
  version: number;
  recipe: Recipe;
  preset?: string;
  generation?: Generation;
  read?: ReadOptions;
  address?: string;
}

const prefix = "#link=";

export function isLink(hash: string): boolean {
  return hash.startsWith(prefix);
}

/** The fragment of a link to a project with this resolved recipe. It never holds rows. */
export function writeLink({ source }: Pick<Project, "source">, recipe: Recipe): string {
  const contents: Contents = { version: formatVersion, recipe };
  if (source.kind === "preset") {
    contents.preset = source.preset;
    contents.generation = source.generation;
  } else if (source.kind !== "model") {
    contents.read = source.read;
    contents.address = source.address;
  }
  const bytes = new TextEncoder().encode(JSON.stringify(contents));
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return prefix + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function decode(hash: string): unknown {
  try {
    const text = atob(hash.slice(prefix.length).replaceAll("-", "+").replaceAll("_", "/"));
    return JSON.parse(new TextDecoder().decode(Uint8Array.from(text, (c) => c.charCodeAt(0))));
  } catch {
    return undefined;
  }
}

/** Reads a link's fragment. The engine checks the recipe and the options when they are used. */
export function readLink(hash: string): { source: Source; recipe: Recipe } {
  const contents = decode(hash) as Contents | undefined;
  if (isObject(contents) && contents.version > formatVersion) {
    throw new Error("This link was made by a newer Netling. Open it in the studio that made it.");
  }
  if (contents?.version !== formatVersion || !isObject(contents.recipe)) {
    throw new Error("This link is damaged, perhaps cut short on its way. Ask for it again.");
  }
  const { recipe, preset, generation, read, address } = contents;
  if (typeof preset === "string") {
    const { size, noise, seed } = generation ?? {};
    return { recipe, source: { kind: "preset", preset, generation: { size, noise, seed } } };
  }
  return {
    recipe,
    source: {
      kind: "link",
      read: readOptionsIn(read ?? {}),
      address: asAddress(String(address))?.href,
    },
  };
}

/** The web address that `text` is, if it is one and nothing else. */
export function asAddress(text: string): URL | undefined {
  if (!/^https?:\/\/\S+$/i.test(text)) return undefined;
  try {
    return new URL(text);
  } catch {
    return undefined;
  }
}
