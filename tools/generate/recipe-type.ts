import type { Schema } from "../../web/elements/shared/schema.ts";
import { docComment, formatted } from "./source.ts";

function comment({ description, default: usual }: Schema): string {
  const shown = usual === undefined || typeof usual === "object" ? "" : JSON.stringify(usual);
  return docComment([description, shown && `Default: ${shown}.`].filter(Boolean).join(" "));
}

function members({ properties = {}, required = [] }: Schema): string {
  const lines = Object.entries(properties).map(([name, schema]) => {
    const needed = "const" in schema || (required.includes(name) && !("default" in schema));
    return `${comment(schema)}${name}${needed ? "" : "?"}: ${typeOf(schema)};`;
  });
  return `{\n${lines.join("\n")}\n}`;
}

function typeOf(schema: Schema): string {
  if (schema.$ref) return "Layer";
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return choices.map(typeOf).join(" | ");
  const values = "const" in schema ? [schema.const] : schema.enum;
  if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
  if (schema.examples && schema.type === "string") return typeOf({ enum: schema.examples });
  if (schema.type === "integer") return "number";
  if (schema.type === "array") return `(${schema.items ? typeOf(schema.items) : "unknown"})[]`;
  if (schema.type !== "object" && !schema.properties) return schema.type ?? "unknown";
  const others = schema.additionalProperties;
  return typeof others === "object" ? `Record<string, ${typeOf(others)}>` : members(schema);
}

/** The text of bindings/types/recipe.ts for the core's schema. */
export function recipeTypeSource(schema: Schema): string {
  const layers = schema.properties?.layers;
  const named = { ...schema.properties, layers: { ...layers, items: { type: "Layer" } } };
  const source = `// Generated from the core's recipe schema by \`npm run generate\`.

/** One of a recipe's layers. */
export type Layer = ${typeOf(layers?.items ?? {})};

/** Describes a run completely. Everything but a table's \`target\` has a default. */
export interface Recipe ${members({ properties: named })}
`;
  return formatted(source);
}
