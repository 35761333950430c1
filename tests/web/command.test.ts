import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  lstatSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { loadModel, type Report } from "netling";
import { beforeAll, describe, expect, test } from "vitest";
import { distDir } from "../../tools/setup/paths.ts";
import { builtCommand, netlingIn, temporaryFolder } from "../support/command.ts";
import { sampleRows } from "../support/engine.ts";

const folder = temporaryFolder();
const netling = netlingIn(folder);
const write = (name: string, bytes: string | Uint8Array) =>
  writeFileSync(join(folder, name), bytes);
const read = (name: string) => readFileSync(join(folder, name));

async function json<T = Report>(...args: string[]): Promise<T> {
  const { status, stdout, stderr } = await netling(...args);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

function csv(count: number): string {
  const lines = sampleRows(count).map(({ a, b, side }, index) => [index + 1, a, b, side].join());
  return ["id,a,b,side", ...lines, ""].join("\n");
}

const sides = ["train", "points.csv", "--target", "side"];
let report: Report;

beforeAll(async () => {
  write("points.csv", csv(200));
  write("empty.csv", "");
  write("broken.json", '{\n  "target": "side",\n}');
  write("typo.json", '{ "target": "side", "epoch": 3 }');
  write("huge.json", "{");
  truncateSync(join(folder, "huge.json"), 2 ** 32);
  write("other.csv", "a,c\n1,2\n");
  report = await json(...sides, "--out", "side.model", "--json");
  write("cut.model", read("side.model").subarray(0, -10));
});

describe("inspect", () => {
  test("gives each column's type, and why one is not used", async () => {
    expect(await json("inspect", "points.csv", "--json")).toMatchObject({
      rows: 200,
      columns: [
        { name: "id", type: "number", missing: 0, used: false, reason: expect.any(String) },
        { name: "a", type: "number", used: true },
        { name: "b" },
        { name: "side", type: "category" },
      ],
      notes: [],
    });
    expect((await netling("inspect", "points.csv")).stdout).toMatch(/^side +category +0 +2 /m);
  });

  test("obeys each override", async () => {
    write("odd.txt", "1,500\t02/03/2020\n2,250\t04/03/2020\n");
    const overrides = "--separator tab --no-header --decimal , --date-order mdy".split(" ");
    expect(await json("inspect", "odd.txt", "--json", ...overrides)).toMatchObject({
      columns: [
        { name: "column1", min: 1.5 },
        { name: "column2", min: Date.UTC(2020, 1, 3) / 86_400_000 },
      ],
    });
    expect(await json("inspect", "odd.txt", "--json", ...overrides, "--header")).toMatchObject({
      rows: 1,
    });
  });

  test("takes an encoding and a sheet", async () => {
    write("polish.csv", Buffer.from("\xb3\xb9ka,n\n1,2\n3,5\n", "latin1"));
    expect(
      await json("inspect", "polish.csv", "--json", "--encoding", "windows-1250"),
    ).toMatchObject({
      columns: [{ name: "łąka" }, { name: "n" }],
    });
    const workbook = join(import.meta.dirname, "fixtures/garden.ods");
    expect(await json("inspect", workbook, "--json", "--sheet", "1")).toMatchObject({ rows: 4 });
  });

  test("passes no control codes from a file to the terminal", async () => {
    write("escape.csv", "plain,\x1b[2Jloud\n1,2\n3,5\n");
    const { stdout } = await netling("inspect", "escape.csv");
    expect(stdout).toContain("loud");
    expect(stdout).not.toContain("\x1b");
  });
});

describe("train", () => {
  test("prints the report that the saved model holds", async () => {
    expect(report.test?.accuracy).toBeGreaterThan(0.9);
    expect((await loadModel(read("side.model"))).report).toEqual(report);
  });

  test("prints readable scores, with progress on standard error", async () => {
    const { stdout, stderr } = await netling("train", "--preset", "xor");
    expect(stdout).toMatch(/accuracy/i);
    expect(stderr).toMatch(/100% +epoch 4000\/4000/);
  });

  test("flags override the recipe, which overrides the preset", async () => {
    write("short.json", '\uFEFF{ "epochs": 7, "seed": 5 }');
    const args = ["--preset", "xor", "--recipe", "short.json", "--seed", "9", "--print-recipe"];
    expect(await json("train", ...args)).toMatchObject({
      epochs: 7,
      seed: 9,
      optimizer: { type: "sgd" },
    });
  });

  test("the effort is a flag, and one that is unknown is refused with the nearest", async () => {
    const printed = await json(...sides, "--effort", "quick", "--print-recipe");
    expect(printed).toMatchObject({ effort: "quick" });
    expect((await netling(...sides, "--effort", "quik")).stderr).toContain('Did you mean "quick"?');
  });

  test("a printed recipe trains to the same scores, also as PowerShell saves it", async () => {
    const { stdout } = await netling(...sides, "--print-recipe");
    write("printed.json", Buffer.from(`\ufeff${stdout}`, "utf16le"));
    const again = await json("train", "points.csv", "--recipe", "printed.json", "--json");
    expect(again.test).toEqual(report.test);
    expect(JSON.parse(stdout)).toEqual(report.recipe);
  });

  test("a preset's recipe is used on a file", async () => {
    write("or.csv", "x,y,label\n0,0,0\n0,1,1\n1,0,1\n1,1,1\n1,1,1\n");
    const trained = await json("train", "or.csv", "--preset", "xor", "--json");
    expect(trained).toMatchObject({ epochs: 4000, rows: { train: 5 }, train: { accuracy: 1 } });
  });

  test("takes several targets, and a separate test file", async () => {
    write("test.csv", csv(30));
    const args = "--target a --target b --test test.csv --epochs 3 --json".split(" ");
    const trained = await json("train", "points.csv", ...args);
    expect(Object.keys(trained.test?.targets ?? {})).toEqual(["a", "b"]);
    expect(trained).toMatchObject({ epochs: 3, rows: { test: 30 } });
  });

  test("--folds with --out refits, and alone does not", async () => {
    const alone = await json(...sides, "--folds", "3", "--json");
    expect(alone.folds?.each).toHaveLength(3);
    expect(alone.refit).toBeFalsy();
    const saved = await json(...sides, "--folds", "3", "--out", "all.model", "--json");
    expect(saved).toMatchObject({ refit: true, folds: alone.folds });
  });

  test("reads images with their labels", async () => {
    const [images, labels] = ["images", "labels"].map((part) =>
      join(distDir, `data/mnist-test-${part}.gz`),
    ) as [string, string];
    const files = [images, "--labels", labels, "--test", images, "--test-labels", labels];
    const trained = await json("train", ...files, "--preset", "mnist", "--json");
    expect(trained.rows).toEqual({ train: 10_000, validation: 0, test: 10_000 });
    expect(trained.test?.accuracy).toBeGreaterThan(0.85);
  });
});

describe("predict and export", () => {
  test("keeps every row and adds the answers", async () => {
    write("new.csv", "note,b,a\nfirst,0.9,0.8\nsecond,-0.7,-0.9\n");
    const { stdout } = await netling("predict", "side.model", "new.csv");
    expect(stdout.trim().split(/\r?\n/)).toEqual([
      expect.stringMatching(/^note,b,a,prediction,/),
      expect.stringMatching(/^first,0.9,0.8,above,/),
      expect.stringMatching(/^second,-0.7,-0.9,below,/),
    ]);
    await netling("predict", "side.model", "new.csv", "--out", "scored.csv");
    expect(String(read("scored.csv"))).toBe(stdout);
  });

  test("stops quietly when its reader does", async () => {
    write("many.csv", csv(20_000));
    const args = [builtCommand, "predict", "side.model", "many.csv"];
    const child = spawn(process.execPath, args, { cwd: folder });
    child.stdout.once("data", () => child.stdout.destroy());
    const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "close")]);
    expect(stderr).not.toContain("EPIPE");
    expect(status).toBe(0);
  });

  test("writes what the API exports", async () => {
    const outputs = ["--onnx", "side.onnx", "--pytorch", "side.py"];
    const { stderr } = await netling("export", "side.model", ...outputs);
    expect(stderr).toContain("holds no rows, but it does hold column names; class names;");
    const model = await loadModel(read("side.model"));
    expect(new Uint8Array(read("side.onnx"))).toEqual(await model.toOnnx());
    expect(String(read("side.py"))).toBe(await model.toPyTorch());
  });

  test("writes through a link, and leaves no temporary file", async () => {
    write("real.model", "old");
    symlinkSync("real.model", join(folder, "link.model"));
    await json(...sides, "--out", "link.model", "--json");
    expect(lstatSync(join(folder, "link.model")).isSymbolicLink()).toBe(true);
    expect(read("real.model")).toEqual(read("side.model"));
    expect(readdirSync(folder).filter((name) => name.endsWith(".tmp"))).toEqual([]);
  });
});

