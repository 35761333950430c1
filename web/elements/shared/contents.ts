import { formatCount, plural } from "../../engine/display/format.ts";
import type { InputColumn, Signature } from "../../engine/index.ts";

const mostNamed = 4;

/** Such as `12 categories of "town" (each from 5 rows or more)`, or nothing. */
function stored(columns: InputColumn[], countOf: (column: InputColumn) => number, what: string) {
  const holders = columns.filter(countOf);
  if (holders.length === 0) return [];
  const count = holders.reduce((sum, column) => sum + countOf(column), 0);
  const names =
    holders.length > mostNamed
      ? plural(holders.length, "column")
      : holders.map(({ name }) => JSON.stringify(name)).join(", ");
  const fewest = holders.reduce((least, { fewestRows = 0 }) => Math.min(least, fewestRows), 1e9);
  const rarity = fewest > 1 ? ` (each from ${formatCount(fewest)} rows or more)` : "";
  return [
    `${formatCount(count)} ${what} of ${names}${fewest === 1 ? " (some from one row)" : rarity}`,
  ];
}

/** What whoever gets a model, or an export of it, can read of its training data. */
export function contentsOf({
  columns,
  labels,
  alphabet,
  picture,
  base,
  inputShape,
  code,
}: Signature): string {
  if (alphabet) {
    return "A language model may recite passages of its text, and its report holds a sample of what it writes. Share it only where you would share the text.";
  }
  if (code && columns.length === 0) {
    return "An autoencoder draws likenesses of what it was trained on, and after few examples close ones. Share it only where you would share those.";
  }
  const hasRanges = labels.length === 0 || columns.some(({ min }) => min !== undefined);
  const parts = [
    ...(columns.length > 0 ? ["column names"] : []),
    ...(labels.length > 0 ? ["class names"] : []),
    ...(hasRanges ? ["the ranges and typical values of numbers"] : []),
    ...(columns.length > 0 && inputShape.length === 1 && !code
      ? ["32 made-up rows that explanations compare with"]
      : []),
    ...(picture ? [`averages of the pictures' ${base ? "features" : "thumbnails of 7 × 7"}`] : []),
    ...stored(columns, ({ categories = [] }) => categories.length, "categories"),
    ...stored(columns, ({ characters = 0 }) => characters, "characters"),
    ...stored(columns, ({ terms = 0 }) => terms, "words, pairs of words and parts of words"),
  ];
  const decodes = code
    ? " Its decoder makes up rows like the training ones, and may come close to a real one."
    : "";
  return `The model holds no rows, but it does hold ${parts.join("; ")}; and a report, whose notes may quote a cell.${decodes}`;
}
