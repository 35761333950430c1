import { formatCount, formatDate, formatNumber, plural } from "../engine/display/format.ts";
import type { ColumnSummary, Data, ReadOptions, TextSummary } from "../engine/index.ts";
import { readData } from "./read.ts";
import { aligned, print, printJson } from "./terminal.ts";

function valuesOf({ type, min, max, distinct }: ColumnSummary): string {
  if (min === undefined || max === undefined) return `${formatCount(distinct)} distinct`;
  const format = type === "date" ? formatDate : formatNumber;
  return `${format(min)} to ${format(max)}`;
}

function describeTable({ rows, columns }: Data): string[] {
  const lines = columns.map((column) => [
    column.name.replace(/\s/g, " "),
    column.type,
    formatCount(column.missing),
    valuesOf(column),
    column.used ? "yes" : `no: ${column.reason}`,
  ]);
  return [
    `${plural(rows, "row")}, ${plural(columns.length, "column")}`,
    aligned([["column", "type", "missing", "values", "used"], ...lines]),
  ];
}

function describeExamples({ rows, shape = [], classes = [] }: Data): string[] {
  const lines = classes.map(({ label, count }) => [label, formatCount(count)]);
  return [
    `${plural(rows, "example")} of shape ${shape.join(" × ")}`,
    ...(lines.length > 0 ? [aligned([["class", "examples"], ...lines])] : []),
  ];
}

function describeText(rows: number, { characters, list, alphabet }: TextSummary): string[] {
  const what = list
    ? `A list of ${plural(rows, "item")}`
    : `Running text of ${plural(rows, "line")}`;
  return [`${what}: ${plural(characters, "character")}, ${formatCount(alphabet.length)} different`];
}

export async function inspect(
  file: string,
  options: ReadOptions & { labels?: string; json?: boolean },
): Promise<void> {
  const data = await readData(file, options.labels, options);
  const { kind, rows, columns, shape, classes, text, notes } = data;
  if (options.json) return printJson({ kind, rows, columns, shape, classes, text, notes });
  const description = text
    ? describeText(rows, text)
    : kind === "table"
      ? describeTable(data)
      : describeExamples(data);
  print([...description, notes.join("\n")].join("\n\n"));
}
