import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import {
  type Data,
  loadData,
  loadModel,
  type Model,
  NetlingError,
  type ReadOptions,
} from "../engine/index.ts";
import { readOptionsIn } from "../engine/read-options.ts";
import { hasPictureName } from "../engine/readers/formats/marks.ts";
import { refuse } from "./files.ts";
import { shareProgress } from "./progress.ts";
import { Refusal } from "./terminal.ts";

/** A command has several files, so a refusal that names none gets the name of the one being read. */
export function blame(...paths: (string | undefined)[]): (error: unknown) => never {
  const files = paths.filter((path) => path !== undefined);
  return (error) => {
    const named = files.some((path) => String(error).includes(basename(path)));
    if (named || !(error instanceof NetlingError)) throw error;
    throw new NetlingError(error.code, `${files.join(" and ")}: ${error.message}`, error);
  };
}

/** Reads a table, pictures, or images with their labels. */
export function readData(
  file: string,
  labels: string | undefined,
  options: ReadOptions,
): Promise<Data> {
  return loadData(labels === undefined ? file : { images: file, labels }, {
    ...readOptionsIn(options),
    onProgress: shareProgress("reading"),
  }).catch(blame(file, labels));
}

/** Several pictures, as a shell lists them for `*.jpg`. */
export async function readPictures(paths: string[]): Promise<File[]> {
  const other = paths.find((path) => !hasPictureName(path));
  if (other !== undefined) {
    throw new Refusal(`Only pictures can be given several at a time, and ${other} is none.`);
  }
  const files = [];
  for (const path of paths) {
    files.push(new File([await readFile(path).catch(refuse(`read ${path}`))], path));
  }
  return files;
}

export function readModel(file: string): Promise<Model> {
  return loadModel(file).catch(blame(file));
}
