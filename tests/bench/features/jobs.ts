// What each interface is asked to do, so that their times can be compared.

/** Each format's file, and the file of its labels. */
export const formats: Record<string, [string, string?]> = {
  CSV: ["table.csv"],
  TSV: ["table.tsv"],
  "aligned text": ["table.txt"],
  JSON: ["table.json"],
  "JSON Lines": ["table.jsonl"],
  gzip: ["table.csv.gz"],
  "UTF-16": ["utf16.csv"],
  "Windows-1252": ["cp1252.csv"],
  xlsx: ["table.xlsx"],
  IDX: ["x.idx", "y.idx"],
  npy: ["x.npy", "y.npy"],
  npz: ["images.npz"],
};

/** Only a browser decodes pictures. */
export const browserFormats: typeof formats = { ...formats, pictures: ["pictures.zip"] };

export const defaults = { target: "late" };
/** For k-fold and the search, whose work then grows exactly as the rows do. */
export const fiveEpochs = { ...defaults, epochs: 5 };
