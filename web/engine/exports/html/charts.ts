import type {
  Calibration,
  Curves,
  Dependence,
  DependenceCurve,
  FitGrid,
  LossPoint,
} from "../../../../bindings/types/results.ts";
import { formatPercent } from "../../display/format.ts";
import { rangeAround } from "../../display/ticks.ts";
import { chart, Scales } from "./chart.ts";
import { type Content, markup } from "./markup.ts";

function shares(across: string, up: string): Scales {
  return new Scales({ label: across, min: 0, max: 1 }, { label: up, min: 0, max: 1 });
}

function line(kind: string, path: string): Content {
  return markup`<path class="${kind}" d="${path}"/>`;
}

function diagonal(scales: Scales): Content {
  const ends = [scales.across.min, scales.across.max];
  return line("guide", scales.path(ends, ends));
}

export function lossChart(history: LossPoint[]): Content {
  const epochs = history.map(({ epoch }) => epoch);
  const training = history.map(({ loss }) => loss);
  const validation = history.map(({ validationLoss }) => validationLoss);
  const losses = [...training, ...validation].filter((loss) => loss !== undefined);
  if (history.length < 2 || losses.length === 0) return undefined;
  const scales = new Scales(
    { label: "Epoch", min: 0, max: Math.max(...epochs) },
    { label: "Loss", ...rangeAround(losses) },
  );
  const heldOut =
    validation.filter(Number.isFinite).length > 1 ? scales.path(epochs, validation) : "";
  return chart(
    "Loss during training",
    `The solid line is for the training rows${heldOut && ", and the dashed one for the validation rows"}.`,
    scales,
    [line("line", scales.path(epochs, training)), line("line second", heldOut)],
  );
}

export function fitChart({ target, min, max, counts }: FitGrid): Content {
  const scales = new Scales(
    { label: `Actual ${target}`, min, max },
    { label: `Predicted ${target}`, min, max },
  );
  const most = counts.flat().reduce((a, b) => Math.max(a, b), 1);
  const middle = (at: number) => min + ((at + 0.5) * (max - min)) / counts.length;
  const dots = counts.map((column, actual) =>
    column.map(
      (count, predicted) =>
        count > 0 &&
        markup`<circle cx="${scales.x(middle(actual))}" cy="${scales.y(middle(predicted))}" r="${(1.2 + 3.3 * Math.sqrt(count / most)).toFixed(1)}"/>`,
    ),
  );
  return chart(
    "Predicted against actual",
    "Right answers lie on the line. A larger dot stands for more rows.",
    scales,
    [diagonal(scales), markup`<g class="fill" opacity="0.75">${dots}</g>`],
  );
}

export function thresholdCharts(curves: Curves, positive: string): Content {
  const { falsePositiveRate, recall, precision } = curves;
  const roc = shares("False alarm rate", "Recall");
  const found = shares("Recall", "Precision");
  const guessing = precision.at(-1);
  const reading = `Finding “${positive}” at each threshold. The dashed line is guessing.`;
  return [
    chart("ROC curve", reading, roc, [
      diagonal(roc),
      line("line", roc.path([0, ...falsePositiveRate], [0, ...recall])),
    ]),
    chart("Precision and recall", reading, found, [
      line("guide", found.path([0, 1], [guessing, guessing])),
      line("line", found.path(recall, precision)),
    ]),
  ];
}

export function calibrationChart({ bins, error }: Calibration, subject: string): Content {
  const scales = shares(`Probability of ${subject}`, "Share that came true");
  const marks = bins.map(({ predicted, observed, low, high }) => [
    line("range", scales.path([predicted, predicted], [low, high])),
    markup`<circle class="fill" cx="${scales.x(predicted)}" cy="${scales.y(observed)}" r="3.2"/>`,
  ]);
  return chart(
    "Calibration",
    `Probabilities that mean what they say lie on the line. These are ${formatPercent(error)} off on average.`,
    scales,
    [diagonal(scales), marks],
  );
}

export function dependenceChart(
  column: string,
  { values = [] }: Dependence,
  { mean, low, high }: DependenceCurve,
  answer: string,
): Content {
  const scales = new Scales(
    { label: column, ...rangeAround(values, 0) },
    { label: answer, ...rangeAround([...low, ...high]) },
  );
  const band = scales.path([...values, ...values.toReversed()], [...low, ...high.toReversed()]);
  return chart(
    `Along ${column}`,
    "The line is the mean answer. Eight rows in ten lie in the band.",
    scales,
    [line("band", band), line("line", scales.path(values, mean))],
  );
}

/** For a table's cell. */
export function bar(share: number): Content {
  return markup`<svg width="100%" height="9" aria-hidden="true"><rect class="fill" width="${Math.round(100 * share)}%" height="9" rx="2"/></svg>`;
}
