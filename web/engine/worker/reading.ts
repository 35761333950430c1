// Tells what kind of file arrived, and takes it to the core by way of the reader that it needs.

import type { ReadOptions } from "../../../bindings/types/data.ts";
import { startsWith } from "../bytes.ts";
import { messageOf, NetlingError, refusal } from "../errors.ts";
import type { FileSet, NamedBytes, Origin, PictureSet } from "../protocol.ts";
import type { Destination } from "../readers/pictures.ts";
import { importScript } from "./binary.ts";
import { core, setup, useFullCore, withOwnId } from "./core.ts";
import { checkFileSize, checkSize, contentsOf, free, headOf, piecesOf, sizeOf } from "./files.ts";

interface Readers {
  formats: typeof import("../readers/formats.ts");
  text: typeof import("../readers/text.ts");
  zip: typeof import("../readers/zip.ts");
  workbook: typeof import("../readers/workbook.ts");
  pictures: typeof import("../readers/pictures.ts");
}

export function reader<Name extends keyof Readers>(name: Name): Promise<Readers[Name]> {
  return importScript(setup.readers[name]);
}

/** Each reader is a bundle of its own, so its errors are not of our class until they pass here. */
async function refusing<Value>(name: string, read: () => Value | Promise<Value>): Promise<Value> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof NetlingError) throw error;
    const { code, path, remedy } = (error ?? {}) as Partial<NetlingError>;
    const isKept = code === "over-limit" || code === "unsupported" || code === "unreadable-file";
    throw new NetlingError(isKept ? code : "bad-data", `Cannot read ${name}: ${messageOf(error)}`, {
      path,
      remedy,
    });
  }
}

export interface Reading {
  /** The id that the core will hold the data set under. */
  id: number;
  onProgress: (share: number) => void;
  signal?: AbortSignal;
  /** The model that is to read it. Its answers may go by place in the caller's list of files. */
  model?: Destination["model"];
  /** How many archives the file at hand lies in. */
  depth?: number;
}

/** What came with a data set. */
export interface Extras {
  test?: Origin;
  sheets?: string[];
  /** The pictures that it is made of. For a model, the core does not hold them yet. */
  source?: PictureSet;
}
type Read = Promise<Extras | undefined>;

function note({ id }: Reading, notes: string[]): void {
  if (notes.length > 0) core.addNotes(id, notes);
}

async function unpacked(file: NamedBytes): Promise<NamedBytes> {
  checkFileSize(file);
  if (!startsWith(await headOf(file, 2), "\x1f\x8b")) return file;
  const { name } = file;
  const [{ gunzip }, packed] = await Promise.all([reader("zip"), contentsOf(file)]);
  const bytes = await refusing(name, () =>
    gunzip(packed, (size) => checkSize(`${name} is cut short, or unpacks to something`, size)),
  );
  return { name, bytes };
}

/** The options that the core takes. The others are for the readers in front of it. */
function forCore({ encoding: _, sheet: __, fit: ___, ...options }: ReadOptions): ReadOptions {
  return options;
}

/** False, with nothing held, when the text is not UTF-8. */
async function holdText({ id, onProgress }: Reading, file: NamedBytes, options: ReadOptions) {
  for await (const piece of piecesOf(file)) core.addText(id, piece, sizeOf(file.bytes));
  return core.holdTable(id, forCore(options), (share) => {
    free(file.bytes); // The core has its own copy by now, and is about to need more memory.
    onProgress(share);
  });
}

