// Excel's workbooks, whose parts are found through the package's relations.
import { refusal } from "../../errors.ts";
import { type Book, type Files, keyOf, type Sheet } from "./book.ts";
import { cellReader } from "./xlsx-cells.ts";
import { readSheet } from "./xlsx-sheet.ts";
import { elements, isTrue } from "./xml.ts";

/** The parts that the one at `path` refers to. `kind` is "worksheet", "styles" and so on. */
function relationsOf(files: Files, path: string) {
  const folder = path.slice(0, path.lastIndexOf("/") + 1);
  const links = files.get(`${folder}_rels/${path.slice(folder.length)}.rels`);
  return elements(links, "Relationship").map(({ Id: id, Type = "", Target = "" }) => {
    const path = keyOf(Target, folder);
    return { id, kind: Type.slice(Type.lastIndexOf("/") + 1), path, xml: files.get(path) };
  });
}

function mainPath(files: Files): string {
  const { path = "xl/workbook.xml" } =
    relationsOf(files, "").find(({ kind }) => kind === "officeDocument") ?? {};
  if (path.endsWith(".bin")) {
    throw refusal("bad-data", "it is a binary Excel workbook (.xlsb).", "Save it as .xlsx or CSV.");
  }
  const other = path.startsWith("word/") ? "Word" : path.startsWith("ppt/") && "PowerPoint";
  if (other)
    throw refusal(
      "bad-data",
      `it is a ${other} document.`,
      "Copy its table, and save that as CSV.",
    );
  if (!files.has(path)) throw new Error("the workbook is damaged: its list of sheets is missing.");
  return path;
}

export function openXlsx(files: Files): Book {
  const path = mainPath(files);
  const workbook = files.get(path);
  const parts = relationsOf(files, path);
  const partOf = (wanted: string) => parts.find(({ kind }) => kind === wanted)?.xml;
  const cellJson = cellReader({
    workbook,
    strings: partOf("sharedStrings"),
    styles: partOf("styles"),
  });

  const byId = new Map(parts.map((part) => [part.id, part]));
  const sheets = new Map<Uint8Array, Sheet>();
  for (const { name = "", state = "visible", ...others } of elements(workbook, "sheet")) {
    const part = byId.get(Object.entries(others).find(([key]) => key.endsWith(":id"))?.[1]);
    if (part && part.kind !== "worksheet") continue; // Charts are sheets too, without cells.
    const hidden = state !== "visible";
    if (part?.xml) sheets.set(part.xml, { name, hidden });
    else if (!hidden) throw new Error(`the workbook is damaged: its sheet "${name}" is missing.`);
  }
  return {
    read(gridFor, onProgress) {
      const wanted = [...sheets].flatMap(([xml, sheet]) => {
        const grid = gridFor(sheet);
        return grid ? [{ xml, grid }] : [];
      });
      const total = wanted.reduce((sum, { xml }) => sum + xml.length, 0);
      let before = 0;
      for (const { xml, grid } of wanted) {
        readSheet(xml, cellJson, grid, (bytes) => onProgress((before + bytes) / total));
        before += xml.length;
      }
    },
    asksToCalculate: isTrue(elements(workbook, "calcPr")[0]?.fullCalcOnLoad),
  };
}
