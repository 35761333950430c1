// The cells of one of Excel's worksheets.
import { startsWith } from "../../bytes.ts";
import type { Grid } from "./grid.ts";
import type { CellReader } from "./xlsx-cells.ts";
import { type Attributes, isTrue, unescaped, walk } from "./xml.ts";

/** A cell as spreadsheet programs write it: its column, style, type, formula, and value or text. */
const usualCell =
  /<c r="([A-Z]+)\d+"(?: s="(\d+)")?(?: t="(\w+)")?(?: ?\/>|>(<f(?: \w+="[^<"]*")*(?:\/>|>[^<]*<\/f>))?(?:<v>([^<]*)<\/v>|<is><t(?: xml:space="preserve")?>([^<]*)<\/t><\/is>)<\/c>)/;
/** The step to a row that is not hidden, and its number. */
const usualRow = /<\/row><row r="(\d+)"(?: (?!hidden)[\w:]+="[^<"]*"| hidden="(?:0|false)")*>/;
const usual = new RegExp(`${usualCell.source}|${usualRow.source}`, "g");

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
  const textAt = (at: number, end?: number) => new TextDecoder().decode(xml.subarray(at, end));
  const endsCells = (at: number) =>
    startsWith(xml, "sheetData", at) && /^sheetData\s*>/.test(textAt(at, at + 100));
  let end = xml.length;
  while (end > 0 && !endsCells(end)) end--;
  const tail = textAt(end).replace(/<!--.*?(-->|$)/gs, "");
  const ranges = unescaped(tail).matchAll(
    /<(?:[^\s<>:]+:)?mergeCell\s[^<>]*?\bref\s*=\s*["']([a-z]+)(\d+):([a-z]+)(\d+)/gi,
  );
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
  let [row, column, isHidden] = [0, 0, false];
  let cell: Attributes = {};
  let hasFormula = false;

  function addCell(text: string, type: string | undefined, style: string | undefined): void {
    const value = cellJson(text, type, style);
    if (value)
      grid.add(row, column, value, merged.size > 0 ? merged.get(placeOf(row, column)) : undefined);
    if (!hasFormula) return;
    formulas.all++;
    if (text === "0") formulas.zero++;
    else if (text === "" && type !== "str") formulas.absent++;
  }

  function openRow(number: number, hidden: boolean): void {
    row = number;
    column = 0;
    isHidden = hidden;
  }

  function closeRow(): void {
    if (isHidden && grid.rows === row) grid.hiddenRows++;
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
        const { r, hidden } = attributes();
        openRow(Number(r ?? row + 1), isTrue(hidden));
      } else if (name === "col") {
        const { min, max, hidden } = attributes();
        if (isTrue(hidden)) grid.hiddenColumns.push([Number(min), Number(max)]);
      }
    },
    close(name, text) {
      if (name === "c") addCell(text, cell.t, cell.s);
      else if (name === "row") closeRow();
    },
    shortcut: {
      pattern: usual,
      take({ 1: letters, 2: style, 3: type, 4: formula, 5: value, 6: text, 7: nextRow }) {
        if (letters) {
          column = columnOf(letters);
          hasFormula = formula !== undefined;
          addCell(unescaped(value ?? text ?? ""), type, style);
        } else {
          closeRow();
          openRow(Number(nextRow), false);
        }
      },
    },
    afterPiece: onRead,
  });
}
