import { html, nothing } from "lit";
import type { Data, ReadOptions } from "../../engine/index.ts";
import { marksIn } from "../../engine/read-options.ts";
import { labelOf, readingLabels } from "../state/vocabulary.ts";
import { type Choice, field, menu } from "./parts.ts";

const options: [key: keyof typeof readingLabels, choices: Choice<unknown>[]][] = [
  [
    "kind",
    [
      ["table", "A table"],
      ["text", "A text"],
    ],
  ],
  [
    "separator",
    [
      [",", "Comma"],
      [";", "Semicolon"],
      ["\t", "Tab"],
      ["|", "Bar"],
      [" ", "Spaces"],
    ],
  ],
  [
    "header",
    [
      [true, "On: column names"],
      [false, "Off: all is data"],
    ],
  ],
  [
    "decimal",
    [
      [".", "Point: 1.5"],
      [",", "Comma: 1,5"],
    ],
  ],
  ["dateOrder", ["dmy", "mdy", "ymd"].map((order) => [order, labelOf(order)])],
  [
    "encoding",
    [
      ["utf-8", "Unicode (UTF-8)"],
      ["utf-16le", "Unicode (UTF-16)"],
      ["windows-1252", "Western (Windows-1252)"],
      ["macintosh", "Western (Mac)"],
      ["windows-1250", "Central European (Windows-1250)"],
      ["iso-8859-2", "Central European (ISO-8859-2)"],
      ["windows-1257", "Baltic (Windows-1257)"],
      ["windows-1254", "Turkish (Windows-1254)"],
      ["windows-1253", "Greek (Windows-1253)"],
      ["windows-1251", "Cyrillic (Windows-1251)"],
      ["koi8-u", "Cyrillic (KOI8)"],
      ["ibm866", "Cyrillic (DOS)"],
      ["windows-1255", "Hebrew (Windows-1255)"],
      ["windows-1256", "Arabic (Windows-1256)"],
      ["windows-874", "Thai (Windows-874)"],
      ["windows-1258", "Vietnamese (Windows-1258)"],
      ["gbk", "Simplified Chinese (GBK)"],
      ["big5", "Traditional Chinese (Big5)"],
      ["shift_jis", "Japanese (Shift JIS)"],
      ["euc-jp", "Japanese (EUC-JP)"],
      ["euc-kr", "Korean (EUC-KR)"],
    ],
  ],
];

type Change = (changed: ReadOptions) => unknown;

/** A menu of a workbook's sheets. A file that could not be read has no list, so a name is typed. */
function sheetField({ sheet }: ReadOptions, change: Change, data?: Data) {
  if (!data) {
    const typed = ({ target }: Event) =>
      change({ sheet: (target as HTMLInputElement).value || undefined });
    return field(
      "Sheet of a workbook",
      html`<input type="text" placeholder="Automatic" .value=${String(sheet ?? "")} @change=${typed} />`,
    );
  }
  if (!data.sheets) return nothing;
  const names = new Set([...data.sheets, ...(sheet === undefined ? [] : [sheet])]);
  const choices = [...names].map((name): Choice<typeof sheet> => [name, String(name)]);
  return field(
    readingLabels.sheet,
    menu([[undefined, "Automatic"], ...choices], sheet, (name) => change({ sheet: name }), {
      id: "options.sheet",
    }),
  );
}

/** The usual marks, or a list that starts out empty. */
function missingFields({ missing }: ReadOptions, change: Change) {
  const choices: Choice<boolean>[] = [
    [false, "Automatic"],
    [true, "My own list"],
  ];
  const choose = (listed: boolean) => change({ missing: listed ? [] : undefined });
  const typed = ({ target }: Event) =>
    change({ missing: marksIn((target as HTMLInputElement).value) });
  const list = html`<input type="text" placeholder="Such as ?, -999" .value=${missing?.join(", ") ?? ""} @change=${typed} />`;
  return [
    field(
      readingLabels.missing,
      menu(choices, missing !== undefined, choose, { id: "options.missing" }),
    ),
    missing ? field("Missing marks", list) : nothing,
  ];
}

/** Overrides for what is otherwise judged from a file. `data` is what it gave, if it was read. */
export function readingFields(read: ReadOptions, change: Change, data?: Data) {
  const ofText = ["kind", "encoding"];
  const shown = options.filter(([key]) => {
    if (data?.sheets) return ![...ofText, "separator"].includes(key);
    return data?.kind !== "text" || ofText.includes(key);
  });
  return html`<div class="fields" id="options" tabindex="-1">
    ${sheetField(read, change, data)}
    ${shown.map(([key, choices]) =>
      field(
        readingLabels[key],
        menu(
          [[undefined, "Automatic"], ...choices],
          read[key],
          (value) => change({ [key]: value }),
          {
            id: `options.${key}`,
          },
        ),
      ),
    )}
    ${data?.kind === "text" ? nothing : missingFields(read, change)}
  </div>`;
}
