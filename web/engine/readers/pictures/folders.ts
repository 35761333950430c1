// What the folders above a picture say: its class, and whether it is for training or testing.
import type { NamedBytes } from "../../protocol.ts";

const partName =
  /(?:^|[^a-z])(?:(train(?:ing)?)|(test(?:ing)?)|(val(?:id(?:ation)?)?))(?:set|data|images)?(?![a-z])/i;

/** The part of a split that a folder such as `seg_train` or `Validation` holds. */
function partOf(folder = "") {
  const [, train, test, validation] = partName.exec(folder) ?? [];
  return train ? "train" : test ? "test" : validation && "validation";
}

/** Each file's part and class. The folders that all files lie in say nothing about either. */
function placesOf(files: NamedBytes[]) {
  const paths = files.map(({ name }) => name.split("/").slice(0, -1));
  const [first = []] = paths;
  const shared = first.findIndex((folder, at) => paths.some((path) => path[at] !== folder));
  return files.map((file, index) => {
    const path = paths[index]?.slice(shared < 0 ? first.length : shared) ?? [];
    const at = path.findIndex((folder) => partOf(folder));
    const label = path.findLast((_, other) => other !== at);
    return { ...file, label, folder: path[at], part: partOf(path[at]) };
  });
}

/**
 * A picture's class is the folder that it lies in. Under `train/cat` and `test/cat`, or `cat/train`
 * and `cat/test`, the test pictures are set aside. Without any, the validation pictures are.
 */
export function sortPictures(given: NamedBytes[]) {
  // The order that a system lists them in must not change the split.
  const files = given.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const places = placesOf(files);
  const inPart = (wanted: string) => places.filter(({ part, label }) => part === wanted && label);
  const train = inPart("train");
  const parts = new Set(places.map(({ part }) => part));
  if (train.length === 0 && parts.has("train") && parts.size > 1 && !parts.has(undefined)) {
    throw new Error("the training folder needs a sub-folder of pictures for each class.");
  }
  // Among other classes, "train" and "test tube" are classes too.
  if (train.length === 0 || !(parts.has("test") || parts.has("validation"))) {
    const pictures = files.map((file) => ({ ...file, label: file.name.split("/").at(-2) }));
    return { pictures, test: [], notes: [] };
  }

  // The test folder of a competition has no classes, or one such as "unknown".
  const classes = new Set(train.map(({ label }) => label));
  const [test = [], validation = []] = [inPart("test"), inPart("validation")].filter((some) =>
    some.some(({ label }) => classes.has(label)),
  );
  const used = new Set([...train, ...validation, ...test]);
  const others = places.filter((place) => !used.has(place));
  const named = (some: typeof places) => `${some.length} picture(s) of "${some[0]?.folder}"`;
  const notes = [
    test.length > 0 && `Set the ${named(test)} aside as a test set.`,
    validation.length > 0 &&
      `The ${named(validation)} join those for training, from which validation rows are drawn.`,
    others.length > 0 &&
      `Left out ${others.length} picture(s) in no class's folder for training or testing, such as ${others[0]?.name}.`,
  ];
  return {
    pictures: [...train, ...validation],
    test,
    notes: notes.filter((note) => note !== false),
  };
}
