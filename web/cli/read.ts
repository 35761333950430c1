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
import { readingProgress } from "./progress.ts";

/** A command has several files, so a refusal that names none gets the name of the one being read. */
export function blame(...paths: (string | undefined)[]): (error: unknown) => never {
  const files = paths.filter((path) => path !== undefined);
  return (error) => {
    const named = files.some((path) => String(error).includes(basename(path)));
    if (named || !(error instanceof NetlingError)) throw error;
    throw new NetlingError(error.code, `${files.join(" and ")}: ${error.message}`, error);
  };
}

/** Reads a table, or images with their labels. */
export function readData(
  file: string,
  labels: string | undefined,
  options: ReadOptions,
): Promise<Data> {
  return loadData(labels === undefined ? file : { images: file, labels }, {
    ...readOptionsIn(options),
    onProgress: readingProgress(),
  }).catch(blame(file, labels));
}

export function readModel(file: string): Promise<Model> {
  return loadModel(file).catch(blame(file));
}
