// What the folders above a picture say: its class, and whether it is for training or testing.
import { plural } from "../../display/format.ts";
import type { Picture } from "../../protocol.ts";

const partName =
  /(?:^|[^a-z])(?:(train(?:ing)?)|(test(?:ing)?)|(val(?:id(?:ation)?)?))(?:set|data|images)?(?![a-z])/i;

/** The part of a split that a folder such as `seg_train` or `Validation` holds. */
function partOf(folder = "") {
  const [, train, test, validation] = partName.exec(folder) ?? [];
  return train ? "train" : test ? "test" : validation && "validation";
}

/** Folders that tell when pictures were taken, or with which others: `2023`, `batch_2`. */
const batchName = /^((19|20)\d\d([-_.]\d\d){0,2}|(batch|part|fold|session|day)[-_ ]?\d+)$/i;

/** In the order that a file manager shows: `2.png` before `10.png`. */
export function byName(files: Picture[]): Picture[] {
  const { compare } = new Intl.Collator("en", { numeric: true });
  return files.toSorted((a, b) => compare(a.name, b.name));
}

function foldersOf({ name }: Picture): string[] {
  return name.split("/").slice(0, -1);
}

/** How deep in these paths the classes are: where they first part ways, unless only into batches. */
function classDepth(paths: string[][]): number {
  const namesAt = (depth: number) => [...new Set(paths.flatMap((path) => path[depth] ?? []))];
  const areClasses = (names: string[]) =>
    names.length > 1 && !names.every((name) => batchName.test(name));
  const levels = [];
  for (let names = namesAt(0); names.length > 0; names = namesAt(levels.length)) levels.push(names);
  const depths = [levels.findIndex(areClasses), levels.findIndex(({ length }) => length > 1)];
  return depths.find((depth) => depth >= 0) ?? levels.length - 1;
}

/** A file with the folders that may name its class, and the one that names its part. */
interface Place extends Picture {
  path: string[];
  folder?: string;
  part?: string;
}

/** The folders that all files lie in say nothing about their parts. */
function placesOf(files: Picture[]): Place[] {
  const paths = files.map(foldersOf);
  const [first = []] = paths;
  const shared = first.findIndex((folder, at) => paths.some((path) => path[at] !== folder));
  return files.map((file, index) => {
    const path = paths[index]?.slice(shared < 0 ? first.length : shared) ?? [];
    const at = path.findIndex((folder) => partOf(folder));
    const others = path.filter((_, other) => other !== at);
    return { ...file, path: others, folder: path[at], part: partOf(path[at]) };
  });
}

/** Gives each place its class, and leaves out those that lie above the classes' folders. */
function classify(places: Place[]) {
  const depth = classDepth(places.map(({ path }) => path));
  const pictures = places
    .filter(({ path }) => path.length > depth)
    .map((place) => ({ ...place, label: place.path[depth] }));
  const deeper = pictures.find(({ path }) => path.length > depth + 1);
  const note =
    deeper &&
    `A picture in a deeper folder has the class above it: ${deeper.name} is "${deeper.label}".`;
  return { pictures, note };
}

function leftOutNote(files: Picture[], kept: Picture[], folders: string) {
  const used = new Set(kept.map(({ name }) => name));
  const others = files.filter(({ name }) => !used.has(name));
  const [example] = others;
  return (
    example &&
    `Left out ${plural(others.length, "picture")} in no ${folders}, such as ${example.name}.`
  );
}

function sorted(pictures: Picture[], test: Picture[], notes: (string | false | undefined)[]) {
  const plain = ({ name, content, label }: Picture) => ({ name, content, label });
  return {
    pictures: pictures.map(plain),
    test: test.map(plain),
    notes: notes.filter((note) => typeof note === "string"),
  };
}

/** Pictures that are all for training. Those of one class can still be scored, or be a test set. */
function withoutParts(files: Picture[]) {
  const { pictures, note } = classify(files.map((file) => ({ ...file, path: foldersOf(file) })));
  return sorted(pictures, [], [note, leftOutNote(files, pictures, "class's folder")]);
}

/**
 * A picture's class is the folder that it lies in, or in a folder of. Under `train/cat` and
 * `test/cat`, or `cat/train` and `cat/test`, the test pictures are set aside. Without any, the
 * validation pictures are.
 */
export function sortPictures(given: Picture[]) {
  // The order that a system lists them in must not change the split.
  const files = given.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const places = placesOf(files);
  const inPart = (wanted: string) => places.filter(({ part, path }) => part === wanted && path[0]);
  const { pictures: train, note } = classify(inPart("train"));
  const parts = new Set(places.map(({ part }) => part));
  if (train.length === 0 && parts.has("train") && parts.size > 1 && !parts.has(undefined)) {
    throw new Error("the training folder needs a sub-folder of pictures for each class.");
  }
  // Among other classes, "train" and "test tube" are classes too.
  if (train.length === 0 || !(parts.has("test") || parts.has("validation"))) {
    return withoutParts(files);
  }

  // The test folder of a competition has no classes, or one such as "unknown".
  const classes = new Set(train.map(({ label }) => label));
  const heldOut = (part: string) =>
    classify(inPart(part)).pictures.map((place) => ({
      ...place,
      label: place.path.find((folder) => classes.has(folder)) ?? place.label,
    }));
  const [test = [], validation = []] = [heldOut("test"), heldOut("validation")].filter((some) =>
    some.some(({ label }) => classes.has(label)),
  );
  const named = (some: Place[]) => `${plural(some.length, "picture")} of "${some[0]?.folder}"`;
  const pictures = [...train, ...validation];
  return sorted(pictures, test, [
    test.length > 0 && `Set the ${named(test)} aside as a test set.`,
    validation.length > 0 &&
      `The ${named(validation)} join those for training, from which validation rows are drawn.`,
    note,
    leftOutNote(files, [...pictures, ...test], "class's folder for training or testing"),
  ]);
}
