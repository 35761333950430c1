// A model's report as one HTML file, with no script and no request to anywhere.
import { formatNumber, formatPercent, plural } from "../display/format.ts";
import {
  bar,
  calibrationChart,
  dependenceChart,
  fitChart,
  lossChart,
  thresholdCharts,
} from "./html/charts.ts";
import { type Contents, nounOf } from "./html/contents.ts";
import { type Content, markup, remark, section, table } from "./html/markup.ts";
import { mistakesSection } from "./html/mistakes.ts";
import {
  foldsSection,
  headline,
  intervalsSection,
  judgedRows,
  scoresSection,
} from "./html/scores.ts";
import { dataSection, networkSection } from "./html/setup.ts";
import { styles } from "./html/styles.ts";

const mostRanked = 20;

function titleFor({ signature }: Contents): string {
  const { task, targets } = signature;
  if (task === "classification" && nounOf(signature) === "picture") return "Classifying pictures";
  if (task === "language") return "A language model";
  if (task === "reconstruction") return "An autoencoder";
  return `Predicting ${targets.length > 4 ? plural(targets.length, "target") : targets.join(", ")}`;
}

function figures(...charts: Content[]): Content {
  return charts.flat().some(Boolean) && markup`<div class="figures">${charts}</div>`;
}

function chartsSection(contents: Contents): Content {
  if (!contents.overview) return undefined;
  const { history, fits, curves, calibration } = contents.overview;
  const { positive, task } = contents.report;
  const subject = positive ?? (task === "multiLabel" ? "a label" : "the answer");
  return section(
    "Charts",
    (fits.length > 0 || calibration) && remark(`All but the loss are on ${judgedRows(contents)}.`),
    figures(
      fits.map(fitChart),
      curves && thresholdCharts(curves, subject),
      calibration && calibrationChart(calibration, subject),
      lossChart(history),
    ),
  );
}

function importanceSection({ influence, dependences, signature, report }: Contents): Content {
  const largest = influence[0]?.mean;
  if (!largest) return undefined;
  const { task, targets } = signature;
  const isNumber = task === "regression";
  const unit = targets.length > 1 ? "in the targets' deviations" : `in ${targets[0]}`;
  const lines = influence
    .slice(0, mostRanked)
    .map(({ column, mean }) => [
      column,
      bar(mean / largest),
      (isNumber ? formatNumber : formatPercent)(mean),
    ]);
  const rest = influence.length - lines.length;
  const charts = dependences.map(([column, dependence]) => {
    // Of several answers, the one that this column moves most.
    const span = ({ mean }: { mean: number[] }) => Math.max(...mean) - Math.min(...mean);
    const curve =
      dependence.answers.find(({ name }) => name === report.positive) ??
      dependence.answers.reduce((most, one) => (!isNumber && span(one) > span(most) ? one : most));
    return dependenceChart(
      column,
      dependence,
      curve,
      isNumber ? curve.name : `Probability of ${curve.name}`,
    );
  });
  return section(
    "Importance of the columns",
    remark(
      `How far the answer moves on average when a column is shuffled, ${isNumber ? unit : "in probability"}. That is what the model relies on, which need not be a cause.`,
    ),
    table(["Column", "Share of the largest", "Moves by"], lines, 2),
    rest > 0 && remark(`The other ${plural(rest, "column")} matter less.`),
    figures(charts),
  );
}

function sampleSection({ report: { sample }, signature }: Contents): Content {
  const text = signature.list ? sample?.trim().replaceAll("\n", " · ") : sample;
  return section("Sample", text && markup`<pre dir="auto">${text}</pre>`);
}

function notesSection({ report: { notes } }: Contents): Content {
  return section(
    "Notes",
    notes.length > 0 && markup`<ul>${notes.map((note) => markup`<li>${note}</li>\n`)}</ul>`,
    notes.some((note) => note.includes('"…"')) && remark('"…" stands for a cell of the data.'),
  );
}

export function toHtml(contents: Contents): string {
  const { report, overview } = contents;
  const title = titleFor(contents);
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>${title}</title>
<style>${styles}</style>
</head>
<body><main>
<h1>${title}</h1>
${remark(`A report on a neural network that Netling trained${overview?.name ? ` on ${overview.name}` : ""}.`)}
${[
  headline(contents),
  scoresSection(contents),
  intervalsSection(report),
  chartsSection(contents),
  importanceSection(contents),
  mistakesSection(contents),
  foldsSection(report),
  sampleSection(contents),
  dataSection(contents),
  networkSection(contents),
  notesSection(contents),
]}</main></body>
</html>
`.text;
}
