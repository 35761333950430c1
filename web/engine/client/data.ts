import type { ReadOptions, RowObject } from "../../../bindings/types/data.ts";
import type { Recipe } from "../../../bindings/types/recipe.ts";
import type { Plan } from "../../../bindings/types/report.ts";
import { closeBitmaps } from "../bitmaps.ts";
import { preferLean } from "../prefer-lean.ts";
import type { Origin, Rows } from "../protocol.ts";
import { readOptionNames } from "../read-options.ts";
import type { Data, DataSource, LoadOptions, Row } from "../types/data.ts";
import type { Model } from "../types/model.ts";
import type { TrainOptions } from "../types/run.ts";
import type { DataArguments } from "../worker/data.ts";
import { cancellable, whileWatching } from "./abort.ts";
import { checkOptions, wrongArgument } from "./arguments.ts";
import { bases, mayUseBase } from "./base.ts";
import { type Connection, connections } from "./connection.ts";
import { homeWorker } from "./engine.ts";
import { fileOfModel, isAddress, isLoneRow, originOf } from "./origin.ts";
import { kindFor, recipeText } from "./recipe.ts";
import { Resource } from "./resource.ts";

const resources = new WeakMap<object, Resource<"data">>();

function resourceOf(data: Data): Resource<"data"> {
  return resources.get(data) as Resource<"data">;
}

function isData(source: unknown): source is Data {
  return resources.has(source as object);
}

function nameOf(origin: Origin): string {
  if (origin.kind === "file") return origin.file.name;
  if (origin.kind === "directory") return origin.path.match(/[^/\\]+/g)?.at(-1) ?? "folder";
  return (origin.kind === "folder" && origin.files[0]?.name.split("/")[0]) || "rows";
}

function listOf(rows: ArrayLike<number>): number[] {
  if (typeof rows !== "object" || !rows) throw wrongArgument(rows, "a list of rows, such as [0]");
  return Array.from(rows);
}

/** Has the home worker read a data set, and then the test set that came with it. */
async function hold(
  origin: DataArguments,
  about: Pick<Data, "name" | "generated">,
  signal: AbortSignal,
  onProgress?: (share: number) => void,
): Promise<Data> {
  const resource = new Resource("data", async () => ({ ...origin, name: about.name }), onProgress);
  const dispose = () => resource.dispose();
  const cancel = () => {
    dispose();
    for (const worker of connections)
      worker.ask((service) => service.cancel(resource.id)).catch(() => {});
  };
  const { test: testOrigin, ...description } = await whileWatching(signal, cancel, () =>
    resource.use(async () => resource.on(await homeWorker())),
  );
  resource.stopListening();
  const test =
    testOrigin &&
    (await hold(
      { ...testOrigin, threads: origin.threads },
      { ...about, name: `${about.name}, test set` },
      signal,
    ).catch((error) => {
      dispose();
      throw error;
    }));

  const data: Data = {
    ...about,
    ...description,
    test,
    read: async (rows) => resource.call("read", listOf(rows)),
    pictures: async (rows, shape, recipe) =>
      resource.call("pictures", listOf(rows), shape, recipe && recipeText(recipe)),
    pairs: () => resource.call("pairs"),
    dispose() {
      dispose();
      test?.dispose();
    },
  };
  resources.set(data, resource);
  return data;
}

/** `loadData`, for data that may be a preset's invention, or for one call on so many threads. */
export function load(
  source: DataSource,
  options: LoadOptions & { threads?: number },
  generated: boolean,
): Promise<Data> {
  return cancellable(options.signal, async (signal, guard) => {
    const report = guard(options.onProgress);
    // Where there is a download, it takes most of the time.
    const main = (source as { images?: unknown } | null)?.images ?? source;
    const downloading = isAddress(main) ? 0.7 : 0;
    const { text } = (source ?? {}) as { text?: unknown };
    const origin = await (typeof text === "string"
      ? originOf(new File([text], "text"), { ...options, kind: options.kind ?? "text" })
      : originOf(source, options, {
          signal,
          onProgress: (share) => report(share * downloading),
        }));
    const name = options.name ?? nameOf(origin);
    const data = await hold(
      { ...origin, threads: options.threads },
      { name, generated },
      signal,
      (share) => report(downloading + share * (1 - downloading)),
    );
    report(1);
    return data;
  });
}

