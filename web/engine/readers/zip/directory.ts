// An archive's list of files. fflate neither checks nor gives their checksums, and takes each name
// that is not flagged as UTF-8 for Latin-1. zip.js takes most of a millisecond for each entry.
import { strFromU8 } from "fflate";
import { concatenate } from "../../bytes.ts";

interface Entry {
  checksum: number;
  name: Uint8Array;
}

const [entryMark, endMark, zip64Mark] = [0x02014b50, 0x06054b50, 0x07064b50];
/** The extra field in which 7-Zip and WinRAR repeat a name as UTF-8. */
const unicodePath = 0x7075;

export function directoryOf(archive: Uint8Array): Entry[] {
  const view = new DataView(archive.buffer, archive.byteOffset, archive.length);
  const [u16, u32] = [
    (at: number) => view.getUint16(at, true),
    (at: number) => view.getUint32(at, true),
  ];
  let end = archive.length - 22;
  while (u32(end) !== endMark) end--;
  const isZip64 = end >= 20 && u32(end - 20) === zip64Mark;
  const entries: Entry[] = [];
  for (let at = u32(isZip64 ? u32(end - 12) + 48 : end + 16); u32(at) === entryMark; ) {
    const fields = at + 46 + u16(at + 28);
    const comment = fields + u16(at + 30);
    let name = archive.subarray(at + 46, fields);
    for (let field = fields; field + 4 <= comment; field += 4 + u16(field + 2)) {
      if (u16(field) === unicodePath)
        name = archive.subarray(field + 9, field + 4 + u16(field + 2));
    }
    entries.push({ checksum: u32(at + 16), name });
    at = comment + u16(at + 32);
  }
  return entries;
}

/** Decodes text of an unknown encoding into UTF-8. */
export type Recognise = (bytes: Uint8Array) => Promise<{ text: Uint8Array; encoding: string }>;

/** The upper half of code page 850, which Western Windows names files in and no browser decodes. */
const dosLetters =
  "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒáíóúñÑªº¿®¬½¼¡«»░▒▓│┤ÁÂÀ©╣║╗╝¢¥┐" +
  "└┴┬├─┼ãÃ╚╔╩╦╠═╬¤ðÐÊËÈıÍÎÏ┘┌█▄¦Ì▀ÓßÔÒõÕµþÞÚÛÙýÝ¯´\xad±‗¾¶§÷¸°¨·¹³²■\xa0";

/** The other code pages that Windows names files in, of those that can be recognised. */
const otherPages = /^(ibm866|gbk|big5|shift_jis|euc-kr|windows-874)$/;

function asUtf8(name: Uint8Array, decoder: TextDecoder): string | undefined {
  try {
    return decoder.decode(name);
  } catch {
    return undefined;
  }
}

/** Latin words with an accent here and there. The detector would take `ül` for one Japanese sign. */
function isMostlyLatin(latin1: string): boolean {
  const words = latin1.split(/[^a-z\x80-\xff]/i).filter((word) => /[^a-z]/i.test(word));
  const letters = words.join("");
  // Half the bytes of an East Asian word at least are outside ASCII.
  return 2 * letters.replace(/[a-z]/gi, "").length < letters.length;
}

async function legacyNames(names: Uint8Array[], recognise: Recognise): Promise<string[]> {
  const joined = concatenate(names.flatMap((name) => [name, Uint8Array.of(0)]));
  const latin1 = strFromU8(joined, true);
  const other = isMostlyLatin(latin1) ? undefined : await recognise(joined);
  const decoded = other?.encoding.match(otherPages)
    ? strFromU8(other.text)
    : latin1.replace(/[\x80-\xff]/g, (byte) => dosLetters.charAt(byte.charCodeAt(0) - 128));
  return decoded.split("\0");
}

/** macOS and Linux write UTF-8, often without the flag, and Windows its own code page. */
export async function namesOf(entries: Entry[], recognise: Recognise): Promise<string[]> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  const all = entries.map(({ name }) => name);
  const unicode = all.map((name) => asUtf8(name, decoder));
  const names = unicode.every((name) => name !== undefined)
    ? unicode
    : await legacyNames(all, recognise);
  // macOS writes an accent as a character of its own.
  return names.map((name) => name.normalize().replaceAll("\\", "/"));
}
