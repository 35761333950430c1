// The layouts that picture sets come in. tests/browser/engine.test.ts decodes and trains on one.
import { expect, test } from "vitest";
import { sortPictures } from "../../web/engine/readers/pictures/folders.ts";

/** Sorts one picture from each folder, and gives the `folder:class` of those in each part. */
function sorted(folders: string) {
  const files = folders
    .split(" ")
    .map((at) => ({ name: `${at}/1.png`, content: new Uint8Array() }));
  const { pictures, test, notes } = sortPictures(files);
  const [train, held] = [pictures, test].map((some) =>
    some.map(({ name, label }) => `${name.replace("/1.png", "")}:${label}`).join(" "),
  );
  return { train, held, notes: notes.join(" ") };
}

test.each([
  ["train/a test/a", "train/a:a", "test/a:a", /^Set the 1 picture of "test" aside[^.]*\.$/],
  ["Training/a Testing/a", "Training/a:a", "Testing/a:a", /"Testing"/],
  ["my-test/train/a my-test/val/a", "my-test/train/a:a", "my-test/val/a:a", /"val" aside/],
  ["a/train a/test b/train", "a/train:a b/train:b", "a/test:a", /aside/],
  ["train/train test/train", "train/train:train", "test/train:train", /aside/],
  ["train/a valid/a test/a", "train/a:a valid/a:a", "test/a:a", /"valid" join/],
  ["train/a validation/a test", "train/a:a", "validation/a:a", /Left out 1.* test\/1/],
  ["train/a test/unknown", "train/a:a", "", /^Left out 1.* test\/unknown/],
  ["x_train/a x_test/a x_pred/x", "x_train/a:a", "x_test/a:a", /Left out 1.* x_pred/],
  ["train/a train/test", "train/a:a train/test:test", "", /^$/],
  ["train test_tube car", "car:car test_tube:test_tube train:train", "", /^$/],
  ["a/2023 a/2024 b/2023", "a/2023:a a/2024:a b/2023:b", "", /a\/2023\/1.png is "a"/],
  ["fruit/a fruit/a/old fruit/b", "fruit/a:a fruit/a/old:a fruit/b:b", "", /deeper/],
  ["2023/a 2023/b 2024/a", "2023/a:a 2023/b:b 2024/a:a", "", /^$/],
  ["2023 2024", "2023:2023 2024:2024", "", /^$/],
  ["set set/all/a set/all/b", "set/all/a:a set/all/b:b", "", /^Left out 1.* set\/1/],
  [
    "train/a/x train/b test/a/y test/a/z",
    "train/a/x:a train/b:b",
    "test/a/y:a test/a/z:a",
    /aside/,
  ],
  [
    "x_train/x_train/a x_train/x_train/b x_test/x_test/a",
    "x_train/x_train/a:a x_train/x_train/b:b",
    "x_test/x_test/a:a",
    /aside/,
  ],
  ["photos", "photos:photos", "", /^$/],
  ["valid invalid", "invalid:invalid valid:valid", "", /^$/],
])("the folders %s", (folders, train, held, notes) => {
  expect(sorted(folders)).toEqual({ train, held, notes: expect.stringMatching(notes) });
});

test("train and test are not taken for two classes", () => {
  expect(() => sorted("pets/train pets/test")).toThrow(/a sub-folder of pictures for each class/);
});
