// Files that are past a limit, or say that they are.
import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32, gzipSync } from "node:zlib";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";

const list = (count: number, item: (index: number) => unknown, between = ",") =>
  Array.from({ length: count }, (_, index) => item(index)).join(between);

function idx(...sizes: number[]): Buffer {
  const file = Buffer.alloc(4 + 4 * sizes.length, Uint8Array.of(0, 0, 8, sizes.length));
  for (const [axis, size] of sizes.entries()) file.writeUInt32BE(size, 4 + 4 * axis);
  return file;
}

function pngStating(width: number, height: number): Buffer {
  const chunk = (name: string, body: Buffer) => {
    const whole = Buffer.concat([Buffer.alloc(4), Buffer.from(name), body, Buffer.alloc(4)]);
    whole.writeUInt32BE(body.length);
    whole.writeUInt32BE(crc32(whole.subarray(4, -4)), whole.length - 4);
    return whole;
  };
  const header = Buffer.from([...Array(8).fill(0), 8, 0, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  const mark = Buffer.from("\x89PNG\r\n\x1a\n", "latin1");
  return Buffer.concat([mark, chunk("IHDR", header), chunk("IDAT", Buffer.alloc(8))]);
}

function npy(type: string, shape: string): Buffer {
  const header = `{'descr': '${type}', 'fortran_order': False, 'shape': (${shape}), }\n`;
  return Buffer.from(`\x93NUMPY\x01\0${String.fromCharCode(header.length)}\0${header}`, "latin1");
}

function safetensors(header: string): Buffer {
  return Buffer.concat([
    Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer),
    Buffer.from(header),
  ]);
}

/** A zip whose entries each state `size` as their unpacked size. */
function zipStating(size: number, entries: number): Buffer {
  const entry = new Uint8Array(size >>> 10); // No data packs much tighter.
  const file = Buffer.from(
    zipSync(Object.fromEntries(Array(entries).fill(entry).entries()), { level: 0 }),
  );
  for (let at = 0, left = entries; left > 0; left--) {
    at = file.indexOf("PK\x01\x02", at + 1);
    file.writeUInt32LE(size, at + 24);
  }
  return file;
}

/** A workbook with one more value, in the last cell that Excel has. */
function workbookToItsCorner(): Uint8Array {
  const parts = unzipSync(readFileSync(new URL("../web/fixtures/cafes.xlsx", import.meta.url)));
  const corner = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>';
  for (const [name, bytes] of Object.entries(parts)) {
    parts[name] = strToU8(strFromU8(bytes).replace("</sheetData>", corner));
  }
  return zipSync(parts);
}

/** A table of `rows` whose target `y` has `classes`, beside `inputs` columns of digits. */
function table(rows: number, inputs: number, classes = 2): string {
  const line = (row: number) => `${list(inputs, (at) => (row + at) % 7)},k${row % classes}`;
  return `${list(inputs, (at) => `c${at}`)},y\n${list(rows, line, "\n")}`;
}

/** Writes the files, of which none takes more than a few megabytes on disk. */
export function writeOversized(folder: string): void {
  const member = gzipSync(Buffer.alloc(8 << 20, "1,2\n"));
  const model = (shape: string) =>
    safetensors(`{"__metadata__":{"format":"netling","version":"1"},
      "a":{"dtype":"F32","shape":[${shape}],"data_offsets":[0,0]}}`);
  const files = {
    "large.csv": "a,b\n",
    "joined.gz": Buffer.concat(Array(65).fill(member)),
    "wrapped-around.gz": Buffer.concat([member.subarray(0, -4), Buffer.alloc(4)]),
    "large.zip": zipStating(600 << 20, 1),
    "overflow.zip": zipStating(2 ** 28, 16),
    "vast.png": pngStating(20_000, 20_000),
    "long.png": pngStating(30_001, 1),
    "overflow.idx": idx(65536, 65536, 1),
    "overflow-64.idx": idx(65536, 65536, 65536, 65536),
    "overflow.npy": npy("<f4", "32768, 32768"),
    "overflow-64.npy": npy("|u1", "18446744073709551617, 1"),
    "overflow.safetensors": model("65536, 65536"),
    "overflow-64.safetensors": model("65536, 65536, 65536, 65536"),
    "deep.safetensors": safetensors(`{"a":${"[".repeat(1e6)}`),
    "rows.idx": idx(20_000_001),
    "columns.csv": "1,".repeat(1e6),
    "columns.json": `{${list(100_000, (at) => `"c${at}":1`)}}`,
    "sparse.json": list(20_000, (at) => `{"c${at}":1}`, "\n"),
    "corner.xlsx": workbookToItsCorner(),
    "classes.csv": table(5005, 1, 1001),
    "inputs.csv": table(30, 2000),
    "encoded.csv": table(4000, 400),
    "deep.json": `[{"a":${"[".repeat(1e6)}`,
    "name.json": `[{"${"a".repeat(1e5)}":{${list(10_000, (at) => `"${at}":1`)}}}]`,
    "small.csv": table(3000, 2),
    "images.idx": Buffer.concat([idx(40, 16, 16), Buffer.alloc(40 * 256, "image")]),
    "labels.txt": "0\n1\n".repeat(20),
  };
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(folder, name), contents);
  truncateSync(join(folder, "large.csv"), 2 ** 32 + 4);
}
