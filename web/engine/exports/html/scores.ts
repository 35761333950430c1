// The report's sections on how good the model is.
import type { Report, Scores } from "../../../../bindings/types/results.ts";
import {
  formatCount,
  formatNumber,
  formatPercent,
  formatScore,
  plural,
} from "../../display/format.ts";
import { leadingMeasures, measures } from "../../display/measures.ts";
import { partNames } from "../../display/names.ts";
import { type Contents, judgedBy, nounOf } from "./contents.ts";
import { type Content, markup, remark, section, table } from "./markup.ts";

/** With more classes, the commonest mistakes stand in for the matrix. */
const mostInMatrix = 12;

const allMeasures = {
  precision: { name: "Precision", format: formatPercent },
  ...measures,
  hammingLoss: { name: "Hamming loss", format: formatScore },
  loss: { name: "Loss", format: (value?: number) => formatNumber(value, 4) },
};
type Key = keyof typeof allMeasures;
type Column = Partial<Record<Key, number>>;

/** The leading scores, and then the others that the model has. */
function keysOf(report: Report): Key[] {
  const { scores } = judgedBy(report);
  const all = [
    ...leadingKeys(report),
    "accuracy",
    "precision",
    "recall",
    ...Object.keys(allMeasures),
  ] as Key[];
  return [...new Set(all)].filter((key) => scores[key] !== undefined);
}

function leadingKeys(report: Report): Key[] {
  if (report.task === "language") return ["perplexity", "loss"];
  return leadingMeasures(judgedBy(report).scores, report.headline);
}

function nameOf(key: Key, { task }: Report): string {
  return key === "accuracy" && task === "multiLabel" ? "All labels right" : allMeasures[key].name;
}

/** The scores of answers that need no network, by name. */
function plainAnswers({ baseline, lastSeason, counting, auc }: Scores): [string, Column][] {
  const all: [string, Column | undefined][] = [
    ["Guessing", baseline && { ...baseline, auc: auc === undefined ? auc : 0.5 }],
    [`Repeating last ${lastSeason?.season}`, lastSeason],
    ["Counting pairs", counting?.pairs],
    ["Counting characters", counting?.characters],
  ];
  return all.filter((entry): entry is [string, Column] => entry[1] !== undefined);
}

/** Such as "69 test rows". */
export function judgedRows({ report, signature }: Contents): string {
  const { part, scores } = judgedBy(report);
  const noun = scores.characters ? "character" : nounOf(signature);
  const count = scores.characters ?? scores.sampled ?? report.rows[part];
  return plural(count, `${partNames[part].toLowerCase()} ${noun}`);
}

export function headline(contents: Contents): Content {
  const { report } = contents;
  const { part, scores } = judgedBy(report);
  const figures = leadingKeys(report).map((key) => {
    const { format } = allMeasures[key];
    const beside = plainAnswers(scores).map(
      ([name, plain]) =>
        plain[key] !== undefined &&
        markup` <span class="remark">${name}: ${format(plain[key])}</span>`,
    );
    return markup`<p><span class="remark">${nameOf(key, report)}</span> <strong>${format(scores[key])}</strong>${beside}</p>`;
  });
  const warnings = [
    part === "train" && "Nothing was held out, so these scores flatter the model.",
    report.beatsGuessing === false && "The model is not shown to be better than guessing.",
    report.outdated && "Weights were edited after these scores were measured.",
  ];
  return [
    markup`<div class="headline">${figures}</div>`,
    remark(`On ${judgedRows(contents)}.`),
    warnings.map((text) => text && markup`<p class="warning">${text}</p>`),
  ];
}

function scoreTable(report: Report): Content {
  const parts = (["test", "validation", "train"] as const).flatMap((part): [string, Column][] =>
    report[part] ? [[partNames[part], report[part]]] : [],
  );
  const columns = parts.toSpliced(1, 0, ...plainAnswers(judgedBy(report).scores));
  const line = (key: Key) => [
    nameOf(key, report),
    ...columns.map(([, scores]) => allMeasures[key].format(scores[key])),
  ];
  return table(["Score", ...columns.map(([name]) => name)], keysOf(report).map(line));
}