async function readText(
  reading: Reading,
  file: NamedBytes,
  options: ReadOptions,
): Promise<undefined> {
  const { encoding } = options;
  for await (const piece of piecesOf(file)) {
    if (!core.countRows(reading.id, piece, sizeOf(file.bytes), forCore(options))) break;
  }
  if (encoding === undefined && (await holdText(reading, file, options))) return;
  const { isEncoding, toUtf8 } = await reader("text");
  if (encoding !== undefined && !isEncoding(encoding)) {
    throw refusal(
      "bad-argument",
      `There is no encoding "${encoding}".`,
      "Use a label such as utf-8, windows-1250 or shift_jis.",
      "options.encoding",
    );
  }
  const { text, notes } = toUtf8(await contentsOf(file), encoding);
  await holdText(reading, { name: file.name, bytes: text }, options);
  note(reading, notes);
}

export async function holdPictures(reading: Reading, set: PictureSet) {
  const pictures = await reader("pictures");
  return refusing("the pictures", () => pictures.holdPictures({ ...reading, core }, set));
}

async function readPictures(reading: Reading, files: NamedBytes[], { fit }: ReadOptions): Read {
  const pictures = await reader("pictures");
  const options = { fit, isPacked: !!reading.depth };
  return refusing("the pictures", () =>
    pictures.readPictures({ ...reading, core }, files, options),
  );
}

/** The same files in a form that can leave this thread, as a Blob of a file on disk cannot. */
async function portable({ file, labels, names }: FileSet): Promise<FileSet> {
  const [x, y, columns, classes] = await Promise.all(
    [file, labels, names?.columns, names?.classes].map(async (some) =>
      some?.path ? { name: some.name, bytes: await contentsOf(some) } : some,
    ),
  );
  return { file: x as NamedBytes, labels: y, names: names && { columns, classes } };
}

/** The data set at hand, and the one in another file. */
function describeBoth({ id, depth }: Reading, test: FileSet, options: ReadOptions) {
  // Reading frees the bytes that it is given, and these will be read again.
  const file = { ...test.file, bytes: test.file.bytes.slice() };
  return withOwnId(async (other) => {
    await readSet({ id: other, depth, onProgress() {} }, { ...test, file }, options);
    return [core.describeData(id), core.describeData(other)] as const;
  });
}

/** The files of a folder or an archive: pictures, or arrays or a file with their test set. */
async function readMany(
  reading: Reading,
  name: string,
  all: NamedBytes[],
  options: ReadOptions,
): Read {
  const formats = await reader("formats");
  const files = all.filter((file) => !formats.isClutter(file.name));
  const hints = { pictures: new Set<NamedBytes>(), forImages: !!reading.model?.frame };
  for (const file of files.filter(({ name }) => formats.mayHidePicture(name))) {
    if (formats.pictureFormat(await headOf(file, formats.headBytes))) hints.pictures.add(file);
  }
  const choice = await refusing(name, () => formats.chooseFiles(files, hints));
  const read = async () => {
    if ("pictures" in choice) return readPictures(reading, choice.pictures, options);
    const extras = await readSet(reading, choice.data, options);
    if (!choice.test || reading.model) return extras;
    const test = await portable(choice.test);
    const tables = test.labels ? undefined : await describeBoth(reading, test, options);
    const { fits, note: verdict } = formats.judgeTest(test, tables);
    note(reading, [verdict]);
    return fits ? { ...extras, test: { kind: "file" as const, ...test, options } } : extras;
  };
  const extras = await read();
  if (!(reading.model && extras?.source)) note(reading, choice.notes);
  return extras;
}

async function readArrays(reading: Reading, { file, labels, names }: FileSet): Promise<undefined> {
  const [x, y, columns, classes] = await Promise.all(
    [file, labels, names?.columns, names?.classes].map(
      (some) => some && unpacked(some).then(contentsOf),
    ),
  );
  core.holdArrays(reading.id, x as Uint8Array, y, { columns, classes });
}

