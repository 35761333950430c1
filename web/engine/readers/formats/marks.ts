// Formats by the marks that their files start with. None can be the start of a table's text.

import { pngMark, startsWith } from "../../bytes.ts";
import { refusal } from "../../errors.ts";

/** How much of a file's start tells its format. */
export const headBytes = 264;

function formatIn(formats: Record<string, string[]>, head: Uint8Array): string | undefined {
  return Object.keys(formats).find((name) => formats[name]?.some((mark) => startsWith(head, mark)));
}

const pictureMarks = {
  PNG: [pngMark],
  JPEG: ["\xff\xd8\xff"],
  GIF: ["GIF87a", "GIF89a"],
  WebP: ["RIFF????WEBP"],
  BMP: ["BM????\0\0\0\0"],
  AVIF: ["????ftypavi"],
  HEIC: ["????ftyphei", "????ftyphev", "????ftypmif1", "????ftypmsf1"],
  TIFF: ["II*\0", "MM\0*", "II+\0", "MM\0+"],
  "JPEG XL": ["\xff\n", "\0\0\0\fJXL "],
  "JPEG 2000": ["\0\0\0\fjP  "],
  Photoshop: ["8BPS\0"],
  DICOM: [`${"?".repeat(128)}DICM\x02\0`],
};

/** The format of a picture, whether or not a browser can decode it. */
export function pictureFormat(head: Uint8Array): string | undefined {
  return formatIn(pictureMarks, head);
}

export function hasPictureName(path: string): boolean {
  return /\.(png|jpe?g|jfif|gif|webp|bmp|avif|hei[cf]|tiff?|jxl|jp2|svg|p[bgpn]m)$/i.test(path);
}

export function isZip(head: Uint8Array): boolean {
  return startsWith(head, "PK\x03\x04") || startsWith(head, "PK\x05\x06");
}

/** Whether these are the parts of an office document. The reader of workbooks names the others. */
export function isWorkbook(files: { name: string }[]): boolean {
  return files.some(({ name }) => /^(mimetype|_rels\/\.rels|xl\/workbook\.xml)$/i.test(name));
}

const otherTables = {
  "an old Excel workbook (.xls), or an Office file with a password": ["\xd0\xcf\x11\xe0"],
  "a Parquet file": ["PAR1\x15"],
  "an Arrow or Feather file": ["ARROW1\0", "FEA1\0"],
  "an Avro file": ["Obj\x01"],
  "an HDF5 file": ["\x89HDF"],
  "a NetCDF file": ["CDF\x01", "CDF\x02"],
  "a MATLAB file": ["MATLAB ?.? MAT-file"],
  "an SPSS file": ["$FL?@(#)"],
  "a Stata file": ["<stata_dta>"],
  "a SAS file": [`${"\0".repeat(12)}\xc2\xea\x81\x60`, "HEADER RECORD*******"],
  "an R data file": ["RDX?\nX\n", "X\n\0\0\0"],
  "a Python pickle": ["\x80\x02c", "\x80\x03c", "\x80\x04\x95", "\x80\x05\x95"],
  "an SQLite database": ["SQLite format 3\0"],
  "an Access database": ["\0\x01\0\0Standard "],
  "a PDF document": ["%PDF-"],
  "an RTF document": ["{\\rtf"],
};

const otherArchives = {
  "a 7-Zip archive": ["7z\xbc\xaf"],
  "a RAR archive": ["Rar!\x1a\x07"],
  "a tar archive": [`${"?".repeat(256)}\0ustar`],
  "a bzip2 file": ["BZh?1AY&SY"],
  "an xz file": ["\xfd7zXZ"],
  "a Zstandard file": ["\x28\xb5\x2f\xfd"],
};

/** Many a program's "Excel export" is one of these under the name of an .xls. */
function markupIn(head: Uint8Array): string | undefined {
  const text = new TextDecoder().decode(head).trimStart();
  if (/^<(!doctype html|html|table)[\s>]/i.test(text)) return "a web page (HTML)";
  return text.startsWith("<?xml") ? "an XML document" : undefined;
}

/** A file that is named as a table is one, however much its one column looks like prose. */
export function kindByName(path: string): "table" | undefined {
  return /\.([ct]sv|tab|jsonl?|ndjson|arff|data?)(\.gz)?$/i.test(path) ? "table" : undefined;
}

/** Refuses by name a format that is not read. Markup is a text like any other. */
export function refuseOtherFormats(head: Uint8Array, kind?: "table" | "text"): void {
  const isText = kind === "text";
  const table = formatIn(otherTables, head) ?? (isText ? undefined : markupIn(head));
  const remedy = isText ? "Save it as plain text." : "Save its table as CSV or .xlsx.";
  if (table) throw refusal("bad-data", `it is ${table}.`, remedy);
  const archive = formatIn(otherArchives, head);
  if (archive)
    throw refusal("bad-data", `it is ${archive}.`, "Unpack it, or pack its files as a zip.");
}
