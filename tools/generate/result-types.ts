// The TypeScript types of the core's results, from the C++ declarations that write their JSON
// (core/common/fields.h).
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../setup/paths.ts";
import { Failure } from "../setup/process.ts";
import { docComment, formatted } from "./source.ts";

/** Every struct with NETLING_FIELDS in these headers is written, and every enum with names. */
const headers = [
  "data/encoder.h",
  "metrics/scores.h",
  "metrics/curve.h",
  "metrics/calibration_curve.h",
  "metrics/report.h",
  "model/overview.h",
  "explanation/word_game.h",
  "explanation/explain.h",
  "explanation/dependence.h",
  "explanation/importance.h",
  "training/mutation.h",
  "training/trace.h",
  "training/progress.h",
  "training/inspection.h",
  "training/signals.h",
  "training/search.h",
  "training/procedure.h",
];

const plainTypes: Record<string, string> = {
  bool: "boolean",
  float: "number",
  double: "number",
  int: "number",
  Measure: "number",
  "std::string": "string",
  RecipeJson: "Recipe",
};

function typeOf(cpp: string): string {
  const [, outer, inner = ""] = cpp.match(/^([\w:]+)<(.+)>$/) ?? [];
  if (outer === "std::optional") return typeOf(inner);
  if (outer === "std::vector") return `${typeOf(inner)}[]`;
  if (outer === "Named") return `Record<string, ${typeOf(inner)}>`;
  return plainTypes[cpp] ?? cpp;
}

function commentOf(lines: string): string {
  return docComment(lines.replaceAll(/\s*\/\/\/\s*/g, " ").trim());
}

function interfaceOf(name: string, body: string, listed: string): string {
  const fields = [...body.matchAll(/((?: *\/\/\/.*\n)*) +([\w:<>]+) (\w+)(?:\{\}| = .+)?;\n/g)];
  const declared = fields.map((field) => field[3]).join();
  if (declared !== listed.replaceAll(/\s/g, "")) {
    throw new Failure(`NETLING_FIELDS of ${name} must list its fields in order: ${declared}`);
  }
  const lines = fields.map(([, comment = "", type = "", field = ""]) => {
    const key = field.replaceAll(/_(.)/g, (_, letter: string) => letter.toUpperCase());
    const mayBeAbsent = /^(Measure|std::optional)/.test(type);
    return `${commentOf(comment)}${key}${mayBeAbsent ? "?" : ""}: ${typeOf(type)};`;
  });
  return `export interface ${name} {\n${lines.join("\n")}\n}`;
}

function typesIn(header: string): string[] {
  const enums = header.matchAll(/names_of\((\w+) .*?\) \{\s*return "(.+?)";/g);
  const structs = header.matchAll(
    /^((?:\/\/\/.*\n)*)struct (\w+) \{\n((?: {2}.*\n)*?) {2}NETLING_FIELDS\(([^)]+)\)/gm,
  );
  return [
    ...Array.from(enums, ([, name, names = ""]) => {
      const choices = names.split(", ").map((one) => JSON.stringify(one));
      return `export type ${name} = ${choices.join(" | ")};`;
    }),
    ...Array.from(
      structs,
      ([, comment = "", name = "", body = "", listed = ""]) =>
        commentOf(comment) + interfaceOf(name, body, listed),
    ),
  ];
}

/** The text of bindings/types/results.ts. */
export function resultTypesSource(): string {
  const types = headers.flatMap((path) => typesIn(readFileSync(join(root, "core", path), "utf8")));
  return formatted(`// Generated from the core's structs by \`npm run generate\`.

import type { Recipe } from "./recipe.ts";

${types.join("\n\n")}
`);
}
