// OpenDocument spreadsheets, as LibreOffice writes them. One part holds all their sheets.
import { refusal } from "../../errors.ts";
import type { Book, Files } from "./book.ts";
import { type TableReader, tableReader, usual } from "./ods-table.ts";
import { elements, walk } from "./xml.ts";

const standard = "urn:oasis:names:tc:opendocument:xmlns";
const prefixes = {
  [`${standard}:office:1.0`]: "office",
  [`${standard}:style:1.0`]: "style",
  [`${standard}:table:1.0`]: "table",
  [`${standard}:text:1.0`]: "text",
  "urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0": "calcext",
};

function readContent(xml: Uint8Array, ...[gridFor, onProgress]: Parameters<Book["read"]>): void {
  /** The names of the styles that hide a sheet. They come before the sheets. */
  const hiding = new Set<string>();
  let style = "";
  let table: TableReader | undefined;
  const path: string[] = [];
  walk(xml, {
    prefixes,
    open(name, attributes) {
      if (table) table.open(name, attributes);
      else if (name === "style") style = attributes()["style:name"] ?? "";
      else if (name === "table-properties") {
        if (attributes()["table:display"] === "false") hiding.add(style);
      } else if (name === "table" && path.at(-1) === "spreadsheet") {
        const { "table:name": name = "", "table:style-name": style = "" } = attributes();
        const grid = gridFor({ name, hidden: hiding.has(style) });
        table = grid && tableReader(grid);
      }
      path.push(name);
    },
    text: (some) => table?.text(some),
    close(name) {
      path.pop();
      if (path.at(-1) === "spreadsheet") table = undefined;
      table?.close(name);
    },
    shortcut: { pattern: usual, take: (match) => table?.take(match) },
    afterPiece: (bytes) => onProgress(bytes / xml.length),
  });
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
  const content = files.get("content.xml");
  if (!content) throw new Error("the workbook is damaged: its sheets are missing.");
  return { read: (...callbacks) => readContent(content, ...callbacks), asksToCalculate: false };
}
