import type { Result } from "../../elements/shared/derived.ts";
import type { History, ReadOptions, Recipe, Report } from "../../engine/index.ts";
import { same } from "./recipe.ts";

/** The version of everything that the studio stores or puts in a link. */
export const formatVersion = 1;

/** How a preset makes up its data. */
export interface Generation {
  size?: number;
  noise?: number;
  seed?: number;
}

/**
 * Where a project's data comes from. `files` is the key of the user's files in storage, and
 * `family` is shared by the versions of one file. With `goesOn`, the first file is a model to go on
 * from.
 */
export type Source =
  | { kind: "preset"; preset: string; generation: Generation }
  | {
      kind: "files";
      files: string;
      read: ReadOptions;
      address?: string;
      family?: string;
      goesOn?: true;
    }
  | { kind: "model"; files: string }
  | { kind: "link"; read: ReadOptions; address?: string };

/** One data set and the recipe that is being worked on for it. */
export interface Project {
  id: string;
  name: string;
  source: Source;
  /** What the user chose. Defaults go on following the data for everything else. */
  chosen: Recipe;
  /**
   * `chosen` with every default written out, so that new defaults cannot alter stored work.
   * There is none while the network is provisional.
   */
  resolved?: Recipe;
  /** Later choices that the engine refuses, and the whole recipe as the forms show it with them. */
  refused?: { chosen: Recipe; shown: Recipe };
  /** Recipes with networks that the user had shaped, which others have replaced. Newest first. */
  setAside?: Recipe[];
  /** Early stopping as it was when the validation rows were last taken away. */
  suspendedStopping?: Recipe["earlyStopping"];
  /** How each target was used before it became one. */
  suspendedColumns?: Recipe["columns"];
  /** The number of folds, if it is not the usual one. */
  folds?: number;
  /** Where the copied HTML expects Netling on the user's site. */
  base?: string;
  /** What has been typed into the prediction form, by column. */
  form?: Record<string, string>;
  /** What has been typed for a language model to read. */
  prompt?: string;
  /** JSON that has been typed and not yet applied. */
  typed?: string;
  /** Folds and searches, each with what it was computed from. */
  results?: Result[];
  /** Why its run stopped, if that diverged. Steps that hold no run say so too. */
  diverged?: string;
  /** The setting whose change would help against that. */
  divergedBy?: string;
  /** For pictures from a camera: the classes, empty ones too, and whether they are being changed. */
  camera?: { classes: string[]; collecting: boolean };
  /** Absent in the work of Netling 0.1, whose runs learnt from stretched pictures. */
  keepsProportions?: true;
  /** Counts saves, so that a tab can tell that another has saved in the meantime. */
  revision: number;
  saved: number;
}

/** A run that is kept for comparison. Its checkpoint is stored apart, under the same id. */
export interface KeptRun {
  id: string;
  /** The `dataKey` of its project. */
  data: string;
  number: number;
  finished: boolean;
  generation?: Generation;
  /** How the file was read for it. */
  read?: ReadOptions;
  report: Report;
  history: History;
}

/** What a run of the project trains. */
export function recipeOf({ chosen, resolved }: Project): Recipe {
  return resolved ?? chosen;
}

/** `crypto.randomUUID` is missing on pages served over plain HTTP. */
export function newId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(3)), (n) => n.toString(36)).join("");
}

export function newProject(name: string, source: Source, chosen: Recipe, id = newId()): Project {
  return { id, name, source, chosen, keepsProportions: true, revision: 0, saved: 0 };
}

/** The id of the project that the gallery opens for a preset. */
export function galleryId(preset: string): string {
  return `preset:${preset}`;
}

/** Names a project's data. Projects on the same data share its files and its kept runs. */
export function dataKey({ id, source }: Project): string {
  if (source.kind === "preset") return galleryId(source.preset);
  return source.kind === "link" ? id : source.files;
}

/** Projects on versions of one file list one another's runs. */
export function familyOf(project: Project): string {
  return (project.source.kind === "files" && project.source.family) || dataKey(project);
}

/** What makes a project's rows, as a kept run notes it. */
export function rowsOf(project: Project): Pick<KeptRun, "data" | "generation" | "read"> {
  const { source } = project;
  return {
    data: dataKey(project),
    generation: source.kind === "preset" ? source.generation : undefined,
    read: source.kind === "files" ? source.read : undefined,
  };
}

/** Equal for runs on the same rows, read in the same way. */
export function rowsKey({ data, generation, read = {} }: ReturnType<typeof rowsOf>): string {
  return JSON.stringify([data, generation, read]);
}

/** Whether a run was on these rows. One that did not note its reading is taken to share theirs. */
export function hasRows(run: KeptRun, rows: ReturnType<typeof rowsOf>): boolean {
  return rowsKey({ ...run, read: run.read ?? rows.read }) === rowsKey(rows);
}

export function isSameRun(a: KeptRun, b: KeptRun): boolean {
  const identity = ({ report }: KeptRun) => [report.recipe, report.train.loss];
  return same(identity(a), identity(b)) && hasRows(a, b);
}
