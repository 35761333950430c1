import { css, html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { formatDate, formatNumber, formatPercent } from "../../engine/display/format.ts";
import { rangeAround } from "../../engine/display/ticks.ts";
import type { Dependence, DependenceCurve, InputColumn } from "../../engine/index.ts";
import { define } from "../shared/define.ts";
import { followedColumns } from "../shared/explainer.ts";
import { choice, NothingToShow } from "../shared/mistakes.ts";
import { along, plot, plotStyles } from "../shared/plot.ts";
import { classNames, isRun, type Source } from "../shared/source.ts";
import { View } from "../shared/view.ts";
import { menu } from "../shared/widgets.ts";

interface Shown extends Dependence {
  column: InputColumn;
}

type Format = (value?: number) => string;

/** The positive class of two, the first target, or else the class that the column moves most. */
function usualAnswer({ answers }: Dependence, { signature: { task } }: Source): number {
  if (task === "regression") return 0;
  if (task === "classification" && answers.length === 2) return 1;
  const spans = answers.map(({ mean }) => Math.max(...mean) - Math.min(...mean));
  return spans.indexOf(Math.max(...spans));
}

function curvePlot(
  { column, values = [] }: Shown,
  curve: DependenceCurve,
  name: string,
  format: Format,
) {
  const { mean, low, high } = curve;
  const isDate = column.type === "date";
  const first = values[0] ?? 0;
  const xs = isDate ? values.map((days) => days - first) : values;
  const label = isDate ? `${column.name}, in days from ${formatDate(first)}` : column.name;
  const x = { label, ...rangeAround(xs, 0) };
  const y = { label: name, ...rangeAround([...low, ...high]) };
  const points = (ys: number[]) =>
    ys.map((value, at) => `${along(x, xs[at] ?? 0)} ${1 - along(y, value)}`);
  const at = (index: number) =>
    `${format(mean.at(index))} at ${(isDate ? formatDate : formatNumber)(values.at(index) ?? 0)}`;
  const description = `${name} along ${column.name}: ${[0, values.length >> 1, -1].map(at).join(", ")}.`;
  return plot(
    x,
    y,
    html`<svg viewBox="0 0 1 1" preserveAspectRatio="none" role="img" aria-label=${description}>
      <path class="band" d="M${[...points(low), ...points(high).reverse()].join("L")}z"></path>
      <path class="curve" d="M${points(mean).join("L")}"></path>
    </svg>`,
  );
}

function categoryTable(
  { categories = [] }: Shown,
  curve: DependenceCurve,
  name: string,
  format: Format,
) {
  const { mean, low, high } = curve;
  const range = rangeAround([...low, ...high, ...mean]);
  const place = (value = 0) => 100 * along(range, value);
  const order = [...categories.keys()].sort((a, b) => (mean[b] ?? 0) - (mean[a] ?? 0));
  return html`<table part="categories"><caption class="note">${name}</caption><tbody>${order.map(
    (at) => html`<tr>
      <th scope="row" title=${categories[at] ?? ""}>${categories[at]}</th>
      <td class="track" aria-hidden="true">
        <span .style=${`left:${place(low[at])}%;right:${100 - place(high[at])}%`}></span>
        <i .style=${`left:${place(mean[at])}%`}></i>
      </td>
      <td class="number">${format(mean[at])}</td>
    </tr>`,
  )}</tbody></table>`;
}

/**
 * How the answer changes along one column, while the others stay as they are.
 *
 * @tag netling-dependence
 * @csspart plot - The plot and its axes, for a number or a date.
 * @csspart categories - The table, for a category.
 * @cssprop --netling-plot-size - The plot's greatest width.
 */
@define("netling-dependence")
export class DependenceView extends View<Shown> {
  static override styles = [
    View.styles,
    plotStyles,
    css`
      .plot { max-width: var(--netling-plot-size, 440px); }
      .area { aspect-ratio: 4 / 3; }
      .row .field { flex: 1 1 120px; }
      .band { fill: var(--n-accent); opacity: 0.15; }
      .curve { fill: none; stroke: var(--n-accent); stroke-width: 2; stroke-linejoin: round; }
      table { table-layout: fixed; font-size: 13px; }
      caption { text-align: left; }
      th, td { height: 24px; padding: 0; border: 0; }
      th { width: 32%; overflow: hidden; font-weight: 400; text-overflow: ellipsis; }
      .number { width: 5.5em; }
      .track { position: relative; }
      .track > * { position: absolute; background: var(--n-accent); forced-color-adjust: none; }
      .track span { inset-block: 7px; border-radius: 2px; opacity: 0.2; }
      .track i { inset-block: 4px; width: 3px; translate: -50%; }
    `,
  ];

  /** The column to start with. By default the first that is no text. */
  @property() column?: string;

  @state() private chosenColumn?: string;
  @state() private chosenAnswer?: string;

  protected readonly defaultHeading = "Along one column";
  protected override readonly rest = { fullSpeed: 2500, paced: 250 };
  protected override readonly requestInputs = ["column", "chosenColumn"];

  protected async request(source: Source): Promise<Shown> {
    const columns = followedColumns(source);
    if (!columns[0])
      throw new NothingToShow("This view needs a table with numbers, dates or categories.");
    const names = columns.map(({ name }) => name);
    const given = this.column && choice("column", this.column, names);
    if (isRun(source) && source.progress.step === 0)
      throw new NothingToShow("Train the network to see this.");
    const named = (wanted?: string) => columns.find(({ name }) => name === wanted);
    const column = named(this.chosenColumn) ?? named(given) ?? columns[0];
    return { ...(await source.dependence(column.name)), column };
  }

  protected content(shown: Shown, source: Source) {
    const isNumber = source.signature.task === "regression";
    const names = isNumber ? source.signature.targets : classNames(source);
    const chosen = names.indexOf(this.chosenAnswer ?? "");
    const index = chosen < 0 ? usualAnswer(shown, source) : chosen;
    const answer = names[index] ?? "";
    const hasChoice = names.length > (source.signature.task === "classification" ? 2 : 1);
    const columns = followedColumns(source).map(({ name }) => name);
    const draw = shown.categories ? categoryTable : curvePlot;
    return html`<div class="row">
        ${menu("Column", columns, shown.column.name, (name) => {
          this.chosenColumn = name;
        })}
        ${
          hasChoice
            ? menu(isNumber ? "Target" : "Probability of", names, answer, (name) => {
                this.chosenAnswer = name;
              })
            : nothing
        }
      </div>
      ${draw(shown, shown.answers[index] as DependenceCurve, isNumber ? `Predicted ${answer}` : `Probability of ${answer}`, isNumber ? (value) => formatNumber(value) : formatPercent)}
      <p class="note">The mean answer for rows like the training rows, as only this column changes. Eight in ten lie in the band.</p>`;
  }
}
