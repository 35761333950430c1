import type { PictureFrame } from "../../../bindings/types/data.ts";
import { closeBitmaps } from "../bitmaps.ts";
import type { Bytes, Origin, PictureSet, Rows } from "../protocol.ts";
import type { Pictures } from "../types/data.ts";
import { core, threadsFor, useFullCore, withOwnId } from "./core.ts";
import { contentsOf, sizeOf } from "./files.ts";
import { shareReporter } from "./port.ts";
import { type Extras, holdPictures, type Reading, reader, readOrigin } from "./reading.ts";

/** `threads` are those of the call that the data is loaded for, if there is one. */
export type DataArguments = Origin & { threads?: number; name?: string };

/** Whether training on it is likely to use threads: pictures, or more than a few megabytes. */
function isLarge(origin: Origin): boolean {
  if (origin.kind === "folder" || origin.kind === "directory" || origin.kind === "pictures")
    return true;
  if (origin.kind === "numbers") return false;
  const bytes =
    origin.kind === "file" ? origin.file.bytes : origin.kind === "rows" ? origin.json : origin.x;
  return sizeOf(bytes) > 4e6;
}

/** What each data set of pictures was made of, for a model that reads them in another frame. */
export const pictureSources = new Map<number, PictureSet>();

/** Lends `work` the id of a model's file as a point to go on from, if there is one. */
export function withStart<Value>(bytes: Bytes | undefined, work: (from?: number) => Value) {
  if (!bytes) return work();
  return withOwnId(async (id) => {
    await useFullCore();
    core.holdStartingPoint(id, await contentsOf({ name: "The model file", bytes }));
    return work(id);
  });
}

/** A data set in this worker. */
export class HeldData {
  private shape: number[] = [];

  private constructor(
    private readonly id: number,
    /** What came with the data, until `describe` has passed it on. */
    private extras?: Extras,
  ) {}

  static async create(id: number, origin: DataArguments, signal: AbortSignal): Promise<HeldData> {
    const threads = threadsFor(origin.threads);
    if (threads > 1 && isLarge(origin)) {
      // They start on other cores while this one reads, and not during the first steps.
      await useFullCore();
      core.startThreads(threads);
    }
    const reading = { id, onProgress: shareReporter(id), signal };
    const { source, ...extras } = (await readOrigin(reading, origin)) ?? {};
    if (source) pictureSources.set(id, source);
    // A lean binary, which takes only numbers, writes no report that could name them.
    if (origin.name && origin.kind !== "numbers") core.nameData(id, origin.name);
    return new HeldData(id, extras);
  }

  describe() {
    const description = core.describeData(this.id);
    this.shape = description.shape ?? [];
    const { extras } = this;
    this.extras = undefined;
    return { ...description, ...extras, fit: pictureSources.get(this.id)?.frame?.fit };
  }

  read(rows: number[]) {
    return core.readRows(this.id, rows);
  }

  pictures(rows: number[], shape?: number[], recipe?: string): Pictures {
    const plain = core.readPictures(this.id, rows, shape);
    const pixels = recipe ? core.augmentPictures(plain, shape ?? this.shape, recipe) : plain;
    const labels = this.read(rows).map((row) => String(Object.values(row)[0] ?? ""));
    return { shape: shape ?? this.shape, pixels, labels };
  }

  pairs() {
    return core.pairs(this.id);
  }

  plan(recipe: string, test?: number, model?: Bytes) {
    return withStart(model, (from) => core.plan(this.id, recipe, { test, from }));
  }

  checkFolds(recipe: string, count: number, model?: Bytes) {
    return withStart(model, (from) => core.checkFolds(this.id, recipe, count, { from }));
  }
}

/** How a model reads rows. With `inParts`, its answers for parts of them can be joined. */
type ModelReading = NonNullable<Reading["model"]> & { inParts?: boolean };

/** Lends `work` the id of some rows, or in turn those of their parts. */
export function withRows<Value extends object>(
  rows: Rows,
  model: ModelReading,
  work: (data: number) => Value | Promise<Value>,
) {
  const held = typeof rows === "number" ? pictureSources.get(rows) : undefined;
  const fits = !held || !model.frame || sameFrame(held.frame, model.frame);
  if (typeof rows === "number" && fits) return work(rows);
  return withOwnId(async (id) => {
    const reading = { id, onProgress() {}, model };
    const source = held ?? (await readOrigin(reading, rows as Origin))?.source;
    if (!source) return work(id);
    const { partsOf, joinParts } = await reader("pictures");
    const answers = [];
    for (const part of partsOf(source, model.inParts ? model.frame : undefined)) {
      await holdPictures(reading, part);
      answers.push(await work(id));
      core.release(id);
    }
    closeBitmaps(rows);
    return answers.length > 1 ? joinParts(answers) : (answers[0] as Awaited<Value>);
  });
}

function sameFrame(one: PictureFrame | undefined, other: PictureFrame): boolean {
  return one?.fit === other.fit && `${one.shape}` === `${other.shape}`;
}
