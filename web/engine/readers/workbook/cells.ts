// What a workbook's cells mean, as JSON values.
import { isDateFormat, isPercentFormat } from "numfmt";
import { type Attributes, elements, unescaped, walk } from "./xml.ts";

/** A cell as JSON, from its attributes and its text. An empty cell gives "". */
export type CellReader = (attributes: Attributes, text: string) => string;

function textJson(text: string): string {
  // A workbook writes the characters that XML cannot hold as _x000D_.
  const plain = text.includes("_x")
    ? text.replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(Number(`0x${code}`)))
    : text;
  const trimmed = plain.trim();
  return trimmed && JSON.stringify(trimmed);
}

function numberJson(text: string): string {
  if (text.length < 16 && /^-?(0|[1-9]\d*)(\.\d+)?$/.test(text)) return text;
  // Excel writes 1.1 as 1.1000000000000001. An id with more digits than a float holds keeps them.
  const number = /^\d+$/.test(text) ? Number.NaN : Number(text);
  return Number.isFinite(number) ? String(number) : textJson(text);
}

/** A count of days as a date, or under one day as a time of day. */
function dateJson(text: string, from1904: boolean): string {
  const days = Number(text);
  // Excel counts a 29 February 1900, which never was, as day 60.
  const dayZero = from1904
    ? Date.UTC(1904, 0, 1)
    : Date.UTC(1899, 11, days > 0 && days < 60 ? 31 : 30);
  const date = new Date(dayZero + Math.round(days * 86_400_000)).toJSON();
  if (!date) return numberJson(text);
  const shown = days >= 0 && days < 1 ? date.slice(11, -1) : date.replace("T00:00:00.000Z", "");
  return `"${shown.replace(".000", "")}"`;
}

/** A number in the unit that its cell shows. The 16th digit would be the product's rounding. */
function scaledJson(text: string, factor: number): string {
  const number = Number((Number(text) * factor).toPrecision(15));
  return Number.isFinite(number) ? String(number) : textJson(text);
}

function sharedStrings(xml: Uint8Array | undefined): string[] {
  const strings: string[] = [];
  walk(xml, { open() {}, close: (name, text) => name === "si" && strings.push(textJson(text)) });
  return strings;
}

/** The ranges of built-in number formats that show a date or a time, East Asian ones included. */
const builtInDates = [
  [14, 22],
  [27, 36],
  [45, 47],
  [50, 58],
] as const;

type NumberKind = "plain" | "date" | "duration" | "percent";

function builtInKind(id: number): NumberKind {
  if (id === 9 || id === 10) return "percent";
  if (id === 46) return "duration";
  return builtInDates.some(([from, to]) => id >= from && id <= to) ? "date" : "plain";
}

function kindOf(code: string): NumberKind {
  if (isDateFormat(code)) return /\[(h+|m+|s+)]/i.test(code) ? "duration" : "date";
  return isPercentFormat(code) ? "percent" : "plain";
}

/** What each cell style shows a number as. Nothing else tells a date from a number. */
function kindsByStyle(xml: Uint8Array | undefined): NumberKind[] {
  const custom = new Map<string | undefined, NumberKind>();
  const kinds: NumberKind[] = [];
  let list = "";
  walk(xml, {
    open(name, attributes) {
      if (/^(numFmts|cellXfs|cellStyleXfs|dxfs)$/.test(name)) list = name;
      const { numFmtId: id, formatCode = "" } = attributes();
      if (list === "numFmts" && name === "numFmt") custom.set(id, kindOf(unescaped(formatCode)));
      if (list === "cellXfs" && name === "xf")
        kinds.push(custom.get(id) ?? builtInKind(Number(id)));
    },
  });
  return kinds;
}

export function cellReader(
  parts: Record<"workbook" | "strings" | "styles", Uint8Array | undefined>,
): CellReader {
  const [strings, kinds] = [sharedStrings(parts.strings), kindsByStyle(parts.styles)];
  const from1904 = /^(1|true)$/.test(elements(parts.workbook, "workbookPr")[0]?.date1904 ?? "");

  return ({ t: type = "n", s: style = "0" }, text) => {
    if (text.trim() === "" || type === "e") return ""; // "e" is an error, such as #DIV/0!.
    if (type === "n") {
      const kind = kinds[Number(style)];
      if (kind === "date") return dateJson(text, from1904);
      // As the core reads "13:45" or "12%" in the same sheet saved as CSV.
      if (kind === "duration") return scaledJson(text, 24);
      return kind === "percent" ? scaledJson(text, 100) : numberJson(text);
    }
    if (type === "b") return String(text === "1" || text === "true");
    if (type !== "s") return textJson(text);
    const string = strings[Number(text)];
    if (string === undefined) throw new Error("the workbook is damaged: a cell's text is missing.");
    return string;
  };
}
