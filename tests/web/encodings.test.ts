// Text that is not UTF-8. Python's codecs gave the bytes.
import { loadData, train } from "netling";
import { expect, test } from "vitest";
import { refusal } from "../support/engine.ts";

/** A table with one row for each word of `hex`, after `plain` rows of ASCII. */
function table(hex: string, plain = 0): Buffer {
  const words = Buffer.from(hex, "hex").toString("latin1").split(" ");
  const cells = [...Array(plain).fill("Oslo"), ...words];
  return Buffer.from(
    `place,n\n${cells.map((cell, at) => `${cell},${at % 7}\n`).join("")}`,
    "latin1",
  );
}

async function lastPlaces(file: Uint8Array, encoding?: string) {
  const { rows, read, notes } = await loadData(file, { encoding });
  const last = await read([rows - 3, rows - 2, rows - 1]);
  return { places: last.map(({ place }) => place).join(" "), notes: notes.join(" ") };
}

test.each([
  ["windows-1251", "Москва Самара Новгород", "cceef1eae2e020d1e0ece0f0e020cdeee2e3eef0eee4"],
  ["koi8-u", "москва самара новгород", "cdcfd3cbd7c120d3c1cdc1d2c120cecfd7c7cfd2cfc4"],
  ["windows-1253", "Αθήνα Πάτρα Λάρισα", "c1e8deede120d0dcf4f1e120cbdcf1e9f3e1"],
  ["gbk", "北京 上海 广州", "b1b1bea920c9cfbaa320b9e3d6dd"],
  ["big5", "臺北市 高雄市 花蓮縣", "bb4fa55fa5ab20b0aab6afa5ab20aae1bdacbfa4"],
  ["shift_jis", "東京都 さいたま ソウル", "938c8b9e93732082b382a282bd82dc20835c8345838b"],
  ["euc-kr", "서울 부산 대구", "bcadbfef20bacebbea20b4ebb1b8"],
  ["windows-1252", "Málaga Zürich Århus", "4de16c616761205afc7269636820c572687573"],
  ["windows-1252", "£band µg/m³ don’t", "a362616e6420b5672f6db320646f6e9274"],
])("%s is recognised and named, however late %s comes", async (encoding, places, hex) => {
  for (const plain of [0, 60_000]) {
    const notes = expect.stringContaining(`Read the text as ${encoding}.`);
    expect(await lastPlaces(table(hex, plain))).toEqual({ places, notes });
  }
});

test("the option decides, in training and in scoring", async () => {
  const polish = table("a3f3649f20476461f1736b2050b36f636b");
  expect((await lastPlaces(polish, "cp1250")).places).toBe("Łódź Gdańsk Płock");

  const model = await train(await loadData(polish, { encoding: "cp1250" }), {
    target: "n",
    epochs: 1,
  });
  const { csv, notes } = await model.score(polish, { encoding: "cp1250" });
  expect(new TextDecoder().decode(csv)).toContain("\nGdańsk,1,");
  expect(notes).toContain("Read the text as windows-1250.");
});

test("UTF-8 with a damaged byte keeps its other letters, when it is marked, named or long", async () => {
  const damaged = (rows: number, mark = "") =>
    Buffer.concat([
      Buffer.from(`${mark}place,n\n${"Zürich,1\n".repeat(rows)}Z`),
      Buffer.of(0xff),
      Buffer.from("g,2\nKöln,3\n"),
    ]);
  const expected = {
    places: "Zürich Z\ufffdg Köln",
    notes: expect.stringMatching(/^Read 1 character of invalid utf-8/),
  };
  expect(await lastPlaces(damaged(3, "\ufeff"))).toEqual(expected);
  expect(await lastPlaces(damaged(3), "utf-8")).toEqual(expected);
  expect(await lastPlaces(damaged(40_000))).toEqual(expected);
});

test("Unicode gets no note", async () => {
  const text = "place,n\nZürich,1\n東京,2\nKöln,4\n";
  for (const file of [Buffer.from(text), Buffer.from(`\ufeff${text}`, "utf16le")]) {
    expect(await lastPlaces(file)).toEqual({ places: "Zürich 東京 Köln", notes: "" });
  }
});

test.each(["klingon", "iso-2022-kr", 1252])("the encoding %s is refused", async (encoding) => {
  expect(await refusal(loadData(table("41"), { encoding } as never))).toMatchObject({
    code: "bad-argument",
    message: expect.stringContaining(`no encoding "${encoding}"`),
  });
});
