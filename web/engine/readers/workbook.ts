// Excel workbooks. Their XML is read in pieces, and no empty cell past a row's end is made, so time
// and memory follow the cells that hold something.
import { concatenate } from "../bytes.ts";
import { cellReader } from "./workbook/cells.ts";
import { readSheet, type Sheet } from "./workbook/sheet.ts";
import { elements, unescaped } from "./workbook/xml.ts";

interface Options {
  onProgress(share: number): void;
  /** These two see a size before its memory is taken, and may throw. */
  checkBytes(size: number): void;
  checkTable(rows: number, columns: number): void;
}

type Files = Map<string, Uint8Array>;

/** A part's path is an address, in any letter case. It can name no scheme and no host. */
function keyOf(path: string, folder = ""): string {
  const address = `zip://parts/${path.startsWith("/") ? "" : folder}${path.replace(/^\/+/, "")}`;
  return new URL(address).pathname.slice(1).toLowerCase();
}

/** The parts that the workbook refers to. `kind` is "worksheet", "styles" and so on. */
function partsOf(files: Files) {
  const links = elements(files.get("xl/_rels/workbook.xml.rels"), "Relationship");
  return links.map(({ Id: id, Type = "", Target = "" }) => ({
    id,
    kind: Type.slice(Type.lastIndexOf("/") + 1),
    xml: files.get(keyOf(Target, "xl/")),
  }));
}

/** The worksheets by their XML, with their names in quotes. Charts are sheets too, without cells. */
function sheetsOf(workbook: Uint8Array | undefined, parts: ReturnType<typeof partsOf>) {
  const byId = new Map(parts.map((part) => [part.id, part]));
  const sheets = new Map<Uint8Array, { name: string; hidden: boolean }>();
  for (const { name: escaped = "", state = "visible", ...others } of elements(workbook, "sheet")) {
    const name = `"${unescaped(escaped)}"`;
    const part = byId.get(Object.entries(others).find(([key]) => key.endsWith(":id"))?.[1]);
    if (part && part.kind !== "worksheet") continue;
    const hidden = state !== "visible";
    if (part?.xml) sheets.set(part.xml, { name, hidden });
    else if (!hidden) throw new Error(`the workbook is damaged: its sheet ${name} is missing.`);
  }
  return sheets;
}

/**
 * Libraries calculate nothing. For a formula's result openpyxl stores none, and XlsxWriter stores 0
 * and asks whoever opens the workbook to calculate.
 */
function lacksResults({ formulas }: Sheet, workbook: Uint8Array | undefined): boolean {
  const asks = /^(1|true)$/.test(elements(workbook, "calcPr")[0]?.fullCalcOnLoad ?? "");
  return formulas.absent > 0 || (asks && formulas.all > 0 && formulas.zero === formulas.all);
}

/**
 * The sheet with the most cells, as a JSON list of rows. A hidden one counts only if the others
 * are empty. `unpacked` are the workbook's files.
 */
export function readWorkbook(unpacked: { name: string; bytes: Uint8Array }[], options: Options) {
  const files: Files = new Map(unpacked.map(({ name, bytes }) => [keyOf(name), bytes]));
  const workbook = files.get("xl/workbook.xml");
  const parts = partsOf(files);
  const partOf = (wanted: string) => parts.find(({ kind }) => kind === wanted)?.xml;
  const cellJson = cellReader({
    workbook,
    strings: partOf("sharedStrings"),
    styles: partOf("styles"),
  });

  const sheets = sheetsOf(workbook, parts);
  const total = [...sheets.keys()].reduce((sum, xml) => sum + xml.length, 0);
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
  const filled: string[] = [];
  let chosen: (Sheet & { name: string; hidden: boolean }) | undefined;
  for (const [xml, { name, hidden }] of sheets) {
    const sheet = readSheet(xml, cellJson, { onRead, onWrite });
    if (sheet.cells === 0) continue;
    filled.push(name);
    const better = !chosen || (hidden === chosen.hidden ? sheet.cells > chosen.cells : !hidden);
    if (better) chosen = { ...sheet, name, hidden };
  }
  if (!chosen) throw new Error("every sheet of the workbook is empty.");
  if (lacksResults(chosen, workbook)) {
    throw new Error(
      `the formulas of the sheet ${chosen.name} have not been calculated. Open the workbook in a ` +
        "spreadsheet program, recalculate it and save it.",
    );
  }
  options.checkTable(chosen.rows, chosen.columns);

  const others = filled.filter((name) => name !== chosen.name);
  const note = `Read the sheet ${chosen.name}, and left out ${others.join(", ")}.`;
  return { json: concatenate(chosen.pieces), notes: others.length > 0 ? [note] : [] };
}
