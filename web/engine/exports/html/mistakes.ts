// The worst mistakes: the only rows that a report can hold.
import type { Mistake } from "../../../../bindings/types/results.ts";
import { formatCell, formatCount, formatNumber, formatPercent } from "../../display/format.ts";
import type { Pictures } from "../../types/data.ts";
import { shortened } from "./chart.ts";
import type { Contents } from "./contents.ts";
import { type Content, markup, remark, section, table } from "./markup.ts";

/** As many as fit across a printed page. */
const mostColumns = 6;

/** A BMP file needs no compression, and every browser shows one. */
function pictureAddress(
  { pixels, shape: [height = 0, width = 0, channels = 1] }: Pictures,
  index: number,
) {
  const header = 54;
  const file = new Uint8Array(header + 4 * height * width);
  const fields = new DataView(file.buffer);
  file.set([0x42, 0x4d]);
  // By their places. A negative height puts the top row first, and the last is 1 plane of 32 bits.
  const numbers = {
    2: file.length,
    10: header,
    14: 40,
    18: width,
    22: -height,
    26: (32 << 16) | 1,
  };
  for (const [place, number] of Object.entries(numbers))
    fields.setInt32(Number(place), number, true);
  for (let pixel = 0; pixel < height * width; pixel++) {
    const first = (index * height * width + pixel) * channels;
    const blueGreenRed = [2, 1, 0].map((at) => pixels[first + (channels < 3 ? 0 : at)] ?? 0);
    file.set(blueGreenRed, header + 4 * pixel);
  }
  return `data:image/bmp;base64,${btoa(Array.from(file, (byte) => String.fromCharCode(byte)).join(""))}`;
}

function answerOf({ predicted, probability }: Mistake, { signature: { task, labels } }: Contents) {
  if (task === "regression") return predicted.map((value) => formatNumber(value, 4)).join("; ");
  if (task === "multiLabel") return labels.filter((_, at) => predicted[at]).join(", ") || "none";
  return `${labels[predicted[0] ?? 0]} (${formatPercent(probability, 0)})`;
}

export function mistakesSection(contents: Contents): Content {
  const { overview, signature, influence, rows, pictures } = contents;
  if (!overview?.mistakes.length || !(rows || pictures)) return undefined;
  const { task, targets } = signature;
  const ranked =
    influence.length > 0
      ? influence.map(({ column }) => column)
      : signature.columns.map(({ name }) => name);
  const columns = ranked.slice(0, mostColumns);
  const cell = (at: number, name: string) => shortened(formatCell(rows?.[at]?.[name]), 160);
  const actual = (at: number) =>
    targets.map((name) => (task === "multiLabel" ? `${name}: ` : "") + cell(at, name)).join("; ");
  const lines = overview.mistakes.map((mistake, at) => [
    formatCount(mistake.row + 1),
    pictures ? pictures.labels[at] : actual(at),
    answerOf(mistake, contents),
    ...(pictures
      ? [
          markup`<img alt="A picture of ${pictures.labels[at]}" height="56" src="${pictureAddress(pictures, at)}">`,
        ]
      : columns.map((name) => cell(at, name))),
  ]);
  const headings = ["Row", "Actual", "Predicted", ...(pictures ? ["Picture"] : columns)];
  return section(
    "Worst mistakes",
    ranked.length > columns.length && remark("With the columns that matter most."),
    markup`<div class="wide">${table(headings, lines, headings.length)}</div>`,
  );
}
