import { html } from "lit";
import type { ReadOptions } from "../../engine/index.ts";
import { type Choice, field, menu } from "./parts.ts";

const options: [key: keyof ReadOptions, label: string, choices: Choice<unknown>[]][] = [
  [
    "separator",
    "Separator",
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
    "Header",
    [
      [true, "On: column names"],
      [false, "Off: all is data"],
    ],
  ],
  [
    "decimal",
    "Decimal mark",
    [
      [".", "Point: 1.5"],
      [",", "Comma: 1,5"],
    ],
  ],
  [
    "dateOrder",
    "Date order",
    [
      ["dmy", "Day first (dmy)"],
      ["mdy", "Month first (mdy)"],
      ["ymd", "Year first (ymd)"],
    ],
  ],
];

/** Overrides for what is otherwise judged from a table's text. */
export function readingFields(read: ReadOptions, change: (changed: ReadOptions) => unknown) {
  return html`<div class="fields">
    ${options.map(([key, label, choices]) =>
      field(
        label,
        menu([[undefined, "Automatic"], ...choices], read[key], (value) =>
          change({ [key]: value }),
        ),
      ),
    )}
  </div>`;
}
