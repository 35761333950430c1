import type { ReadOptions } from "../../bindings/types/data.ts";

export const readOptionNames = [
  "kind",
  "separator",
  "header",
  "decimal",
  "dateOrder",
  "missing",
  "encoding",
  "sheet",
  "fit",
] as const;

/** Those of some options that say how to read a file. */
export function readOptionsIn(options: ReadOptions): ReadOptions {
  return Object.fromEntries(readOptionNames.map((name) => [name, options[name] ?? undefined]));
}

/** The option `missing` from its text, in which commas part the marks. */
export function marksIn(text: string): string[] {
  return text.split(",").flatMap((mark) => mark.trim() || []);
}
