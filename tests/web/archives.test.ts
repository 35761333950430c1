// Which files of a zip or a folder are read, and the formats that are refused by name.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { unzipSync, zipSync } from "fflate";
import { loadData, train } from "netling";
import { expect, test } from "vitest";
import { chooseFiles } from "../../web/engine/readers/formats/choice.ts";
import { refusal, sampleRows } from "../support/engine.ts";

const bytes = (text: string) => Buffer.from(text, "latin1");

function csv(count: number, columns: ("a" | "b" | "side")[] = ["a", "b", "side"]) {
  const lines = sampleRows(count).map((row) => columns.map((name) => row[name]).join());
  return bytes([columns.join(), ...lines].join("\n"));
}

test.each([
  ["rows.csv README.md LICENSE plot.png", "rows.csv"],
  [
    "set/rows.csv set/figures/1.png set/figures/2.png set/figures/3.png set/logo.jpg",
    "set/rows.csv",
  ],
  ["rows.txt readme.txt plot.png", "rows.txt"],
  ["iris.data iris.names Index", "iris.data"],
  ["rows.xlsx notes.txt data_dictionary.csv datapackage.json", "rows.xlsx"],
  ["description.csv README", "description.csv"],
  ["test_scores.csv README.md", "test_scores.csv"],
  ["train.csv test.csv sample_submission.csv", "train.csv | test.csv"],
  ["adult.data adult.test adult.names", "adult.data | adult.test"],
  ["train.csv valid.csv", "train.csv | valid.csv"],
  ["train/rows.csv test/rows.csv", "train/rows.csv | test/rows.csv"],
  ["digits.npy labels.txt preview.png", "digits.npy labels.txt"],
  ["X.npy y.npy", "X.npy y.npy"],
  ["trainX.npy trainY.npy testX.npy testY.npy", "trainX.npy trainY.npy | testX.npy testY.npy"],
  [
    "X_train.npy X_test.npy y_train.npy y_test.npy",
    "X_train.npy y_train.npy | X_test.npy y_test.npy",
  ],
  [
    "data.npy target.npy images.npy target_names.npy DESCR.npy data_module.npy",
    "data.npy target.npy",
  ],
  ["cat/1.png cat/2.png dog/1.png dog/2.png labels.csv", "pictures"],
  ["1.jfif 2.jfif 3.jfif notes.txt", "pictures"],
  ["a.csv b.csv", "refused"],
  ["X_train.csv y_train.csv", "refused"],
])("of %s, the data is %s", (names, expected) => {
  const choose = () => chooseFiles(names.split(" ").map((name) => ({ name })));
  if (expected === "refused") return expect(choose).toThrow(/takes one table/);
  const choice = choose();
  const sets = "pictures" in choice ? [] : [choice.data, choice.test].filter(Boolean);
  const chosen = sets.map((set) => `${set?.file.name} ${set?.labels?.name ?? ""}`.trim());
  expect(chosen.join(" | ") || "pictures").toBe(expected);
});

test("a table beside a picture and a README is read, with a note on them", async () => {
  const data = await loadData(
    zipSync({ "rows.csv": csv(30), README: csv(3), logo: bytes("\x89PNG") }),
  );
  expect(data).toMatchObject({ kind: "table", rows: 30 });
  expect(data.notes.join(" ")).toMatch(/left out README\..*left out 1 picture/);
});

test("a zipped test set gives the scores that it does unzipped", async () => {
  const recipe = { target: "side", epochs: 3 };
  const zipped = await train(zipSync({ "train.csv": csv(80), "test.csv": csv(25) }), recipe);
  const loose = await train(csv(80), recipe, { test: csv(25) });
  expect(zipped.report.rows.test).toBe(25);
  expect(zipped.report.test).toEqual(loose.report.test);
});

test("a competition's test file, which lacks the target, is left out", async () => {
  const zip = zipSync({ "train.csv": csv(80), "test.csv": csv(25, ["a", "b"]) });
  const { report } = await train(zip, { target: "side", epochs: 1 });
  expect(report.rows.test).toBe(16);
  expect(report.notes.join()).toMatch(/Left out test\.csv.*"side"/);
});

