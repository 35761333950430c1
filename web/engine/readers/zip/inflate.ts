// Unpacking by the platform, which is faster than a script, and most of all the first time.
import { chunksOf, node } from "../../host.ts";

/** No data packs by more than this factor. */
export const tightest = 1032;

/** A browser unpacks a whole piece at once, however large that turns out. */
function* piecesOf(parts: Uint8Array[]) {
  const size = 1 << 16;
  for (const part of parts)
    for (let at = 0; at < part.length; at += size) yield part.subarray(at, at + size);
}

function unpack(parts: Uint8Array[]): AsyncIterable<Uint8Array> {
  if (node) {
    // Node's DecompressionStream gives 16 KB at a time, which takes five times as long.
    const stream = node("zlib").createGunzip({ chunkSize: 1 << 20 });
    for (const part of parts) stream.write(part);
    return stream.end();
  }
  const pieces = piecesOf(parts);
  const packed = new ReadableStream<BufferSource>({
    pull(stream) {
      const { value } = pieces.next();
      if (value) stream.enqueue(value as BufferSource);
      else stream.close();
    },
  });
  return chunksOf(packed.pipeThrough(new DecompressionStream("gzip")));
}

/**
 * Unpacks one gzip member, which comes in `parts`, into `target`. False when it is damaged, or
 * holds more or less than that.
 */
export async function inflateInto(target: Uint8Array, ...parts: Uint8Array[]): Promise<boolean> {
  let size = 0;
  try {
    for await (const chunk of unpack(parts)) {
      target.set(chunk, size);
      size += chunk.length;
    }
  } catch {
    return false;
  }
  return size === target.length;
}
