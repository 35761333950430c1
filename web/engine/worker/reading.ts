// Tells what kind of file arrived, and takes it to the core by way of the reader that it needs.
import { pngMark, startsWith } from "../bytes.ts";
import { messageOf, NetlingError } from "../errors.ts";
import type { Bytes, NamedBytes, Origin, Picture } from "../protocol.ts";
import type { ReadOptions } from "../types/data.ts";
import { core, importScript, loadRest, setup } from "./core.ts";
import { checkFileSize, checkSize, contentsOf, free, piecesOf, sizeOf } from "./files.ts";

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
const pictureMarks = [pngMark, "\xff\xd8\xff", "GIF87a", "GIF89a"];
const zipMarks = ["PK\x03\x04", "PK\x05\x06"];

/** Files that systems add to folders and archives by themselves. */
function isClutter(path: string): boolean {
  return /(^|\/)(\.[^./]|__MACOSX\/|Thumbs\.db$|desktop\.ini$)|\/$/.test(path);
}

export interface Reading {
  /** The id that the core will hold the data set under. */
  id: number;
  onProgress: (share: number) => void;
  /** The shape that pictures must have, when a model is to read them. */
  modelShape?: number[];
  /** How many archives the file at hand lies in. */
  depth?: number;
}

/** The test set that came with a data set, if one did. */
type Test = Promise<Origin | undefined>;

function note({ id }: Reading, notes: string[]): void {
  if (notes.length > 0) core.addNotes(id, notes);
}

/** A file and its first bytes, unpacked if it is gzipped. */
async function unpacked(file: NamedBytes): Promise<NamedBytes & { head: Uint8Array }> {
  checkFileSize(file);
  const { name } = file;
  const head = await contentsOf({ name, bytes: file.bytes.slice(0, 8) });
  if (!startsWith(head, "\x1f\x8b")) return { ...file, head };
  const [{ gunzip }, packed] = await Promise.all([reader("zip"), contentsOf(file)]);
  const bytes = await refusing(name, () =>
    gunzip(packed, (size) => checkSize(`${name} is cut short, or unpacks to something`, size)),
  );
  return { name, bytes, head: bytes.subarray(0, 8) };
}

async function readText(
  { id, onProgress }: Reading,
  file: NamedBytes,
  options: ReadOptions,
): Promise<undefined> {
  async function hold(bytes: Bytes) {
    for await (const piece of piecesOf({ ...file, bytes })) core.addText(id, piece, sizeOf(bytes));
    return core.holdTable(id, options, (share) => {
      free(bytes); // The core has its own copy by now, and is about to need more memory.
      onProgress(share);
    });
  }
  if (await hold(file.bytes)) return;
  await hold((await reader("text")).toUtf8(await contentsOf(file)));
}

/** Returns the shape that they were brought to. */
async function holdPictures(reading: Reading, files: Picture[], shape = reading.modelShape) {
  if (typeof OffscreenCanvas === "undefined") {
    throw new NetlingError(
      "unsupported",
      "Only a browser can decode pictures. Elsewhere, give images as IDX, npy or npz files.",
    );
  }
  const { decodePictures } = await reader("pictures");
  const decoded = await refusing("the pictures", () =>
    decodePictures(files, {
      shape,
      predicting: reading.modelShape !== undefined,
      onProgress: reading.onProgress,
      checkPixels: (size) => checkSize("Decoded, the pictures are", size),
    }),
  );
  core.holdPictures(reading.id, decoded.pixels, decoded.shape, decoded.labels);
  note(reading, decoded.notes);
  return decoded.shape;
}

async function readPictures(reading: Reading, files: NamedBytes[]): Test {
  // Pictures to predict keep their order.
  if (reading.modelShape) return void (await holdPictures(reading, files));
  const { sortPictures } = await reader("pictures");
  const { pictures, test, notes } = await refusing("the pictures", () => sortPictures(files));
  const shape = await holdPictures(reading, pictures);
  note(reading, notes);
  return test.length > 0 ? { kind: "pictures", files: test, shape } : undefined;
}

/** The files of a folder or an archive: pictures, arrays, or a single file of any kind. */
async function readMany(
  reading: Reading,
  name: string,
  all: NamedBytes[],
  options: ReadOptions,
): Test {
  const files = all.filter((file) => !isClutter(file.name));
  const pictures = files.filter((file) => pictureName.test(file.name));
  if (pictures.length > 0) {
    const test = await readPictures(reading, pictures);
    const others = files.length - pictures.length;
    if (others > 0) note(reading, [`Left out ${others} file(s) that are not pictures.`]);
    return test;
  }
  if (files.length === 1) return readFile(reading, files[0] as NamedBytes, options);

  const { chooseArrays } = await reader("zip");
  const { arrays, test, notes } = await refusing(name, () => chooseArrays(files));
  await readArrays(reading, arrays.file, arrays.labels);
  note(reading, notes);
  return test && { kind: "file", ...test, options };
}

async function readArrays(
  reading: Reading,
  examples: NamedBytes,
  labels?: NamedBytes,
): Promise<undefined> {
  const whole = (file: NamedBytes) => unpacked(file).then(contentsOf);
  const [x, y] = await Promise.all([whole(examples), labels && whole(labels)]);
  core.holdArrays(reading.id, x, y);
}

async function readZip(reading: Reading, archive: NamedBytes, options: ReadOptions): Test {
  const { name } = archive;
  const [{ unzip }, bytes] = await Promise.all([reader("zip"), contentsOf(archive)]);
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
  await readText({ ...reading, onProgress }, { name, bytes: json }, options);
  note(reading, notes);
  return undefined;
}

async function readFile(reading: Reading, source: NamedBytes, options: ReadOptions): Test {
  const { head, ...file } = await unpacked(source);
  const hasMark = (marks: string[]) => marks.some((mark) => startsWith(head, mark));
  if (core.isArrayFile(head)) return readArrays(reading, file);
  if (hasMark(zipMarks)) {
    const depth = (reading.depth ?? 0) + 1;
    if (depth <= 2) return readZip({ ...reading, depth }, file, options); // A zipped workbook has 2.
    throw new NetlingError("bad-data", `${file.name} is an archive within archives. Unpack it.`);
  }
  if (pictureName.test(file.name) || hasMark(pictureMarks)) return readPictures(reading, [file]);
  for await (const piece of piecesOf(file)) {
    if (!core.countRows(reading.id, piece, sizeOf(file.bytes), options)) break;
  }
  return readText(reading, file, options);
}

/** Makes the core hold a data set under `reading.id`. */
export async function readOrigin(reading: Reading, origin: Origin): Test {
  if (origin.kind !== "rows") await loadRest();
  switch (origin.kind) {
    case "file":
      return origin.labels
        ? readArrays(reading, origin.file, origin.labels)
        : readFile(reading, origin.file, origin.options);
    case "rows": {
      const file = { name: "The list of rows", bytes: origin.json };
      checkFileSize(file);
      return readText(reading, file, origin.options);
    }
    case "folder":
      return readMany(reading, "the folder", origin.files, origin.options);
    case "pictures":
      return void (await holdPictures(reading, origin.files, origin.shape));
    case "encoded": {
      const [x, classes, values] = await Promise.all([
        contentsOf({ name: "x", bytes: origin.x }),
        origin.classes && contentsOf({ name: "y", bytes: origin.classes }),
        origin.values && contentsOf({ name: "y", bytes: origin.values }),
      ]);
      return void core.holdEncoded(reading.id, x, origin.shape, { classes, values });
    }
  }
}
