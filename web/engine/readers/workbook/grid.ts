// A sheet's cells, from any kind of workbook, as the JSON list of rows that the core reads.
import { joinHeader, type Row, type Span } from "./header.ts";

/** The largest row and column that a workbook can have. */
const lastRow = 2 ** 20;
const lastColumn = 2 ** 14;

/** A header and the titles above it lie within this many rows that hold something. */
const topRows = 16;

export interface GridOptions {
  /** False when the first rows are data, whatever they look like. */
  header?: boolean;
  /** Sees the size of each piece of JSON, and may throw. */
  onWrite(bytes: number): void;
}

/** Rows and columns count from 1. No empty cell past a row's end is made. */
export class Grid {
  /** The cells that hold something, and the last row and column that have one. */
  cells = 0;
  rows = 0;
  columns = 0;
  /** How many rows with cells the sheet hides, and each run of columns that it hides. */
  hiddenRows = 0;
  readonly hiddenColumns: [first: number, last: number][] = [];
  /** The cells with a formula, and those of them whose stored result is absent, or 0. */
  readonly formulas = { all: 0, absent: 0, zero: 0 };

  private open?: Row;
  /** Merged cells that began in the open row or reach down to it. */
  private spans: Span[] = [];
  /** The first rows, until it is clear which of them are the header. */
  private top?: Row[] = [];
  private firstRow: Row["cells"] = [];
  private written = 1;
  private json = "";
  private readonly pieces: Uint8Array[] = [];
  private readonly encoder = new TextEncoder();

  constructor(private readonly options: GridOptions) {}

  /** Takes the next cell, as JSON. A merged one reaches to the row and column of `end`. */
  add(row: number, column: number, value: string, end?: { row: number; column: number }): void {
    const inOrder =
      row > this.rows || (row === this.rows && column > (this.open?.cells.length ?? lastColumn));
    const inSheet = Number.isInteger(row) && row <= lastRow && Number.isInteger(column);
    if (!(inOrder && inSheet && column > 0 && column <= lastColumn)) {
      throw new Error(`the workbook is damaged: a cell of row ${row} is out of place.`);
    }
    if (row > this.rows || !this.open) {
      this.closeRow();
      this.open = { number: row, cells: [], own: 0, spans: [] };
      this.rows = row;
    }
    this.open.cells[column - 1] = value;
    this.open.own++;
    this.cells++;
    if (end) {
      const to = Math.min(Math.max(end.column, column), lastColumn);
      this.spans.push({ value, top: row, bottom: end.row, from: column - 1, to });
    }
  }

  /** A merged cell's value belongs to every row and column that it covers. */
  private fill(row: Row): void {
    const [first] = this.spans;
    // Alone in its row, it is a title, a section's heading or a footer, which is said once.
    if (first?.top === row.number && row.own === 1 && this.spans.length === 1) {
      if (first.to - first.from > 1) this.spans = [];
    }
    let filled = 0;
    for (const { value, from, to } of this.spans) {
      filled += to - from;
      if (filled > lastColumn) throw new Error("the workbook is damaged: merged cells overlap.");
      for (let at = from; at < to; at++) row.cells[at] = value;
    }
    row.spans = [...this.spans];
  }

  private closeRow(): void {
    const row = this.open;
    if (!row) return;
    if (this.spans.length > 0) {
      this.spans = this.spans.filter(({ bottom }) => bottom >= row.number);
      this.fill(row);
    }
    this.columns = Math.max(this.columns, row.cells.length);
    if (!this.top) this.write(row);
    else if (this.top.push(row) === topRows) this.writeTop();
  }

  private writeTop(): void {
    const { top = [] } = this;
    this.top = undefined;
    for (const row of this.options.header === false ? top : joinHeader(top)) this.write(row);
  }

  private write({ number, cells }: Row): void {
    if (number === 1) {
      this.firstRow = cells;
      return;
    }
    this.json += "],[".repeat(number - this.written);
    this.written = number;
    this.writeCells(cells, cells.length);
  }

  private writeCells(cells: Row["cells"], count: number): void {
    for (let at = 0; at < count; at++) {
      this.json += at > 0 ? `,${cells[at] ?? "null"}` : (cells[at] ?? "null");
      // Gaps and shared strings make the rows larger than their XML.
      if (this.json.length > 1 << 16) this.flush();
    }
  }

  private flush(): void {
    const piece = this.encoder.encode(this.json);
    this.options.onWrite(piece.length);
    this.pieces.push(piece);
    this.json = "";
  }

  /** The JSON, in UTF-8. */
  finish(): Uint8Array[] {
    this.closeRow();
    this.writeTop();
    this.json += "]]";
    this.flush();
    const others = this.pieces.splice(0);
    // A row may leave out its empty last cells, once the first has shown the table's width.
    this.json = "[[";
    this.writeCells(this.firstRow, this.columns);
    this.flush();
    return [...this.pieces, ...others];
  }
}
