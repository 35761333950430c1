import { css, html, nothing } from "lit";
import { property } from "lit/decorators.js";
import { formatNumber, formatPercent, formatScore } from "../../engine/display/format.ts";
import { curveScoreName } from "../../engine/display/names.ts";
import type { History, Report, Task } from "../../engine/index.ts";
import { className } from "../shared/colours.ts";
import { define } from "../shared/define.ts";
import { choices, NothingToShow } from "../shared/mistakes.ts";
import { isRun, isRunning, type Source, settingsOf } from "../shared/source.ts";
import { View } from "../shared/view.ts";
import { Chart, chartStyles, type Drawing, type Line } from "./chart.ts";

const measures = ["loss", "score"] as const;
type Measure = (typeof measures)[number];

/** A curve, and with a report the figure of the weights that the run ended up with. */
type Curve = Line & { figure?: number };

interface Shown {
  history: History;
  /** For a run whose weights, or threshold, may not be those of its curves' last point. */
  report?: Report;
}

const parts = ["train", "validation"] as const;

function figureOf(report: Report | undefined, part: "train" | "validation", measure: Measure) {
  const scores = report?.[part];
  return measure === "loss"
    ? scores?.loss
    : scores?.micro
      ? scores.f1
      : (scores?.accuracy ?? scores?.r2);
}

/** What the figures are of, when they are not of the curves' last points. */
function momentOf(report: Report | undefined, overlaid: boolean, ensembles: boolean): string {
  if (ensembles && !report?.edited) return ". Lines: the members' mean. Figures: the ensemble";
  if (!report) return overlaid ? ", and at each run's kept epoch" : "";
  if (report.edited) return ", and as edited";
  return report.bestEpoch
    ? `, and at epoch ${report.bestEpoch}, which was kept`
    : ", and as it is now";
}

function measured(line: Line): boolean {
  return Array.prototype.some.call(line.y, Number.isFinite);
}

/** A line's last value at or before `x`. */
function valueAt(line: Line, x = Number.POSITIVE_INFINITY): number | undefined {
  for (let index = line.x.length - 1; index >= 0; index--) {
    if ((line.x[index] ?? 0) <= x && Number.isFinite(line.y[index])) return line.y[index];
  }
  return undefined;
}

/** The axis spans the whole run, unless that may stop early or the reader has taken a few steps. */
function axisEnd(source: Source, { epoch }: History): number {
  const { epochs, earlyStopping } = settingsOf(source);
  const last = epoch.at(-1) ?? 0;
  const stepping = !isRunning(source) && last > 0 && last < epochs / 20;
  return earlyStopping || stepping ? 0 : epochs;
}

/**
 * The loss and the score over the course of training, on the training and validation rows.
 *
 * @tag netling-curves
 * @csspart chart - Each chart.
 * @cssprop --netling-chart-height - The least height of a chart.
 */
@define("netling-curves")
export class Curves extends View<Shown[]> {
  static override styles = [
    View.styles,
    chartStyles,
    css`
      .charts { display: grid; flex: 1; grid-template-columns: repeat(auto-fit, minmax(min(100%, 270px), 1fr)); gap: 10px 24px; }
      .measure { display: flex; flex-direction: column; }
      .chart { position: relative; flex: 1; min-height: var(--netling-chart-height, 140px); border-radius: 4px; }
      .legend { gap: 0 10px; font-variant-numeric: tabular-nums; }
      /* On a line of its own, so that the chart stays put as the cursor changes its length. */
      .name { flex: 1 0 100%; }
      .legend strong { color: var(--n-text); font-weight: 600; }
      .legend b { min-width: 5ch; color: var(--n-text); font-weight: 500; }
      .key i { width: 14px; border-top: 2px solid; }
      .key .dashed { border-top-style: dashed; }
      .key .dots { border-top-style: dotted; }
      .toggle { gap: 5px; cursor: pointer; }
      .toggle input { margin: 0; }
    `,
  ];

