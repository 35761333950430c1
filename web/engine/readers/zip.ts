// Packed files: zip archives and gzip files.
import { buf as crc32 } from "crc-32";
import { inflateSync } from "fflate";
import { directoryOf, type Entry, namesOf, type Recognise } from "./zip/directory.ts";
import { inflateInto } from "./zip/inflate.ts";

export { gunzip } from "./zip/gzip.ts";

async function orDamaged<Value>(read: () => Value): Promise<Awaited<Value>> {
  try {
    return await read();
  } catch (error) {
    const detail = (error as Error).message;
    throw new Error(`it is a zip archive that is damaged, cut short or encrypted (${detail}).`);
  }
}

/** From this many bytes, the platform's streams save more than they take to start. */
const large = 1 << 18;
const gzipHeader = Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0);

/** An entry's bytes, if they have the size and the checksum that it states. */
async function unpack({ packed, isDeflated, size, checksum }: Entry) {
  // fflate goes on to the end of an entry that understates its size. The platform stops there.
  if (isDeflated && Math.max(size, packed.length) >= large) {
    // Framed as gzip, it also has its checksum tested.
    const trailer = new Uint8Array(Uint32Array.of(checksum, size).buffer);
    const bytes = new Uint8Array(size);
    return (await inflateInto(bytes, gzipHeader, packed, trailer)) && bytes;
  }
  // fflate drops what does not fit, which the spare byte gives away.
  const bytes = isDeflated
    ? inflateSync(packed, { out: new Uint8Array(size + 1) })
    : new Uint8Array(packed);
  return bytes.length === size && crc32(bytes) >>> 0 === checksum && bytes;
}

/** `checkSize` sees the total unpacked size before anything is unpacked, and may throw. */
export async function unzip(
  archive: Uint8Array,
  checkSize: (size: number) => void,
  recognise: Recognise,
) {
  const entries = await orDamaged(() => directoryOf(archive));
  checkSize(entries.reduce((total, { size, packed }) => total + Math.max(size, packed.length), 0));
  const names = await namesOf(entries, recognise);
  // Of two entries with one name, the later counts.
  const byName = new Map(entries.map((entry, at) => [names[at] ?? "", entry]));
  return orDamaged(async () => {
    const files = [];
    for (const [name, entry] of byName) {
      const bytes = await unpack(entry);
      if (!bytes) throw new Error(`${name} fails its checksum`);
      files.push({ name, bytes });
    }
    return files;
  });
}
