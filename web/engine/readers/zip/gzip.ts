// Gzip files. The platform unpacks one member at a time, and says nothing of its size beforehand.
import { refusal } from "../../errors.ts";
import { inflateInto, tightest } from "./inflate.ts";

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

/** `checkSize` sees the unpacked size before anything is unpacked, and may throw. */
export async function gunzip(bytes: Uint8Array, checkSize: (size: number) => void) {
  const broken = () =>
    refusal(
      "bad-data",
      "it is a gzip file that is damaged, cut short, too large to state its size, or joined from files that were packed on different systems.",
      "Unpack it first.",
    );
  if (bytes.length < gzipFrame) throw broken();
  const members = [];
  let total = 0;
  for (const { packed, size } of gzipMembers(bytes)) {
    if (size > packed.length * tightest) throw broken();
    checkSize(total + size);
    members.push({ packed, start: total, end: total + size });
    total += size;
  }
  const whole = new Uint8Array(total);
  for (const { packed, start, end } of members) {
    if (!(await inflateInto(whole.subarray(start, end), packed))) throw broken();
  }
  return whole;
}
