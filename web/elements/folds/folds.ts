import { css, html, nothing } from "lit";
import { property } from "lit/decorators.js";
import { formatCount } from "../../engine/display/format.ts";
import { leadingMeasures, type MeasureKey, measures } from "../../engine/display/measures.ts";
import type { Folds, Recipe, Run } from "../../engine/index.ts";
import { define, emit } from "../shared/define.ts";
import { type Result, resultsOn } from "../shared/derived.ts";
import { NothingToShow, numberFrom } from "../shared/mistakes.ts";
import { Panel } from "../shared/panel.ts";
import { along } from "../shared/plot.ts";
import { needAnswers } from "../shared/results.ts";
import { headlineOf, isRun } from "../shared/source.ts";
import { errorMessage, figure, progressBar } from "../shared/widgets.ts";
import { foldsKind, usualFolds } from "./kind.ts";

/** One score's mean and deviation, with a dot for each fold. */
function spread(folds: Folds, key: MeasureKey) {
  const { name, format } = measures[key];
  const values = folds.each.flatMap((scores) => scores[key] ?? []);
  const [mean = 0, deviation = 0] = [folds.mean[key], folds.deviation[key]];
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const reach = Math.max(most - mean, mean - least, deviation) * 1.25 || 1;
  const left = (value: number) =>
    `left:${100 * along({ min: mean - reach, max: mean + reach }, value)}%`;
  return html`<div class="spread" part="score">
    ${figure(name, html`${format(mean)} <small>± ${format(deviation)}</small>`)}
    <div class="strip" role="img" aria-label="${name} of each fold: ${values.map((value) => format(value)).join(", ")}">
      <i class="band" .style=${`${left(mean - deviation)};width:${(100 * deviation) / reach}%`}></i>
      <i class="mean"></i>
      ${values.map((value, fold) => html`<i class="dot" title="Fold ${fold + 1}: ${format(value)}" .style=${`${left(value)};top:${9 + (fold % 3) * 5}px`}></i>`)}
      ${[...new Set([least, most])].map((value) => html`<span .style=${left(value)}>${format(value)}</span>`)}
    </div>
  </div>`;
}

/**
 * Cross-validates the run's recipe when the reader asks, and shows how much the scores vary.
 *
 * @tag netling-folds
 * @fires netling-folds - Cross-validation has ended. `detail` has `mean`, `deviation` and `each`.
 * @csspart score - Each score with its folds.
 */
@define("netling-folds")
export class FoldsView extends Panel {
  static override styles = [
    Panel.styles,
    css`
      .spread { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 20px; }
      .figure { flex: 0 0 170px; }
      small { color: var(--n-muted); font-size: 14px; font-weight: 400; }
      .strip { position: relative; flex: 1 1 220px; height: 46px; background: linear-gradient(var(--n-border) 0 0) 0 14px / 100% 1px no-repeat; }
      .strip > * { position: absolute; }
      .band { height: 28px; border-radius: 4px; background: var(--n-accent); opacity: 0.12; }
      .mean { left: 50%; height: 28px; border-left: 2px solid var(--n-text); translate: -1px; }
      .dot { width: 10px; height: 10px; border: 1px solid var(--n-background); border-radius: 50%; background: var(--n-accent); translate: -50% -50%; }
      .strip span { bottom: 0; color: var(--n-muted); font-size: 11.5px; translate: -50%; }
      .empty { justify-items: center; gap: 10px; }
      .empty p { max-width: 40em; }
      [role="progressbar"] { width: 220px; }
    `,
  ];

  /** The number of folds. */
  @property() k: string | number = usualFolds;
  /** Scores that a script already has, to show in place of the button. */
  @property({ attribute: false }) folds?: Folds;

  /** The recipe to cross-validate, in place of the run's. */
  @property({ attribute: false }) recipe?: Recipe;

  protected readonly defaultHeading = "Cross-validation";
  #listening?: AbortController;

  get #run(): Run | undefined {
    return this.source && isRun(this.source) ? this.source : undefined;
  }

  get #kind() {
    return foldsKind(numberFrom("k", this.k, 2, true), this.recipe);
  }

  protected override sourceReplaced(): void {
    this.#listening?.abort();
    this.#listening = new AbortController();
    const { signal } = this.#listening;
    const run = this.isConnected ? this.#run : undefined;
    if (run) resultsOn(run.data).addEventListener("change", () => this.outdate(), { signal });
  }

  async #start(run: Run): Promise<void> {
    const result = resultsOn(run.data).start(this.#kind, run);
    await result.job?.ended;
    if (result.value) emit(this, "netling-folds", result.value);
  }

  protected override tools() {
    const run = this.#run;
    return run && resultsOn(run.data).find(this.#kind, run)?.value
      ? html`<button @click=${() => this.#start(run)}>Run again</button>`
      : nothing;
  }

  #scores(folds: Folds) {
    const { source } = this;
    const run = this.#run;
    const generated = run?.data.generated ? " of generated data" : "";
    const afresh = run?.progress.edited
      ? " Each was trained afresh, without what was changed by hand."
      : "";
    return html`${leadingMeasures(folds.mean, source && headlineOf(source)).map((key) => spread(folds, key))}
      <p class="note" role="status">Each dot is one of ${formatCount(folds.each.length)} folds${generated}, scored by a network that
        never saw it.${afresh} The line is their mean, and the band one standard deviation.</p>`;
  }

  #offer(run: Run, { job, fault }: Partial<Result> = {}) {
    const last = resultsOn(run.data)
      .all(this.#kind, run)
      .find(({ value }) => value);
    const changed = last?.changes.join() === "threshold" ? "threshold has" : "settings have";
    const line = last?.changes.length
      ? `The last folds are out of date: the ${changed} changed since.`
      : `One split can be lucky. This cuts the rows into ${this.k} parts, trains a fresh network without each in turn, and scores it on that part.`;
    return html`<div class="empty">
      <p>${line}</p>
      ${job ? progressBar("Cross-validation", job.share) : nothing}
      <button class=${job ? "" : "primary"} @click=${() => (job ? job.stop() : this.#start(run))}>${job ? "Cancel" : `Run ${this.k} folds`}</button>
    </div>${fault ? errorMessage(fault) : nothing}`;
  }

  protected body() {
    if (this.folds) return this.#scores(this.folds);
    const source = this.source ?? this.absent();
    needAnswers(source);
    if (isRun(source)) {
      const result = resultsOn(source.data).find(this.#kind, source);
      return result?.value ? this.#scores(result.value) : this.#offer(source, result);
    }
    if (source.report.folds) return this.#scores(source.report.folds);
    throw new NothingToShow("This model was saved without cross-validation.");
  }
}
