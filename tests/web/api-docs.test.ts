import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as netling from "netling";
import { expect, test } from "vitest";
import { distDir, root } from "../../tools/setup/paths.ts";
import { runScript } from "../support/engine.ts";

const page = readFileSync(join(root, "docs/api.md"), "utf8");

test("the examples of docs/api.md run, and print what they say", async () => {
  const program = [...page.matchAll(/^```js\n(.*?)^```$/gms)].map(([, code]) => code).join("\n");
  const printed = await runScript(program, { cwd: join(distDir, "data") });
  expect(printed).toMatch(/^Adelie \{/m);
  expect(printed).toMatch(/^done 4000$/m);
  expect(printed).toMatch(/^unknown-column .*"species"/m);
});

test("docs/api.md names every export and error code", () => {
  const errors = readFileSync(join(root, "bindings/types/errors.ts"), "utf8");
  const codes = [...errors.matchAll(/\| "([a-z-]+)"/g)].map(([, code]) => `\`${code}\``);
  expect(codes.length).toBeGreaterThan(10);
  expect([...Object.keys(netling), ...codes].filter((name) => !page.includes(name))).toEqual([]);
});
