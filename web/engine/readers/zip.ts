// Packed files: zip archives, gzip files, and the arrays of an npz file.
import { buf as crc32 } from "crc-32";
import { type UnzipFileInfo, unzipSync } from "fflate";

export { chooseArrays } from "./zip/arrays.ts";
export { gunzip } from "./zip/gzip.ts";

/**
 * The CRC-32 of each entry in the archive's directory, which fflate neither checks nor gives.
 * zip.js checks them, but its streams take most of a millisecond for each entry.
 */
function statedChecksums(archive: Uint8Array): number[] {
  const view = new DataView(archive.buffer, archive.byteOffset, archive.length);
  const [u16, u32] = [
    (at: number) => view.getUint16(at, true),
    (at: number) => view.getUint32(at, true),
  ];
  const [entryMark, endMark, zip64Mark] = [0x02014b50, 0x06054b50, 0x07064b50];
  let end = archive.length - 22;
  while (u32(end) !== endMark) end--;
  const isZip64 = end >= 20 && u32(end - 20) === zip64Mark;
  const checksums: number[] = [];
  for (let at = u32(isZip64 ? u32(end - 12) + 48 : end + 16); u32(at) === entryMark; ) {
    checksums.push(u32(at + 16));
    at += 46 + u16(at + 28) + u16(at + 30) + u16(at + 32); // its name, extra fields and comment
  }
  return checksums;
}

function orDamaged<Value>(read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    const detail = (error as Error).message;
    throw new Error(`it is a zip archive that is damaged, cut short or encrypted (${detail}).`);
  }
}

/** `checkSize` sees the total unpacked size before anything is unpacked, and may throw. */
export function unzip(archive: Uint8Array, checkSize: (size: number) => void) {
  // An entry is unpacked into a buffer of the size that it states, and never past that.
  const names: string[] = [];
  let total = 0;
  const list = ({ name, size, originalSize }: UnzipFileInfo) => {
    names.push(name);
    total += Math.max(originalSize, size);
    return false;
  };
  orDamaged(() => unzipSync(archive, { filter: list }));
  checkSize(total);

  return orDamaged(() => {
    const checksums = statedChecksums(archive);
    if (checksums.length !== names.length) throw new Error("its list of files is broken");
    // Of two entries with one name, the later counts.
    const stated = new Map(names.map((name, index) => [name, checksums[index]]));
    return Object.entries(unzipSync(archive)).map(([name, bytes]) => {
      if (crc32(bytes) >>> 0 !== stated.get(name)) throw new Error(`${name} fails its checksum`);
      return { name: name.replaceAll("\\", "/"), bytes };
    });
  });
}
