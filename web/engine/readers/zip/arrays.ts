// Finds the examples and their labels among arrays, by the names that people give them.
import type { NamedBytes } from "../../protocol.ts";

function baseName(file: NamedBytes): string {
  return file.name.replace(/^.*\/|\.npy$/g, "");
}

function list(files: NamedBytes[]): string {
  return files.slice(0, 8).map(baseName).join(", ") + (files.length > 8 ? ", …" : "");
}

const exampleName = /(^|[^a-z])(x|images?|features|inputs?|data|arr_0)($|[^a-z])/i;
const labelName = /(^|[^a-z])(y|labels?|targets?|classes|arr_1)($|[^a-z])/i;
const testName = /(^|[^a-z])(test|t10k)/i;
const validationName = /(^|[^a-z])val(id(ation)?)?($|[^a-z])/i;

function named(files: NamedBytes[], pattern: RegExp): NamedBytes[] {
  return files.filter((file) => pattern.test(baseName(file)));
}

/** The one array of examples and the one of labels, if there are just those. */
function pairIn(files: NamedBytes[]) {
  const [labels, ...moreLabels] = named(files, labelName);
  const [file, ...more] = named(files, exampleName).filter((other) => other !== labels);
  return file && labels && more.length + moreLabels.length === 0 ? { file, labels } : undefined;
}

/** The test set is the arrays that are named so, or else those for validation. */
export function chooseArrays(files: NamedBytes[]) {
  const inSplit = [testName, validationName].map((pattern) => named(files, pattern));
  const heldOut = new Set(inSplit.flat());
  const training = pairIn(files.filter((file) => !heldOut.has(file)));
  const arrays = training ?? pairIn(files);
  if (!arrays) {
    throw new Error(
      `it holds ${list(files) || "no files"}. Netling takes one table, a folder of pictures for ` +
        "each class, or two arrays named x and y, or images and labels.",
    );
  }
  const test = training && inSplit.map(pairIn).find(Boolean);
  const [read, aside] = [Object.values(arrays), Object.values(test ?? {}) as NamedBytes[]];
  const others = files.filter((file) => !read.includes(file) && !aside.includes(file));
  const notes = [
    test && `Set ${list(aside)} aside as a test set.`,
    others.length > 0 && `Read ${list(read)}, and left out ${list(others)}.`,
  ];
  return { arrays, test, notes: notes.filter((note) => typeof note === "string") };
}
