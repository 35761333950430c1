// What the cells of Excel's workbooks mean, as JSON values.
import { format, isDateFormat, isPercentFormat, isValidFormat } from "numfmt";
import {
  clockJson,
  dateJson,
  dayMilliseconds,
  durationJson,
  numberJson,
  percentJson,
  textJson,
} from "./values.ts";
import { elements, isTrue, unescaped, walk } from "./xml.ts";

/** A cell as JSON, from its text and its attributes `t` and `s`. An empty cell gives "". */
export type CellReader = (text: string, type?: string, style?: string) => string;

/** A workbook writes the characters that XML cannot hold as _x000D_. */
function stringJson(text: string): string {
  if (!text.includes("_x")) return textJson(text);
  return textJson(
    text.replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(Number(`0x${code}`))),
  );
}

/** A count of days as a date, or under one day as a time of day. */
function daysJson(days: number, from1904: boolean): string {
  if (days >= 0 && days < 1) return clockJson(days * dayMilliseconds);
  // Excel counts a 29 February 1900, which never was, as day 60.
  const dayZero = from1904
    ? Date.UTC(1904, 0, 1)
    : Date.UTC(1899, 11, days > 0 && days < 60 ? 31 : 30);
  return dateJson(new Date(dayZero + Math.round(days * dayMilliseconds))) ?? String(days);
}

function sharedStrings(xml: Uint8Array | undefined): string[] {
  const strings: string[] = [];
  walk(xml, {
    close: (name, text) => name === "si" && strings.push(stringJson(text)),
    shortcut: {
      pattern: /<si><t(?: xml:space="preserve")?>([^<]*)<\/t><\/si>/g,
      take: ({ 1: text = "" }) => strings.push(stringJson(unescaped(text))),
    },
  });
  return strings;
}

type NumberKind = "plain" | "date" | "time" | "duration" | "percent" | "code";

/** What a number is shown as. A code, such as `00117`, is written out by its `pattern`. */
interface NumberFormat {
  kind: NumberKind;
  pattern?: string;
}

/** The ranges of built-in number formats that are not plain, East Asian ones included. */
const builtIn: [NumberKind, from: number, to: number][] = [
  ["percent", 9, 10],
  ["time", 18, 21],
  ["date", 14, 22],
  ["time", 32, 33],
  ["date", 27, 36],
  ["duration", 46, 46],
  ["time", 45, 47],
  ["date", 50, 58],
];

function builtInKind(id: number): NumberKind {
  return builtIn.find(([, from, to]) => id >= from && id <= to)?.[0] ?? "plain";
}

function kindOf(pattern: string): NumberKind {
  // Without its literal text, colours and locales.
  const signs = pattern.replace(/"[^"]*"|[\\_*].|\[[^[\]]*]/g, "");
  if (isDateFormat(pattern)) {
    if (/\[(h+|m+|s+)]/i.test(pattern)) return "duration";
    return /[hs]/i.test(signs) && !/[dy]/i.test(signs) ? "time" : "date";
  }
  if (isPercentFormat(pattern)) return "percent";
  const padded = /^0{2,}(;|$)/.test(signs.replace(/[- ()]/g, ""));
  return padded && isValidFormat(pattern) ? "code" : "plain";
}

/** The number format of each cell style. Nothing else tells a date from a number. */
function formatsByStyle(xml: Uint8Array | undefined): NumberFormat[] {
  const custom = new Map<string | undefined, NumberFormat>();
  const formats: NumberFormat[] = [];
  let list = "";
  walk(xml, {
    open(name, attributes) {
      if (/^(numFmts|cellXfs|cellStyleXfs|dxfs)$/.test(name)) list = name;
      const { numFmtId: id, formatCode: pattern = "" } = attributes();
      if (list === "numFmts" && name === "numFmt")
        custom.set(id, { kind: kindOf(pattern), pattern });
      if (list === "cellXfs" && name === "xf")
        formats.push(custom.get(id) ?? { kind: builtInKind(Number(id)) });
    },
  });
  return formats;
}

/** More days than this under a format for times are a date, of which the cell shows the time. */
const longestTime = 366;

function shownJson(text: string, { kind, pattern = "" }: NumberFormat, from1904: boolean): string {
  const number = Number(text);
  if (!(Math.abs(number) <= Number.MAX_SAFE_INTEGER)) return numberJson(text);
  if (kind === "percent") return percentJson(text);
  if (kind === "code") {
    return /^\d+$/.test(text) ? textJson(format(pattern, number)) : numberJson(text);
  }
  if (kind === "duration") return durationJson(number * dayMilliseconds);
  if (kind === "time" && number < longestTime) return clockJson(number * dayMilliseconds);
  return daysJson(number, from1904);
}

export function cellReader(
  parts: Record<"workbook" | "strings" | "styles", Uint8Array | undefined>,
): CellReader {
  const [strings, formats] = [sharedStrings(parts.strings), formatsByStyle(parts.styles)];
  const from1904 = isTrue(elements(parts.workbook, "workbookPr")[0]?.date1904);

  return (text, type = "n", style = "0") => {
    if (text.trim() === "" || type === "e") return ""; // "e" is an error, such as #DIV/0!.
    if (type === "n") {
      const shown = formats[Number(style)];
      return shown && shown.kind !== "plain" ? shownJson(text, shown, from1904) : numberJson(text);
    }
    if (type === "b") return String(isTrue(text));
    if (type !== "s") return stringJson(text);
    const string = strings[Number(text)];
    if (string === undefined) throw new Error("the workbook is damaged: a cell's text is missing.");
    return string;
  };
}
