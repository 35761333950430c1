// OpenDocument spreadsheets, as LibreOffice writes them. One part holds all their sheets.
import { refusal } from "../../errors.ts";
import type { Book, Files, Sheet } from "./book.ts";
import type { Grid } from "./grid.ts";
import { clockJson, durationJson, numberJson, percentJson, textJson } from "./values.ts";
import { type Attributes, elements, indexOfMark, unescaped, walk } from "./xml.ts";

/** `period` is as in ISO 8601: `PT25H30M00S`. Only what a cell shows tells a clock from a total. */
function timeJson(period: string, shown: string): string {
  const parts = /^(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?$/.exec(period);
  const [days = 0, hours = 0, minutes = 0, seconds = 0] =
    parts?.slice(2).map((part) => Number(part ?? 0)) ?? [];
  const milliseconds = (((days * 24 + hours) * 60 + minutes) * 60 + seconds) * 1000;
  if (!parts || !Number.isFinite(milliseconds)) return textJson(shown);
  if (parts[1]) return durationJson(-milliseconds);
  return Number.parseInt(shown, 10) < 24 ? clockJson(milliseconds) : durationJson(milliseconds);
}

/** Whether a whole number shows as a code: `00117`, `012-3456`. */
function isPadded(value: string, shown: string): boolean {
  return /^(0\d|\d+-\d)[\d-]*$/.test(shown) && Number(shown.replaceAll("-", "")) === Number(value);
}

function cellJson(cell: Attributes, shown: string): string {
  if (cell["calcext:value-type"] === "error") return "";
  const value = cell["office:value"] ?? shown;
  switch (cell["office:value-type"]) {
    case "float":
    case "currency":
      return isPadded(value, shown) ? textJson(shown) : numberJson(value);
    case "percentage":
      return percentJson(value);
    case "date":
      return textJson((cell["office:date-value"] ?? shown).replace(/T00:00:00$/, ""));
    case "time":
      return timeJson(cell["office:time-value"] ?? "", shown);
    case "boolean":
      return String(cell["office:boolean-value"] === "true");
    default:
      return textJson(shown || unescaped(cell["office:string-value"] ?? ""));
  }
}

/** A count that is 1 when it is left out. */
function countOf(attribute = "1"): number {
  if (/^[1-9]\d{0,8}$/.test(attribute)) return Number(attribute);
  throw new Error(`the workbook is damaged: ${JSON.stringify(attribute)} is no count.`);
}

function isHidden({ "table:visibility": visibility = "visible" }: Attributes): boolean {
  return visibility !== "visible";
}

function readTable(xml: Uint8Array, grid: Grid, onRead: (bytes: number) => void): void {
  /** The rows and columns so far. Equal ones in a run are written once, with their count. */
  let [rows, columns, declaredColumns] = [0, 0, 0];
  let row: Attributes = {};
  let cell: Attributes = {};
  let cells: { column: number; count: number; value: string; cell: Attributes }[] = [];
  let shown = "";
  /** How deep the walk is in the sheet, and where the open cell and its open paragraph began. */
  let [depth, cellDepth, inParagraph] = [0, -1, false];

  function addCells(number: number): void {
    for (const { column, count, value, cell } of cells) {
      const height = countOf(cell["table:number-rows-spanned"]);
      const width = countOf(cell["table:number-columns-spanned"]);
      const end =
        height * width > 1 ? { row: number + height - 1, column: column + width - 1 } : undefined;
      for (let at = column; at < column + count; at++) grid.add(number, at, value, end);
    }
    if (isHidden(row)) grid.hiddenRows++;
  }

  function openInCell(name: string, attributes: () => Attributes): void {
    // The paragraphs of a comment or a drawing lie deeper than the cell's own.
    if (name === "p" && depth === cellDepth + 1) {
      inParagraph = true;
      if (shown) shown += "\n";
    } else if (inParagraph) {
      if (name === "s") shown += " ".repeat(Math.min(countOf(attributes()["text:c"]), 100));
      else if (name === "tab") shown += "\t";
      else if (name === "line-break") shown += "\n";
    }
  }

  function closeCell(isCovered: boolean): void {
    const count = countOf(cell["table:number-columns-repeated"]);
    const value = isCovered ? "" : cellJson(cell, shown);
    if (value) cells.push({ column: columns + 1, count, value, cell });
    columns += count;
    cellDepth = -1;
  }

  walk(xml, {
    open(name, attributes) {
      depth++;
      if (cellDepth >= 0) openInCell(name, attributes);
      else if (name.endsWith("table-cell")) [cell, shown, cellDepth] = [attributes(), "", depth];
      else if (name === "table-row") [row, cells, columns] = [attributes(), [], 0];
      else if (name === "table-column") {
        const first = declaredColumns + 1;
        declaredColumns += countOf(attributes()["table:number-columns-repeated"]);
        if (isHidden(attributes())) grid.hiddenColumns.push([first, declaredColumns]);
      }
    },
    text(some) {
      if (inParagraph) shown += some;
    },
    close(name) {
      if (depth === cellDepth + 1) inParagraph = false;
      else if (depth === cellDepth) closeCell(name !== "table-cell");
      else if (cellDepth < 0 && name === "table-row") {
        const count = countOf(row["table:number-rows-repeated"]);
        if (cells.length > 0) for (let at = 1; at <= count; at++) addCells(rows + at);
        rows += count;
      }
      depth--;
    },
    afterPiece: onRead,
  });
}

/** The names of the styles that hide a sheet. They come before the body. */
function hidingStyles(content: Uint8Array, bodyStart: number): Set<string | undefined> {
  const start = new TextDecoder().decode(content.subarray(0, bodyStart));
  const styles = start.split("<style:style ").filter((xml) => xml.includes('display="false"'));
  return new Set(styles.map((xml) => /style:name="([^"]*)"/.exec(xml)?.[1]));
}

export function openOds(files: Files): Book {
  const kind = new TextDecoder().decode(files.get("mimetype")?.subarray(0, 100));
  if (!kind.includes("opendocument.spreadsheet")) {
    throw refusal(
      "bad-data",
      "it is a document, but no spreadsheet.",
      "Copy its table, and save that as CSV.",
    );
  }
  if (elements(files.get("meta-inf/manifest.xml"), "encryption-data").length > 0) {
    throw refusal("bad-data", "the workbook has a password.", "Save it without one.");
  }
  const content = files.get("content.xml") ?? new Uint8Array();
  const [opening, closing] = ["<table:table ", "</table:table>"];
  let start = indexOfMark(content, opening, 0);
  const hiding = hidingStyles(content, start);
  const sheets: Sheet[] = [];
  while (start < content.length) {
    const tagEnd = indexOfMark(content, "<", start + 1);
    const tag = new TextDecoder().decode(content.subarray(start, tagEnd)).trimEnd();
    const isEmpty = tag.endsWith("/>");
    const end = isEmpty ? tagEnd : indexOfMark(content, closing, start) + closing.length;
    const xml = content.subarray(start, end);
    const [table = {}] = elements(new TextEncoder().encode(isEmpty ? tag : tag + closing), "table");
    sheets.push({
      name: unescaped(table["table:name"] ?? ""),
      hidden: hiding.has(table["table:style-name"] ?? ""),
      bytes: xml.length,
      read: (grid, onRead) => readTable(xml, grid, onRead),
    });
    start = indexOfMark(content, opening, end);
  }
  return { sheets, asksToCalculate: false };
}
