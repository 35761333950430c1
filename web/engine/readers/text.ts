// Text that is not UTF-8. chardetng, Firefox's detector, recognises its encoding.

import { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { EncodingDetector } from "chardetng-wasm";
import { concatenate } from "../bytes.ts";
import { plural } from "../display/format.ts";

/** Where the platform's decoder is wrong, as Node 20's is, the library's joins letters one by one. */
const pieceBytes = 1 << 16;

/** The detector is slow once it has met a byte outside ASCII, so from there it sees 256 KB. */
const piecesJudged = 4;

/**
 * The detector takes a country's domain as its expectation. Without one it reads `£5` as the Polish
 * `Ł5`, and one small Western table in ten as Central European. Other scripts win all the same.
 */
const expectation = "uk";

function recognise(bytes: Uint8Array): string {
  const detector = EncodingDetector.new();
  for (let at = 0, left = piecesJudged; at < bytes.length && left > 0; at += pieceBytes) {
    if (detector.feed(bytes.subarray(at, at + pieceBytes), at + pieceBytes >= bytes.length)) left--;
  }
  const encoding = detector.guess(expectation, true);
  detector.free();
  return encoding;
}

export function isEncoding(label: unknown): boolean {
  // The standard's "replacement" stands for encodings that it will not decode.
  return typeof label === "string" && (normalizeEncoding(label) ?? "replacement") !== "replacement";
}

/** A byte order mark overrules `label`, as it does in a browser. */
export function toUtf8(bytes: Uint8Array, label?: string) {
  const decoder = new TextDecoder(getBOMEncoding(bytes) ?? label ?? recognise(bytes));
  const encoder = new TextEncoder();
  const pieces: Uint8Array[] = [];
  let damaged = 0;
  for (let at = 0; at < bytes.length; at += pieceBytes) {
    const stream = at + pieceBytes < bytes.length;
    const text = decoder.decode(bytes.subarray(at, at + pieceBytes), { stream });
    damaged += text.match(/\ufffd/g)?.length ?? 0;
    pieces.push(encoder.encode(text));
  }
  const { encoding } = decoder;
  const advice = label === undefined ? " If its letters look wrong, set encoding." : "";
  const notes = [
    !encoding.startsWith("utf-") && `Read the text as ${encoding}.${advice}`,
    damaged > 0 && `Read ${plural(damaged, "character")} of invalid ${encoding} as \ufffd.`,
  ];
  return { text: concatenate(pieces), encoding, notes: notes.filter((note) => note !== false) };
}
