// Which files of a folder or an archive are the data, by the names that people give them.
import { plural } from "../../display/format.ts";
import { refusal } from "../../errors.ts";
import type { FileSet } from "../../protocol.ts";
import type { Data } from "../../types/data.ts";
import { hasPictureName } from "./marks.ts";

interface Named {
  name: string;
}

/** Files that systems add to folders and archives by themselves. */
export function isClutter(path: string): boolean {
  return /(^|\/)(\.[^./]|~\$|__MACOSX\/|Thumbs\.db$|desktop\.ini$)|\/$/.test(path);
}

function baseName({ name }: Named): string {
  return name.replace(/^.*\/|\.npy$/g, "");
}

function list(files: Named[]): string {
  const names = files.slice(0, 8).map(({ name }) => name.replace(/\.npy$/, ""));
  return names.join(", ") + (files.length > 8 ? ", …" : "");
}

function filesOf<File>(set?: FileSet<File>): File[] {
  return [set?.file, set?.labels].filter((file) => file !== undefined);
}

const tableName =
  /\.(csv|tsv|tab|data|train|test|jsonl?|ndjson|arff|xls[xmb]?|ods|parquet)(\.gz)?$/i;
const arrayName = /(\.np[yz]|ubyte)(\.gz)?$/i;
const aboutName =
  /^index$|read.?me|licen[cs]e|copying|citation|changelog|description|dictionary|codebook|metadata|datapackage|\.(md|rst|pdf|docx?|odt|rtf|html?|names|py|ipynb|r|ya?ml|url)$/i;

/** Whether only its contents can tell if it is a picture. Looking into thousands of files is slow. */
export function mayHidePicture(path: string): boolean {
  return !hasPictureName(path) && !tableName.test(path) && !/\.(txt|xml|npy)$/i.test(path);
}

/** scikit-learn's names come before the others, as its digits have both `data` and `images`. */
const exampleWords = ["x", "data", "images?", "features", "inputs?", "arr_0"];
const labelWords = ["y", "targets?", "[a-z]*labels?", "classes", "arr_1"];
const splitWords = /train(ing)?|test(ing)?|val(id(ation)?)?|t10k/g;

/** Those with a word in their name. `trainX` and `ytest` have two words. */
function named<File extends Named>(files: File[], word: string): File[] {
  const pattern = new RegExp(`(^|[^a-z])(${word})($|[^a-z])`, "i");
  const joined = /^([xy])(train|test|val)|^(train|test|val)([xy])$/i;
  return files.filter((file) => pattern.test(baseName(file).replace(joined, "$1$3_$2$4")));
}

function only<File>(files: File[]): File | undefined {
  return files.length === 1 ? files[0] : undefined;
}

/** The file that is called just one of `words`, or else the only one with any of them in its name. */
function bestNamed<File extends Named>(files: File[], words: string[]): File | undefined {
  const bare = (file: File) =>
    baseName(file).toLowerCase().replace(splitWords, "").replace(/^_|_$/g, "");
  const exact = words
    .map((word) => files.filter((file) => new RegExp(`^${word}$`).test(bare(file))))
    .find((some) => some.length > 0);
  return only(exact ?? named(files, words.join("|")));
}

/** An array of examples and its labels, which may be text. */
function pairIn<File extends Named>(files: File[]): FileSet<File> | undefined {
  const labels = bestNamed(files, labelWords);
  const rest = files.filter((file) => file !== labels && !tableName.test(file.name));
  const file = files.length === 2 ? only(rest) : bestNamed(rest, exampleWords);
  return file && labels && { file, labels };
}

/** Those that are likeliest to be data: `rows.csv` before `notes.txt`, and that before `README`. */
function likeliest<File extends Named>(files: File[]): File[] {
  const rank = (file: File) =>
    Number(!aboutName.test(baseName(file))) * 2 +
    Number(tableName.test(file.name) || arrayName.test(file.name));
  return (
    [3, 2, 1].map((at) => files.filter((file) => rank(file) === at)).find((some) => some[0]) ?? []
  );
}

