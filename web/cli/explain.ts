import { formatOf, largestFirst } from "../elements/shared/contributions.ts";
import { formatCell, formatSigned, plural } from "../engine/display/format.ts";
import type { Explanation, ReadOptions, RowObject } from "../engine/index.ts";
import { shareProgress } from "./progress.ts";
import { blame, readData, readModel } from "./read.ts";
import { aligned, print, printJson } from "./terminal.ts";

const mostColumns = 10;
const mostWords = 8;

interface Options extends ReadOptions {
  label?: string;
  target?: string;
  json?: boolean;
}

function describe(explanation: Explanation, index: number, row: RowObject = {}): string {
  const { label, target, base, value, words = {} } = explanation;
  const format = formatOf(explanation);
  const { named, others } = largestFirst(explanation, mostColumns);
  const oneLine = (text: string) => text.replace(/\s+/g, " ").slice(0, 30);
  const lines = named.map(([column, amount]) => [
    `  ${oneLine(column)}`,
    oneLine(formatCell(row[column])),
    formatSigned(amount, format),
  ]);
  if (others)
    lines.push([
      `  ${plural(others.count, "other column")}`,
      "",
      formatSigned(others.amount, format),
    ]);
  const wordLines = Object.entries(words).map(([column, all]) => {
    const said = all
      .slice(0, mostWords)
      .map(({ word, contribution }) => `${word} ${formatSigned(contribution, format)}`);
    return `  Words of ${column}: ${said.join(", ") || "none that it knows"}`;
  });
  const subject = target ?? `the probability of ${label}`;
  const heading = `Row ${index + 1}: ${subject} is ${format(value)}, against a typical ${format(base)}`;
  return [heading, aligned(lines), ...wordLines].join("\n");
}

export async function explain(modelFile: string, file: string, options: Options): Promise<void> {
  const { label, target, json } = options;
  const model = await readModel(modelFile);
  const data = await readData(file, undefined, options);
  const onProgress = shareProgress("explaining");
  const explanations = await model
    .explain(data, { label, target, onProgress })
    .catch(blame(modelFile, file));
  if (json) return printJson(explanations);
  const rows = data.kind === "table" ? await data.read([...explanations.keys()]) : [];
  print(explanations.map((one, at) => describe(one, at, rows[at])).join("\n\n"));
}
