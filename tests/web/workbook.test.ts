// The forms that programs give a workbook's XML. reading.test.ts reads one that openpyxl wrote.
import { readFileSync } from "node:fs";
import { bstr as crc32 } from "crc-32";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { loadData, NetlingError } from "netling";
import { describe, expect, test } from "vitest";
import { Random } from "../../datasets/random.ts";
import { refusal } from "../support/engine.ts";

interface Parts {
  strings?: string;
  styles?: string;
  properties?: string;
  /** The rows of a second sheet, which is hidden. */
  hidden?: string;
  /** Ranges such as `A1:B2`, with spaces between them. */
  merged?: string;
  /** Changes the XML of each part. */
  edit?: (xml: string) => string;
}

/** A workbook, from the XML of its rows. */
function workbook(rows: string, others: Parts = {}) {
  const { strings = "", styles = "", properties = "", hidden = "", edit = String } = others;
  const merged = others.merged?.replace(/\S+/g, '<mergeCell ref="$&"/>') ?? "";
  const link = (kind: string, target: string, id = kind) =>
    `<Relationship Id="${id}" Type="http://purl.oclc.org/ooxml/${kind}" Target="${target}"/>`;
  const links = [
    link("worksheet", "/xl/rows.xml"),
    link("sharedStrings", "../xl/Strings.xml"),
    link("worksheet", "lists.xml", "lists"),
    link("styles", "styles.xml"),
    link("externalLink", "file://[server]/book.xlsx"), // which is no valid address
  ];
  const parts = {
    "xl/workbook.xml": `<workbook>${properties}<sheets><sheet name="Lists" state="hidden" r:id="lists"/><sheet name="Rows" r:id="worksheet"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${links.join("")}</Relationships>`,
    "xl/rows.xml": `<?xml version="1.0"?>\n<worksheet><sheetData>${rows}</sheetData><mergeCells>${merged}</mergeCells></worksheet>`,
    "xl/lists.xml": `<worksheet><sheetData>${hidden}</sheetData></worksheet>`,
    "xl/strings.xml": `<sst>${strings}</sst>`,
    "xl/styles.xml": `<styleSheet>${styles}</styleSheet>`,
  };
  return zipSync(
    Object.fromEntries(Object.entries(parts).map(([at, xml]) => [at, strToU8(edit(xml))])),
  );
}

const word = (text: string, at?: string) =>
  `<c ${at ? `r="${at}"` : ""} t="inlineStr"><is><t>${text}</t></is></c>`;
const number = (value: string | number, at: string) => `<c r="${at}"><v>${value}</v></c>`;

/** How one cell is read, below a header and beside a number. */
async function cellOf(xml: string, parts?: Parts) {
  const rows = `<row>${word("n")}${word("cell")}</row><row><c><v>1</v></c>${xml}</row>`;
  const [row] = await (await loadData(workbook(rows, parts), { header: true })).read([0]);
  return row?.cell;
}

const styles = `<numFmts><numFmt numFmtId="164" formatCode="d\\ mmm\\ yy"/>
  <numFmt numFmtId="165" formatCode="0.0&quot; days&quot;;[Red]0"/>
  <numFmt numFmtId="166" formatCode="[hh]:mm"/><numFmt numFmtId="167" formatCode="0.0%"/>
  <numFmt numFmtId="168" formatCode="000\\-0000"/><numFmt numFmtId="169" formatCode="00.0"/></numFmts>
  <cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
  <cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/>
  <xf numFmtId="20"/><xf numFmtId="46"/><xf numFmtId="166"/><xf numFmtId="10"/><xf numFmtId="167"/>
  <xf numFmtId="168"/><xf numFmtId="169"/></cellXfs>`;
const strings = `<si><t/></si>
  <si><r><t xml:space="preserve">東京 </t></r><r><rPr><b/></rPr><t>A</t></r><rPh><t>とうきょう</t></rPh></si>`;

