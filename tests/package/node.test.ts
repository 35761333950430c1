import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { publint } from "publint";
import { expect, inject, test } from "vitest";
import { buildDir, filesUnder, packageProgram, root } from "../../tools/setup/paths.ts";
import { run } from "../../tools/setup/process.ts";
import { startStudio, temporaryFolder } from "../support/command.ts";
import { installInto } from "./install.ts";

const project = inject("project");
const installed = join(project, "node_modules/netling");
const [repository, gitProject] = [temporaryFolder(), temporaryFolder()];
const capture = (program: string, args: string[], cwd = project) =>
  run(program, args, { cwd, output: "capture" });

async function expectCommandTrains(cwd: string) {
  const command = join(cwd, "node_modules/.bin/netling");
  const printed = await capture(command, ["train", "--preset", "xor", "--json"], cwd);
  expect(JSON.parse(printed).train.loss).toBeLessThan(0.0139);
}

test("publint finds nothing", async () => {
  const tarball = new Uint8Array(readFileSync(inject("tarball"))).buffer;
  expect((await publint({ pack: { tarball } })).messages).toEqual([]);
});

test("the API trains, saves and predicts, and the tags import without a DOM", async () => {
  const script = `
    import "netling/elements";
    import { loadModel, loadPreset, train } from "netling";
    const { data, recipe } = await loadPreset("xor");
    const model = await loadModel(await (await train(data, recipe)).save());
    console.log((await model.predict([{ x: 1, y: 0 }, { x: 1, y: 1 }])).map((p) => p.label).join());`;
  writeFileSync(join(project, "api.js"), script);
  expect(await capture(process.execPath, ["api.js"])).toBe("1,0\n");
});

test("the command trains, and serves the studio", async () => {
  await expectCommandTrains(project);
  const { url, stop } = await startStudio(join(project, "node_modules/.bin/netling"));
  expect(await (await fetch(url).finally(stop)).status).toBe(200);
});

test("the types check strictly, with nothing else installed", async () => {
  const source = `
    import "netling/elements";
    import { type Recipe, train } from "netling";
    const recipe: Recipe = { target: "species", epochs: 3 };
    const accuracy: number | undefined = (await train("a.csv", recipe)).report.test?.accuracy;
    await document.querySelector("netling-trainer")?.play();
    document.addEventListener("netling-done", ({ detail }) => detail.train.loss < (accuracy ?? 0));
    // @ts-expect-error: a thread count is a number.
    await train("a.csv", recipe, { threads: "two" });`;
  writeFileSync(join(project, "typed.ts"), source);
  const options = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022"];
  expect(await capture(packageProgram("tsc"), [...options, "typed.ts"])).toBe("");
});

test("the manifest describes every tag", () => {
  const { customElements } = JSON.parse(readFileSync(join(installed, "package.json"), "utf8"));
  const { modules } = JSON.parse(readFileSync(join(installed, customElements), "utf8"));
  const described = modules[0].declarations.map(({ tagName }: { tagName: string }) => tagName);
  const sources = filesUnder(join(root, "web/elements")).map((file) => readFileSync(file, "utf8"));
  const defined = sources.join().match(/(?<=@define\(")[a-z-]+/g);
  expect(described.sort()).toEqual(defined?.sort());
});

test("every link and picture in the shipped manual leads to a shipped file", () => {
  const pages = filesUnder(installed).filter((file) => file.endsWith(".md"));
  const targets = pages.flatMap((page) => {
    const prose = readFileSync(page, "utf8").replace(/^ *```.*?^ *```$/gms, "");
    const links = prose.match(/(?<=\]\()(?!https?:)[^)#]+/g) ?? [];
    return links.map((link) => join(dirname(page), link));
  });
  expect(targets).toContain(join(installed, "docs/studio.png"));
  expect(targets.filter((target) => !existsSync(target))).toEqual([]);
});

test("an install from git builds the same package", async () => {
  const listed = await capture("git", ["ls-files", "-z", "-co", "--exclude-standard"], root);
  for (const path of listed.split("\0").filter((path) => path && existsSync(join(root, path)))) {
    cpSync(join(root, path), join(repository, path));
  }
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  for (const args of [
    ["init"],
    ["add", "."],
    [...author, "commit", "--no-gpg-sign", "-m", "Copy"],
  ]) {
    await capture("git", args, repository);
  }
  // Compiling the core once more would add minutes, so the install takes this checkout's binaries.
  const NETLING_WASM = process.env.NETLING_WASM ?? join(buildDir, "wasm/bindings");
  await installInto(gitProject, `git+${pathToFileURL(repository)}`, { NETLING_WASM });

  const listing = (folder: string) => filesUnder(folder).map((file) => relative(folder, file));
  expect(listing(join(gitProject, "node_modules/netling"))).toEqual(listing(installed));
  await expectCommandTrains(gitProject);
});
