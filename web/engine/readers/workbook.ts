// Workbooks, Excel's and OpenDocument's. Their XML is read in pieces, so time and memory follow the
// cells that hold something.

import type { ReadOptions } from "../../../bindings/types/data.ts";
import { concatenate } from "../bytes.ts";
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

/** A sheet may be named "2", so text is a name before it is a number. */
function findSheet(sheets: Sheet[], wanted: string | number): Sheet {
  const plain = (name: string | number) => String(name).trim().toLowerCase();
  const named = sheets.find(({ name }) => plain(name) === plain(wanted));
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

/** Reads some sheets. Gives those that hold something, and the one of them with the most cells. */
function readSheets(sheets: Sheet[], options: Options) {
  const total = sheets.reduce((sum, { bytes }) => sum + bytes, 0);
  let done = 0;
  const onRead = (bytes: number) => {
    done += bytes;
    options.onProgress(done / total);
  };
  // All sheets count together, as each may repeat the same long texts.
  let written = 0;
  const onWrite = (bytes: number) => {
    written += bytes;
    options.checkBytes(written);
  };
  const empty = new Set<Sheet>();
  let best: { sheet: Sheet; grid: Grid; cells: number } | undefined;
  for (const sheet of sheets) {
    const grid = new Grid({ header: options.header, onWrite });
    sheet.read(grid, onRead);
    const cells = grid.cells + grid.formulas.absent;
    // A hidden sheet counts only if the others are empty.
    const isBetter =
      !best || (sheet.hidden === best.sheet.hidden ? cells > best.cells : !sheet.hidden);
    if (cells === 0) empty.add(sheet);
    else if (isBetter) best = { sheet, grid, cells };
  }
  return { best, empty };
}

function hiddenNote({ hiddenRows, hiddenColumns, columns }: Grid): string | false {
  const count = hiddenColumns.reduce(
    (sum, [first, last]) => sum + Math.max(0, Math.min(last, columns) - first + 1),
    0,
  );
  const parts = [hiddenRows > 0 && `${hiddenRows} row(s)`, count > 0 && `${count} column(s)`];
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
  const asked = options.sheet === undefined ? undefined : findSheet(book.sheets, options.sheet);
  const { best, empty } = readSheets(asked ? [asked] : book.sheets, options);
  const choice = book.sheets.length > 1 ? " To read another, set sheet." : "";
  if (!best && asked) throw new Error(`the sheet ${list([asked])} is empty.${choice}`);
  if (!best) throw new Error("every sheet of the workbook is empty.");
  const { sheet, grid } = best;
  if (lacksResults(grid, book)) {
    throw refusal(
      "bad-data",
      `the formulas of the sheet ${list([sheet])} have not been calculated.`,
      `Open the workbook in a spreadsheet program, recalculate it and save it.${choice}`,
    );
  }
  const pieces = grid.finish();
  options.checkTable(grid.rows, grid.columns);

  const others = book.sheets.filter((other) => other !== sheet && !empty.has(other));
  const advice = asked ? "" : choice;
  const notes = [
    others.length > 0 && `Read the sheet ${list([sheet])}, and left out ${list(others)}.${advice}`,
    hiddenNote(grid),
  ];
  return {
    json: concatenate(pieces),
    sheets: book.sheets.map(({ name }) => name),
    notes: notes.filter((note) => note !== false),
  };
}
