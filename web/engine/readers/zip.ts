// Packed files: zip archives and gzip files.
import { buf as crc32 } from "crc-32";
import { type UnzipFileInfo, unzipSync } from "fflate";
import { directoryOf, namesOf, type Recognise } from "./zip/directory.ts";

export { gunzip } from "./zip/gzip.ts";

function orDamaged<Value>(read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    const detail = (error as Error).message;
    throw new Error(`it is a zip archive that is damaged, cut short or encrypted (${detail}).`);
  }
}

/** `checkSize` sees the total unpacked size before anything is unpacked, and may throw. */
export async function unzip(
  archive: Uint8Array,
  checkSize: (size: number) => void,
  recognise: Recognise,
) {
  // An entry is unpacked into a buffer of the size that it states, and never past that.
  const keys: string[] = [];
  let total = 0;
  const list = ({ name, size, originalSize }: UnzipFileInfo) => {
    keys.push(name);
    total += Math.max(originalSize, size);
    return false;
  };
  const directory = orDamaged(() => {
    unzipSync(archive, { filter: list });
    const entries = directoryOf(archive);
    if (entries.length !== keys.length) throw new Error("its list of files is broken");
    return entries;
  });
  checkSize(total);

  const names = await namesOf(directory, recognise);
  // Of two entries with one name, the later counts.
  const places = new Map(keys.map((key, index) => [key, index]));
  return orDamaged(() =>
    Object.entries(unzipSync(archive)).map(([key, bytes]) => {
      const index = places.get(key) ?? -1;
      const name = names[index] ?? key;
      if (crc32(bytes) >>> 0 !== directory[index]?.checksum) {
        throw new Error(`${name} fails its checksum`);
      }
      return { name, bytes };
    }),
  );
}