function classTable({ classes }: Scores, { thresholds }: Report, noun: string): Content {
  if (!classes) return undefined;
  const lines = classes.map(({ label, precision, recall, f1, support }) => [
    label,
    formatPercent(precision),
    formatPercent(recall),
    formatScore(f1),
    formatCount(support),
    ...(thresholds ? [formatScore(thresholds[label])] : []),
  ]);
  const headings = ["Precision", "Recall", "F1", noun === "row" ? "Rows" : "Pictures"];
  return table(thresholds ? ["Label", ...headings, "Threshold"] : ["Class", ...headings], lines);
}

function confusionTable({ confusion }: Scores, labels: string[] = []): Content {
  if (!confusion) return undefined;
  if (labels.length <= mostInMatrix) {
    const lines = confusion.map((counts, actual) => [
      labels[actual],
      ...counts.map((count, predicted) =>
        predicted === actual ? markup`<strong>${formatCount(count)}</strong>` : formatCount(count),
      ),
    ]);
    return markup`<div class="together">${table(["Actual ↓, predicted →", ...labels], lines)}</div>`;
  }
  const commonest = confusion
    .flatMap((counts, actual) => counts.map((count, predicted) => ({ actual, predicted, count })))
    .filter(({ actual, predicted, count }) => count > 0 && actual !== predicted)
    .sort((a, b) => b.count - a.count)
    .slice(0, mostInMatrix)
    .map(({ actual, predicted, count }) => [labels[actual], labels[predicted], formatCount(count)]);
  return commonest.length > 0 && table(["Actual", "Mistaken for", "Times"], commonest, 2);
}

function targetTable({ targets = {} }: Scores): Content {
  const keys = ["r2", "rmse", "mae"] as const;
  const lines = Object.entries(targets).map(([name, scores]) => [
    name,
    ...keys.map((key) => measures[key].format(scores[key])),
  ]);
  return lines.length > 1 && table(["Target", ...keys.map((key) => measures[key].name)], lines);
}

export function scoresSection({ report, signature }: Contents): Content {
  const { scores } = judgedBy(report);
  const guess = scores.classes ? "what is commonest in training" : "the training mean";
  return section(
    "Scores",
    scoreTable(report),
    remark([
      scores.baseline && `Guessing always answers ${guess}. `,
      report.task === "language" && "The loss is in nats a character. ",
      scores.highError !== undefined &&
        `99 in 100 of these rows have an error up to ${formatNumber(scores.highError)}. `,
      report.refit && "The model was then trained again on all rows. ",
    ]),
    classTable(scores, report, nounOf(signature)),
    confusionTable(scores, report.labels),
    targetTable(scores),
  );
}

export function intervalsSection({ intervals }: Report): Content {
  if (!intervals) return undefined;
  const { level, rows, coverage, width } = intervals;
  return section(
    "How sure",
    markup`<p>Each prediction has a ${formatPercent(level, 0)} interval, which comes from the errors on ${plural(rows, "held-out row")}.
${
  coverage === undefined
    ? "There are no test rows to check the intervals on."
    : markup`The intervals cover <strong>${formatPercent(coverage)}</strong> of the test rows, and are ${formatNumber(width)} wide on average.`
}</p>`,
  );
}

export function foldsSection(report: Report): Content {
  if (!report.folds) return undefined;
  const { each, mean, deviation } = report.folds;
  const keys = leadingKeys(report);
  const line = (name: string, scores: Scores) => [
    name,
    ...keys.map((key) => allMeasures[key].format(scores[key])),
  ];
  return section(
    "Folds",
    remark("Each fold is scored by a model that learnt from the other folds."),
    table(
      ["Fold", ...keys.map((key) => nameOf(key, report))],
      [
        ...each.map((scores, at) => line(`${at + 1}`, scores)),
        line("Mean", mean),
        line("Deviation", deviation),
      ],
    ),
  );
}
