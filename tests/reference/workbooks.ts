// Has LibreOffice write one made-up workbook in each of its formats, into tests/web/fixtures.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root } from "../../tools/setup/paths.ts";

const namespaces = Object.entries({
  office: "office:1.0",
  table: "table:1.0",
  text: "text:1.0",
  style: "style:1.0",
  number: "datastyle:1.0",
  of: "of:1.2",
}).map(([prefix, name]) => `xmlns:${prefix}="urn:oasis:names:tc:opendocument:xmlns:${name}"`);

const part = (name: string) => `<number:${name} number:style="long"/>`;
const sign = (text: string) => `<number:text>${text}</number:text>`;
const digits = (whole: number, decimals: number, more = "") =>
  `<number:number number:min-integer-digits="${whole}" number:decimal-places="${decimals}" number:min-decimal-places="${decimals}" ${more}/>`;
const time = part("hours") + sign(":") + part("minutes");
const formats = {
  code: ["number", digits(5, 0)],
  clock: ["time", time],
  total: ["time", time, 'number:truncate-on-overflow="false"'],
  share: ["percentage", digits(1, 1) + sign("%")],
  day: ["date", part("day") + sign("/") + part("month") + sign("/") + part("year")],
  money: ["number", sign("$") + digits(1, 2, 'number:grouping="true"')],
};
const styles = Object.entries(formats).map(
  ([name, [kind, parts, more = ""]]) =>
    `<number:${kind}-style style:name="N${name}" ${more}>${parts}</number:${kind}-style>
    <style:style style:name="${name}" style:family="table-cell" style:data-style-name="N${name}"/>`,
);

const cell = (attributes: string, inner = "") =>
  `<table:table-cell ${attributes}>${inner}</table:table-cell>`;
const word = (text: string, more = "", comment = "") =>
  cell(`office:value-type="string" ${more}`, `${comment}<text:p>${text}</text:p>`);
const number = (value: number, style = "Default") =>
  cell(`office:value-type="float" office:value="${value}" table:style-name="${style}"`);
const covered = "<table:covered-table-cell/>";
const merged = (text: string, rows: number, columns: number) =>
  word(text, `table:number-rows-spanned="${rows}" table:number-columns-spanned="${columns}"`) +
  covered.repeat(columns - 1);
const row = (cells: string[], more = "") =>
  `<table:table-row ${more}>${cells.join("")}</table:table-row>`;
const sheet = (name: string, rows: string[], more = "") =>
  `<table:table table:name="${name}" ${more}>${rows.join("")}</table:table>`;

const plants = [
  row([merged("Plants of the walled garden", 1, 6)]),
  row([]),
  row([merged("species", 2, 1), merged("leaf", 1, 2), merged("petal", 1, 2), merged("bed", 2, 1)]),
  row([covered, word("length"), word("width"), word("length"), word("width"), covered]),
  ...Array.from({ length: 9 }, (_, at) =>
    row(
      [
        at % 3 ? covered : merged(["aster", "bugle", "clary"][at / 3] as string, 3, 1),
        ...[at + 0.5, 2, 2, 10 - at].map((value) => number(value)),
        word(at % 2 ? "north" : "south"),
      ],
      at === 4 ? 'table:visibility="collapse"' : "",
    ),
  ),
];

const remark = "<office:annotation><text:p>Ask again</text:p></office:annotation>";
const shifts = [
  row(["who", "depot", "ends", "worked", "share", "day", "pay", "twice"].map((name) => word(name))),
  ...["Zoë", "Ann &amp; Bo", "Zoë", "Ann &amp; Bo"].map((who, at) =>
    row([
      word(who, "", at === 1 ? remark : ""),
      number(at % 2 ? 117 : 2134, "code"),
      number((22.5 + at) / 24, "clock"),
      number((12.25 + 10 * at) / 24, "total"),
      number((125 + 100 * at) / 1000, "share"),
      number(43861 + at, "day"),
      number(1250.5 * (at + 1), "money"),
      cell(`table:formula="of:=[.G${at + 2}]*2" table:style-name="money"`),
    ]),
  ),
];

const document = `<?xml version="1.0" encoding="UTF-8"?>
<office:document ${namespaces.join(" ")} office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.spreadsheet">
  <office:automatic-styles>${styles.join("")}
    <style:style style:name="hidden" style:family="table"><style:table-properties table:display="false"/></style:style>
  </office:automatic-styles>
  <office:body><office:spreadsheet>
    ${sheet("Shifts", shifts)}${sheet("Plants &amp; beds", plants)}
    ${sheet("Lists", Array(80).fill(row([number(7)])), 'table:style-name="hidden"')}
  </office:spreadsheet></office:body>
</office:document>`;

const folder = mkdtempSync(join(tmpdir(), "netling-"));
writeFileSync(join(folder, "garden.fods"), document);
// The last is the first sheet as it shows, with tabs, which is what copying its cells gives.
for (const format of ["xlsx", "ods", "xls", "tsv:Text - txt - csv (StarCalc):9,34,76"]) {
  const profile = `-env:UserInstallation=file://${folder}/profile`;
  const args = [profile, "--headless", "--convert-to", format, "garden.fods"];
  execFileSync("soffice", args, { cwd: folder });
  const name = `garden.${format.split(":")[0]}`;
  copyFileSync(join(folder, name), join(root, "tests/web/fixtures", name));
}
rmSync(folder, { recursive: true });
