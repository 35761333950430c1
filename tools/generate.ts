import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Schema } from "../web/elements/shared/schema.ts";
import { main as build } from "./build.ts";
import { withLayerTable } from "./generate/layer-table.ts";
import { onnxWriterSource } from "./generate/onnx-writer.ts";
import { recipeTypeSource } from "./generate/recipe-type.ts";
import { resultTypesSource } from "./generate/result-types.ts";
import { distDir, root } from "./setup/paths.ts";

/** The files that follow from a schema: what each should hold, given the recipe's and its own text. */
export const generated: Record<string, (schema: Schema, text: string) => string> = {
  "bindings/types/recipe.ts": recipeTypeSource,
  "bindings/types/results.ts": resultTypesSource,
  "docs/recipe.md": withLayerTable,
  "web/engine/exports/onnx/generated/onnx.js": () => onnxWriterSource(),
  "web/engine/exports/onnx/generated/onnx.d.ts": () => onnxWriterSource({ dts: true }),
};

/** `npm run generate`: brings those files up to date with the core. */
export async function main(): Promise<void> {
  await build();
  const { recipeSchema } = await import(pathToFileURL(join(distDir, "netling.js")).href);
  const schema = await recipeSchema();
  for (const [path, write] of Object.entries(generated)) {
    const before = readFileSync(join(root, path), "utf8");
    const after = write(schema, before);
    if (after !== before) writeFileSync(join(root, path), after);
    console.error(`  ${path}: ${after === before ? "up to date" : "written"}`);
  }
}
