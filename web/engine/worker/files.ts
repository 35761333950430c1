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

/** Refuses a size past the limit. `what` starts the sentence: `big.csv is`. */
export function checkSize(what: string, size: number): void {
  const limit = core.fileLimit();
  if (size <= limit) return;
  throw new NetlingError(
    "over-limit",
    `${what} larger than the limit of ${limit / 2 ** 20} MB. Use a part of it.`,
  );
}

async function collect(
  what: string,
  chunks: AsyncIterable<Uint8Array>,
  onSize?: (size: number) => void,
) {
  const all: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    checkSize(what, size);
    onSize?.(size);
    all.push(chunk);
  }
  return { all, size };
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
  const { all, size } = await collect(`${name} is`, expected.chunks, (done) => {
    if (expected.size > 0) onProgress(done / expected.size);
  });
  return { name, bytes: size < 1 << 20 ? concatenate(all) : new Blob(all as BlobPart[]) };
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
  const buffer = await bytes.arrayBuffer().catch((error) => {
    if (error instanceof RangeError) throw error;
    throw new NetlingError(
      "unreadable-file",
      `Cannot read ${name}: it is a folder, or was moved or changed since it was chosen. ` +
        "Choose it again.",
    );
  });
  return new Uint8Array(buffer);
}

export function contentsOf({ name, bytes }: NamedBytes): Promise<Uint8Array> {
  checkSize(`${name} is`, bytes instanceof Blob ? bytes.size : bytes.length);
  return bytesIn(name, bytes);
}

/** Gives a buffer's memory back now, where the browser can, and not at the next collection. */
export function free({ buffer }: Uint8Array): void {
  if (buffer.byteLength > 0) (buffer as { transfer?(length: number): void }).transfer?.(0);
}

async function gunzip({ name, bytes }: Contents): Promise<Uint8Array> {
  const broken = () =>
    new NetlingError("bad-data", `${name} is a gzip file that is damaged or cut short.`);
  if (bytes.length < 18) throw broken();
  // The last four bytes give the unpacked size, and no data packs tighter than 1,032 to 1.
  const stated = new DataView(bytes.buffer, bytes.byteOffset).getUint32(bytes.length - 4, true);
  if (stated > bytes.length * 1032) throw broken();
  checkSize(`${name} is cut short, or unpacks to something`, stated);

  const packed = new Blob([bytes as BlobPart]).stream();
  const chunks = chunksOf(packed.pipeThrough(new DecompressionStream("gzip")));
  const { all } = await collect(`Unpacked, ${name} is`, chunks).catch((error) => {
    throw error instanceof NetlingError || error instanceof RangeError ? error : broken();
  });
  return concatenate(all);
}

/** A file's contents, unpacked if it is gzipped. */
export async function unpacked(file: NamedBytes): Promise<Contents> {
  const contents = { name: file.name, bytes: await contentsOf(file) };
  if (!startsWith(contents.bytes, "\x1f\x8b")) return contents;
  return { name: file.name, bytes: await gunzip(contents) };
}
