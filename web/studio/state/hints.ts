import { layerNumber } from "../../elements/shared/layers.ts";
import { formatNumber, formatPercent } from "../../engine/display/format.ts";
import type { History, LayerStatistics, Progress, Report } from "../../engine/index.ts";

export interface Hint {
  kind: "rising" | "overfitting" | "dead" | "guessing";
  title: string;
  advice: string;
}

/** What hints are drawn from. */
export interface Evidence {
  progress: Pick<Progress, "state">;
  history: Pick<History, "epoch" | "loss" | "validationLoss">;
  statistics?: Pick<LayerStatistics, "layer" | "inner" | "dead">[];
  /** That of a finished run. */
  report?: Pick<Report, "task" | "beatsGuessing" | "test" | "validation">;
  /** True when the run goes back to its best epoch by itself. */
  stopsEarly?: boolean;
}

/** The mean of the last tenth of a curve, which smooths the noise of single points. */
function recent(values: number[]): number {
  const tail = values.slice(-Math.ceil(values.length / 10));
  return tail.reduce((sum, value) => sum + value, 0) / tail.length;
}

/** The start of divergence. A loss that stops being finite ends the run, with its own message. */
function rising({ progress, history }: Evidence): Hint | undefined {
  const losses = Array.from(history.loss).filter(Number.isFinite);
  const [first] = losses;
  if (progress.state === "diverged" || first === undefined || losses.length < 5) return undefined;
  if (recent(losses) < 1.5 * first) return undefined;
  return {
    kind: "rising",
    title: "The loss is going up.",
    advice: "The steps are too large, so each one overshoots. Try a tenth of the learning rate.",
  };
}

interface Point {
  epoch: number;
  train: number;
  validation: number;
}

function pointsOf({ history }: Evidence): Point[] {
  return Array.from(history.epoch, (epoch, index) => ({
    epoch,
    train: history.loss[index] ?? Number.NaN,
    validation: history.validationLoss[index] ?? Number.NaN,
  })).filter((point) => Number.isFinite(point.train + point.validation));
}

/** The validation loss has begun to rise, or stays far above a training loss that has fallen. */
function overfitting(evidence: Evidence): Hint | undefined {
  const points = pointsOf(evidence);
  const [first] = points;
  if (!first || points.length < 3) return undefined;
  const best = points.reduce((a, b) => (b.validation < a.validation ? b : a));
  const train = recent(points.map((point) => point.train));
  const validation = recent(points.map((point) => point.validation));
  // Each second term keeps a tiny loss that doubles from counting.
  const worse = validation > 1.15 * best.validation + 0.02 * first.validation;
  const apart = validation > 5 * train + 0.5 * first.train;
  const worsening = worse && points.length >= 8 && train < best.train;
  if (!apart && (!worsening || evidence.stopsEarly)) return undefined;
  const sign = apart
    ? `Its loss is ${formatNumber(train, 2)} on them, but ${formatNumber(validation, 2)} on the validation rows.`
    : `It did best on the validation rows at epoch ${formatNumber(best.epoch)}, and has got worse since.`;
  return {
    kind: "overfitting",
    title: "It is overfitting: it is memorising the training rows.",
    advice: `${sign}${evidence.stopsEarly ? " Early stopping keeps its best epoch." : ""} Try a larger L2 penalty, or fewer neurons.`,
  };
}

function dead({ statistics = [], history }: Evidence): Hint | undefined {
  const [worst] = statistics.toSorted((a, b) => b.dead - a.dead);
  const losses = Array.from(history.loss).filter(Number.isFinite);
  // A network that fits its training rows has all the neurons that it needs.
  const fits = recent(losses) < 0.02 * (losses[0] ?? 0);
  if (!worst || worst.dead < 0.5 || fits) return undefined;
  return {
    kind: "dead",
    title: `${formatPercent(worst.dead, 0)} of layer ${layerNumber(worst)} is dead.`,
    advice:
      "Those neurons give the same output for every row, so they add nothing. Try a lower " +
      "learning rate, or Leaky ReLU as the activation.",
  };
}

function guessing({ report }: Evidence): Hint | undefined {
  if (report?.beatsGuessing !== false) return undefined;
  // Right every time, but on too few rows to prove it: no change to the network would help.
  if ((report.test ?? report.validation)?.accuracy === 1) return undefined;
  const commonest = report.task === "language" ? "character" : "class";
  const guess = ["regression", "reconstruction"].includes(report.task)
    ? "the average"
    : `the commonest ${commonest}`;
  return {
    kind: "guessing",
    title: "It is no better than guessing.",
    advice:
      `Always answering ${guess} does as well, once chance is allowed for. Try more neurons or another learning rate; or ` +
      "the inputs may say little about the target.",
  };
}

/** What is going wrong with a run, causes before their effects. */
export function findHints(evidence: Evidence): Hint[] {
  return [rising, overfitting, dead, guessing].flatMap((find) => find(evidence) ?? []);
}
