// The cells of one of Excel's worksheets.
import type { Grid } from "./grid.ts";
import type { CellReader } from "./xlsx-cells.ts";
import { type Attributes, isTrue, lastIndexOfMark, walk } from "./xml.ts";

/** Nearly every cell, as spreadsheet programs write it: its column, style, type, and value or text. */
const plainCell =
  /<c r="([A-Z]+)\d+"(?: s="(\d+)")?(?: t="(\w+)")?(?:\/>|><v>([^<&]*)<\/v><\/c>|><is><t>([^<&]*)<\/t><\/is><\/c>)/g;

/** The column of an address such as AB12 or ab12, from 1. */
function columnOf(address: string): number {
  let column = 0;
  for (let i = 0; address.charCodeAt(i) >= 65; i++)
    column = 26 * column + (address.charCodeAt(i) % 32);
  return column;
}

/** A number for each place in a sheet. */
function placeOf(row: number, column: number): number {
  return row * 2 ** 15 + column;
}

/** Where each merged cell ends, by its place. They are listed after the cells, so are read first. */
function mergedCells(xml: Uint8Array) {
  const tail = new TextDecoder().decode(xml.subarray(lastIndexOfMark(xml, "sheetData>")));
  const ranges = tail.matchAll(/mergeCell\s+ref\s*=\s*["']([a-z]+)(\d+):([a-z]+)(\d+)/gi);
  return new Map(
    Array.from(ranges, ([, left = "", top, right = "", bottom]) => [
      placeOf(Number(top), columnOf(left)),
      { row: Number(bottom), column: columnOf(right) },
    ]),
  );
}

export function readSheet(
  xml: Uint8Array,
  cellJson: CellReader,
  grid: Grid,
  onRead: (bytes: number) => void,
): void {
  const merged = mergedCells(xml);
  const { formulas } = grid;
  let [row, column] = [0, 0];
  let cell: Attributes = {};
  let hasFormula = false;
  let isHidden = false;

  const add = (value: string) => {
    if (value)
      grid.add(row, column, value, merged.size > 0 ? merged.get(placeOf(row, column)) : undefined);
  };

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
        const { r, hidden } = attributes();
        [row, column, isHidden] = [Number(r ?? row + 1), 0, isTrue(hidden)];
      } else if (name === "col") {
        const { min, max, hidden } = attributes();
        if (isTrue(hidden)) grid.hiddenColumns.push([Number(min), Number(max)]);
      }
    },
    close(name, text) {
      if (name === "row" && isHidden && grid.rows === row) grid.hiddenRows++;
      if (name !== "c") return;
      add(cellJson(cell, text));
      if (!hasFormula) return;
      formulas.all++;
      if (text === "0") formulas.zero++;
      else if (text === "" && cell.t !== "str") formulas.absent++;
    },
    shortcut: {
      pattern: new RegExp(plainCell),
      take(match) {
        column = columnOf(match[1] as string);
        add(cellJson({ s: match[2], t: match[3] }, match[4] ?? match[5] ?? ""));
      },
    },
    afterPiece: onRead,
  });
}
