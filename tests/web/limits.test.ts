// Each limit of docs/limits.md is enforced in a process with too little memory to do the work.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { configureEngine, engineInfo } from "netling";
import { beforeAll, describe, expect, test } from "vitest";
import { type Attempt, type Caps, underCaps } from "../support/capped.ts";
import { temporaryFolder } from "../support/command.ts";
import { writeOversized } from "../support/oversized.ts";

const folder = temporaryFolder();
/** Any one of the refusals takes a small part of these seconds. */
const caps: Caps = { megabytes: 250, coreMegabytes: 96, seconds: 10 };

/** An attempt that calls a function of the API with these arguments. */
function call(name: string, ...values: unknown[]): Attempt {
  return new Function("api", `return api.${name}(...${JSON.stringify(values)})`) as Attempt;
}
const load = (file: string) => call("loadData", file);
const onTable = (file: string, recipe: object) => call("train", file, { target: "y", ...recipe });
const layers = (...hidden: object[]) => [
  ...hidden,
  { type: "dense", units: 1, activation: "sigmoid" },
];
const dense = (...sizes: number[]) => ({
  layers: layers(...sizes.map((units) => ({ type: "dense", units }))),
});
const conv = (...each: object[]) =>
  call(
    "train",
    { images: "images.idx", labels: "labels.txt" },
    { layers: layers(...each.map((one) => ({ type: "conv2d", ...one }))) },
  );

/** By the start of the limit's row in the manual. A refusal must name that row's number. */
const refusals: Record<string, Attempt[]> = {
  "A file": [
    ...["large.csv", "joined.gz", "large.zip", "overflow.zip"].map(load),
    ...["overflow.idx", "overflow-64.idx", "overflow.npy", "overflow-64.npy"].map(load),
    call("loadModel", "large.csv"),
  ],
  "A recipe": [(api) => api.train("small.csv", `[${"1,".repeat(1e7)}1]`)],
  Rows: [load("rows.idx")],
  Columns: [
    load("columns.csv"),
    load("columns.json"),
    (api) => api.loadData({ x: new Float32Array(1), y: new Float32Array(1e6), shape: [1] }),
  ],
  Cells: [load("sparse.json"), load("corner.xlsx")],
  Classes: [
    onTable("classes.csv", {}),
    (api) => api.loadData({ x: new Float32Array(1), y: Int32Array.of(2 ** 31 - 1), shape: [1] }),
  ],
  Categories: [
    (api) =>
      api.train(
        Array.from({ length: 40_000 }, (_, row) => ({ kind: `k${row}`, y: row % 2 })),
        {
          target: "y",
          columns: { kind: { encode: "oneHot", minCount: 1, maxCategories: 50_000 } },
        },
      ),
  ],
  "Embedded categories": [onTable("small.csv", { columns: { c0: { maxCategories: 2 ** 32 } } })],
  Terms: [onTable("small.csv", { columns: { c0: { type: "text", maxTerms: 2 ** 32 } } })],
  "Numbers in one": [onTable("small.csv", { columns: { c0: { type: "text", width: 257 } } })],
  Members: [onTable("small.csv", { members: 65 })],
  Inputs: [onTable("inputs.csv", { derived: ["product"] })],
  "Different characters in": [
    async (api) => {
      const text = String.fromCodePoint(...Array.from({ length: 2001 }, (_, at) => 0x4e00 + at));
      return (await api.loadData({ text })).pairs();
    },
  ],
  Steps: [
    (api) =>
      api.train(
        { x: new Float32Array(2 * 4097 * 4), y: Int32Array.of(0, 1), shape: [4097, 4] },
        {
          layers: [
            { type: "attention", heads: 1 },
            { type: "timePool" },
            { type: "dense", units: 1, activation: "sigmoid" },
          ],
        },
      ),
  ],
  Context: [call("train", { text: "abc" }, { context: 4097 })],
  Generated: [
    async (api) => (await api.createRun({ text: "abc" }, {})).generate("", { length: 2 ** 32 }),
  ],
  "Pixels of one picture": [load("vast.png")],
  "Pixels along": [load("long.png")],
  Nesting: [
    load("deep.json"),
    call("loadModel", "deep.safetensors"),
    (api) => api.train("small.csv", "[".repeat(1e6)),
  ],
  Keys: [(api) => api.train("small.csv", `{${'"a":1,'.repeat(1e6)}}`)],
  Bytes: [load("name.json")],
  Layers: [onTable("small.csv", dense(...Array(101).fill(2)))],
  Changes: [onTable("small.csv", { earlierSettings: Array(1001).fill({ until: 1, l1: 0 }) })],
  Parameters: [
    onTable("small.csv", dense(65536, 65536)),
    onTable("small.csv", dense(...Array(10).fill(2000))),
    conv({ filters: 4096, kernel: 16 }, { filters: 4096, kernel: 16, padding: 8 }), // 2³² weights
    (api) => api.loadData({ x: new Float32Array(1), shape: [65536, 65536, 1] }),
  ],
  "Working memory": [
    onTable("encoded.csv", { derived: ["product"], ...dense() }),
    onTable("small.csv", { ...dense(100_000), batchSize: 2048 }),
  ],
  Connections: [
    async (api) => {
      const layers = [800, 800, 1].map((units) => ({ type: "dense" as const, units }));
      return (await api.createRun("small.csv", { target: "y", layers })).neurons();
    },
    async (api) => {
      const layers = [100, 100, 1].map((units) => ({ type: "dense" as const, units }));
      const run = await api.createRun("small.csv", { target: "y", layers });
      return run.trace({ rows: Array(1000).fill(0) });
    },
  ],
  "Points along": [
    async (api) => {
      const run = await api.createRun("small.csv", {
        target: "y",
        layers: [{ type: "dense", units: 1 }],
      });
      const y = { to: "y1", min: 0, max: 1 };
      return run.landscape({ x: { ...y, from: "x1" }, y, size: 257 });
    },
  ],
};