const cells: [string, string, unknown][] = [
  ["a formula that gives 0", "<c><f>A2-1</f><v>0</v></c>", 0],
  ["a formula that gives no text", '<c t="str"><f>""</f><v></v></c>', null],
  ["a number with a leading zero", "<c><v>01.5</v></c>", 1.5],
  ["a number with a decimal comma", "<c><v>1,5</v></c>", 1.5],
  ["a blank date", '<c s="1"><v> </v></c>', null],
  ["an address in small letters", number(3, "b2"), 3],
  ["an escaped escape", word("a_x005F_x000D_b_x000D_"), "a_x000D_b"],
  ["a formula", "<c><f>A2*2</f><v>2.5</v></c>", 2.5],
  ["a formula's text", '<c t="str"><f>"a"</f><v>a</v></c>', "a"],
  ["an exponent", "<c><v>1.5E-3</v></c>", 0.0015],
  ["a long id", "<c><v>12345678901234567891</v></c>", "12345678901234567891"],
  ["a truth value", '<c t="b"><v>0</v></c>', "false"],
  ["an error", '<c t="e"><v>#DIV/0!</v></c>', null],
  ["a cell with only a style", '<c s="1"/>', null],
  ["a built-in date", '<c s="1"><v>43861</v></c>', "2020-01-31"],
  ["a date in a format of its own", '<c s="2"><v>43861</v></c>', "2020-01-31"],
  // openpyxl reads these six in the same way.
  ["day 1", '<c s="1"><v>1</v></c>', "1900-01-01"],
  ["day 59", '<c s="1"><v>59.5</v></c>', "1900-02-28T12:00:00Z"],
  ["day 61", '<c s="1"><v>61</v></c>', "1900-03-01"],
  ["a time of day", '<c s="4"><v>0.57291666666666663</v></c>', 13.75],
  ["a duration", '<c s="5"><v>1.0625</v></c>', 25.5],
  ["a duration in a format of its own", '<c s="6"><v>1.0625</v></c>', 25.5],
  ["a percentage, as its CSV gives it,", '<c s="7"><v>0.07</v></c>', 7],
  ["a percentage in a format of its own", '<c s="8"><v>0.575</v></c>', 57.5],
  ["a date with seconds", '<c s="1"><v>43861.5000810185</v></c>', "2020-01-31T12:00:07Z"],
  ["a date past the year 9999", '<c s="1"><v>3000000</v></c>', 3_000_000],
  ["a time past midnight", '<c s="4"><v>1.0625</v></c>', 1.5],
  ["a date that shows only its time", '<c s="4"><v>43861.5</v></c>', "2020-01-31T12:00:00Z"],
  ["a padded code", '<c s="9"><v>600042</v></c>', "060-0042"],
  ["a fraction in the format of a code", '<c s="9"><v>2.5</v></c>', 2.5],
  ["a padded measure", '<c s="10"><v>2.25</v></c>', 2.25],
  ["a number whose format has letters", '<c s="3"><v>43861</v></c>', 43861],
  ["a date as text", '<c t="d"><v>2020-01-31</v></c>', "2020-01-31"],
  ["styled text with its reading", '<c t="s"><v>1</v></c>', "東京 A"],
  ["escapes", word("&lt;&quot;&#233;&#128512;&amp;lt;_x0041_\\"), '<"é😀&lt;A\\'],
  ["a CDATA section", word("<![CDATA[a&amp;<b]]>"), "a&amp;<b"],
  ["a cell as Excel writes it", '<c r="B2" s="1" t="n"><v>43861</v></c>', "2020-01-31"],
  ["a formula as Excel writes it", '<c r="B2"><f t="shared" si="0"/><v>4</v></c>', 4],
  ["an escape in an attribute", '<c t="&#98;"><v>1</v></c>', "true"],
  ["a cell in a comment", '<!-- <c r="B2"><v>1</v></c> --><c r="B2"><v>2</v></c>', 2],
  ["a cell in a CDATA section", word('<![CDATA[<c r="B2"/>]]>'), '<c r="B2"/>'],
  ["prefixed names", '<x:c t="inlineStr"><x:is>\n <x:t>a</x:t>\n</x:is></x:c>', "a"],
];

test.each(cells)("%s is read", async (_, xml, expected) => {
  expect(await cellOf(xml, { styles, strings })).toEqual(expected);
});

test("text may be longer than a piece", async () => {
  expect(await cellOf(word("é".repeat(200_000)))).toBe("é".repeat(200_000));
});

test("a piece does not end inside an attribute", async () => {
  const cell = `<c note="${"a>".repeat(100_000)}"><v>3</v></c>`;
  expect(await cellOf(cell)).toBe(3);
});

