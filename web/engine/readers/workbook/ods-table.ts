// The cells of one of OpenDocument's sheets.
import type { Grid } from "./grid.ts";
import { cellJson } from "./ods-cells.ts";
import { type Attributes, unescaped } from "./xml.ts";

/** Attributes that say nothing about a cell's value. */
const others =
  /(?: (?:table:(?:style-name|formula|content-validation-name)=|office:currency=|calcext:value-type=(?!"e))"[^<"]*"){0,3}/
    .source;
/** A cell as spreadsheet programs write it: how often it repeats, its type, value and text. */
const usualCell = [
  '<table:table-cell(?: table:style-name="\\w+")?(?: table:number-columns-repeated="(\\d+)")?',
  '(?: office:value-type="(\\w+)")?',
  '(?: office:(?:date-|time-|boolean-|string-)?value="([^<"&]*)")?',
  "(?:/>|><text:p>([^<]*)</text:p></table:table-cell>)",
].join(others);
/** The step to a row that is neither hidden nor repeated. */
const usualRow = '</table:table-row><table:table-row(?: table:style-name="\\w+")?>';
export const usual = new RegExp(`${usualCell}|${usualRow}`, "g");

/** A count that is 1 when it is left out. */
function countOf(attribute?: string): number {
  if (attribute === undefined) return 1;
  if (/^[1-9]\d{0,8}$/.test(attribute)) return Number(attribute);
  throw new Error(`the workbook is damaged: ${JSON.stringify(attribute)} is no count.`);
}

function isHidden({ "table:visibility": visibility = "visible" }: Attributes): boolean {
  return visibility !== "visible";
}

export type TableReader = ReturnType<typeof tableReader>;

/** Is told of the elements inside a table, and of the matches of `usual` there. */
export function tableReader(grid: Grid) {
  /** The rows and columns so far. Equal ones in a run are written once, with their count. */
  let [rows, columns, declaredColumns] = [0, 0, 0];
  let row: Attributes = {};
  let cell: Attributes = {};
  let cells: { column: number; count: number; value: string; height: number; width: number }[] = [];
  let shown = "";
  /** How deep the walk is in the sheet, and where the open cell and its open paragraph began. */
  let [depth, cellDepth, inParagraph] = [0, -1, false];

  function addCell(value: string, count: number, height = 1, width = 1): void {
    if (value) cells.push({ column: columns + 1, count, value, height, width });
    columns += count;
  }

  function addRow(number: number): void {
    for (const { column, count, value, height, width } of cells) {
      const end =
        height * width > 1 ? { row: number + height - 1, column: column + width - 1 } : undefined;
      for (let at = column; at < column + count; at++) grid.add(number, at, value, end);
    }
    if (isHidden(row)) grid.hiddenRows++;
  }

  function closeRow(): void {
    const count = countOf(row["table:number-rows-repeated"]);
    if (cells.length > 0) for (let at = 1; at <= count; at++) addRow(rows + at);
    rows += count;
    [row, cells, columns] = [{}, [], 0];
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
    const type = cell["office:value-type"];
    const value = cell[`office:${type}-value`] ?? cell["office:value"];
    addCell(
      isCovered || cell["calcext:value-type"] === "error" ? "" : cellJson(shown, type, value),
      countOf(cell["table:number-columns-repeated"]),
      countOf(cell["table:number-rows-spanned"]),
      countOf(cell["table:number-columns-spanned"]),
    );
    cellDepth = -1;
  }

  return {
    open(name: string, attributes: () => Attributes): void {
      depth++;
      if (cellDepth >= 0) openInCell(name, attributes);
      else if (name.endsWith("table-cell")) [cell, shown, cellDepth] = [attributes(), "", depth];
      else if (name === "table-row") row = attributes();
      else if (name === "table-column") {
        const first = declaredColumns + 1;
        declaredColumns += countOf(attributes()["table:number-columns-repeated"]);
        if (isHidden(attributes())) grid.hiddenColumns.push([first, declaredColumns]);
      }
    },
    text(some: string): void {
      if (inParagraph) shown += some;
    },
    close(name: string): void {
      if (depth === cellDepth + 1) inParagraph = false;
      else if (depth === cellDepth) closeCell(name !== "table-cell");
      else if (cellDepth < 0 && name === "table-row") closeRow();
      depth--;
    },
    take({ 0: xml, 1: count, 2: type, 3: value, 4: text = "" }: RegExpExecArray): void {
      if (cellDepth >= 0) return; // A table in a cell is no part of the sheet.
      if (xml[1] === "/") closeRow();
      else addCell(cellJson(unescaped(text), type, value), countOf(count));
    },
  };
}
