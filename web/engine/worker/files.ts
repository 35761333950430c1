// Getting a file's bytes, within the limit on their number.
import { concatenate, startsWith } from "../bytes.ts";
import { NetlingError } from "../errors.ts";
import { chunksOf, open } from "../host.ts";
import type { Bytes, NamedBytes } from "../protocol.ts";
import { core } from "./core.ts";

/** A file in memory. */
export interface Contents {
  name: string;
  bytes: Uint8Array;
}

/** From this many bytes, a Blob saves more than it costs. */
const large = 1 << 20;

/** Refuses a size past the limit. `what` starts the sentence: `big.csv is`. */
export function checkSize(what: string, size: number): void {
  const limit = core.fileLimit();
  if (size <= limit) return;
  throw new NetlingError(
    "over-limit",
    `${what} larger than the limit of ${limit / 2 ** 20} MB. Use a part of it.`,
  );
}

/** Reads a stream into `target`. False when it holds more or less than that. */
async function fill(target: Uint8Array, stream: ReadableStream<Uint8Array>): Promise<boolean> {
  let size = 0;
  for await (const chunk of chunksOf(stream)) {
    if (size + chunk.length > target.length) return false;
    target.set(chunk, size);
    size += chunk.length;
  }
  return size === target.length;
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

export async function bytesIn(name: string, bytes: Bytes): Promise<Uint8Array> {
  if (!(bytes instanceof Blob)) return bytes;
  // Node's `arrayBuffer()` would copy it twice.
  const whole = new Uint8Array(bytes.size);
  if (await fill(whole, bytes.stream()).catch(() => false)) return whole;
  throw new NetlingError(
    "unreadable-file",
    `Cannot read ${name}: it is a folder, or was moved or changed since it was chosen. ` +
      "Choose it again.",
  );
}

export function sizeOf(bytes: Bytes): number {
  return bytes instanceof Blob ? bytes.size : bytes.length;
}

export function contentsOf({ name, bytes }: NamedBytes): Promise<Uint8Array> {
  checkSize(`${name} is`, sizeOf(bytes));
  return bytesIn(name, bytes);
}

/** Gives a buffer's memory back now, where the browser can, and not at the next collection. */
export function free({ buffer }: Uint8Array): void {
  if (buffer.byteLength > 0) (buffer as { transfer?(length: number): void }).transfer?.(0);
}

/** The least that a header and a trailer take. */
const gzipFrame = 18;

/**
 * A gzip file is one member, or several where files were joined. Each starts with a header that
 * packed data imitates about once in 3e12 bytes, and ends with its unpacked size modulo 2³².
 */
function* gzipMembers(bytes: Uint8Array) {
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const isHeader = (at: number) =>
    view.getUint32(at) >>> 5 === 0x1f8b0800 >>> 5 &&
    [0, 2, 4].includes(view.getUint8(at + 8)) && // the level
    bytes[at + 9] === bytes[9]; // the system
  for (let start = 0, end = 0; end < bytes.length; start = end) {
    end += gzipFrame;
    while (end <= bytes.length - gzipFrame && (bytes[end] !== 0x1f || !isHeader(end))) end++;
    if (end > bytes.length - gzipFrame) end = bytes.length;
    yield { packed: bytes.subarray(start, end), size: view.getUint32(end - 4, true) };
  }
}

async function gunzip({ name, bytes }: Contents): Promise<Uint8Array> {
  const broken = () =>
    new NetlingError(
      "bad-data",
      `${name} is a gzip file that is damaged, cut short, or too large to state its size. Unpack it first.`,
    );
  if (bytes.length < gzipFrame) throw broken();
  const members = [];
  let total = 0;
  for (const { packed, size } of gzipMembers(bytes)) {
    if (size > packed.length * 1032) throw broken(); // No data packs tighter.
    checkSize(`${name} is cut short, or unpacks to something`, total + size);
    members.push({ packed, start: total, end: total + size });
    total += size;
  }
  const whole = new Uint8Array(total);
  for (const { packed, start, end } of members) {
    const stream = new Blob([packed as BlobPart])
      .stream()
      .pipeThrough(new DecompressionStream("gzip"));
    if (!(await fill(whole.subarray(start, end), stream).catch(() => false))) throw broken();
  }
  return whole;
}

/** A file's contents, unpacked if it is gzipped. */
export async function unpacked(file: NamedBytes): Promise<Contents> {
  const contents = { name: file.name, bytes: await contentsOf(file) };
  if (!startsWith(contents.bytes, "\x1f\x8b")) return contents;
  return { name: file.name, bytes: await gunzip(contents) };
}
