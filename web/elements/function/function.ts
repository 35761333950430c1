import { css, html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { formatNumber } from "../../engine/display/format.ts";
import type { InputColumn, Run } from "../../engine/index.ts";
import { continueOn } from "../boundary/add-point.ts";
import { requestPoints } from "../boundary/points.ts";
import { targetStyles } from "../boundary/target.ts";
import { classColour } from "../shared/colours.ts";
import { define } from "../shared/define.ts";
import { choice, choices, NothingToShow } from "../shared/mistakes.ts";
import { drawing, lineKey, type Position, pathStyles, pathsOn } from "../shared/paths.ts";
import { type Axis, plot, plotStyles } from "../shared/plot.ts";
import { rangeAround, rangeFrom } from "../shared/ranges.ts";
import { axisOf, classNames, isRun, numberColumns, type Source } from "../shared/source.ts";
import { View } from "../shared/view.ts";
import { segmented } from "../shared/widgets.ts";
import { type Curve, heightAt, requestCurve } from "./curve.ts";
import { type Dot, Editor, editorStyles, type Tool } from "./editor.ts";

/** Each edit reads all the rows again, and all are then shown. */
const mostRowsToEdit = 1000;

const tools: [Tool, string][] = [
  ["move", "Add or move"],
  ["draw", "Draw"],
  ["remove", "Remove"],
];

interface Shown {
  axes: [Axis, Axis];
  /** One for each trainer, with its loss on the training rows. */
  curves: (Curve & { loss?: number })[];
  /** Each is at its value, or at the index of its class. */
  dots: Dot[];
}

function takesEdits(source: Source): source is Run {
  const { columns, targets, labels, task } = source.signature;
  if (!isRun(source) || columns.length !== 1 || targets.length !== 1 || labels.length > 2)
    return false;
  return task !== "multiLabel" && source.data.rows + (source.test?.rows ?? 0) <= mostRowsToEdit;
}

async function requestDots(source: Source, { name }: InputColumn): Promise<Dot[]> {
  if (!isRun(source)) return [];
  const all = { train: mostRowsToEdit, validation: mostRowsToEdit, test: mostRowsToEdit };
  const points = await requestPoints(source, takesEdits(source) ? all : undefined);
  // In the data's order, so that moving a point leaves the split as it is.
  return points
    .filter(({ row }) => typeof row[name] === "number")
    .sort((a, b) => a.index - b.index)
    .map(({ row, actual, part }) => ({ at: [Number(row[name]), actual], part }));
}

function trainOn(dots: Dot[], run: Run): Promise<Run> {
  const { columns, targets, labels } = run.signature;
  const rows = (areTest: boolean) =>
    dots
      .filter(({ part }) => (part === "test") === areTest)
      .map(({ at: [x, y] }) => ({
        [columns[0]?.name ?? ""]: x,
        [targets[0] ?? ""]: labels[y] ?? y,
      }));
  return continueOn(run, rows(false), rows(true));
}

/**
 * What the network answers along one input, with the rows as points.
 *
 * @tag netling-function
 * @csspart plot - The plot and its axes.
 * @cssprop --netling-plot-size - The plot's greatest width.
 */
@define("netling-function")
export class FunctionPlot extends View<Shown> {
  static override styles = [
    View.styles,
    plotStyles,
    pathStyles,
    targetStyles,
    editorStyles,
    css`
      .plot { max-width: var(--netling-plot-size, 600px); }
      .area { aspect-ratio: 3 / 2; }
      .zero { stroke: var(--n-border); }
      .answer { stroke-width: 2.5; }
      .share { stroke-width: 1.25; opacity: 0.75; }
      .miss { stroke: var(--n-danger); opacity: 0.7; }
      .dot { stroke: var(--n-text); stroke-width: 6; opacity: 0.8; }
      .hole { stroke: var(--n-surface); stroke-width: 4; }
      .rim { stroke: var(--n-muted); stroke-width: 7; }
      .stroke { stroke: var(--n-text); stroke-width: 2; stroke-dasharray: 2 5; }
      .legend, .row, .note { justify-content: center; text-align: center; }
      .key .point { width: 7px; height: 7px; border-radius: 50%; background: var(--n-text); }
      .key .ring { width: 8px; height: 8px; border: 1.5px solid var(--n-muted); border-radius: 50%; }
      .row > button { font-size: 12.5px; }
    `,
  ];

  /** Some of `points neurons errors`. */
  @property() show = "points";
  /** The column across. By default the first number column. */
  @property() x?: string;
  /** The ends of the axis across, such as `0 1`. By default it holds the points. */
  @property({ attribute: "x-range" }) xRange?: string;
  /** The same upwards. */
  @property({ attribute: "y-range" }) yRange?: string;
  /** Lets readers add, move, remove and draw points, when the data has one input. */
  @property({ type: Boolean }) editable = false;

  /** The reader's points, until the runs on them are shown. */
  @state() private draft?: Dot[];

  protected override readonly compares = true;
  protected override readonly requestInputs = ["show", "x", "xRange", "yRange"];

  readonly #editor = new Editor(
    () => this.requestUpdate(),
    (dots) => void this.#edit(dots),
  );
  #dots?: { basis: string; dots: Dot[] };
  #data?: Run["data"];
  #editsUnderway = 0;
  /** What was shown before the reader's first edit. Its axes stay. */
  #original?: Shown;

  protected get defaultHeading(): string {
    return this.source?.signature.labels.length ? "Predicted probability" : "Fitted curve";
  }

  protected override sourceReplaced(): void {
    super.sourceReplaced();
    // Another setting keeps the data, and with it the reader's points.
    const data = this.source && isRun(this.source) ? this.source.data : undefined;
    if (this.#editsUnderway === 0 && data !== this.#data) this.#original = this.draft = undefined;
    this.#data = data;
    this.#dots = undefined;
  }

  get #wanted() {
    return choices("show", this.show, ["points", "neurons", "errors"]);
  }

  protected async request(source: Source): Promise<Shown> {
    const columns = numberColumns(source);
    const names = columns.map(({ name }) => name);
    const column = columns[this.x ? names.indexOf(choice("x", this.x, names)) : 0];
    if (!column) throw new NothingToShow("This view needs a column of numbers.");
    const isSettled = this.#editsUnderway === 0;
    const basis = `${source.recipe.seed} ${column.name}`;
    const dots = this.#dots?.basis === basis ? this.#dots.dots : await requestDots(source, column);
    if (source === this.source) this.#dots = { basis, dots };

    const across =
      rangeFrom("x-range", this.xRange) ?? this.#original?.axes[0] ?? axisOf(source, column);
    const withShares = this.#wanted.includes("neurons") && this.sources.length === 1;
    const request = async (one: Source) => {
      const curve = await requestCurve(one, column, across, withShares);
      const scores = isRun(one) ? await one.scores("train").catch(() => undefined) : undefined;
      return { ...curve, loss: scores?.loss };
    };
    const curves = await Promise.all(this.sources.map(request));
    if (isSettled && this.#editsUnderway === 0 && source === this.source) this.draft = undefined;
    return {
      axes: [{ ...across, label: column.name }, this.#axisUp(source, dots, curves)],
      curves,
      dots,
    };
  }

  #axisUp(source: Source, dots: Dot[], [curve]: Curve[]): Axis {
    const { labels, targets, task } = source.signature;
    const stated = rangeFrom("y-range", this.yRange) ?? this.#original?.axes[1];
    if (task !== "regression") {
      const of = task === "multiLabel" ? targets[0] : labels.length === 2 && classNames(source)[1];
      return {
        min: -0.06,
        max: 1.06,
        ...stated,
        label: of ? `Probability of ${of}` : "Probability",
      };
    }
    const known = dots.length > 0 ? dots.map(({ at }) => at) : (curve?.answers[0] ?? []);
    // Shares start from 0, wherever the points lie.
    const heights = [...known.map(([, y]) => y), ...(curve?.shares.length ? [0] : [])];
    return { ...(stated ?? rangeAround(heights, 0.2)), label: targets[0] ?? "" };
  }

  protected content(shown: Shown, source: Source) {
    const { axes, curves } = shown;
    const [x, y] = axes;
    const { lines, dots: marks } = pathsOn(axes);
    const editable = this.editable && this.trainers.length > 0 && this.sources.every(takesEdits);
    const dots = this.draft ?? shown.dots;
    const byClass = (curves[0]?.answers.length ?? 0) > 1;
    const colourOf = (run: number, answer: number) =>
      byClass ? classColour(answer) : curves.length > 1 ? classColour(run) : "var(--n-accent)";

    const answer = curves[0]?.answers[0] ?? [];
    const seen = editable || this.#wanted.includes("points") ? (this.#editor.moving ?? dots) : [];
    const trained = seen.filter(({ part }) => part === "train").map(({ at }) => at);
    const heldOut = seen.filter(({ part }) => part !== "train").map(({ at }) => at);
    const misses = (this.#wanted.includes("errors") && !byClass ? trained : []).map(
      (at): Position[] => [at, [at[0], heightAt(answer, at[0])]],
    );
    const shares = curves[0]?.shares ?? [];
    const points = byClass
      ? classNames(source).map((_, index) => {
          const own = trained.filter(([, actual]) => actual === index);
          return marks(
            own.map(([across]) => [across, 1.03]),
            "dot",
            classColour(index),
          );
        })
      : [marks(heldOut, "rim"), marks(heldOut, "hole"), marks(trained, "dot")];
    const picture = drawing(this.#describe(shown), [
      lines(
        [
          [
            [x.min, 0],
            [x.max, 0],
          ],
        ],
        "zero",
      ),
      shares.map((share, unit) => lines([share], "share", classColour(unit + 2))),
      lines(misses, "miss"),
      points,
      curves.map(({ answers }, run) =>
        answers.map((line, at) => lines([line], "answer", colourOf(run, at))),
      ),
      lines([this.#editor.stroke], "stroke"),
    ]);
    const isBinary = source.signature.labels.length === 2;
    const keys = byClass
      ? classNames(source).map((name, at) => lineKey(name, classColour(at)))
      : curves.map(({ loss }, run) => {
          const figure = loss === undefined ? nothing : html`, loss <b>${formatNumber(loss)}</b>`;
          return lineKey(
            html`<span>${this.labels[run] ?? "Network"}${figure}</span>`,
            colourOf(run, 0),
          );
        });
    return html`${editable ? this.#toolbar() : nothing}
      ${plot(x, y, [picture, editable ? this.#editor.layer({ axes, dots, isBinary }) : nothing])}
      <p class="legend">${keys}
        ${shares.length > 0 ? lineKey("Thin lines: what each neuron adds", classColour(2)) : nothing}
        ${trained.length > 0 && !byClass ? html`<span class="key"><i class="point"></i>Trained on</span>` : nothing}
        ${heldOut.length > 0 && !byClass ? html`<span class="key"><i class="ring"></i>Not trained on</span>` : nothing}</p>
      ${source.signature.columns.length > 1 ? html`<p class="note">The curve holds the other columns at typical values.</p>` : nothing}`;
  }

  /** The curves in words: their heights at five places. */
  #describe({ axes: [x, y], curves }: Shown): string {
    const heights = (line: Position[]) =>
      [0, 0.25, 0.5, 0.75, 1]
        .map((share) => line[Math.round(share * (line.length - 1))] ?? [0, 0])
        .map(([across, up]) => `${formatNumber(up, 2)} at ${formatNumber(across, 2)}`)
        .join(", ");
    const each = curves.map(
      ({ answers }, run) =>
        `${this.labels[run] ?? "The network"} answers ${answers.map(heights).join("; and ")}.`,
    );
    return `${y.label} against ${x.label}. ${each.join(" ")}`;
  }

  #toolbar() {
    const choose = (tool: Tool) => {
      this.#editor.tool = tool;
      this.requestUpdate();
    };
    const restore = () => this.#original && this.#edit(this.#original.dots);
    return html`<div class="row">${segmented("Points", tools, this.#editor.tool, choose)}
      <button class="quiet" aria-disabled=${!this.#original} @click=${restore}>Reset</button></div>`;
  }

  async #edit(dots: Dot[]): Promise<void> {
    this.#original ??= this.shown;
    this.draft = dots;
    this.#editsUnderway++;
    await this.act(() =>
      Promise.all(this.trainers.map(({ session }) => session.rebuild((run) => trainOn(dots, run)))),
    );
    // The trainers tell their views of the new runs as they update.
    await new Promise((resolve) => setTimeout(resolve));
    this.#editsUnderway--;
    this.refresh();
  }
}
