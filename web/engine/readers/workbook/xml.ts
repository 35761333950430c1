// Walks along one XML part of a workbook, piece by piece, and builds no document.
/// <reference path="./saxen.d.ts" />
import { decode, Parser } from "saxen";
import { startsWith } from "../../bytes.ts";

export type Attributes = Record<string, string | undefined>;

export interface Visitor {
  /** Names come without their prefix. Attributes keep theirs, and are not unescaped. */
  open(name: string, attributes: () => Attributes): void;
  /** `text` is that of the `<v>` and `<t>` elements since a string or cell began. */
  close?(name: string, text: string): void;
  /** Text in any other element. */
  text?(some: string): void;
  /** Whole elements that match this global pattern go to `take`, which is faster than parsing them. */
  shortcut?: { pattern: RegExp; take(match: RegExpExecArray): void };
  /** Called after each piece, with its size in bytes. */
  afterPiece?(bytes: number): void;
}

/** Small enough that the strings made of a piece die young. */
const pieceBytes = 1 << 16;

export function unescaped(text: string): string {
  if (!text.includes("&")) return text;
  // saxen cuts a character reference down to 16 bits.
  return decode(
    text.replace(/&#(\d{5,}|x[\da-f]{5,});/gi, (_, code) => {
      if (Number(`0${code}`) > 0x10ffff)
        throw new Error("the workbook is damaged (no such character).");
      return String.fromCodePoint(Number(`0${code}`));
    }),
  );
}

function localName(name: string): string {
  return name.length > 2 ? name.slice(name.indexOf(":") + 1) : name;
}

export function walk(xml: Uint8Array | undefined, visitor: Visitor): void {
  if (!xml) return;
  let text = "";
  let inValue = false;
  let inPronunciation = false; // Japanese text carries its reading, which is no part of it.
  let metTag = false;
  const parser = new Parser();
  parser.on("openTag", (tag, attributes) => {
    const name = localName(tag);
    metTag = true;
    inValue = name === "v" || name === "t";
    if (inValue) return;
    if (name === "c" || name === "is" || name === "si") text = "";
    else if (name === "rPh") inPronunciation = true;
    visitor.open(name, attributes);
  });
  parser.on("text", (some) => {
    if (!inValue) visitor.text?.(unescaped(some));
    else if (!inPronunciation) text += unescaped(some);
  });
  parser.on("cdata", (some) => {
    if (inValue && !inPronunciation) text += some;
  });
  parser.on("closeTag", (tag) => {
    if (inValue) {
      inValue = false;
      return;
    }
    const name = localName(tag);
    if (name === "rPh") inPronunciation = false;
    visitor.close?.(name, text);
  });

  // After a warning, the parser would go on without the attribute that it could not read.
  for (const fault of ["error", "warn"] as const) {
    parser.on(fault, ({ message }) => {
      throw new Error(`the workbook is damaged (${message}).`);
    });
  }

  let { shortcut } = visitor;
  const write = (piece: string) => {
    // In a comment, a CDATA section or an instruction, what looks like an element is none.
    if (/<!|<\?(?!xml\s[^<]*\?>)/.test(piece)) shortcut = undefined;
    let done = 0;
    for (let match = shortcut?.pattern.exec(piece); match; match = shortcut?.pattern.exec(piece)) {
      if (match.index > done) parser.write(piece.slice(done, match.index));
      shortcut?.take(match);
      done = match.index + match[0].length;
      metTag = true;
    }
    parser.write(piece.slice(done));
  };

  const decoder = new TextDecoder();
  for (let at = 0, size = pieceBytes; at < xml.length; ) {
    // A piece ends before a "<", which cuts neither a character nor an attribute.
    const end = xml.indexOf(0x3c, at + size);
    const piece = xml.subarray(at, end < 0 ? xml.length : end);
    at += piece.length;
    metTag = false;
    write(decoder.decode(piece));
    visitor.afterPiece?.(piece.length);
    // The parser starts an unfinished comment or CDATA section again with each piece.
    size = metTag ? pieceBytes : 2 * size;
  }
  parser.end();
}

/** The attributes of every element with this name. */
export function elements(xml: Uint8Array | undefined, wanted: string): Attributes[] {
  const found: Attributes[] = [];
  walk(xml, { open: (name, attributes) => name === wanted && found.push(attributes()) });
  return found;
}

export function isTrue(attribute: string | undefined): boolean {
  return attribute === "1" || attribute === "true";
}

/** Where some markup next stands, or else the end. */
export function indexOfMark(xml: Uint8Array, mark: string, from: number): number {
  let at = xml.indexOf(mark.charCodeAt(0), from);
  while (at >= 0 && !startsWith(xml, mark, at)) at = xml.indexOf(mark.charCodeAt(0), at + 1);
  return at < 0 ? xml.length : at;
}

/** Where some markup last stands, or else the end. */
export function lastIndexOfMark(xml: Uint8Array, mark: string): number {
  for (let at = xml.length - mark.length; at >= 0; at--) if (startsWith(xml, mark, at)) return at;
  return xml.length;
}
