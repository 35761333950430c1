import { html } from "lit";
import { formatNumber, formatPercent } from "../../engine/display/format.ts";
import type { Prediction } from "../../engine/index.ts";
import { rebuiltRow } from "./rebuilt.ts";
import { classNames, isRun, type Source } from "./source.ts";
import { figure, meter } from "./widgets.ts";

/** A prediction, with the threshold that decided between two classes, or its interval's level, or the error that is usual. */
export type Answer = Prediction & { threshold?: number; level?: number; highError?: number };

function intervalOf(name: string, { low, high, level }: Answer = {}) {
  if (low === undefined || high === undefined) return "";
  const end = (all: number | Record<string, number>) =>
    formatNumber(typeof all === "number" ? all : all[name], 4);
  return `${formatPercent(level, 0)} interval: ${end(low)} to ${end(high)}`;
}

const doubt = html`<p class="error">This is unlike the pictures that it learnt from, so do not trust the answer.</p>`;

function rebuiltAnswer(prediction: Answer = {}, source: Source, untrained = "") {
  const { error, oddest, reconstruction } = prediction;
  const report = isRun(source) ? undefined : source.report;
  const { highError } = (report?.test ?? report?.validation ?? report?.train) || prediction;
  const isOdd = error !== undefined && highError !== undefined && error > highError;
  const usual =
    highError === undefined ? "" : `99 in 100 stay within ${formatNumber(highError, 2)}.`;
  const verdict = isOdd ? ` This one is odd${oddest ? `, most of all in ${oddest}` : ""}.` : "";
  return html`<div role="status">${figure("Error of the reconstruction", formatNumber(error, 2), untrained || usual + verdict)}</div>
    ${reconstruction && rebuiltRow(reconstruction, source, "Its reconstruction")}`;
}

/** What a network answers for one example: its class with a bar for each likely one, or values. */
export function answer(prediction: Answer | undefined, source: Source) {
  const { task, labels, targets } = source.signature;
  const { label, probabilities, threshold = 0.5 } = prediction ?? {};
  const untrained =
    isRun(source) && source.progress.step === 0 ? "It has not been trained yet." : "";
  if (task === "reconstruction") return rebuiltAnswer(prediction, source, untrained);
  if (task === "regression") {
    const values = prediction?.values ?? { [targets[0] ?? "value"]: prediction?.value };
    return html`<div role="status">${Object.entries(values).map(([name, value]) =>
      figure(
        `Predicted ${name}`,
        formatNumber(value, 4),
        untrained || intervalOf(name, prediction),
      ),
    )}</div>`;
  }
  const names = classNames(source);
  const shares = labels.map((key, index) => ({
    key,
    name: names[index],
    share: probabilities?.[key],
  }));
  const chosen = prediction?.labels ?? (label === undefined ? undefined : [label]);
  const said = chosen && shares.flatMap(({ key, name }) => (chosen.includes(key) ? name : []));
  const isSeveral = task === "multiLabel";
  const likely =
    shares.length > 10
      ? shares.sort((a, b) => (b.share ?? 0) - (a.share ?? 0)).slice(0, 5)
      : shares;
  const rule =
    !isSeveral && labels.length === 2 && threshold !== 0.5
      ? `“${names[1]}” from ${formatPercent(threshold)} up`
      : "";
  const title = `Predicted ${isSeveral ? "labels" : targets[0]}`;
  return html`<div role="status">${figure(source.signature.columns.length > 0 ? title : "The network's answer", said ? said.join(", ") || "None" : html`<span class="unknown">?</span>`, untrained || rule)}${prediction?.unfamiliar ? doubt : ""}</div>
    <div class="bars">${likely.map(
      ({ key, name, share }) => html`<span>${name}</span>
        ${meter(share ?? 0, chosen?.includes(key) ? undefined : "var(--n-muted)")}
        <span class="number">${share === undefined ? "" : formatPercent(share)}</span>`,
    )}</div>`;
}
