import type { Origin, Rows } from "../protocol.ts";
import type { Data, DataSource, LoadOptions, ReadOptions } from "../types/data.ts";
import type { Recipe } from "../types/recipe.ts";
import type { Plan } from "../types/report.ts";
import { cancellable, whileWatching } from "./abort.ts";
import { checkOptions, readOptionNames, wrongArgument } from "./arguments.ts";
import type { Connection } from "./connection.ts";
import { homeWorker } from "./engine.ts";
import { isAddress, originOf } from "./origin.ts";
import { recipeText } from "./recipe.ts";
import { Resource } from "./resource.ts";

const resources = new WeakMap<object, Resource<"data">>();

export function resourceOf(data: Data): Resource<"data"> {
  return resources.get(data) as Resource<"data">;
}

export function isData(source: unknown): source is Data {
  return resources.has(source as object);
}

function nameOf(origin: Origin): string {
  if (origin.kind === "file") return origin.file.name;
  return (origin.kind === "folder" && origin.files[0]?.name.split("/")[0]) || "rows";
}

function listOf(rows: ArrayLike<number>): number[] {
  if (typeof rows !== "object" || !rows) throw wrongArgument(rows, "a list of rows, such as [0]");
  return Array.from(rows);
}

/** Has the home worker read a data set, and then the test set that came with it. */
async function hold(
  origin: Origin,
  about: Pick<Data, "name" | "generated">,
  signal: AbortSignal,
  onProgress?: (share: number) => void,
): Promise<Data> {
  const resource = new Resource("data", async () => origin, onProgress);
  const dispose = () => resource.dispose();
  const { test: testOrigin, ...description } = await whileWatching(signal, dispose, () =>
    resource.use(async () => resource.on(await homeWorker())),
  );
  resource.stopListening();
  const test =
    testOrigin &&
    (await hold(testOrigin, { ...about, name: `${about.name}, test set` }, signal).catch(
      (error) => {
        dispose();
        throw error;
      },
    ));

  const data: Data = {
    ...about,
    ...description,
    test,
    read: async (rows) => resource.call("read", listOf(rows)),
    pictures: async (rows) => resource.call("pictures", listOf(rows)),
    dispose() {
      dispose();
      test?.dispose();
    },
  };
  resources.set(data, resource);
  return data;
}

/** `loadData`, for data that may be a preset's invention. */
export function load(source: DataSource, options: LoadOptions, generated: boolean): Promise<Data> {
  return cancellable(options.signal, async (signal, guard) => {
    const report = guard(options.onProgress);
    // Where there is a download, it takes most of the time.
    const main = (source as { images?: unknown } | null)?.images ?? source;
    const downloading = isAddress(main) ? 0.7 : 0;
    const origin = await originOf(source, options, {
      signal,
      onProgress: (share) => report(share * downloading),
    });
    const name = options.name ?? nameOf(origin);
    const data = await hold(origin, { name, generated }, signal, (share) =>
      report(downloading + share * (1 - downloading)),
    );
    report(1);
    return data;
  });
}

/** Reads a table, images or encoded rows. The reading happens in a worker. */
export async function loadData(source: DataSource, options: LoadOptions = {}): Promise<Data> {
  checkOptions(options, [...readOptionNames, "name", "onProgress", "signal"]);
  return load(source, options, false);
}

/** Lends `work` a data set. One that had to be loaded for it is disposed of afterwards. */
export async function withData<Value>(
  source: Data | DataSource,
  signal: AbortSignal | undefined,
  work: (data: Data) => Promise<Value>,
): Promise<Value> {
  if (isData(source)) return resourceOf(source).use(() => work(source));
  const data = await loadData(source, { signal });
  try {
    return await work(data);
  } finally {
    data.dispose();
  }
}

/** As `withData`, for a separate test set, which may be absent. */
export function withTest<Value>(
  source: Data | DataSource | undefined,
  signal: AbortSignal | undefined,
  work: (test?: Data) => Promise<Value>,
): Promise<Value> {
  return source === undefined ? work() : withData(source, signal, work);
}

/** The id under which `worker` holds a data set, once it does. */
export async function idOn(worker: Connection, data: Data): Promise<number> {
  const resource = resourceOf(data);
  await resource.on(worker);
  return resource.id;
}

/** Lends `work` rows to predict. Typed rows travel with the call, and are never held. */
export async function withRows<Value>(
  source: Data | DataSource,
  options: ReadOptions,
  work: (rows: Rows) => Promise<Value>,
): Promise<Value> {
  if (!isData(source)) return work(await originOf(source, options));
  return resourceOf(source).use(async () => work(await idOn(await homeWorker(), source)));
}

/** What a recipe would do with a data set, worked out without training. */
export async function plan(
  source: Data | DataSource,
  recipe: Recipe | string = {},
  options: { test?: Data | DataSource } = {},
): Promise<Plan> {
  checkOptions(options, ["test"]);
  const text = recipeText(recipe);
  return withData(source, undefined, (data) =>
    resourceOf(data).session((call) =>
      withTest(options.test ?? data.test, undefined, async (test) =>
        call("plan", text, test && (await idOn(await homeWorker(), test))),
      ),
    ),
  );
}
