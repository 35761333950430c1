import { css, html, nothing } from "lit";
import { state } from "lit/decorators.js";
import {
  formatCount,
  formatNumber,
  formatPercent,
  formatScore,
} from "../../engine/display/format.ts";
import type { Curves, Part, Run, Scores } from "../../engine/index.ts";
import { define } from "../shared/define.ts";
import { plot, plotStyles } from "../shared/plot.ts";
import { needTask, ResultsView } from "../shared/results.ts";
import { classNames, needRun, type Source, thresholdOf } from "../shared/source.ts";
import { menu, segmented } from "../shared/widgets.ts";

/** More points than this fall on the same pixels. */
const mostPoints = 500;

interface Shown {
  curves: Curves;
  scores: Scores;
  /** The class that is told from the rest. */
  index: number;
  /** The threshold that the network uses, and the one that `scores` are for. */
  used: number;
  threshold: number;
  /** The recipe's `threshold` that would adopt it. */
  setting: number | Record<string, number>;
}

const hasSeveral = ({ signature }: Source) => signature.task === "multiLabel";
const isPair = (source: Source) => !hasSeveral(source) && source.signature.labels.length === 2;

/** Two decimals, as the slider has, or more for one that the engine chose between its stops. */
function formatThreshold(threshold: number): string {
  const short = formatScore(threshold, 2);
  return Math.fround(Number(short)) === Math.fround(threshold) ? short : formatNumber(threshold);
}

const kinds = [
  ["roc", "ROC"],
  ["precision", "Precision and recall"],
] as const;

/**
 * The ROC or precision-recall curve, with a slider that shows what each threshold would give.
 * The reader can adopt a threshold, except on the test rows, whose scores that would flatter.
 *
 * @tag netling-roc
 * @csspart plot - The plot and its axes.
 * @cssprop --netling-plot-size - The plot's greatest width.
 */
@define("netling-roc")
export class Roc extends ResultsView<Shown> {
  static override styles = [
    ResultsView.styles,
    plotStyles,
    css`
      .sides { display: flex; flex-wrap: wrap; justify-content: center; gap: 12px 24px; }
      .plot { flex: 1 1 220px; align-self: start; max-width: var(--netling-plot-size, 320px); margin: 0; }
      .side { display: grid; flex: 1 1 220px; gap: 10px; align-content: start; }
      .side > :is(.segmented, button) { justify-self: start; }
      .area svg { overflow: visible; fill: none; }
      .curve { stroke: var(--n-accent); stroke-width: 2; stroke-linejoin: round; }
      .under { fill: var(--n-accent); opacity: 0.1; }
      .dot { stroke: var(--n-text); stroke-width: 11; stroke-linecap: round; }
      .field b { color: var(--n-text); }
      input { margin: 0; }
      table { font-size: 13px; }
      th, td { padding: 4px 0; }
      th { font-weight: 400; white-space: normal; }
    `,
  ];

  @state() private kind: "roc" | "precision" = "roc";
  @state() private label?: string;
  /** Where the reader has put the slider. */
  @state() private threshold?: number;

  protected readonly defaultHeading = "Threshold";
  protected override readonly requestInputs = ["rows", "chosenPart", "label", "threshold"];

  protected override sourceReplaced(): void {
    super.sourceReplaced();
    this.threshold = undefined;
  }

  protected override check(source: Source): void {
    needTask(needRun(source), "classification", "multiLabel");
  }

  protected async requestPart(source: Source, part: Part): Promise<Shown> {
    const run = needRun(source);
    const { labels } = run.signature;
    const index = isPair(run) ? 1 : Math.max(0, labels.indexOf(this.label ?? ""));
    const label = labels[index] ?? "";
    const curves = await run.curves(part, { label });
    const byLabel = hasSeveral(run) ? (await run.report()).thresholds : undefined;
    const used = byLabel?.[label] ?? (await thresholdOf(run));
    const threshold = this.threshold ?? used;
    const scores = await run.scores(part, isPair(run) ? { threshold } : {});
    const setting = byLabel ? { ...byLabel, [label]: threshold } : threshold;
    return { curves, index, scores, used, threshold, setting };
  }