test("a hidden sheet is read only if no other has cells", async () => {
  const hidden = `<row>${word("list")}</row>${"<row><c><v>7</v></c></row>".repeat(9)}`;
  expect(await cellOf(number(3, "B2"), { hidden })).toBe(3);
  expect((await loadData(workbook("", { hidden }))).rows).toBe(9);
});

test("an empty sheet that was asked for is refused by name", async () => {
  const { message } = await refusal(loadData(workbook(rowsOf("k,n|oak,1")), { sheet: "Lists" }));
  expect(message).toMatch(/"Lists" is empty\. To read another, set sheet/);
});

test("XlsxWriter's zeros are not taken for the results of its formulas", async () => {
  const properties = '<calcPr calcId="124519" fullCalcOnLoad="1"/>';
  const giving = (result: number) => cellOf(`<c><f>A2*2</f><v>${result}</v></c>`, { properties });
  await expect(giving(0)).rejects.toThrow(/"Rows" have not been calculated/);
  expect(await giving(2)).toBe(2);
});

test("a workbook may count its days from 1904", async () => {
  const properties = '<workbookPr date1904="1"/>';
  expect(await cellOf('<c s="1"><v>42399</v></c>', { styles, properties })).toBe("2020-01-31");
});

test("cells keep their places across gaps, and a late one adds a column", async () => {
  const body = Array.from({ length: 400 }, (_, i) => {
    const late = i === 399 ? word("check", `E${i + 4}`) : "";
    return `<row r="${i + 4}">${number(i, `B${i + 4}`)}${i ? number(2, `C${i + 4}`) : ""}${late}</row>`;
  });
  const header = `<row r="3">${word("a", "B3")}${word("b", "C3")}</row>`;
  const data = await loadData(workbook(header + body.join("")));
  expect((await data.read([0, 399])).map(Object.values)).toEqual([
    [0, null, null],
    [399, 2, "check"],
  ]);
});

/** The XML of rows such as `a,b|1,2`. */
function rowsOf(text: string): string {
  const cell = (value: string) =>
    value === "" ? "<c/>" : /^[\d.]+$/.test(value) ? `<c><v>${value}</v></c>` : word(value);
  return text.replace(
    /([^|]*)(\||$)/g,
    (_, row) => `<row>${row.split(",").map(cell).join("")}</row>`,
  );
}

test.each([
  ["down a column", "k,n|oak,1|,2|,4|elm,8", "A2:A3", "k,n|oak,1|oak,2|,4|elm,8"],
  ["across a row", "k,m,n|oak,1,|elm,2,3", "B2:C2", "k,m,n|oak,1,1|elm,2,3"],
  ["over whole rows", "k,n|oak,1|,|elm,2", "A2:A3 B2:B3", "k,n|oak,1|elm,2"],
  ["as a title", "My trees,|,|k,n|oak,1|elm,2", "A1:B2", "k,n|oak,1|elm,2"],
  ["as one name over two", "k,size,|oak,1,2|elm,3,5", "B1:C1", "k,size,size_2|oak,1,2|elm,3,5"],
  [
    "over names that differ",
    "k,size,|,w,h|oak,1,2|elm,3,5",
    "A1:A2 B1:C1",
    "k,w,h|oak,1,2|elm,3,5",
  ],
  ["over names that repeat", "a,,b,|w,h,w,h|1,2,3,5", "A1:B1 C1:D1", "a w,a h,b w,b h|1,2,3,5"],
  [
    "over years",
    ",a,,b,|k,2020,2021,2020,2021|oak,1,2,3,5",
    "B1:C1 D1:E1",
    "k,a 2020,a 2021,b 2020,b 2021|oak,1,2,3,5",
  ],
  ["beside a name in two rows", "k,girth|,in cm|oak,1|elm,3", "A1:A2", "k,girth in cm|oak,1|elm,3"],
])("cells may be merged %s", async (_, rows, merged, expected) => {
  const data = await loadData(workbook(rowsOf(rows), { merged }));
  const read = await data.read([...Array(data.rows).keys()]);
  const lines = [data.columns.map(({ name }) => name), ...read.map(Object.values)];
  expect(lines.join("|")).toBe(expected);
});

