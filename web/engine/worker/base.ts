import type { BaseSettings, PictureIds } from "../../../bindings/types/base.ts";
import type { PictureFrame } from "../../../bindings/types/data.ts";
import type { Bytes } from "../protocol.ts";
import { core, threadsFor } from "./core.ts";
import { contentsOf } from "./files.ts";

export interface BaseArguments {
  bytes: Bytes;
  settings: BaseSettings;
  threads?: number;
  /** Whether another worker has found the checksum to be right. */
  isChecked: boolean;
}

export const baseContents = (bytes: Bytes) => contentsOf({ name: "The base", bytes });

/** A pretrained base in this worker. client/base/features.ts decides what it computes. */
export class HeldBase {
  constructor(private readonly id: number) {}

  static async create(id: number, { bytes, settings, threads, isChecked }: BaseArguments) {
    core.holdBase(id, await baseContents(bytes), settings, threadsFor(threads), isChecked);
    return new HeldBase(id);
  }

  describe() {
    return core.describeBase(this.id);
  }

  missing(ids: PictureIds) {
    return core.missingFeatures(this.id, ids);
  }

  pictures(ids: PictureIds, rows: number[]) {
    return core.framedPictures(this.id, ids, rows);
  }

  extract(pixels: Uint8Array, frame: PictureFrame) {
    return core.extractFeatures(this.id, pixels, frame);
  }

  keep(ids: PictureIds, rows: number[], features: Uint8Array) {
    core.keepFeatures(this.id, ids, rows, features);
  }
}
