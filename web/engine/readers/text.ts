import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { concatenate } from "../bytes.ts";

/** Where the platform's decoder is wrong, as Node 20's is, the library's joins letters one by one. */
const pieceBytes = 1 << 16;

/** Text that is not UTF-8 is UTF-16, as its byte order mark says, or else Windows-1252. */
export function toUtf8(bytes: Uint8Array): Uint8Array {
  const decoder = new TextDecoder(getBOMEncoding(bytes) ?? "windows-1252");
  const encoder = new TextEncoder();
  const pieces: Uint8Array[] = [];
  for (let at = 0; at < bytes.length; at += pieceBytes) {
    const stream = at + pieceBytes < bytes.length;
    pieces.push(encoder.encode(decoder.decode(bytes.subarray(at, at + pieceBytes), { stream })));
  }
  return concatenate(pieces);
}