/** For the rows of a toy. They reach the core as numbers, since a lean binary has no readers. */
export function loadNumbers(
  rows: RowObject[],
  options: LoadOptions,
  generated: boolean,
): Promise<Data> {
  const names = Object.keys(rows[0] ?? {});
  const numbers = new Float64Array(rows.flatMap((row) => names.map((name) => Number(row[name]))));
  return cancellable(options.signal, async (signal, guard) => {
    const data = await hold(
      { kind: "numbers", names, numbers },
      { name: options.name ?? "", generated },
      signal,
    );
    guard(options.onProgress)(1);
    return data;
  });
}

/** Reads a table, a text, images or encoded rows. The reading happens in a worker. */
export async function loadData(source: DataSource, options: LoadOptions = {}): Promise<Data> {
  checkOptions(options, [...readOptionNames, "name", "onProgress", "signal"]);
  if (Reflect.get(options, preferLean)) return loadNumbers(source as RowObject[], options, false);
  return load(source, options, false);
}

/**
 * Lends `work` a data set and its separate test set, if it has one. Those that had to be loaded for
 * it are read as `recipe` needs them, and disposed of afterwards unless it takes them out of
 * `loaded`.
 */
export async function withData<Value>(
  source: Data | DataSource,
  recipe: string,
  { test, signal, threads, from }: Pick<TrainOptions, "test" | "signal" | "threads" | "from">,
  work: (data: Data, test: Data | undefined, loaded: Data[]) => Promise<Value>,
): Promise<Value> {
  const loaded: Data[] = [];
  const kind = kindFor(recipe) ?? kindFor(JSON.stringify((from as Model)?.recipe ?? {}));
  async function lend(given: Data | DataSource, use: (data: Data) => Promise<Value>) {
    const data = isData(given) ? given : await load(given, { signal, threads, kind }, false);
    if (data !== given) loaded.push(data);
    return resourceOf(data).use(() => use(data));
  }
  try {
    return await lend(source, (data) => {
      const separate = test ?? data.test;
      if (separate === undefined) return work(data, undefined, loaded);
      return lend(separate, (test) => work(data, test, loaded));
    });
  } finally {
    for (const data of loaded) data.dispose();
  }
}

/** Calls the methods of a data set that `withData` has lent. */
export const callOn = (data: Data) => resourceOf(data).caller();

/** The id under which `worker` holds a data set, once it does. */
export async function idOn(worker: Connection, data: Data): Promise<number> {
  const resource = resourceOf(data);
  await resource.on(worker);
  return resource.id;
}

/** A helper reads its own copy, which for photos takes longer than the training that it shares. */
export const suitsHelpers = ({ shape = [] }: Data) => shape.length < 3 || Math.max(...shape) <= 64;

export const idAtHome = async (data: Data) => idOn(await homeWorker(), data);

/** Lends `work` rows to predict. Typed rows travel with the call, and are never held. */
export function withRows<Value>(
  source: Data | DataSource | Row,
  options: ReadOptions,
  work: (rows: Promise<Rows>) => Promise<Value>,
): Promise<Value> {
  if (isLoneRow(source)) return work(originOf([source], options));
  if (!isData(source)) {
    const origin = originOf(source, options);
    return work(origin).finally(() => origin.then(closeBitmaps, () => {}));
  }
  return resourceOf(source).use(() => work(idAtHome(source)));
}

/** What a recipe would do with a data set, worked out without training. */
export async function plan(
  source: Data | DataSource,
  recipe: Recipe | string = {},
  options: Pick<TrainOptions, "test" | "from"> = {},
): Promise<Plan> {
  checkOptions(options, ["test", "from"]);
  const from = fileOfModel(options.from);
  const text = recipeText(recipe);
  return withData(source, text, options, async (data, test) => {
    const planned = mayUseBase(data, text)
      ? await (await bases()).recipeToPlan(await idAtHome(data), text)
      : text;
    return callOn(data)("plan", planned, test && idAtHome(test), from);
  });
}
