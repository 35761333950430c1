// One worksheet as the JSON list of rows that the core reads.
import type { CellReader } from "./cells.ts";
import { type Attributes, walk } from "./xml.ts";

export interface Sheet {
  /** The cells that hold something, and the last row and column that have one, from 1. */
  cells: number;
  rows: number;
  columns: number;
  /** The cells with a formula, and those of them whose stored result is absent, or 0. */
  formulas: { all: number; absent: number; zero: number };
  /** The JSON, in UTF-8. */
  pieces: Uint8Array[];
}

/** The column of an address such as AB12 or ab12, from 1. */
function columnOf(address: string): number {
  let column = 0;
  for (let i = 0; address.charCodeAt(i) >= 65; i++)
    column = 26 * column + (address.charCodeAt(i) % 32);
  return column;
}

/** The largest row and column that a workbook can have. */
const lastRow = 2 ** 20;
const lastColumn = 2 ** 14;

export function readSheet(
  xml: Uint8Array,
  cellJson: CellReader,
  watch: { onRead(bytes: number): void; onWrite(bytes: number): void },
): Sheet {
  const encoder = new TextEncoder();
  const pieces: Uint8Array[] = [];
  /** What is not in `pieces` yet. The last row is always open. */
  let json = "[[";
  let [cells, rows, columns] = [0, 1, 0];
  let firstRow: { pieces: number; columns: number } | undefined;
  /** The cell at hand, and the last column that was written in the open row. */
  let [row, column, written] = [0, 0, 0];
  let cell: Attributes = {};
  let hasFormula = false;
  const formulas = { all: 0, absent: 0, zero: 0 };

  function add(value: string): void {
    const inOrder = row > rows || (row === rows && column > written);
    const inSheet = Number.isInteger(row) && row <= lastRow && column > 0 && column <= lastColumn;
    if (!(inOrder && inSheet)) {
      throw new Error(`the workbook is damaged: a cell of row ${row} is out of place.`);
    }
    if (row > rows) {
      if (!firstRow) {
        flush();
        firstRow = { pieces: pieces.length, columns };
      }
      json += "],[".repeat(row - rows);
      [rows, written] = [row, 0];
    }
    if (written > 0) json += ",";
    if (column > written + 1) json += "null,".repeat(column - written - 1);
    json += value;
    written = column;
    columns = Math.max(columns, column);
    cells++;
    // Gaps and shared strings make the rows larger than their XML.
    if (json.length > 1 << 16) flush();
  }

  function flush(): void {
    const piece = encoder.encode(json);
    watch.onWrite(piece.length);
    pieces.push(piece);
    json = "";
  }

  // A row or cell without an address follows the one before.
  walk(xml, {
    open(name, attributes) {
      if (name === "c") {
        cell = attributes();
        column = cell.r ? columnOf(cell.r) : column + 1;
        hasFormula = false;
      } else if (name === "f") {
        hasFormula = true;
      } else if (name === "row") {
        [row, column] = [Number(attributes().r ?? row + 1), 0];
      }
    },
    close(name, text) {
      if (name !== "c") return;
      const value = cellJson(cell, text);
      if (value) add(value);
      if (!hasFormula) return;
      formulas.all++;
      if (text === "0") formulas.zero++;
      else if (text === "" && cell.t !== "str") formulas.absent++;
    },
    afterPiece: watch.onRead,
  });
  json += "]]";
  flush();
  // A row may leave out its empty last cells, once an earlier one has shown the table's width.
  if (firstRow) {
    const padding = ",null".repeat(columns - firstRow.columns).slice(firstRow.columns > 0 ? 0 : 1);
    pieces.splice(firstRow.pieces, 0, encoder.encode(padding));
  }
  return { cells: cells + formulas.absent, rows, columns, formulas, pieces };
}
