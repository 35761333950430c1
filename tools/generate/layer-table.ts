import { type Schema, variants } from "../../web/elements/shared/schema.ts";
import { Failure } from "../setup/process.ts";

const code = (value: unknown) => `\`${value}\``;

function setting([name, { default: usual, enum: choices = [] }]: [string, Schema]): string {
  const others = choices.filter((choice) => choice !== usual).map((c) => JSON.stringify(c));
  return [
    code(name),
    JSON.stringify(usual),
    others.length > 0 && `(${usual === undefined ? "" : "or "}${others.join(", ")})`,
  ]
    .filter(Boolean)
    .join(" ");
}

function row([type, { description, properties = {} }]: [string, Schema]): string {
  const settings = Object.entries(properties).filter(([name]) => name !== "type");
  const cells = [code(type), description, settings.map(setting).join(", ")];
  return `| ${cells.join(" | ")} |\n`;
}

/** `page` with the table that follows its marker written anew. */
export function withLayerTable(schema: Schema, page: string): string {
  const table = /(?<=^<!-- `npm run generate` writes this table\. -->\n\n)(\|.*\n)+/m;
  if (!table.test(page)) throw new Failure("docs/recipe.md has lost its marked table of layers.");
  const heading = "| `type` | What it does | Settings, with defaults |\n|---|---|---|\n";
  const rows = [...variants(schema.properties?.layers?.items)].map(row);
  return page.replace(table, () => heading + rows.join(""));
}
