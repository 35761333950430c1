// Tells what kind of file arrived, and takes it to the core by way of the reader that it needs.
import { pngMark, startsWith } from "../bytes.ts";
import { messageOf, NetlingError } from "../errors.ts";
import type { NamedBytes, Origin } from "../protocol.ts";
import type { ReadOptions } from "../types/data.ts";
import { core, importScript, loadRest, setup } from "./core.ts";
import { bytesIn, type Contents, checkSize, contentsOf, free, unpacked } from "./files.ts";

interface Readers {
  text: typeof import("../readers/text.ts");
  zip: typeof import("../readers/zip.ts");
  workbook: typeof import("../readers/workbook.ts");
  pictures: typeof import("../readers/pictures.ts");
}

function reader<Name extends keyof Readers>(name: Name): Promise<Readers[Name]> {
  return importScript(setup.readers[name]);
}

/** Each reader is a bundle of its own, so it throws plain errors, which become refusals here. */
async function refusing<Value>(name: string, read: () => Value | Promise<Value>): Promise<Value> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof NetlingError) throw error;
    throw new NetlingError("bad-data", `Cannot read ${name}: ${messageOf(error)}`);
  }
}

const pictureName = /\.(png|jpe?g|gif|webp|bmp|avif)$/i;

function isPicture({ name, bytes }: Contents): boolean {
  const marks = [pngMark, "\xff\xd8\xff", "GIF87a", "GIF89a"];
  return pictureName.test(name) || marks.some((mark) => startsWith(bytes, mark));
}

/** Files that systems add to folders and archives by themselves. */
function isClutter(path: string): boolean {
  return /(^|\/)(\.[^./]|__MACOSX\/|Thumbs\.db$|desktop\.ini$)|\/$/.test(path);
}

export interface Reading {
  /** The id that the core will hold the data set under. */
  id: number;
  onProgress: (share: number) => void;
  /** The shape that pictures must have, when a model is to read them. */
  shape?: number[];
  /** How many archives the file at hand lies in. */
  depth?: number;
}

function note({ id }: Reading, notes: string[]): void {
  if (notes.length > 0) core.addNotes(id, notes);
}

async function readText(reading: Reading, bytes: Uint8Array, options: ReadOptions) {
  const hold = (text: Uint8Array) =>
    core.holdTable(reading.id, text, options, (share) => {
      free(text); // The core has its own copy by now, and is about to need more memory.
      reading.onProgress(share);
    });
  if (!hold(bytes)) hold((await reader("text")).toUtf8(bytes));
}

async function readPictures(reading: Reading, files: NamedBytes[], others = 0) {
  if (typeof OffscreenCanvas === "undefined") {
    throw new NetlingError(
      "unsupported",
      "Only a browser can decode pictures. Elsewhere, give images as IDX, npy or npz files.",
    );
  }
  const { decodePictures } = await reader("pictures");
  const checkPixels = (size: number) => checkSize("Decoded, the pictures are", size);
  const { pixels, shape, labels, notes } = await refusing("the pictures", () =>
    decodePictures(files, { ...reading, checkPixels }),
  );
  core.holdPictures(reading.id, pixels, shape, labels);
  note(
    reading,
    others > 0 ? [`Left out ${others} file(s) that are not pictures.`, ...notes] : notes,
  );
}

/** The files of a folder or an archive: pictures, arrays, or a single file of any kind. */
async function readMany(reading: Reading, name: string, all: NamedBytes[], options: ReadOptions) {
  const files = all.filter((file) => !isClutter(file.name));
  const pictures = files.filter((file) => pictureName.test(file.name));
  if (pictures.length > 0) return readPictures(reading, pictures, files.length - pictures.length);
  if (files.length === 1) return readFile(reading, files[0] as NamedBytes, options);

  const { chooseArrays } = await reader("zip");
  const { examples, labels, notes } = await refusing(name, () => chooseArrays(files));
  await readArrays(reading, examples, labels);
  note(reading, notes);
}

async function readArrays(reading: Reading, examples: NamedBytes, labels: NamedBytes) {
  const [x, y] = await Promise.all([unpacked(examples), unpacked(labels)]);
  core.holdArrays(reading.id, x.bytes, y.bytes);
}

async function readZip(reading: Reading, { name, bytes }: Contents, options: ReadOptions) {
  const { unzip } = await reader("zip");
  const files = await refusing(name, () =>
    unzip(bytes, (size) => checkSize(`Unpacked, ${name} is`, size)),
  );
  if (!files.some((file) => file.name === "xl/workbook.xml")) {
    return readMany(reading, name, files, options);
  }
  const { readWorkbook } = await reader("workbook");
  const xmlShare = 0.85; // of the time that reading a workbook takes
  const { json, notes } = await refusing(name, () =>
    readWorkbook(files, {
      onProgress: (share) => reading.onProgress(share * xmlShare),
      checkBytes: (size) => checkSize(`As a table, ${name} is`, size),
      checkTable: core.checkTableSize,
    }),
  );
  for (const file of files) free(file.bytes);
  const onProgress = (share: number) => reading.onProgress(xmlShare + share * (1 - xmlShare));
  await readText({ ...reading, onProgress }, json, options);
  note(reading, notes);
}

async function readFile(reading: Reading, source: NamedBytes, options: ReadOptions): Promise<void> {
  const file = await unpacked(source);
  if (core.isArrayFile(file.bytes.subarray(0, 8))) {
    return core.holdArrays(reading.id, file.bytes, undefined);
  }
  if (startsWith(file.bytes, "PK\x03\x04") || startsWith(file.bytes, "PK\x05\x06")) {
    const depth = (reading.depth ?? 0) + 1;
    if (depth <= 2) return readZip({ ...reading, depth }, file, options); // A zipped workbook has 2.
    throw new NetlingError("bad-data", `${file.name} is an archive within archives. Unpack it.`);
  }
  return isPicture(file) ? readPictures(reading, [file]) : readText(reading, file.bytes, options);
}

/** Makes the core hold a data set under `reading.id`. */
export async function readOrigin(reading: Reading, origin: Origin): Promise<void> {
  if (origin.kind !== "rows") await loadRest();
  switch (origin.kind) {
    case "file":
      return origin.labels
        ? readArrays(reading, origin.file, origin.labels)
        : readFile(reading, origin.file, origin.options);
    case "rows": {
      const json = await contentsOf({ name: "The list of rows", bytes: origin.json });
      return readText(reading, json, origin.options);
    }
    case "folder":
      return readMany(reading, "the folder", origin.files, origin.options);
    case "encoded": {
      const [x, classes, values] = await Promise.all([
        contentsOf({ name: "x", bytes: origin.x }),
        origin.classes && bytesIn("y", origin.classes),
        origin.values && bytesIn("y", origin.values),
      ]);
      return core.holdEncoded(reading.id, x, origin.shape, { classes, values });
    }
  }
}
