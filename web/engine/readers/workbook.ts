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

/** A part's path is an address, in any letter case. */
function keyOf(path: string, folder = ""): string {
  return new URL(path, `zip:/${folder}`).pathname.slice(1).toLowerCase();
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

/** The sheet with the most cells, as a JSON list of rows. `unpacked` are the workbook's files. */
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

  const worksheets = new Map(parts.map(({ id, kind, xml }) => [id, kind === "worksheet" && xml]));
  const names = new Map<Uint8Array, string>();
  for (const { name = "", ...others } of elements(workbook, "sheet")) {
    const xml = worksheets.get(Object.entries(others).find(([key]) => key.endsWith(":id"))?.[1]);
    if (xml) names.set(xml, `"${unescaped(name)}"`);
  }

  const total = [...names.keys()].reduce((sum, xml) => sum + xml.length, 0);
  let done = 0;
  const onRead = (bytes: number) => {
    done += bytes;
    options.onProgress(done / total);
  };
  const filled: string[] = [];
  let chosen: (Sheet & { name: string }) | undefined;
  for (const [xml, name] of names) {
    const sheet = readSheet(xml, cellJson, { ...options, onRead });
    if (sheet.cells > 0) filled.push(name);
    if (sheet.cells > (chosen?.cells ?? 0)) chosen = { ...sheet, name };
  }
  if (!chosen) throw new Error("every sheet of the workbook is empty.");
  options.checkTable(chosen.rows, chosen.columns);

  const others = filled.filter((name) => name !== chosen.name);
  const note = `Read the largest sheet, ${chosen.name}, and left out ${others.join(", ")}.`;
  return { json: concatenate(chosen.pieces), notes: others.length > 0 ? [note] : [] };
}
