// Workbooks, Excel's and OpenDocument's. Their XML is read in pieces, so time and memory follow the
// cells that hold something.

import type { ReadOptions } from "../../../bindings/types/data.ts";
import { concatenate } from "../bytes.ts";
import { plural } from "../display/format.ts";
import { refusal } from "../errors.ts";
import { type Book, type Files, keyOf, type Sheet } from "./workbook/book.ts";
import { Grid } from "./workbook/grid.ts";
import { openOds } from "./workbook/ods.ts";
import { openXlsx } from "./workbook/xlsx.ts";

interface Options extends Pick<ReadOptions, "sheet" | "header"> {
  onProgress(share: number): void;
  /** These two see a size before its memory is taken, and may throw. */
  checkBytes(size: number): void;
  checkTable(rows: number, columns: number): void;
}

function list(sheets: Sheet[]): string {
  return sheets.map(({ name }) => `"${name}"`).join(", ");
}

function isNamed({ name }: Sheet, wanted: string | number): boolean {
  return name.trim().toLowerCase() === String(wanted).trim().toLowerCase();
}

/** A sheet may be named "2", so text is a name before it is a number. */
function findSheet(sheets: Sheet[], wanted: string | number): Sheet {
  const named = sheets.find((sheet) => isNamed(sheet, wanted));
  const numbered = sheets[Number(wanted) - 1];
  const sheet = typeof wanted === "number" ? (numbered ?? named) : (named ?? numbered);
  if (sheet) return sheet;
  const remedy = `Set sheet to one of ${list(sheets)}.`;
  throw refusal("bad-data", `it has no sheet ${JSON.stringify(wanted)}.`, remedy, "options.sheet");
}

/**
 * Libraries calculate nothing. For a formula's result openpyxl stores none, and XlsxWriter stores 0
 * and asks whoever opens the workbook to calculate.
 */
function lacksResults({ formulas }: Grid, { asksToCalculate }: Book): boolean {
  const allZero = formulas.all > 0 && formulas.zero === formulas.all;
  return formulas.absent > 0 || (asksToCalculate && allZero);
}

/** Every sheet, with its cells if it may be the one that is wanted. */
function readSheets(book: Book, { sheet: wanted, header, checkBytes, onProgress }: Options) {
  // All sheets count together, as each may repeat the same long texts.
  let written = 0;
  const onWrite = (bytes: number) => {
    written += bytes;
    checkBytes(written);
  };
  const grids = new Map<Sheet, Grid | undefined>();
  book.read((sheet) => {
    const mayBeWanted =
      wanted === undefined || isNamed(sheet, wanted) || Number(wanted) === grids.size + 1;
    return grids.set(sheet, mayBeWanted ? new Grid({ header, onWrite }) : undefined).get(sheet);
  }, onProgress);
  return grids;
}

function hiddenNote({ hiddenRows, hiddenColumns, columns }: Grid): string | false {
  const count = hiddenColumns.reduce(
    (sum, [first, last]) => sum + Math.max(0, Math.min(last, columns) - first + 1),
    0,
  );
  const parts = [hiddenRows > 0 && plural(hiddenRows, "row"), count > 0 && plural(count, "column")];
  const hidden = parts.filter(Boolean).join(" and ");
  return (
    hidden !== "" &&
    `The sheet has ${hidden} hidden or filtered out. They are read like the others, so delete ` +
      "them in the workbook if they do not belong."
  );
}

/** One sheet as a JSON list of rows. `unpacked` are the workbook's files. */
export function readWorkbook(unpacked: { name: string; bytes: Uint8Array }[], options: Options) {
  const files: Files = new Map(unpacked.map(({ name, bytes }) => [keyOf(name), bytes]));
  const book = files.has("mimetype") ? openOds(files) : openXlsx(files);
  const grids = readSheets(book, options);
  const sheets = [...grids.keys()];
  const asked = options.sheet === undefined ? undefined : findSheet(sheets, options.sheet);
  const cellsOf = (sheet: Sheet) => {
    const grid = grids.get(sheet);
    return grid ? grid.cells + grid.formulas.absent : 0;
  };
  // A hidden sheet counts only if the others are empty.
  const [sheet] = (asked ? [asked] : sheets)
    .filter((some) => cellsOf(some) > 0)
    .sort((a, b) => Number(a.hidden) - Number(b.hidden) || cellsOf(b) - cellsOf(a));
  const grid = sheet && grids.get(sheet);
  const choice = sheets.length > 1 ? " To read another, set sheet." : "";
  if (!grid && asked) throw new Error(`the sheet ${list([asked])} is empty.${choice}`);
  if (!grid) throw new Error("every sheet of the workbook is empty.");
  if (lacksResults(grid, book)) {
    throw refusal(
      "bad-data",
      `the formulas of the sheet ${list([sheet])} have not been calculated.`,
      `Open the workbook in a spreadsheet program, recalculate it and save it.${choice}`,
    );
  }
  const pieces = grid.finish();
  options.checkTable(grid.rows, grid.columns);

  const others = sheets.filter((other) => other !== sheet && (asked || cellsOf(other) > 0));
  const advice = asked ? "" : choice;
  const notes = [
    others.length > 0 && `Read the sheet ${list([sheet])}, and left out ${list(others)}.${advice}`,
    hiddenNote(grid),
  ];
  return {
    json: concatenate(pieces),
    sheets: sheets.map(({ name }) => name),
    notes: notes.filter((note) => note !== false),
  };
}
