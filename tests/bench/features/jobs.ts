// What each interface is asked to do, so that their times can be compared.
import type { Recipe } from "netling";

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
  pictures: ["pictures.zip"],
};

export const defaults = { target: "late" };
/** For k-fold and the search, whose work then grows exactly as the rows do. */
export const fiveEpochs = { ...defaults, epochs: 5 };

/** Each is trained, answers its whole file or writes, and gives its HTML report. */
export const tasks = {
  intervals: ["table.csv", { target: "minutes", epochs: 5 }],
  "several labels": ["table.csv", { target: ["late", "fragile"], epochs: 5 }],
  "text column": ["reviews.csv", { target: "liked", epochs: 5 }],
  autoencoder: ["table.csv", { task: "reconstruction", epochs: 5 }],
  pictures: ["pictures.zip", { effort: "quick", epochs: 1 }],
  language: ["reviews.txt", { task: "language", effort: "quick", epochs: 1, windows: 1000 }],
} satisfies Record<string, [file: string, Recipe]>;

export const charactersToWrite = 1000;

/** The tasks of which some feature is wanted. */
export function wantedTasks(wants: (feature: string) => boolean) {
  return Object.entries<[string, Recipe]>(tasks)
    .map(([task, [file, recipe]]) => ({
      file,
      recipe,
      writes: recipe.task === "language",
      names: { train: `${task}: train`, answer: `${task}: answer`, report: `${task}: report` },
    }))
    .filter(({ names }) => Object.values(names).some(wants));
}

export type Task = ReturnType<typeof wantedTasks>[number];