/** Sizes that cannot be true, or whose bytes 32 bits cannot count. */
const impossible: [Attempt, RegExp][] = [
  [load("wrapped-around.gz"), /^bad-data: .*too large to state its size/],
  [call("loadModel", "overflow.safetensors"), /^bad-model: .*do not fit its shape/],
  [call("loadModel", "overflow-64.safetensors"), /^bad-model: .*do not fit its shape/],
  [onTable("small.csv", dense(2 ** 32 + 1)), /^bad-recipe: layers\[0]\.units/],
  [conv({ filters: 4096, kernel: 1, padding: 256 }), /^over-limit: layers\[0]: .*528×528×4096/],
  [conv({ kernel: 2 ** 32 + 1 }), /^bad-recipe: layers\[0]\.kernel/],
  [conv({ padding: 2 ** 31 }), /^bad-recipe: layers\[0]\.padding/],
];

const manual = readFileSync(new URL("../../docs/limits.md", import.meta.url), "utf8");
const limits = [...manual.matchAll(/^\| (.*) \| ([\d,]+).* \|$/gm)].map(
  ([, what = "", number = ""]) => ({
    what,
    number: Number(number.replaceAll(",", "")),
  }),
);

// Other systems do not enforce `ulimit -d`.
describe.runIf(process.platform === "linux")("under caps on memory and time", () => {
  beforeAll(() => writeOversized(folder));

  test("the caps stop work that is within the limits", async () => {
    const outcomes = await underCaps(folder, caps, [
      onTable("small.csv", { epochs: 1 }),
      onTable("small.csv", dense(3000, 3000)),
      async () => new ArrayBuffer(400e6),
    ]);
    expect(outcomes).toEqual([
      "accepted",
      expect.stringMatching(/^out-of-memory/),
      expect.stringMatching(/allocation failed/),
    ]);
    const endless = onTable("small.csv", { epochs: 1e9 });
    await expect(underCaps(folder, { ...caps, seconds: 1 }, [endless])).rejects.toMatchObject({
      signal: expect.stringMatching(/SIGKILL|SIGXCPU/),
    });
  });

  test.each(limits.filter(({ what }) => !what.includes("not refused")))(
    "$what",
    async ({ what, number }) => {
      const attempts =
        Object.entries(refusals).find(([start]) => what.startsWith(start))?.[1] ?? [];
      expect(attempts).not.toEqual([]);
      for (const outcome of await underCaps(folder, caps, attempts)) {
        expect
          .soft(outcome)
          .toMatch(
            new RegExp(
              `^(over-limit|bad-recipe|bad-model): .*\\b(${number}|${number * 2 ** 20})\\b`,
            ),
          );
      }
    },
  );

  test("more threads than the limit are not used", async () => {
    configureEngine({ threads: 1000 });
    const { threads } = await engineInfo();
    expect(threads).toBe(limits.find(({ what }) => what.startsWith("Threads"))?.number);
  });

  test("impossible sizes", async () => {
    const outcomes = await underCaps(
      folder,
      caps,
      impossible.map(([attempt]) => attempt),
    );
    expect(outcomes).toEqual(impossible.map(([, message]) => expect.stringMatching(message)));
  });

  // The core has no room for CSV, and room for JSON's text but not for a table of it.
  test.each([
    ["CSV", "a\n", "1\n", 20_000_001, "", "rows"],
    [
      "CSV with quotes",
      `${[..."abcdefghijklmnopqrst"]}\n`,
      `"1"${",1".repeat(19)}\n`,
      3_200_001,
      "",
      "cells",
    ],
    ["JSON Lines", "", "[1]\n", 20_000_001, "", "rows"],
    ["JSON in an object", '{"data":[', "[1],", 20_000_000, "[1]]}", "rows"],
  ])("%s with one row too many", async (format, start, row, count, end, what) => {
    const file = join(folder, "long");
    writeFileSync(
      file,
      Buffer.concat([Buffer.from(start), Buffer.alloc(row.length * count, row), Buffer.from(end)]),
    );
    const coreMegabytes = format.startsWith("CSV") ? 40 : 112;
    const outcomes = await underCaps(folder, { ...caps, megabytes: 350, coreMegabytes }, [
      load("long"),
    ]);
    rmSync(file);
    expect(outcomes[0]).toMatch(new RegExp(`^over-limit: .* ${what},`));
  });
});
