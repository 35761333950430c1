// What a workbook's cells mean, as JSON values.
import { isDateFormat } from "numfmt";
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

function dateJson(text: string, dayZero: number): string {
  const date = new Date(dayZero + Math.round(Number(text) * 86_400_000)).toJSON();
  return date ? `"${date.replace("T00:00:00.000Z", "")}"` : numberJson(text);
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

/** For each cell style, whether it shows a number as a date. Nothing else tells the two apart. */
function dateStyles(xml: Uint8Array | undefined): boolean[] {
  const codes = new Map<string | undefined, string>();
  const styles: boolean[] = [];
  let list = "";
  walk(xml, {
    open(name, attributes) {
      if (/^(numFmts|cellXfs|cellStyleXfs|dxfs)$/.test(name)) list = name;
      const { numFmtId: id, formatCode = "" } = attributes();
      if (list === "numFmts" && name === "numFmt") codes.set(id, unescaped(formatCode));
      if (list !== "cellXfs" || name !== "xf") return;
      const code = codes.get(id);
      const isBuiltInDate = builtInDates.some(
        ([from, to]) => Number(id) >= from && Number(id) <= to,
      );
      styles.push(code === undefined ? isBuiltInDate : isDateFormat(code));
    },
  });
  return styles;
}

export function cellReader(
  parts: Record<"workbook" | "strings" | "styles", Uint8Array | undefined>,
): CellReader {
  const [strings, isDate] = [sharedStrings(parts.strings), dateStyles(parts.styles)];
  const from1904 = /^(1|true)$/.test(elements(parts.workbook, "workbookPr")[0]?.date1904 ?? "");
  const dayZero = from1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30);

  return ({ t: type = "n", s: style = "0" }, text) => {
    if (text.trim() === "" || type === "e") return ""; // "e" is an error, such as #DIV/0!.
    if (type === "n") return isDate[Number(style)] ? dateJson(text, dayZero) : numberJson(text);
    if (type === "b") return String(text === "1" || text === "true");
    if (type !== "s") return textJson(text);
    const string = strings[Number(text)];
    if (string === undefined) throw new Error("the workbook is damaged: a cell's text is missing.");
    return string;
  };
}