test("an npz with scikit-learn's names has them, and a bare array is read by place", async () => {
  // NumPy wrote it, with the other keys of a data set of scikit-learn's.
  const npz = readFileSync(new URL("fixtures/sklearn-style.npz", import.meta.url));
  const arrays = unzipSync(npz) as Record<"data.npy" | "target.npy", Uint8Array>;
  const named = await train(npz, { epochs: 150 });
  expect(named.signature.columns.map(({ name }) => name)).toEqual(["girth (cm)", "height (m)"]);
  const answers = await named.predict(npz);
  expect(answers.slice(0, 3).map(({ label }) => label)).toEqual(["oak", "ash", "élm"]);
  expect(await named.predict(arrays["data.npy"])).toEqual(answers);

  const bare = await train(
    { images: arrays["data.npy"], labels: arrays["target.npy"] },
    { epochs: 1 },
  );
  expect(await bare.predict(npz)).toEqual(await bare.predict(arrays["data.npy"]));
});

// Python's codecs gave the bytes.
test.each([
  ["größe 東京", "UTF-8 without its flag", "6772c3b6c39f6520e69db1e4baac"],
  ["größe", "macOS's separate accents", "67726fcc88c39f65"],
  ["Äpfel und Größen", "code page 850", "8e7066656c20756e6420477294e1656e"],
  ["données d'été", "code page 850", "646f6e6e826573206427827482"],
  ["Müller", "code page 850", "4d816c6c6572"],
  ["niño pequeño", "code page 850", "6e69a46f207065717565a46f"],
  ["яблоки и груши", "code page 866", "efa1abaeaaa820a820a3e0e3e8a8"],
  ["训练数据", "GBK", "d1b5c1b7cafdbedd"],
  ["りんごの表", "Shift JIS", "82e882f182b282cc955c"],
])("the name %s survives in %s", async (name, _, hex) => {
  const raw = Buffer.from(hex, "hex").toString("latin1");
  const standIn = "q".repeat(raw.length);
  const zip = Buffer.from(zipSync({ [`${standIn}.csv`]: csv(5), "lisez-moi é.md": csv(1) }));
  const { notes } = await loadData(bytes(zip.toString("latin1").replaceAll(standIn, raw)));
  expect(notes[0]).toBe(`Read ${name}.csv, and left out lisez-moi é.md.`);
});

test("a name's Unicode field is preferred", async () => {
  const extra = { 28789: Buffer.concat([Buffer.of(1, 0, 0, 0, 0), Buffer.from("łąka.csv")]) };
  const { notes } = await loadData(zipSync({ "__ka.csv": [csv(5), { extra }], README: csv(1) }));
  expect(notes[0]).toMatch(/^Read łąka\.csv/);
});

function officeFile(main: string) {
  const link = `<Relationship Type="http://x/officeDocument" Target="${main}"/>`;
  return zipSync({
    "_rels/.rels": bytes(`<Relationships>${link}</Relationships>`),
    [main]: csv(1),
  });
}

test.each<[string, Uint8Array]>([
  [".xls", readFileSync(new URL("fixtures/garden.xls", import.meta.url))],
  [".xlsb", officeFile("xl/workbook.bin")],
  ["Word", officeFile("word/document.xml")],
  ["no spreadsheet", zipSync({ mimetype: bytes("application/vnd.oasis.opendocument.text") })],
  ["Numbers", zipSync({ "Index/Document.iwa": csv(1), "preview.jpg": csv(1) })],
  ["Parquet", bytes("PAR1\x15\x04\x15")],
  ["R data", gzipSync(bytes("X\n\0\0\0\x03"))],
  ["SQLite", zipSync({ "shop.db": bytes("SQLite format 3\0") })],
  ["PDF", bytes("%PDF-1.7\n1 0 obj\n")],
  ["HTML", Buffer.from('\ufeff\n<html lang="en"><table>')],
  ["tar", gzipSync(bytes(`${"rows.csv".padEnd(257, "\0")}ustar\0`))],
])("a file is refused as %s", async (format, file) => {
  const message = expect.stringContaining(format);
  expect(await refusal(loadData(file))).toMatchObject({ code: "bad-data", message });
});

test.each(["BMI", "PAR1", "GIF8", "RIFF", "<5"])(
  "a first column may be called %s",
  async (name) => {
    const data = await loadData(bytes(`${name},age\n20,31\n24,45\n`));
    expect(await data.read([1])).toEqual([{ [name]: 24, age: 45 }]);
  },
);
