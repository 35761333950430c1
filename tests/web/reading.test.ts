// The readers in front of the core. The core's own tests cover the forms of a table's text.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { createRun, type DataSource, loadData, plan, train } from "netling";
import { afterAll, expect, test } from "vitest";
import { refusal } from "../support/engine.ts";
import { serve } from "../support/server.ts";

const text = "café,price,opened\nZoë’s,3.5,2020-01-31\nMüller,,2021-02-01\n€uro,1250,2022-12-24\n";
const utf8 = Buffer.from(text);
const rows = [
  { café: "Zoë’s", price: 3.5, opened: "2020-01-31" },
  { café: "Müller", price: null, opened: "2021-02-01" },
  { café: "€uro", price: 1250, opened: "2022-12-24" },
];
const utf16 = Buffer.from(`\ufeff${text}`, "utf16le");
const windows1252 = Buffer.from(text.replace("’", "\x92").replace("€", "\x80"), "latin1");

/** openpyxl wrote the workbook, NumPy's savez_compressed the arrays, and Python the Zip64 file. */
const fixture = (name: string) => new URL(`fixtures/${name}`, import.meta.url);

const site = await serve({
  routes: {
    "my%20cafes.csv": text,
    "broken.csv": (response) => {
      response.writeHead(200, { "Content-Length": 1000 }).write(text, () => response.destroy());
    },
    "huge.csv": (response) => response.writeHead(200, { "Content-Length": 2 ** 33 }).write(text),
    "stalled.csv": (response) => response.writeHead(200).write(text),
  },
});
afterAll(site.close);

test.each<[string, DataSource]>([
  ["bytes", utf8],
  ["an ArrayBuffer", new Uint8Array(utf8).buffer],
  ["a File", new File([text], "cafes.csv")],
  ["a list of one File", [new File([text], "cafes.csv")]],
  ["an address", `${site.url}my%20cafes.csv`],
  ["row objects", rows.map((row) => ({ ...row, opened: new Date(row.opened) }))],
  ["UTF-16", utf16],
  ["big-endian UTF-16", Buffer.from(utf16).swap16()],
  ["Windows-1252", windows1252],
  ["gzip", gzipSync(windows1252)],
  [
    "joined gzip files",
    Buffer.concat([gzipSync(utf8.subarray(0, 30)), gzipSync(utf8.subarray(30))]),
  ],
  ["a Mac's zip", zipSync({ "cafes.csv": utf8, "__MACOSX/._cafes.csv": utf16 })],
  ["a workbook", fixture("cafes.xlsx")],
  ["a zipped workbook", zipSync({ "cafes.xlsx": readFileSync(fixture("cafes.xlsx")) })],
])("a table reads the same from %s", async (_, source) => {
  const data = await loadData(source);
  expect(data.rows).toBe(3);
  expect(await data.read([0, 1, 2])).toEqual(rows);
});

test("data is named after its file, and says what was left out of it", async () => {
  expect((await loadData(`${site.url}my%20cafes.csv`)).name).toBe("my cafes.csv");
  expect((await loadData(fixture("cafes.xlsx"))).notes.join()).toMatch(/"Prices".*"About"/);
});

test("an npz file gives its training images, and its own test set", async () => {
  const data = await loadData(fixture("keras-style.npz"));
  expect(data).toMatchObject({ kind: "images", rows: 6, shape: [4, 4, 1], test: { rows: 2 } });
  expect(data.notes).toEqual(["Set x_test, y_test aside as a test set."]);
  const { pixels, labels } = await data.pictures([1, 5]);
  expect([pixels[0], pixels[31], labels]).toEqual([16, 95, ["1", "2"]]);
});

test("the test set that came with the data is used, unless another is given", async () => {
  const data = await loadData(fixture("keras-style.npz"));
  const [recipe, rows] = [{ epochs: 1 }, { train: 6, validation: 0, test: 2 }];
  expect((await plan(data, recipe)).rows).toEqual(rows);
  expect((await train(fixture("keras-style.npz"), recipe)).report.rows).toEqual(rows);
  expect((await createRun(data, recipe)).test).toBe(data.test);
  expect((await plan(data, recipe, { test: data })).rows.test).toBe(6);
  data.dispose();
  await expect(data.test?.read([0])).rejects.toMatchObject({ code: "disposed" });
});

