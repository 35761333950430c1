import { readFileSync } from "node:fs";
import { join } from "node:path";
import { recipeSchema } from "netling";
import { expect, test } from "vitest";
import { generated } from "../../tools/generate.ts";
import { root } from "../../tools/setup/paths.ts";

test.each(Object.entries(generated))("%s follows from the schema", async (path, write) => {
  const text = readFileSync(join(root, path), "utf8");
  expect(text, "Run `npm run generate`").toBe(write(await recipeSchema(), text));
});
