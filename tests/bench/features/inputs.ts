// The files that features are timed on. No preset and no test uses this table or these pictures.
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { Random, rounded } from "../../../datasets/random.ts";
import { whenStale } from "../../../tools/build/stale.ts";
import { buildDir } from "../../../tools/setup/paths.ts";
import { type Cell, idx, npy, png, xlsx } from "../formats.ts";
import { scratchFile } from "../native.ts";

/** Rows of the table. There are a tenth as many pictures. */
export const sizes = { small: 500, usual: 20_000, large: 200_000 };

const columns =
  "parcel,sent,depot,carrier,région,kilos,km,value,stops,fragile,rating,note,minutes,late".split(
    ",",
  );

function parcel(random: Random, index: number): Cell[] {
  const [km, stops] = [rounded(Math.exp(random.normal(4, 1)), 1), Math.floor(random.uniform(0, 9))];
  const carrier = random.pick(["van", "van", "bike", "rail", "air"]);
  const minutes = rounded(
    km * (carrier === "air" ? 0.3 : 1) + 12 * stops + random.normal(30, 15),
    0,
  );
  return [
    `P${1_000_000 + index}`,
    new Date(Date.UTC(2021, 0, random.uniform(1, 1400))).toISOString().slice(0, 10),
    `D${Math.floor(random.uniform() ** 2 * 30)}`,
    carrier,
    random.pick(["Nord", "Sud", "Île", "Côte"]),
    random.chance(0.03) ? "NA" : rounded(Math.exp(random.normal(1, 1)), 2),
    km,
    rounded(random.uniform(5, 900), 2),
    stops,
    random.pick(["yes", "no"]),
    rounded(random.uniform(1, 5), 1),
    `gate-${Math.floor(random.uniform(0, 1e6))}-${random.pick(["left", "right", "back"])}`,
    minutes,
    minutes + random.normal(0, 40) > 170 ? "yes" : "no",
  ];
}

function parcels(count: number): Cell[][] {
  const random = new Random(7);
  return Array.from({ length: count }, (_, index) => parcel(random, index));
}

function separated(rows: Cell[][], separator: string): string {
  return `${[columns, ...rows].map((row) => row.join(separator)).join("\n")}\n`;
}

function rowObject(row: Cell[]): string {
  return JSON.stringify(Object.fromEntries(columns.map((name, i) => [name, row[i]])));
}

/** Sentences of made-up words, of which a few are common and most are rare. */
function reviews(count: number) {
  const random = new Random(7);
  const word = () =>
    (Math.floor(20_000 ** random.uniform()) * 7919)
      .toString(26)
      .replace(/\d/g, (digit) => "aeiouaeiou".charAt(Number(digit)));
  return Array.from({ length: count }, () => {
    const liked = random.chance(0.5);
    const words = Array.from({ length: random.uniform(4, 14) }, word).join(" ");
    return { liked, text: `It is ${random.chance(liked ? 0.8 : 0.2) ? "good" : "poor"} ${words}.` };
  });
}

const side = 24;

/** Noisy stripes, in one of four directions. */
function pictures(count: number) {
  const random = new Random(7);
  const labels = Uint8Array.from({ length: count }, (_, index) => index % 4);
  const pixels = Uint8Array.from({ length: count * side * side }, (_, i) => {
    const [x, y, label] = [i % side, Math.floor(i / side) % side, Math.floor(i / side ** 2) % 4];
    return ([x, y, x + y, side + x - y][label] ?? 0) % 6 < 3
      ? random.uniform(60, 256)
      : random.uniform(0, 160);
  });
  return { pixels, labels, shape: [count, side, side] };
}

function filesOf(count: number): Record<string, string | Uint8Array> {
  const rows = parcels(count);
  const csv = separated(rows, ",");
  const objects = rows.map(rowObject);
  const texts = reviews(count);
  const { pixels, labels, shape } = pictures(count / 10);
  const arrays = { "x.npy": npy(pixels, shape), "y.npy": npy(labels, [labels.length]) };
  const pngs = Object.fromEntries(
    Array.from(labels, (label, i) => [
      `pictures/${label}/${i}.png`,
      png(pixels.subarray(i * side * side), side),
    ]),
  );
  return {
    "table.csv": csv,
    "hundred.csv": separated(rows.slice(0, 100), ","),
    "one.csv": separated(rows.slice(0, 1), ","),
    "100000.json": `[${parcels(100_000).map(rowObject).join(",\n")}]`,
    "table.tsv": separated(rows, "\t"),
    "table.txt": separated(
      rows.map((row) => row.map((cell) => String(cell).padEnd(10))),
      "  ",
    ),
    "table.json": `[${objects.join(",\n")}]`,
    "table.jsonl": objects.join("\n"),
    "table.csv.gz": gzipSync(csv),
    "utf16.csv": Buffer.from(`\ufeff${csv}`, "utf16le"),
    "cp1252.csv": Buffer.from(csv, "latin1"),
    "table.xlsx": xlsx([columns, ...rows]),
    "reviews.csv": `liked,review\n${texts.map(({ liked, text }) => `${liked},${text}`).join("\n")}`,
    "reviews.txt": texts.map(({ text }) => text).join(" "),
    "x.idx": idx(pixels, shape),
    "y.idx": idx(labels, [labels.length]),
    ...arrays,
    "images.npz": zipSync(arrays),
    "pictures.zip": zipSync(pngs, { level: 0 }),
    ...pngs,
  };
}

/** The folder of every input with this many rows. */
export async function inputsOf(rows: number): Promise<string> {
  const writers = ["tests/bench/features/inputs.ts", "tests/bench/formats.ts"];
  await whenStale(`build/bench/${rows}`, writers, async () => {
    for (const [file, contents] of Object.entries(filesOf(rows)))
      scratchFile(`${rows}/${file}`, contents);
  });
  return join(buildDir, "bench", String(rows));
}