  protected content(shown: Shown & { part: Part }, source: Source) {
    const { curves, scores, index, part, threshold } = shown;
    const names = classNames(source);
    const at = curves.threshold.findLastIndex(
      (value) => (value ?? Number.POSITIVE_INFINITY) >= threshold,
    );
    // A long curve is thinned, so the counts at its nearest point can be off by a few rows.
    const exact = isPair(source) ? scores.confusion?.map((row) => row[1]) : undefined;
    const [alarms = 0, found = 0] = exact ?? [curves.falsePositives[at], curves.truePositives[at]];
    const [positives, negatives] = [
      curves.truePositives.at(-1) ?? 0,
      curves.falsePositives.at(-1) ?? 0,
    ];
    const share = (count: number, of: number) =>
      `${formatCount(count)} of ${formatCount(of)} · ${formatPercent(count / of, 0)}`;
    const facts = [
      ["Found (recall)", share(found, positives)],
      ["False alarms", share(alarms, negatives)],
      ["Alarms that are right (precision)", formatPercent(found / (found + alarms), 0)],
    ];
    const roc = this.kind === "roc";
    const area = roc ? "Area under the curve" : "Average precision";
    if (isPair(source)) facts.push([area, formatScore(roc ? scores.auc : scores.averagePrecision)]);
    const slide = ({ target }: { target: HTMLInputElement }) => {
      this.threshold = target.valueAsNumber;
    };
    const chooseClass = (name: string) => {
      this.label = source.signature.labels[names.indexOf(name)];
      if (hasSeveral(source)) this.threshold = undefined;
    };
    return html`<div class="sides">
      ${this.#plot(curves, at, positives / (positives + negatives), facts)}
      <div class="side">
        ${segmented("Curve", kinds, this.kind, (kind) => {
          this.kind = kind;
        })}
        ${isPair(source) ? nothing : menu(hasSeveral(source) ? "Label" : "Class, against the rest", names, names[index] ?? "", chooseClass)}
        <label class="field"><span>Answer “${names[index]}” from a probability of <b>${formatThreshold(threshold)}</b></span>
          <input type="range" min="0.01" max="0.99" step="0.01" .value=${String(this.threshold ?? threshold)} @input=${slide}></label>
        <table><tbody>${facts.map(([name, value]) => html`<tr><th scope="row">${name}</th><td class="number">${value}</td></tr>`)}</tbody></table>
        ${isPair(source) || hasSeveral(source) ? this.#adoption(needRun(source), shown) : nothing}
      </div>
    </div>${this.caption(part, source)}`;
  }

  #adoption(run: Run, { part, threshold, used, setting }: Shown & { part: Part }) {
    if (Math.fround(threshold) === Math.fround(used)) return nothing;
    if (part !== "test") {
      return html`<button @click=${() => this.act(() => run.set({ threshold: setting }))}>Use this threshold</button>`;
    }
    return html`<p class="note">The network still uses ${formatThreshold(used)}. To change that, choose on the
      ${run.rows.validation > 0 ? "validation" : "training"} rows: a choice made on test rows would flatter their scores.</p>`;
  }

  #plot(curves: Curves, at: number, prevalence: number, facts: string[][]) {
    const roc = this.kind === "roc";
    const [across, up] = roc
      ? [curves.falsePositiveRate, curves.recall]
      : [curves.recall, curves.precision];
    const start = `0 ${roc ? 1 : 0}`;
    const point = (index: number) =>
      index < 0 ? start : `${across[index] ?? 0} ${1 - (up[index] ?? 1)}`;
    const stride = Math.ceil(across.length / mostPoints);
    const kept = [...across.keys()].filter(
      (index) => index % stride === 0 || index === across.length - 1,
    );
    const curve = `M${[-1, ...kept].map(point).join("L")}`;
    const axis = (label: string) => ({ label, min: 0, max: 1 });
    const description = `${roc ? "ROC" : "Precision-recall"} curve. ${facts.map((fact) => fact.join(": ")).join(". ")}.`;
    return plot(
      axis(roc ? "False alarm rate" : "Recall"),
      axis(roc ? "Recall" : "Precision"),
      html`<svg viewBox="0 0 1 1" role="img" aria-label=${description}>
        <path class="under" d="${curve}V1H0z"></path>
        <path class="diagonal" d=${roc ? "M0 1 1 0" : `M0 ${1 - prevalence}H1`}></path>
        <path class="curve" d=${curve}></path>
        <path class="dot" d="M${point(at)}h.0001"></path>
      </svg>`,
    );
  }
}
