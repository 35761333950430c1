// Getting a file's bytes, within the limit on their number.
import { concatenate } from "../bytes.ts";
import { refusal } from "../errors.ts";
import { chunksOf, failingWith, open } from "../host.ts";
import type { Bytes, NamedBytes } from "../protocol.ts";
import { core } from "./core.ts";

/** From this many bytes, a Blob saves more than it costs. */
const large = 1 << 20;

/** Refuses a size past the limit. `what` starts the sentence: `big.csv is`. */
export function checkSize(what: string, size: number): void {
  const limit = core.fileLimit();
  if (size <= limit) return;
  throw refusal(
    "over-limit",
    `${what} larger than the limit of ${limit / 2 ** 20} MB.`,
    "Use a part of it.",
  );
}

export async function download(
  address: string,
  onProgress: (share: number) => void,
  signal: AbortSignal,
): Promise<NamedBytes> {
  const { pathname, protocol } = new URL(address);
  const last = /^(data|blob):/.test(protocol) ? "" : pathname.slice(pathname.lastIndexOf("/") + 1);
  const name = decodeName(last);
  const expected = await open(address, signal);
  checkSize(`${name} is`, expected.size);
  const parts: (Uint8Array | Blob)[] = [];
  let size = 0;
  for await (const chunk of expected.chunks) {
    size += chunk.length;
    checkSize(`${name} is`, size);
    if (expected.size > 0) onProgress(size / expected.size);
    // A Blob of Blobs copies nothing, so a large file is not in memory twice.
    parts.push(chunk.length < large ? chunk : new Blob([chunk as BlobPart]));
  }
  return {
    name,
    bytes: size < large ? concatenate(parts as Uint8Array[]) : new Blob(parts as BlobPart[]),
  };
}

function decodeName(escaped: string): string {
  try {
    return decodeURIComponent(escaped) || "data";
  } catch {
    return escaped;
  }
}

/** A file in pieces, so that whoever gathers them makes the only copy. */
export async function* piecesOf({ name, bytes }: NamedBytes) {
  const size = sizeOf(bytes);
  const unreadable = () =>
    refusal(
      "unreadable-file",
      `Cannot read ${name}: it is a folder, or was moved or changed since it was chosen.`,
      "Choose it again.",
    );
  let done = 0;
  for await (const chunk of bytes instanceof Blob
    ? failingWith(unreadable, chunksOf(bytes.stream()))
    : [bytes]) {
    done += chunk.length;
    if (done > size) throw unreadable();
    for (let at = 0; at < chunk.length; at += large) yield chunk.subarray(at, at + large);
  }
  if (done < size) throw unreadable();
}

export function sizeOf(bytes: Bytes): number {
  return bytes instanceof Blob ? bytes.size : bytes.length;
}

export function checkFileSize({ name, bytes }: NamedBytes): void {
  checkSize(`${name} is`, sizeOf(bytes));
}

export async function contentsOf(file: NamedBytes): Promise<Uint8Array> {
  checkFileSize(file);
  if (!(file.bytes instanceof Blob)) return file.bytes;
  const whole = new Uint8Array(file.bytes.size);
  let size = 0;
  for await (const piece of piecesOf(file)) {
    whole.set(piece, size);
    size += piece.length;
  }
  return whole;
}

export function headOf({ name, bytes }: NamedBytes, count: number): Promise<Uint8Array> {
  return contentsOf({ name, bytes: bytes.slice(0, count) });
}

/** Gives a buffer's memory back now, where the browser can, and not at the next collection. */
export function free(bytes: Bytes): void {
  if (bytes instanceof Blob) return;
  const { buffer } = bytes;
  if (buffer.byteLength > 0) (buffer as { transfer?(length: number): void }).transfer?.(0);
}