test("IDX images find their labels, given apart or dropped together", async () => {
  const images = Uint8Array.of(0, 0, 8, 3, 0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0, 2, 10, 20, 30, 40);
  const labels = gzipSync(Uint8Array.of(0, 0, 8, 1, 0, 0, 0, 2, 7, 3));
  const together = [new File([labels], "t10k-labels.gz"), new File([images], "t10k-images")];
  for (const source of [{ images, labels }, together]) {
    const pictures = await (await loadData(source)).pictures([1]);
    expect(pictures).toEqual({ shape: [1, 2, 1], pixels: Uint8Array.of(30, 40), labels: ["3"] });
  }
});

test("overrides reach the core", async () => {
  const data = await loadData(Buffer.from("1;2,5\n3;4,5\n"), { separator: ",", header: false });
  expect(await data.read([1])).toEqual([{ column1: "3;4", column2: 5 }]);
});

test("a large file reports rising progress", async () => {
  const shares: number[] = [];
  const file = new Blob(["a,b\n", "1.5,yes\n2.5,no\n".repeat(1_500_000)]);
  const data = await loadData(file, { onProgress: (share) => shares.push(share) });
  expect(data.rows).toBe(3_000_000);
  expect(shares.length).toBeGreaterThan(1);
  expect(shares).toEqual(shares.toSorted((a, b) => a - b));
  expect(shares.at(-1)).toBe(1);
});

test("a download that stalls can be cancelled", async () => {
  const signal = AbortSignal.timeout(100);
  expect((await refusal(loadData(`${site.url}stalled.csv`, { signal }))).code).toBe("aborted");
});

test.each([
  ["a stored zip", zipSync({ a: utf8 }, { level: 0 })],
  ["a deflated zip", zipSync({ a: utf8 })],
  ["a Zip64 file", readFileSync(fixture("zip64.zip"))],
  ["a gzip file", gzipSync(utf8)],
])("%s with any one byte changed reads the same, or is refused", async (_, file) => {
  const read = (bytes: Uint8Array) => loadData(bytes).then((data) => data.read([0, 1, 2]));
  expect(await read(file)).toEqual(rows);
  // Before the fifth byte, it would be another kind of file.
  for (let at = 4; at < file.length; at++) {
    const outcome = await read(file.map((byte, i) => (i === at ? byte ^ 4 : byte))).catch(String);
    if (typeof outcome === "string") expect(outcome, `byte ${at}`).toMatch(/damaged|cut short/);
    else expect(outcome, `byte ${at}`).toEqual(rows);
  }
});

/** A zip of two tables whose last record counts one. */
const miscounted = Buffer.from(zipSync({ a: utf8, b: utf8 }));
miscounted.writeUInt32LE(0x10001, miscounted.length - 14);

const member = gzipSync(utf8);
const twoSystems = Buffer.concat([member, member.with(9, 255)]);

const nested = (depth: number): Uint8Array => (depth ? zipSync({ a: nested(depth - 1) }) : utf8);

test.each<[string, DataSource, string, RegExp]>([
  ["a missing file", "no-such.csv", "unreadable-file", /no-such\.csv: there is no such file/],
  ["a folder of many tables", fixture(""), "bad-data", /the folder: it holds/],
  ["an empty file", new File([], "empty.csv"), "bad-data", /empty/],
  ["text given as an address", text, "bad-argument", /new Blob/],
  ["a missing page", `${site.url}no-such.csv`, "download-failed", /404/],
  ["a download that breaks off", `${site.url}broken.csv`, "download-failed", /broke off/],
  ["a download past the limit", `${site.url}huge.csv`, "over-limit", /huge\.csv.*512 MB/],
  ["a row that is none", [{ a: 1 }, null] as unknown as DataSource, "bad-data", /Row 2 is null/],
  ["a cut gzip file", gzipSync(utf8).subarray(0, 40), "bad-data", /cut short/],
  ["a cut zip file", zipSync({ a: utf8 }).subarray(0, 60), "bad-data", /cut short/],
  ["a zip that miscounts its files", miscounted, "bad-data", /damaged/],
  ["gzip files of two systems", twoSystems, "bad-data", /different systems\. Unpack it/],
  ["two tables in a zip", zipSync({ "a.csv": utf8, "b.csv": utf8 }), "bad-data", /a\.csv, b\.csv/],
  ["archives within archives", nested(3), "bad-data", /within/],
  ["a damaged picture", zipSync({ "cat/1.png": utf8 }), "bad-data", /1\.png is damaged/],
  ["plain lists as x", { x: [1, 2], shape: [1] } as never, "bad-argument", /Float32Array/],
  ["nothing", undefined as never, "bad-argument", /undefined/],
])("%s is refused", async (_, source, code, message) => {
  const error = await refusal(loadData(source));
  expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
});
