import { css, html, nothing } from "lit";
import { state } from "lit/decorators.js";
import { formatCount } from "../../engine/display/format.ts";
import type { Part } from "../../engine/index.ts";
import { define } from "../shared/define.ts";
import { type Example, exampleList, exampleStyles, readExamples } from "../shared/examples.ts";
import { icon } from "../shared/icons.ts";
import { needTask, ResultsView, requestScores } from "../shared/results.ts";
import { classNames, isRun, type Source } from "../shared/source.ts";

/** With more classes than this, a list of the commonest mistakes stands in for the matrix. */
const mostClasses = 20;
const mostExamples = 24;

interface Cell {
  actual: number;
  predicted: number;
}

interface Shown {
  matrix: number[][];
  sampled?: number;
  opened?: Cell & { examples: Example[] };
}

/**
 * How often each class is taken for each other. A cell opens its examples.
 *
 * @tag netling-confusion
 * @csspart matrix - The table.
 * @csspart examples - The examples of the open cell.
 */
@define("netling-confusion")
export class Confusion extends ResultsView<Shown> {
  static override styles = [
    ResultsView.styles,
    exampleStyles,
    css`
      .matrix { display: grid; grid-template-columns: auto minmax(0, 1fr); width: 100%; max-width: var(--widest); margin: 0 auto; }
      .axis { color: var(--n-muted); font-size: 12.5px; text-align: center; }
      .across { grid-column: 2; }
      .down { rotate: 180deg; writing-mode: vertical-rl; }
      .matrix table { min-width: var(--narrowest); border-collapse: separate; border-spacing: 2px; table-layout: fixed; }
      .matrix :is(th, td) { padding: 0; border: 0; text-align: center; }
      .matrix th { overflow: hidden; color: var(--n-text); font-size: 12.5px; text-overflow: ellipsis; }
      .matrix tbody th { padding-right: 4px; text-align: right; }
      .cell, button.cell {
        display: grid;
        place-content: center;
        width: 100%;
        min-height: var(--height);
        padding: 0;
        border: 0;
        border-radius: 4px;
        background: color-mix(in srgb, var(--colour) var(--share), var(--n-surface));
        font-size: var(--text);
        font-variant-numeric: tabular-nums;
      }
      button.cell:hover, .cell[aria-pressed="true"] { box-shadow: inset 0 0 0 2px var(--n-text); }
      button.cell { font-weight: 500; }
      .cell:focus-visible { outline-offset: -2px; }
      .opened { flex-wrap: nowrap; justify-content: space-between; }
      .examples { max-height: 250px; }
      .mistakes .cell { min-height: 28px; }
    `,
  ];

  @state() private cell?: Cell;

  protected readonly defaultHeading = "Confusion matrix";
  protected override readonly requestInputs = ["rows", "chosenPart", "cell"];

  protected override sourceReplaced(): void {
    super.sourceReplaced();
    this.cell = undefined;
  }

  protected override check(source: Source): void {
    needTask(source, "classification");
  }

  protected async requestPart(source: Source, part: Part): Promise<Shown> {
    const { cell } = this;
    const { confusion: matrix = [], sampled } = await requestScores(source, part);
    if (!cell || !isRun(source)) return { matrix, sampled };
    const outcomes = await source.outcomes(part, { limit: sampled });
    const picked = [...outcomes.rows.keys()]
      .filter(
        (at) => outcomes.actual[at] === cell.actual && outcomes.predicted[at] === cell.predicted,
      )
      .slice(0, mostExamples);
    return {
      matrix,
      sampled,
      opened: { ...cell, examples: await readExamples(source, part, outcomes, picked) },
    };
  }

  protected content({ matrix, sampled, opened, part }: Shown & { part: Part }, source: Source) {
    const names = classNames(source);
    const hint = isRun(source) && !opened ? "Select a cell to see its examples." : "";
    return html`${names.length > mostClasses ? this.#mistakes(matrix, names) : this.#matrix(matrix, names)}
      ${this.caption(part, source, hint, sampled)}
      ${opened && this.cell ? this.#examples(opened, matrix, source) : nothing}`;
  }