/** The data, and its test set: the files that are named so, or else those for validation. */
function chooseSets<File extends Named>(all: File[]) {
  const likely = new Set(all.length === 1 ? all : likeliest(all));
  const files = all.filter((file) => likely.has(file) || !aboutName.test(baseName(file)));
  function setIn(some: File[]): FileSet<File> | undefined {
    const single = some.filter((file) => likely.has(file));
    const file = only(single) ?? only(named(single, "train(ing)?(set|data)?"));
    return pairIn(some) ?? (file && { file });
  }
  const inSplit = ["(test|t10k)[a-z]*", "val(id(ation)?)?"].map((word) => {
    const [byName, folder] = [named(files, word), new RegExp(`(^|/)${word}/`, "i")];
    return byName.length > 0 ? byName : files.filter(({ name }) => folder.test(name));
  });
  const heldOut = new Set(inSplit.flat());
  const training = setIn(files.filter((file) => !heldOut.has(file)));
  return { data: training ?? setIn(files), test: training && inSplit.map(setIn).find(Boolean) };
}

/** Whether pictures are the data, and not a chart or a logo beside it. */
function arePicturesTheData(pictures: Named[], others: Named[]): boolean {
  const [likely] = likeliest(others);
  if (!likely) return true;
  const counts = new Map<string, number>();
  for (const { name } of pictures) {
    const folder = name.slice(0, name.lastIndexOf("/") + 1);
    counts.set(folder, (counts.get(folder) ?? 0) + 1);
  }
  if ([...counts.values()].filter((count) => count > 1).length > 1) return true;
  return pictures.length > 2 && !tableName.test(likely.name) && !arrayName.test(likely.name);
}

interface Hints<File> {
  /** The files that are pictures by their contents, whatever their names. */
  pictures?: Set<File>;
  /** Whether the model that is to read them takes images. */
  forImages?: boolean;
}

interface Sets<File> {
  data: FileSet<File>;
  test?: FileSet<File>;
}

/** `notes` say what was left out. */
export type Choice<File> = ({ pictures: File[] } | Sets<File>) & { notes: string[] };

export function chooseFiles<File extends Named>(
  files: File[],
  hints: Hints<File> = {},
): Choice<File> {
  if (files.some(({ name }) => /(^|\/)Index(\/Document\.iwa|\.zip)$/.test(name))) {
    throw refusal("bad-data", "it is a document of Apple's Numbers.", "Export it as CSV or Excel.");
  }
  const isPicture = (file: File) => hasPictureName(file.name) || hints.pictures?.has(file);
  const pictures = files.filter(isPicture);
  const others = files.filter((file) => !isPicture(file));
  if (pictures.length > 0 && (hints.forImages || arePicturesTheData(pictures, others))) {
    const note = `Left out ${plural(others.length, "file")} other than pictures: ${list(others)}.`;
    return { pictures, notes: others.length > 0 ? [note] : [] };
  }

  const [columns, classes] = ["feature_names", "target_names"].map((name) =>
    others.find((file) => file.name.endsWith(`${name}.npy`)),
  );
  const rest = others.filter((file) => file !== columns && file !== classes);
  const { data, test } = chooseSets(rest);
  if (!data) {
    throw refusal(
      "bad-data",
      `it holds ${list(files) || "no files"}.`,
      'Netling takes one table, with a second that has "test" in its name, a folder of pictures for each class, or arrays named x and y.',
    );
  }
  const used = new Set([...filesOf(data), ...filesOf(test)]);
  const left = rest.filter((file) => !used.has(file));
  const notes = [
    left.length > 0 && `Read ${list(filesOf(data))}, and left out ${list(left)}.`,
    pictures.length > 0 &&
      `Read ${list(filesOf(data))}, and left out ${plural(pictures.length, "picture")}. To learn from ` +
        "pictures, put those of each class in a folder of their own.",
  ];
  const names = columns || classes ? { columns, classes } : undefined;
  return {
    data: { ...data, names },
    test: test && { ...test, names },
    notes: notes.filter((note) => note !== false),
  };
}

type Columns = Pick<Data, "rows" | "columns">;

/** A column that the data fills and its test set does not, as a competition's lacks the target. */
function absentColumn(data: Columns, test: Columns): string | undefined {
  const key = (name: string) => name.toLowerCase().replace(/[\s_]/g, "");
  const filled = test.columns.filter(({ missing }) => missing < test.rows);
  const present = new Set(filled.map(({ name }) => key(name)));
  return data.columns.find(
    ({ name, used, missing }) => used && missing < data.rows / 2 && !present.has(key(name)),
  )?.name;
}

/** Whether the files `set` can serve as a test set, and a note that says so. */
export function judgeTest(set: FileSet<Named>, tables?: readonly [data: Columns, test: Columns]) {
  const absent = tables && absentColumn(...tables);
  const names = list(filesOf(set));
  const note = absent
    ? `Left out ${names}, which cannot be a test set without values for "${absent}".`
    : `Set ${names} aside as a test set.`;
  return { fits: !absent, note };
}
