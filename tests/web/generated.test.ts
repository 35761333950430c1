import { readFileSync } from "node:fs";
import { join } from "node:path";
import { plan, type Recipe, recipeSchema } from "netling";
import { expect, test } from "vitest";
import { generated } from "../../tools/generate.ts";
import { root } from "../../tools/setup/paths.ts";
import { type Schema, starter, variants } from "../../web/elements/shared/schema.ts";
import { sampleRows, sideRecipe } from "../support/engine.ts";

test.each(Object.entries(generated))("%s follows from the schema", async (path, write) => {
  const text = readFileSync(join(root, path), "utf8");
  expect(text, "Run `npm run generate`").toBe(write(await recipeSchema(), text));
});

test("a table takes every layer that the schema does not mark for images or sequences", async () => {
  const schema: Schema = await recipeSchema();
  for (const kind of variants(schema.properties?.layers?.items).values()) {
    if (kind.images || kind.sequences) continue;
    const layers = [starter(kind), ...sideRecipe.layers] as Recipe["layers"];
    expect((await plan(sampleRows(), { ...sideRecipe, layers })).layers).toHaveLength(3);
  }
});
