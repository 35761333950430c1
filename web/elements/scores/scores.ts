import { css, html, nothing } from "lit";
import { property } from "lit/decorators.js";
import {
  formatCount,
  formatNumber,
  formatPercent,
  formatScore,
} from "../../engine/display/format.ts";
import { leadingMeasures, measures } from "../../engine/display/measures.ts";
import type { Part, Scores } from "../../engine/index.ts";
import { define } from "../shared/define.ts";
import { choices } from "../shared/mistakes.ts";
import { ResultsView, requestScores } from "../shared/results.ts";
import { classNames, headlineOf, type Source } from "../shared/source.ts";
import { figure } from "../shared/widgets.ts";

interface Shown {
  scores: Scores;
}

/**
 * The main scores, beside those of always guessing and, in a forecast, of repeating the last season,
 * and the scores of each class or target. A language model stands beside counting.
 *
 * @tag netling-scores
 * @csspart summary - The main scores.
 * @csspart classes - The table.
 */
@define("netling-scores")
export class ScoresView extends ResultsView<Shown> {
  static override styles = [
    ResultsView.styles,
    css`
      .summary { display: flex; flex-wrap: wrap; gap: 10px 28px; }
      .scroll { max-height: 400px; font-size: 13px; }
      th, td { padding: 4px 6px; }
      tr > :first-child { padding-left: 0; white-space: normal; overflow-wrap: anywhere; }
      tr > :last-child { padding-right: 0; }
      tfoot tr > * { border-top: 1px solid var(--n-border); border-bottom: 0; color: var(--n-muted); }
    `,
  ];

  /** `summary`, `classes` or both. */
  @property() show = "summary classes";

  protected readonly defaultHeading = "Scores";

  protected async requestPart(source: Source, part: Part) {
    return { scores: await requestScores(source, part) };
  }

  protected content({ scores, part }: Shown & { part: Part }, source: Source) {
    const shown = choices("show", this.show, ["summary", "classes"]);
    const names = classNames(source);
    const unused = names.filter((_, column) => scores.confusion?.every((row) => row[column] === 0));
    const never =
      unused.length > 0 ? `The network never answers ${unused.slice(0, 10).join(", ")}.` : "";
    return html`${shown.includes("summary") ? summary(scores, headlineOf(source)) : nothing}
      ${shown.includes("classes") ? (classTable(scores, names) ?? countingTable(scores) ?? targetTable(scores)) : nothing}
      ${this.caption(part, source, never, scores.sampled)}`;
  }
}

function summary(scores: Scores, headline: string) {
  const baseline: Partial<Scores> = scores.baseline ?? {};
  const repeated: Partial<Scores> = scores.lastSeason ?? {};
  return html`<div class="summary" part="summary">${leadingMeasures(scores, headline).map((key) => {
    const { name, format } = measures[key];
    const guess = key === "auc" ? 0.5 : baseline[key];
    const beside = [
      key === "perplexity" && "as unsure as among this many characters",
      key === "accuracy" && scores.counting && "of next characters guessed right",
      guess !== undefined && `guessing: ${format(guess)}`,
      repeated[key] !== undefined &&
        `repeating last ${scores.lastSeason?.season}: ${format(repeated[key])}`,
    ];
    return figure(name, format(scores[key]), ...beside.filter(Boolean));
  })}</div>`;
}

function table(headings: string[], rows: string[][], footer?: string[]) {
  const line = ([name, ...cells]: string[]) =>
    html`<tr><th scope="row">${name}</th>${cells.map((cell) => html`<td class="number">${cell}</td>`)}</tr>`;
  return html`<div class="scroll" part="classes" role="group" aria-label="Scores by ${headings[0]?.toLowerCase()}" tabindex="0"><table>
    <thead><tr>${headings.map((heading, index) => html`<th class=${index ? "number" : ""}>${heading}</th>`)}</tr></thead>
    <tbody>${rows.map(line)}</tbody>${footer ? html`<tfoot>${line(footer)}</tfoot>` : nothing}
  </table></div>`;
}

function classTable({ classes, macro, micro }: Scores, names: string[]) {
  if (!classes) return undefined;
  const cells = ({ precision, recall, f1 }: NonNullable<Scores["macro"]>) => [
    formatPercent(precision),
    formatPercent(recall),
    formatScore(f1),
  ];
  const rows = classes.map((scores, index) => [
    names[index] ?? scores.label,
    ...cells(scores),
    formatCount(scores.support),
  ]);
  return table(
    [micro ? "Label" : "Class", "Precision", "Recall", "F1", "Rows"],
    rows,
    macro && ["Mean", ...cells(macro), ""],
  );
}

/** A language model beside what counting alone achieves on the same text. */
function countingTable({ counting, loss, perplexity }: Scores) {
  if (!counting) return undefined;
  const row = (name: string, of: { loss: number; perplexity?: number }) => [
    name,
    formatScore(of.loss, 2),
    measures.perplexity.format(of.perplexity),
  ];
  const rows = [
    row("Counting characters", counting.characters),
    row("Counting pairs", counting.pairs),
    row("This network", { loss, perplexity }),
  ];
  return table(["Method", "Loss", "Perplexity"], rows);
}

function targetTable({ targets = {} }: Scores) {
  const rows = Object.entries(targets).map(([name, { r2, rmse, mae }]) => [
    name,
    formatScore(r2),
    formatNumber(rmse),
    formatNumber(mae),
  ]);
  return rows.length > 1 ? table(["Target", "R²", "RMSE", "MAE"], rows) : nothing;
}
