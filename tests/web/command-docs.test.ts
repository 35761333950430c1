import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { distDir, root } from "../../tools/setup/paths.ts";
import { netlingIn, temporaryFolder } from "../support/command.ts";

const page = readFileSync(join(root, "docs/command.md"), "utf8");
const folder = temporaryFolder();
const netling = netlingIn(folder);

test("the examples of docs/command.md run in order", async () => {
  copyFileSync(join(distDir, "data/penguins.csv"), join(folder, "penguins.csv"));
  const examples = [...page.matchAll(/^netling (.*?)(?: > (\S+))?$/gm)];
  expect(examples.length).toBeGreaterThan(10);
  for (const [line, words = "", redirect] of examples) {
    const { status, stdout, stderr } = await netling(...words.split(" "));
    expect(status, `${line}\n${stderr}`).toBe(0);
    if (redirect) writeFileSync(join(folder, redirect), stdout);
  }
});

test.each(["inspect", "train", "predict", "explain", "generate", "export", "copy"])(
  "docs/command.md names every option of %s",
  async (command) => {
    const options = (await netling(command, "--help")).stdout.match(/(?<=^ {2})--[a-z-]+/gm);
    expect(options?.filter((option) => !page.includes(option))).toEqual([]);
  },
);