test("the workbook may lie anywhere that the package's relations say", async () => {
  const relation = (kind: string, target: string) =>
    `<Relationships><Relationship Id="1" Type="http://x/${kind}" Target="${target}"/></Relationships>`;
  const parts = {
    "_rels/.rels": relation("officeDocument", "/book/main.xml"),
    "book/main.xml": '<workbook><sheet name="Rows" r:id="1"/></workbook>',
    "book/_rels/main.xml.rels": relation("worksheet", "R&amp;D%20rows.xml"),
    "book/R&D rows.xml": `<worksheet><sheetData>${rowsOf("k,n|oak,1")}</sheetData></worksheet>`,
  };
  const files = Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)]);
  const data = await loadData(zipSync(Object.fromEntries(files)));
  expect(await data.read([0])).toEqual([{ k: "oak", n: 1 }]);
});

// tests/reference/workbooks.ts has LibreOffice write these.
const garden = (format: string) =>
  readFileSync(new URL(`fixtures/garden.${format}`, import.meta.url));

/** The same archive, with each XML part changed. */
function rewritten(archive: Uint8Array, edit: (xml: string) => string) {
  const parts = Object.entries(unzipSync(archive)).map(([path, bytes]) => [
    path,
    /\.(xml|rels)$/.test(path) ? strToU8(edit(strFromU8(bytes))) : bytes,
  ]);
  return zipSync(Object.fromEntries(parts), { level: 1 });
}

const inTags = (edit: (tag: string) => string) => (xml: string) =>
  xml.replace(/<[\w/][^<>]*>/g, edit);
const attribute = / [\w:.-]+="[^"]*"/g;

