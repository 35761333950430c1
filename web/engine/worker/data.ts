import type { Origin, Rows } from "../protocol.ts";
import type { Pictures } from "../types/data.ts";
import { core, threadsFor, useFullCore, withOwnId } from "./core.ts";
import { sizeOf } from "./files.ts";
import { shareReporter } from "./port.ts";
import { type Extras, readOrigin } from "./reading.ts";

/** `threads` are those of the call that the data is loaded for, if there is one. */
export type DataArguments = Origin & { threads?: number };

/** Whether training on it is likely to use threads: pictures, or more than a few megabytes. */
function isLarge(origin: Origin): boolean {
  if ("files" in origin) return true;
  if (origin.kind === "numbers") return false;
  const bytes =
    origin.kind === "file" ? origin.file.bytes : origin.kind === "rows" ? origin.json : origin.x;
  return sizeOf(bytes) > 4e6;
}

/** A data set in this worker. */
export class HeldData {
  private shape: number[] = [];

  private constructor(
    private readonly id: number,
    /** What came with the data, until `describe` has passed it on. */
    private extras?: Extras,
  ) {}

  static async create(id: number, origin: DataArguments): Promise<HeldData> {
    const threads = threadsFor(origin.threads);
    if (threads > 1 && isLarge(origin)) {
      // They start on other cores while this one reads, and not during the first steps.
      await useFullCore();
      core.startThreads(threads);
    }
    const extras = await readOrigin({ id, onProgress: shareReporter(id) }, origin);
    return new HeldData(id, extras);
  }

  describe() {
    const description = core.describeData(this.id);
    this.shape = description.shape ?? [];
    const { extras } = this;
    this.extras = undefined;
    return { ...description, ...extras };
  }

  read(rows: number[]) {
    return core.readRows(this.id, rows);
  }

  pictures(rows: number[]): Pictures {
    const pixels = core.readPictures(this.id, rows);
    const labels = this.read(rows).map((row) => String(Object.values(row)[0] ?? ""));
    return { shape: this.shape, pixels, labels };
  }

  plan(recipe: string, test?: number) {
    return core.plan(this.id, recipe, { test });
  }

  checkFolds(recipe: string, count: number) {
    core.checkFolds(this.id, recipe, count);
  }
}

/** Lends `work` the id of some rows. `shape` gives the shape that pictures are brought to. */
export function withRows<Value>(
  rows: Rows,
  { shape, keepsOrder }: { shape: () => number[]; keepsOrder: boolean },
  work: (data: number) => Value,
) {
  if (typeof rows === "number") return work(rows);
  return withOwnId(async (id) => {
    const modelShape = rows.kind === "file" || rows.kind === "folder" ? shape() : undefined;
    await readOrigin({ id, onProgress() {}, modelShape, keepsOrder }, rows);
    return work(id);
  });
}
