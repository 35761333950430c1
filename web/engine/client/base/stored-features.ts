// Features from earlier visits, by the checksum of each picture's pixels.
import type { PictureFrame } from "../../../../bindings/types/data.ts";
import { version } from "../../../../package.json";
import { engineInfo } from "../engine.ts";
import { readCached, writeCached } from "./cache.ts";
import type { OpenBase } from "./open.ts";

/** For each base. That is about 12,000 pictures, and those that were used last stay. */
const mostBytes = 64 << 20;
const idLength = 32;

/** A file is a list of records: an id in hexadecimal digits, and the features as float32. */
export class StoredFeatures {
  private hasNew = false;

  private constructor(
    private readonly name: string,
    /** What else the features depend on. */
    private readonly salt: Uint8Array,
    private readonly recordBytes: number,
    private readonly records = new Map<string, Uint8Array>(),
  ) {}

  /** Nothing for an unfrozen base, whose features are large, or on a page that is not secure. */
  static async open({ settings, size, isVerified }: OpenBase, frame: PictureFrame) {
    if (settings.unfreeze > 0 || !isVerified || !globalThis.crypto?.subtle) return undefined;
    const salt = JSON.stringify([version, (await engineInfo()).simd, frame]);
    const name = `${settings.sha256}.features`;
    const stored = new StoredFeatures(name, new TextEncoder().encode(salt), idLength + 4 * size);
    const contents = await (await readCached(name))?.arrayBuffer().catch(() => undefined);
    if (contents) stored.read(new Uint8Array(contents));
    return stored;
  }

  private read(bytes: Uint8Array): void {
    const { recordBytes } = this;
    if (bytes.length % recordBytes !== 0) return;
    const decoder = new TextDecoder();
    for (let at = 0; at < bytes.length; at += recordBytes) {
      const id = decoder.decode(bytes.subarray(at, at + idLength));
      this.records.set(id, bytes.subarray(at + idLength, at + recordBytes));
    }
  }

  async idOf(pixels: Uint8Array): Promise<string> {
    const salted = new Uint8Array(this.salt.length + pixels.length);
    salted.set(this.salt);
    salted.set(pixels, this.salt.length);
    const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", salted), 0, idLength / 2);
    return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  }

  get(id: string): Uint8Array | undefined {
    const features = this.records.get(id);
    if (features && this.records.delete(id)) this.records.set(id, features);
    return features;
  }

  set(id: string, features: Uint8Array): void {
    this.records.set(id, features);
    this.hasNew = true;
  }

  async save(): Promise<void> {
    if (!this.hasNew) return;
    this.hasNew = false;
    const kept = [...this.records].slice(-Math.floor(mostBytes / this.recordBytes));
    await writeCached(this.name, new Blob(kept.flat() as BlobPart[]));
  }
}
