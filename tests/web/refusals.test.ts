// A refusal about a setting names it in `path`, and one that gives advice has that in `remedy`.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { loadData, loadPreset, plan, type Recipe, recipeSchema } from "netling";
import { expect, test } from "vitest";
import { root } from "../../tools/setup/paths.ts";
import { refusal, sampleRows } from "../support/engine.ts";

const rows = await loadData(sampleRows());
const planning = (recipe: object) => () => plan(rows, { target: "side", ...recipe } as Recipe);
const reading = (text: string, options?: object) => () => loadData(new Blob([text]), options);
const dense = { type: "dense", units: 1 };
const dates = Array.from({ length: 40 }, (_, row) => `0${1 + (row % 9)}/02/2024,${row % 2}`);

test.each<[path: string, remedy: string | undefined, refused: () => Promise<unknown>]>([
  ["target", 'Did you mean "side"?', planning({ target: "sides" })],
  ["epoch", 'Did you mean "epochs"?', planning({ epoch: 3 })],
  ["layers[1].units", undefined, planning({ layers: [dense, { ...dense, units: 0 }] })],
  ["layers[0]", "Add a dense layer after it.", planning({ layers: [{ type: "dropout" }] })],
  ["columns.side", "Remove this entry.", planning({ columns: { side: "raw" } })],
  ["split", "Make them smaller.", planning({ split: { validation: 0.5, test: 0.5 } })],
  [
    "recipe:2",
    "Look there for a missing or extra comma, quote or bracket.",
    () => plan(rows, '{\n"a" 1\n}'),
  ],
  [
    "options.header",
    "If that line is a row, set header to false.",
    reading("a,b\n", { header: true }),
  ],
  ["options.decimal", 'Did you mean "."?', reading("a,b\n1,2", { decimal: ";" })],
  [
    "options.encoding",
    "Use a label such as utf-8, windows-1250 or shift_jis.",
    reading("a,b\n1,2", { encoding: "morse" }),
  ],
  [
    "options.dateOrder",
    'Set the date order (dateOrder) to "dmy", "mdy" or "ymd".',
    () => plan(new Blob([["day,y", ...dates].join("\n")]), { target: "y" }),
  ],
  ["options.noise", undefined, () => loadPreset("moons", { noise: 2 })],
])("a refusal has the path %s and its remedy", async (path, remedy, refused) => {
  const error = await refusal(refused());
  expect({ path: error.path, remedy: error.remedy }).toEqual({ path, remedy });
  expect(error.message.endsWith(remedy ? `. ${remedy}` : ".")).toBe(true);
});

test("each setting is the path of its own wrong value, and starts the message", async () => {
  const keys = Object.keys((await recipeSchema()).properties ?? {});
  expect(keys).toContain("batchSize");
  for (const key of keys) {
    const { path = "", message } = await refusal(planning({ [key]: [[null]] })());
    expect([path.replace(/\[0\]/g, ""), message.startsWith(`${path}: `)]).toEqual([key, true]);
  }
});

/** The text of each argument of the call whose bracket opens at `start`. */
function argumentsAt(source: string, start: number): string[] {
  const marks = /R"\(.*?\)"|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`|[(){}[\],]/gs;
  const found: string[] = [];
  let [depth, from] = [0, start + 1];
  marks.lastIndex = start;
  for (const { 0: mark, index } of source.matchAll(marks)) {
    if (/^[({[]$/.test(mark)) depth++;
    if (/^[)}\]]$/.test(mark)) depth--;
    if (depth > 1 || (depth === 1 && mark !== ",")) continue;
    found.push(source.slice(from, index).trim());
    from = index + 1;
    if (depth === 0) break;
  }
  return found;
}

/** Every place in the sources that makes an error. */
const calls = ["core", "bindings", "web/engine", "web/elements"]
  .flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true }).map((file) => `${folder}/${file}`),
  )
  .filter((file) => /\.(cpp|ts)$/.test(file))
  .flatMap((file) => {
    const source = readFileSync(join(root, file), "utf8");
    const makers = /\b(refuse|refuse_at|refusal|wrongOption|mistake|(?:Netling)?Error)\(/g;
    return Array.from(source.matchAll(makers), ({ 0: call, 1: name, index }) => {
      const given = argumentsAt(source, index + call.length - 1);
      const isFirst = name === "mistake" || given.length === 1 || given[0]?.startsWith("{");
      const problem = given[name === "refuse_at" ? 2 : isFirst ? 0 : 1] ?? "";
      const place = `${file}:${source.slice(0, index).split("\n").length}`;
      return { place, name, given, problem: problem.replace(/["`](\s*[,+])?\s*["`]/g, "") };
    });
  });

test("no refusal in the sources has advice outside its remedy", () => {
  const verbs =
    "Add Ask Check Choose Convert Copy Export Fill For Give If Keep Leave List Look Make Move Name " +
    "Open Put Read Remove Resume Save Scale Set Swap To Trace Try Unpack Update Use Write";
  const advice = new RegExp(`\\. (${verbs.replaceAll(" ", "|")}) |suggest\\(`);
  expect(calls.length).toBeGreaterThan(200);
  expect(calls.filter(({ problem }) => advice.test(problem)).map(({ place }) => place)).toEqual([]);
});

test("no refusal of a recipe in the sources lacks a path", () => {
  const pathless = calls.filter(
    ({ name, given, problem }) =>
      (/^(code::bad_recipe|"bad-recipe")$/.test(given[0] ?? "") &&
        name !== "refuse_at" &&
        !given[3]) ||
      (name === "refuse" && /^\{("[\w.]+|\w+, "[\w.]*): /.test(problem)),
  );
  expect(pathless.map(({ place }) => place)).toEqual([]);
});