  #cell(matrix: number[][], names: string[], actual: number, predicted: number) {
    const row = matrix[actual] ?? [];
    const count = row[predicted] ?? 0;
    // Mistakes have a steeper scale, so that the commonest stand out among many right answers.
    // The text stays readable on at most half the colour.
    const ofClass = count / row.reduce((sum, value) => sum + value);
    const steepness = actual === predicted ? 1 : names.length;
    const share = count && 5 + 45 * Math.min(1, ofClass * steepness) ** 0.75;
    const style = `--share:${share}%;--colour:var(--n-${actual === predicted ? "positive" : "negative"})`;
    const text = names.length > 4 ? count : formatCount(count);
    if (count === 0 || !this.source || !isRun(this.source)) {
      return html`<span class="cell ${count ? "" : "muted"}" .style=${style}>${text}</span>`;
    }
    const open = this.cell?.actual === actual && this.cell.predicted === predicted;
    const toggle = () => {
      this.cell = open ? undefined : { actual, predicted };
    };
    return html`<button class="cell" .style=${style} aria-pressed=${open} @click=${toggle}
      aria-label="${text} of ${names[actual]} predicted as ${names[predicted]}">${text}</button>`;
  }

  #matrix(matrix: number[][], names: string[]) {
    const few = names.length <= 4;
    const label = Math.min(96, 14 + 7.5 * Math.max(...names.map((name) => name.length)));
    const sizes = `--widest:${label + 24 + names.length * (few ? 104 : 46)}px;--narrowest:${label + names.length * 26}px;--height:${few ? 124 / names.length + 4 : 29}px;--text:${few ? 16 : 10.5}px`;
    return html`<div class="matrix" part="matrix" .style=${sizes}>
      <span class="axis across" .style=${`padding-left:${label}px`}>Predicted</span><span class="axis down">Actual</span>
      <div class="scroll" role="group" aria-label="Actual classes by predicted classes" tabindex="0"><table>
        <thead><tr><td .style=${`width:${label}px`}></td>${names.map((name) => html`<th scope="col" title=${name}>${name}</th>`)}</tr></thead>
        <tbody>${names.map(
          (name, actual) =>
            html`<tr><th scope="row" title=${name}>${name}</th>${names.map(
              (_, predicted) => html`<td>${this.#cell(matrix, names, actual, predicted)}</td>`,
            )}</tr>`,
        )}</tbody>
      </table></div>
    </div>`;
  }

  #mistakes(matrix: number[][], names: string[]) {
    const commonest = matrix
      .flatMap((row, actual) =>
        row.flatMap((count, predicted) =>
          count > 0 && actual !== predicted ? [{ actual, predicted, count }] : [],
        ),
      )
      .sort((a, b) => b.count - a.count)
      .slice(0, 12);
    if (commonest.length === 0)
      return html`<p class="empty">The network makes no mistakes here.</p>`;
    return html`<div class="scroll"><table class="mistakes" part="matrix">
      <thead><tr><th>Actual</th><th>Most often mistaken for</th><th>Times</th></tr></thead>
      <tbody>${commonest.map(
        ({ actual, predicted }) =>
          html`<tr><td>${names[actual]}</td><td>${names[predicted]}</td><td>${this.#cell(matrix, names, actual, predicted)}</td></tr>`,
      )}</tbody>
    </table></div>`;
  }

  #examples(
    { actual, predicted, examples }: NonNullable<Shown["opened"]>,
    matrix: number[][],
    source: Source,
  ) {
    if (!isRun(source)) return nothing;
    const names = classNames(source);
    const count = matrix[actual]?.[predicted] ?? 0;
    const close = () => {
      this.renderRoot.querySelector<HTMLElement>('.cell[aria-pressed="true"]')?.focus();
      this.cell = undefined;
    };
    return html`<p class="row opened">
        <span role="status"><strong>${names[actual]}</strong> predicted as <strong>${names[predicted]}</strong>
          <span class="note">${count > examples.length ? `the first ${examples.length} of ` : ""}${formatCount(count)}</span></span>
        <button class="quiet" aria-label="Close the examples" @click=${close}>${icon("close")}</button>
      </p>${exampleList(examples, source, true)}`;
  }
}