test.each([
  ["train nothing.csv --target side", /nothing\.csv.*no such file/],
  ["train empty.csv --target side", /empty\.csv.*empty/],
  ["train points.csv --target sides", /"sides".*"side"/],
  ["train points.csv --recipe broken.json", /broken\.json.*line 3/],
  ["train points.csv --recipe huge.json", /huge\.json.*limit of 16 MB/],
  ["train points.csv --recipe nothing.json", /nothing\.json.*no such file/],
  ["train points.csv --recipe typo.json --out side.model", /epoch: .*"epochs"/],
  ["train points.csv --target side --epochs many", /--epochs.*whole number/],
  ["train points.csv --target side --out points.csv", /points\.csv is also an input/],
  ["train points.csv --target side --out no/where.model", /no\/where\.model.*no such/],
  ["train points.csv --targt side", /--targt.*--target/],
  ["train points.csv --resume points.csv", /points\.csv.*model/],
  ["train points.csv --resume side.model", /no optimiser state/],
  ["train --preset xorr", /"xorr".*xor/],
  ["train", /Name a file/],
  ["trian", /no command "trian"/],
  ["predict cut.model points.csv", /cut\.model/],
  ["predict side.model other.csv", /"b"/],
  ["export side.model", /--onnx/],
])("`netling %s` is refused in one line, and loses nothing", async (line, message) => {
  const before = [read("points.csv"), read("side.model")];
  const { status, stdout, stderr } = await netling(...line.split(" "));
  expect(stderr).toMatch(/^netling: .*\n$/);
  expect(stderr).toMatch(message);
  expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
  expect([read("points.csv"), read("side.model")]).toEqual(before);
});

test("--missing replaces the usual marks, and the model keeps it", async () => {
  write("gaps.csv", "depth,grade\n1,NA\n-999,good\n4,poor\n?,NA\n7,good\n");
  const flags = ["--target", "grade", "--missing", "-999,?", "--out", "gaps.safetensors"];
  expect((await json("train", "gaps.csv", ...flags, "--json")).labels).toEqual([
    "good",
    "NA",
    "poor",
  ]);
  const model = await loadModel(read("gaps.safetensors"));
  expect(await model.predict([{ depth: -999 }])).toEqual(await model.predict([{ depth: null }]));
});