  /** `loss`, `score` or both. */
  @property() show = "loss score";
  /** `train`, `validation` or both. */
  @property() rows?: string;
  /** Draws the loss on a logarithmic scale. */
  @property({ type: Boolean, reflect: true, useDefault: true }) log = false;
  /** Other runs to compare: their validation curves, or else their training curves. */
  @property({ attribute: false }) overlays: {
    name: string;
    task?: Task;
    history: History;
    report?: Report;
  }[] = [];

  protected readonly defaultHeading = "Learning curves";
  protected override readonly compares = true;
  protected override readonly rest = { fullSpeed: 150, paced: 60 };
  /** The history is small, so the time that it takes is spent waiting for a slice of training. */
  protected override readonly longestRest = 400;

  readonly #charts = {
    loss: new Chart(() => this.#cursorMoved()),
    score: new Chart(() => this.#cursorMoved()),
  };
  #cursor?: number;
  #drawings = new Map<Measure, Drawing>();
  /** What the charts were last drawn from. Moving the cursor changes none of it. */
  #drawn: unknown[] = [];
  readonly #resizes = new ResizeObserver(() => {
    this.#drawn = [];
    this.requestUpdate();
  });

  override connectedCallback(): void {
    super.connectedCallback();
    this.#resizes.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#resizes.disconnect();
    for (const measure of measures) this.#charts[measure].destroy();
  }

  #cursorMoved(): void {
    const cursor = this.#charts.loss.cursor ?? this.#charts.score.cursor;
    if (cursor !== this.#cursor) this.requestUpdate();
    this.#cursor = cursor;
  }

  protected request(): Promise<Shown[]> {
    return Promise.all(this.sources.map((source) => this.#requestOne(source)));
  }

  async #requestOne(source: Source): Promise<Shown> {
    if (!isRun(source)) throw new NothingToShow("A saved model carries no learning curves.");
    const history = await source.history();
    const { state, step, edited } = source.progress;
    const moved = state === "done" || edited || source.recipe.threshold !== "auto";
    // Weights that overflow have no report, and their curves still show how they got there.
    const wanted = moved && step > 0 && state !== "running";
    return { history, report: wanted ? await source.report().catch(() => undefined) : undefined };
  }

  protected override wake(): void {
    super.wake();
    const undrawn = !this.source || this.#drawn.length === 0;
    if (this.onScreen && undrawn) this.requestUpdate();
  }

  protected override body(): unknown {
    this.#drawings.clear();
    return this.overlays.length > 0 && !this.shown ? this.content() : super.body();
  }

  protected override tools() {
    if (!this.#drawings.has("loss")) return nothing;
    const toggle = () => {
      this.log = !this.log;
    };
    return html`<label class="row note toggle"><input type="checkbox" .checked=${this.log} @change=${toggle}>Log scale</label>`;
  }

  #lines(measure: Measure, task?: Task, own: Shown[] = []): Curve[] {
    const validation = measure === "loss" ? "validationLoss" : "validationScore";
    const others = this.overlays.flatMap((other, index): Curve | [] => {
      // Accuracy and R² share no axis.
      if (measure === "score" && (other.task ?? task) !== task) return [];
      const { name, history, report } = other;
      const held = history[validation].some(Number.isFinite);
      const figure = figureOf(report, held ? "validation" : "train", measure);
      const y = history[held ? validation : measure];
      return { name, colour: className(index), x: history.epoch, y, figure };
    });
    const lines = own.flatMap((shown, index): Curve[] => {
      const label = this.labels[index];
      const curves = this.#ownLines(measure, shown);
      if (label === undefined) return curves;
      if (measure === "score" && this.sources[index]?.signature.task !== task) return [];
      return curves.map((line) => ({
        ...line,
        name: curves.length > 1 ? `${label}, ${line.name.toLowerCase()}` : label,
        colour: className(index),
        style: curves.length > 1 ? line.style : undefined,
      }));
    });
    return [...lines, ...others];
  }

  #ownLines(measure: Measure, { history, report }: Shown): Curve[] {
    const wanted = choices("rows", this.rows ?? parts.join(), parts);
    const x = history.epoch;
    const tried: Line = { name: "Tried", colour: "muted", style: "dots", x, y: history.triedLoss };
    const held: Curve = {
      name: "Validation",
      colour: "validation",
      style: "dashed",
      x,
      y: history[measure === "loss" ? "validationLoss" : "validationScore"],
      figure: figureOf(report, "validation", measure),
    };
    const figure = figureOf(report, "train", measure);
    const training: Curve[] = [
      ...[tried].filter((line) => measure === "loss" && measured(line)),
      { name: "Training", colour: "accent", x, y: history[measure], figure },
    ];
    if (!wanted.includes("train")) return [held];
    return wanted.includes("validation") && measured(held) ? [...training, held] : training;
  }

  protected content(shown?: Shown[], source?: Source) {
    const settings = source && settingsOf(source);
    const task = source?.signature.task ?? this.overlays[0]?.task;
    const several = !!shown?.[1];
    const moment = momentOf(
      several ? undefined : shown?.[0]?.report,
      [...this.overlays, ...(several ? shown : [])].some(
        ({ report }) => report?.bestEpoch || (report && !several),
      ),
      [...this.overlays, ...(shown ?? [])].some(({ report }) => (report?.recipe.members ?? 1) > 1),
    );
    const ends = this.sources.map((one, at) => (shown?.[at] ? axisEnd(one, shown[at].history) : 0));
    const figureFor = (line: Curve) =>
      (this.#cursor === undefined ? line.figure : undefined) ?? valueAt(line, this.#cursor);
    const unit = settings?.optimizer.type === "mutation" ? "change" : "epoch";
    const charts = choices("show", this.show, measures).map((measure) => {
      const percent = measure === "score" && (task === "classification" || task === "language");
      const name = measure === "loss" ? "Loss" : task ? curveScoreName(task) : "Score";
      const format = measure === "loss" ? formatNumber : percent ? formatPercent : formatScore;
      const lines = this.#lines(measure, task, shown);
      this.#drawings.set(measure, {
        lines,
        log: this.log && measure === "loss",
        xMax: Math.max(0, ...ends),
        yMax: measure === "score" ? 1 : undefined,
        percent,
      });
      const summary = lines.map((line) => {
        const first = Array.prototype.find.call(line.y, Number.isFinite);
        return first === undefined
          ? "Nothing yet."
          : `${line.name} from ${format(first)} to ${format(valueAt(line))}.`;
      });
      const at =
        this.#cursor === undefined
          ? `by ${unit}${moment}`
          : `at ${unit} ${formatNumber(this.#cursor, 4)}`;
      return html`<div class="measure">
        <p class="legend"><span class="name"><strong>${name}</strong> ${at}</span>${lines.map(
          (
            line,
          ) => html`<span class="key"><i class=${line.style ?? ""} .style=${`color:var(--n-${line.colour})`}></i>${line.name}
            <b>${format(figureFor(line))}</b></span>`,
        )}</p>
        <div part="chart" class="chart" id=${measure} role="img" tabindex="0"
          aria-label="${name} by ${unit}. ${summary.join(" ")}"
          @keydown=${(event: KeyboardEvent) => this.#charts[measure].follow(event)}
          @blur=${() => this.#charts[measure].moveCursor()}></div>
      </div>`;
    });
    return html`<div class="charts">${charts}</div>`;
  }

  protected override updated(): void {
    const inputs = [
      this.shown,
      this.overlays,
      this.log,
      this.show,
      this.rows,
      this.palette.css("text"),
    ];
    if (inputs.every((input, index) => input === this.#drawn[index])) return;
    this.#drawn = this.onScreen ? inputs : [];
    for (const measure of this.onScreen ? measures : []) {
      const box = this.renderRoot.querySelector<HTMLElement>(`#${measure}`);
      const drawing = this.#drawings.get(measure);
      if (box && drawing) this.#charts[measure].draw(box, drawing, this.palette);
      else this.#charts[measure].destroy();
    }
  }
}