/** Ways to write the same XML, which take its cells past the reader's shortcuts. */
const spellings: Record<string, (xml: string) => string> = {
  "single quotes": inTags((tag) => tag.replace(/="([^"']*)"/g, "='$1'")),
  "attributes in reverse": inTags((tag) => {
    const attributes = tag.match(attribute) ?? [];
    return tag.replace(attribute, () => attributes.pop() ?? "");
  }),
  "line breaks in tags": inTags((tag) =>
    tag.replace(attribute, (some) => `\n${some.slice(1)}`).replace(/\/?>$/, "\n$&"),
  ),
  "other prefixes": inTags((tag) =>
    tag
      .replace(
        /(?<=[<\s/]|xmlns:)(table|office|text|style|calcext|r)(?=:[a-z]|="(urn|http))/g,
        "my-$1",
      )
      .replace(/^(<\/?)(\w+[\s/>])/, "$1x:$2")
      .replace(" xmlns=", " xmlns:x="),
  ),
  "character references": (xml) =>
    xml.replace(/(?<=(?:>|(?:\br|ref|name|value)="))\w/g, (sign) => `&#${sign.charCodeAt(0)};`),
  "CDATA sections": (xml) => xml.replace(/>(\w[^<&]*)</g, "><![CDATA[$1]]><"),
  comments: inTags((tag) => `${tag}<!--<c r="A1"><v>1</v></c><mergeCell ref="A3:B4"/>-->`),
};

describe.each(["xlsx", "ods"])("LibreOffice's %s", (format) => {
  test("gives the fullest visible sheet, with its merged cells and a note on hidden rows", async () => {
    const data = await loadData(garden(format));
    expect(data).toMatchObject({ rows: 9, sheets: ["Shifts", "Plants & beds", "Lists"] });
    const leaf = { "leaf length": 5.5, "leaf width": 2 };
    expect(await data.read([5])).toEqual([
      { species: "bugle", ...leaf, "petal length": 2, "petal width": 5, bed: "north" },
    ]);
    expect(data.notes.join(" ")).toMatch(/left out "Shifts", "Lists".* 1 row hidden/);
  });

  test.each([1, "1", "shifts"])("gives the sheet %j as its copied cells do", async (sheet) => {
    const read = async (file: Uint8Array) => (await loadData(file, { sheet })).read([0, 1, 2, 3]);
    const rows = await read(garden(format));
    expect(rows).toEqual(await read(garden("tsv")));
    expect(rows[3]).toEqual({
      ...{ who: "Ann & Bo", depot: "00117", ends: 1.5, worked: 42.25 },
      ...{ share: 42.5, day: "2020-02-03", pay: 5002, twice: 10_004 },
    });
  });

  test.each(Object.entries(spellings))("reads the same with %s", async (_, edit) => {
    const read = async (file: Uint8Array, sheet?: number) => {
      const data = await loadData(file, { sheet });
      return [data.sheets, data.notes, await data.read([...Array(data.rows).keys()])];
    };
    const file = rewritten(garden(format), edit);
    for (const sheet of [undefined, 1])
      expect(await read(file, sheet)).toEqual(await read(garden(format), sheet));
  });

  test.each([0, 4, "Beds"])("has no sheet %j, and says which it has", async (sheet) => {
    const { message } = await refusal(loadData(garden(format), { sheet }));
    expect(message).toMatch(/no sheet .*"Shifts", "Plants & beds", "Lists"/);
  });
});

test.each<[string, string, string, RegExp]>([
  ["no cells", '<row><c s="1"/></row>', "bad-data", /empty/],
  ["cells out of order", `<row>${number(1, "B1")}${number(1, "A1")}</row>`, "bad-data", /place/],
  ["a missing string", '<row><c t="s"><v>7</v></c></row>', "bad-data", /damaged/],
  ["openpyxl's formulas", "<row><c><f>1+1</f><v/></c></row>", "bad-data", /not been calculated/],
  [
    "a formula without its result",
    '<row><c r="A1"><f>1</f><v></v></c></row>',
    "bad-data",
    /calculated/,
  ],
  ["a broken attribute", "<row><c t=s><v>7</v></c></row>", "bad-data", /damaged/],
  ["half a row", `<row r="1.5">${number(1, "A1")}</row>`, "bad-data", /place/],
  ["broken XML", `<row>${number(1, "A1")}</c></row>`, "bad-data", /damaged/],
  [
    "a cell in the farthest corner",
    `<row>${number(1, "A1")}</row><row r="1048576">${number(1, "XFD1048576")}</row>`,
    "over-limit",
    /cells/,
  ],
])("a sheet with %s is refused", async (_, rows, code, message) => {
  const error = await refusal(loadData(workbook(rows)));
  expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
});

test("mutated XML gives rows, or a refusal about the workbook", async () => {
  const random = new Random(1);
  const body = cells.map(([, xml], i) => `<row r="${i + 2}">${number(i, `A${i + 2}`)}${xml}</row>`);
  const rows = `<row>${word("n")}${word("cell")}</row>${body.join("")}`;
  const odd = ["", "-1", "1e999", "0.5", "99999", "&#99999999;", "_xD800_", "//[", "<", '"', "<c>"];
  // Words and values are swapped, which mostly leaves the XML well formed.
  const edit = (xml: string) => {
    if (random.chance(0.7)) return xml;
    const tokens = xml.split(/(?<==")([^"]*)|(?<=>)([^<]+)|(<[^<>]*\/>)/).filter(Boolean);
    const at = Math.floor(random.uniform(0, tokens.length));
    return tokens.with(at, random.pick(random.chance(0.7) ? odd : tokens)).join("");
  };
  let read = 0;
  for (let round = 0; round < 400; round++) {
    const outcome = await loadData(workbook(rows, { styles, strings, edit })).catch(String);
    if (typeof outcome === "string") {
      expect.soft(outcome, `round ${round}`).toMatch(/workbook is (damaged|empty)|calculated/);
    } else {
      expect(await outcome.read([0])).toHaveLength(1);
      outcome.dispose();
      read++;
    }
  }
  expect(read).toBeGreaterThan(100);
  expect(read).toBeLessThan(350);
});

/** Changes, drops or repeats a few bytes, or cuts the rest off. Half of all damage is near the end. */
function damaged(bytes: Uint8Array, random: Random): Uint8Array {
  const reach = random.chance(0.5) ? bytes.length : Math.min(bytes.length, 600);
  const at = bytes.length - 1 - Math.floor(random.uniform(0, reach));
  const end = at + Math.ceil(random.uniform(0, 4) ** 3);
  const [before, some, after] = [bytes.slice(0, at), bytes.slice(at, end), bytes.slice(end)];
  const noise = some.map(() => random.uniform(0, 256));
  const flipped = some.with(0, (some[0] ?? 0) ^ (1 << random.uniform(0, 8)));
  const rests = [[noise, after], [flipped, after], [after], [some, some, after], []];
  return Buffer.concat([before, ...random.pick(rests)]);
}

/** The first and last rows, or undefined after a refusal that says what is wrong with the file. */
async function rowsOrRefusal(file: Uint8Array, round: number) {
  try {
    const data = await loadData(file);
    const rows = await data.read([0, data.rows - 1]);
    data.dispose();
    return rows;
  } catch (error) {
    expect(error, `round ${round}`).toBeInstanceOf(NetlingError);
    const { code, message } = error as NetlingError;
    expect(["bad-data", "over-limit"], `round ${round}: ${message}`).toContain(code);
    expect(message, `round ${round}`).toMatch(/damaged|empty|no spreadsheet|takes one table|limit/);
    expect(message, `round ${round}`).not.toMatch(/undefined|NaN|of null|out of bounds|Invalid/);
    return undefined;
  }
}

/** Large enough for the platform to unpack it. */
const longTable = Array.from({ length: 4000 }, (_, at) => `tree ${at % 7},${at}`).join("|");

test.each([
  ["an .xlsx", garden("xlsx")],
  ["an .ods", garden("ods")],
  ["a long .xlsx", workbook(rowsOf(`k,n|${longTable}`))],
  ["a zip", zipSync({ "a.csv": strToU8(`k,n|${longTable}`.replaceAll("|", "\n")) })],
])("%s that is damaged gives the same rows, or a clear refusal", async (_, file) => {
  const [random, rows] = [new Random(2), await rowsOrRefusal(file, -1)];
  expect(rows).toHaveLength(2);
  let refused = 0;
  for (let round = 0; round < 150; round++) {
    const outcome = await rowsOrRefusal(damaged(file, random), round);
    if (outcome) expect(outcome, `round ${round}`).toEqual(rows);
    else refused++;
  }
  expect(refused).toBeGreaterThan(75);
});

test.each(["xlsx", "ods"])(
  "damaged XML in a sound .%s gives rows, or a clear refusal",
  async (format) => {
    const random = new Random(3);
    const edit = (xml: string) =>
      xml && random.chance(0.3) ? strFromU8(damaged(strToU8(xml), random)) : xml;
    let read = 0;
    for (let round = 0; round < 150; round++)
      if (await rowsOrRefusal(rewritten(garden(format), edit), round)) read++;
    expect(read).toBeGreaterThan(15);
    expect(read).toBeLessThan(135);
  },
);

/** A zip of one table, whose list of files states another size for it. */
function misstated(table: string, change: (size: number) => number, checked = table) {
  const zip = Buffer.from(zipSync({ "a.csv": strToU8(table) }, { level: 1 }));
  const entry = zip.lastIndexOf("PK\x01\x02");
  zip.writeUInt32LE(crc32(checked) >>> 0, entry + 16);
  zip.writeUInt32LE(change(table.length), entry + 24);
  return zip;
}

describe.each([100, 2_000_000])("a zip of %d rows", (rows) => {
  const table = `a,b\n${"1,2\n".repeat(rows)}`;
  test.each<[string, (size: number) => number, string?]>([
    ["is a byte short", (size) => size - 1],
    ["is a byte over", (size) => size + 1],
    ["is none", () => 0],
    ["is vast", () => 2 ** 32 - 2],
    ["and checksum are those of its first rows", () => 40, table.slice(0, 40)],
    ["and checksum are those of a padded file", (size) => size + 1, `${table}\0`],
  ])("is refused if its stated size %s", async (_, change, checked) => {
    const error = await refusal(loadData(misstated(table, change, checked)));
    expect(error).toMatchObject({ code: "bad-data", message: expect.stringMatching(/damaged/) });
  });
});

test("a small .ods that repeats a text over its whole sheet is refused", async () => {
  const cell = `<table:table-cell table:number-columns-repeated="16000"><text:p>${"long ".repeat(200)}</text:p></table:table-cell>`;
  const row = `<table:table-row table:number-rows-repeated="1000000">${cell}</table:table-row>`;
  const file = rewritten(garden("ods"), (xml) => xml.replace("</table:table>", `${row}$&`));
  expect((await refusal(loadData(file))).code).toBe("over-limit");
});