async function readWorkbook(
  reading: Reading,
  name: string,
  files: { name: string; bytes: Uint8Array }[],
  options: ReadOptions,
): Read {
  const workbook = await reader("workbook");
  const xmlShare = 0.85; // of the time that reading a workbook takes
  const { json, sheets, notes } = await refusing(name, () =>
    workbook.readWorkbook(files, {
      ...options,
      onProgress: (share) => reading.onProgress(share * xmlShare),
      checkBytes: (size) => checkSize(`As a table, ${name} is`, size),
      checkTable: core.checkTableSize,
    }),
  );
  for (const file of files) free(file.bytes);
  const onProgress = (share: number) => reading.onProgress(xmlShare + share * (1 - xmlShare));
  await holdText({ ...reading, onProgress }, { name, bytes: json }, { ...options, kind: "table" });
  note(reading, notes);
  return { sheets };
}

async function readZip(reading: Reading, archive: NamedBytes, options: ReadOptions): Read {
  const { name } = archive;
  const [{ unzip }, bytes] = await Promise.all([reader("zip"), contentsOf(archive)]);
  const files = await refusing(name, () =>
    unzip(
      bytes,
      (size) => checkSize(`Unpacked, ${name} is`, size),
      async (names) => (await reader("text")).toUtf8(names),
    ),
  );
  const { isWorkbook } = await reader("formats");
  return (isWorkbook(files) ? readWorkbook : readMany)(reading, name, files, options);
}

async function readFile(reading: Reading, source: NamedBytes, options: ReadOptions): Read {
  const [file, formats] = await Promise.all([unpacked(source), reader("formats")]);
  const head = await headOf(file, formats.headBytes);
  if (formats.pictureFormat(head)) return readPictures(reading, [file], options);
  if (core.isArrayFile(head)) return readArrays(reading, { file });
  if (formats.isZip(head)) {
    const depth = (reading.depth ?? 0) + 1;
    if (depth <= 2) return readZip({ ...reading, depth }, file, options); // A zipped workbook has 2.
    throw refusal("bad-data", `${file.name} is an archive within archives.`, "Unpack it.");
  }
  const kind = options.kind ?? formats.kindByName(file.name);
  if (kind !== "text" && formats.hasPictureName(file.name))
    return readPictures(reading, [file], options);
  await refusing(file.name, () => formats.refuseOtherFormats(head, kind));
  return readText(reading, file, { ...options, kind });
}

function readSet(reading: Reading, set: FileSet, options: ReadOptions) {
  return set.labels || set.names ? readArrays(reading, set) : readFile(reading, set.file, options);
}

/** Makes the core hold a data set under `reading.id`. */
export async function readOrigin(reading: Reading, origin: Origin): Read {
  if (origin.kind === "numbers") {
    return void core.holdNumbers(reading.id, origin.names, new Uint8Array(origin.numbers.buffer));
  }
  await Promise.all([useFullCore(), origin.kind === "rows" || reader("formats")]);
  switch (origin.kind) {
    case "file":
      return readSet(reading, origin, origin.options);
    case "rows": {
      const file = { name: "The list of rows", bytes: origin.json };
      checkFileSize(file);
      return void (await holdText(reading, file, { ...origin.options, kind: "table" }));
    }
    case "folder":
      return readMany(reading, "the folder", origin.files, origin.options);
    case "directory": {
      const { listFolder } = await reader("pictures");
      const files = await refusing("the folder", () => listFolder(origin.path));
      const model = reading.model && { ...reading.model, keepsOrder: false };
      return readMany({ ...reading, model }, "the folder", files, origin.options);
    }
    case "pictures":
      return { source: reading.model ? origin : await holdPictures(reading, origin) };
    case "encoded": {
      const [x, classes, values, lengths] = await Promise.all([
        contentsOf({ name: "x", bytes: origin.x }),
        origin.classes && contentsOf({ name: "y", bytes: origin.classes }),
        origin.values && contentsOf({ name: "y", bytes: origin.values }),
        origin.lengths && contentsOf({ name: "lengths", bytes: origin.lengths }),
      ]);
      return void core.holdEncoded(reading.id, x, origin.shape, { classes, values, lengths });
    }
  }
}
