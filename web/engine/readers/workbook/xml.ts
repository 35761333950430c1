// Walks along one XML part of a workbook, piece by piece, and builds no document.
/// <reference path="./saxen.d.ts" />
import { decode, Parser } from "saxen";

export type Attributes = Record<string, string | undefined>;

/**
 * The parser reads any XML, but slowly. So the usual spelling of a cell is matched by a global
 * pattern, and goes to `take` instead. A match must leave the same elements open as before it.
 */
export interface Shortcut {
  pattern: RegExp;
  take(match: RegExpExecArray): void;
}

export interface Visitor {
  /** Names come without their prefix. Attributes keep theirs. */
  open?(name: string, attributes: () => Attributes): void;
  /** `text` is that of the `<v>` and `<t>` elements since a string or cell began. */
  close?(name: string, text: string): void;
  /** Text in any other element. */
  text?(some: string): void;
  /** The prefix that attributes of each namespace are to have, whichever the XML gives them. */
  prefixes?: Record<string, string>;
  shortcut?: Shortcut;
  /** Called after each piece, with the number of bytes read so far. */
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

function allUnescaped(escaped: Record<string, string>): Attributes {
  const attributes: Attributes = {};
  for (const name in escaped) attributes[name] = unescaped(escaped[name] as string);
  return attributes;
}

function localName(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}

function parserFor(visitor: Visitor): Parser {
  let text = "";
  let inValue = false;
  let inPronunciation = false; // Japanese text carries its reading, which is no part of it.
  const addText = (some: string) => {
    if (!inValue) visitor.text?.(some);
    else if (!inPronunciation) text += some;
  };
  const parser = new Parser();
  if (visitor.prefixes) parser.ns(visitor.prefixes);
  parser.on("openTag", (tag, attributes) => {
    const name = localName(tag);
    inValue = name === "v" || name === "t";
    if (inValue) return;
    if (name === "c" || name === "is" || name === "si") text = "";
    else if (name === "rPh") inPronunciation = true;
    visitor.open?.(name, () => allUnescaped(attributes()));
  });
  parser.on("text", (some) => addText(unescaped(some)));
  parser.on("cdata", addText);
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
  return parser;
}

/** Whether a comment, a CDATA section or an instruction begins, in which no tag counts. */
function hidesTags(xml: string): boolean {
  return (xml.includes("!") || xml.includes("?")) && /<!|<\?(?!xml\s[^<]*\?>)/.test(xml);
}

function writeWith({ pattern, take }: Shortcut, parser: Parser, xml: string): void {
  let done = 0;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(xml); match; match = pattern.exec(xml)) {
    if (match.index > done) parser.write(xml.slice(done, match.index));
    take(match);
    done = pattern.lastIndex;
  }
  parser.write(xml.slice(done));
}

export function walk(xml: Uint8Array | undefined, visitor: Visitor): void {
  if (!xml) return;
  const [parser, decoder] = [parserFor(visitor), new TextDecoder()];
  let isPlain = true;
  for (let at = 0; at < xml.length; ) {
    // The parser starts an unfinished comment again with each piece, so after one the pieces grow.
    const size = isPlain ? pieceBytes : Math.max(pieceBytes, at >> 3);
    // A piece ends before a "<", which cuts neither a character nor an attribute.
    const end = xml.indexOf(0x3c, at + size);
    const bytes = xml.subarray(at, end < 0 ? xml.length : end);
    const piece = decoder.decode(bytes);
    isPlain &&= !hidesTags(piece);
    if (isPlain && visitor.shortcut) writeWith(visitor.shortcut, parser, piece);
    else parser.write(piece);
    at += bytes.length;
    visitor.afterPiece?.(at);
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
