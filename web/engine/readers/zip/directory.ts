// An archive's list of files. fflate gives neither their checksums nor their packed bytes, and takes
// each name that is not flagged as UTF-8 for Latin-1. zip.js takes most of a millisecond for each entry.
import { strFromU8 } from "fflate";
import { concatenate } from "../../bytes.ts";
import { tightest } from "./inflate.ts";

export interface Entry {
  packed: Uint8Array;
  isDeflated: boolean;
  /** These two are of the unpacked bytes. */
  size: number;
  checksum: number;
  name: Uint8Array;
  /** Whether the archive says that the name is UTF-8. */
  isUnicode: boolean;
}

const [entryMark, endMark, zip64Mark] = [0x02014b50, 0x06054b50, 0x07064b50];
const [stored, deflated] = [0, 8];
/** The extra fields for sizes of 64 bits, and in which 7-Zip and WinRAR repeat a name as UTF-8. */
const [zip64Sizes, unicodePath] = [1, 0x7075];
const unicodeFlag = 1 << 11;

export function directoryOf(archive: Uint8Array): Entry[] {
  const view = new DataView(archive.buffer, archive.byteOffset, archive.length);
  const broken = () => new Error("its list of files is broken");
  const within = (at: number, size: number) => {
    if (at < 0 || at + size > archive.length) throw broken();
    return at;
  };
  const u16 = (at: number) => view.getUint16(within(at, 2), true);
  const u32 = (at: number) => view.getUint32(within(at, 4), true);
  const u64 = (at: number) => u32(at) + u32(at + 4) * 2 ** 32;

  function entryAt(at: number): Entry {
    const fields = at + 46 + u16(at + 28);
    let name = archive.subarray(at + 46, fields);
    let isUnicode = (u16(at + 8) & unicodeFlag) !== 0;
    let numbers = [u32(at + 24), u32(at + 20), u32(at + 42)];
    for (let field = fields; field + 4 <= fields + u16(at + 30); field += 4 + u16(field + 2)) {
      if (u16(field) === zip64Sizes) {
        let taken = 0;
        numbers = numbers.map((some) => (some < 0xffffffff ? some : u64(field + 4 + 8 * taken++)));
      } else if (u16(field) === unicodePath) {
        name = archive.subarray(field + 9, field + 4 + u16(field + 2));
        isUnicode = true;
      }
    }
    const [size = 0, packedSize = 0, header = 0] = numbers;
    const start = within(header + 30 + u16(header + 26) + u16(header + 28), packedSize);
    const method = u16(at + 10);
    if (method !== stored && method !== deflated) throw new Error(`unknown compression ${method}`);
    if (size > packedSize * tightest) throw broken();
    const packed = archive.subarray(start, start + packedSize);
    const isDeflated = method === deflated && packedSize > 0;
    return { packed, isDeflated, size, checksum: u32(at + 16), name, isUnicode };
  }

  let end = archive.length - 22;
  while (u32(end) !== endMark) end--;
  const end64 = end >= 20 && u32(end - 20) === zip64Mark && u64(end - 12);
  const [count, first] = end64 ? [u64(end64 + 32), u64(end64 + 48)] : [u16(end + 8), u32(end + 16)];
  const entries: Entry[] = [];
  for (let at = first; u32(at) === entryMark; at += 46 + u16(at + 28) + u16(at + 30) + u16(at + 32))
    entries.push(entryAt(at));
  if (entries.length !== count) throw broken();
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

function isUtf8(bytes: Uint8Array): boolean {
  return !strFromU8(bytes).includes("\ufffd");
}

/** Latin words with an accent here and there. The detector would take `ül` for one Japanese sign. */
function isMostlyLatin(latin1: string): boolean {
  const words = latin1.split(/[^a-z\x80-\xff]/i).filter((word) => /[^a-z]/i.test(word));
  const letters = words.join("");
  // Half the bytes of an East Asian word at least are outside ASCII.
  return 2 * letters.replace(/[a-z]/gi, "").length < letters.length;
}

/** macOS and Linux write UTF-8 without saying so, and Windows its own code page. */
async function decodeNames(names: Uint8Array, recognise: Recognise): Promise<string> {
  if (isUtf8(names)) return strFromU8(names);
  const latin1 = strFromU8(names, true);
  const other = isMostlyLatin(latin1) ? undefined : await recognise(names);
  return other?.encoding.match(otherPages)
    ? strFromU8(other.text)
    : latin1.replace(/[\x80-\xff]/g, (byte) => dosLetters.charAt(byte.charCodeAt(0) - 128));
}

export async function namesOf(entries: Entry[], recognise: Recognise): Promise<string[]> {
  // Together they say more about their encoding than each does alone.
  const zero = Uint8Array.of(0);
  const unstated = entries.flatMap(({ name, isUnicode }) =>
    isUnicode ? [zero] : [name.filter(Boolean), zero],
  );
  const decoded = (await decodeNames(concatenate(unstated), recognise)).split("\0");
  return entries.map(({ name, isUnicode }, at) =>
    // macOS writes an accent as a character of its own.
    (isUnicode ? strFromU8(name) : (decoded[at] ?? "")).normalize().replaceAll("\\", "/"),
  );
}
