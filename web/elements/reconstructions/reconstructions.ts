import { css, html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { formatCount, formatNumber } from "../../engine/display/format.ts";
import type { Part, Reconstruction, ShownRow } from "../../engine/index.ts";
import { define } from "../shared/define.ts";
import { numberFrom } from "../shared/mistakes.ts";
import { cellText, rebuiltPicture } from "../shared/rebuilt.ts";
import { needTask, ResultsView } from "../shared/results.ts";
import { needRun, type Source } from "../shared/source.ts";
import { segmented } from "../shared/widgets.ts";

const mostShown = 200;
const mostColumns = 30;
/** The oddest are sought among at most this many rows, which the page can sort at once. */
const mostSearched = 20_000;

function gallery(examples: ShownRow[], source: Source) {
  return html`<ul class="pairs" part="examples">${examples.map(
    ({ row, input, noisy, reconstruction, error }) => {
      const draw = (pixels: Reconstruction | undefined, label: string) =>
        pixels instanceof Float32Array
          ? rebuiltPicture(pixels, source, label, input as Float32Array)
          : nothing;
      return html`<li>
        ${draw(input, `Picture ${formatCount(row + 1)}`)}${draw(noisy, "The same with noise")}
        ${draw(reconstruction, "Its reconstruction")}
        <span>${formatNumber(error, 2)}</span>
      </li>`;
    },
  )}</ul>`;
}

function table(examples: ShownRow[], { signature }: Source, marksOddest: boolean) {
  // A wide table shows first the columns that stand out.
  const oddest = new Set(examples.map((example) => example.oddest));
  const columns = signature.columns
    .toSorted((a, b) => Number(oddest.has(b.name)) - Number(oddest.has(a.name)))
    .slice(0, mostColumns);
  const shown = signature.columns.filter((column) => columns.includes(column));
  const cells = (row: Reconstruction, marked?: string) =>
    shown.map((column) => {
      const text = cellText(row, column);
      return html`<td class=${column.categories ? "" : "number"}>${marksOddest && column.name === marked ? html`<mark>${text}</mark>` : text}</td>`;
    });
  const line = (name: string, row?: Reconstruction, marked?: string) =>
    row && html`<tr class="muted"><th scope="row">${name}</th><td></td>${cells(row, marked)}</tr>`;
  return html`<div class="scroll" part="examples" role="group" aria-label="Rows and their reconstructions" tabindex="0"><table>
    <thead><tr><th>Row</th><th class="number">Error</th>
      ${shown.map(({ name, categories }) => html`<th class=${categories ? "" : "number"}>${name}</th>`)}</tr></thead>
    ${examples.map(
      ({ row, input, noisy, reconstruction, error, oddest }) => html`<tbody>
        <tr><th scope="row">${formatCount(row + 1)}</th><td class="number"><b>${formatNumber(error, 2)}</b></td>${cells(input, oddest)}</tr>
        ${line("with noise", noisy)}${line("rebuilt", reconstruction, oddest)}
      </tbody>`,
    )}
  </table></div>`;
}

/**
 * Pictures or rows beside what an autoencoder makes of them, each with its error.
 *
 * @tag netling-reconstructions
 * @csspart examples - The gallery or table.
 */
@define("netling-reconstructions")
export class Reconstructions extends ResultsView<{ examples: ShownRow[] }> {
  static override styles = [
    ResultsView.styles,
    css`
      .pairs { display: grid; grid-template-columns: repeat(auto-fit, minmax(54px, 1fr)); gap: 10px 8px; margin: 0; padding: 0; }
      .pairs li { display: grid; gap: 2px; min-width: 0; max-width: 112px; color: var(--n-muted); font-size: 12px; text-align: center; }
      .scroll { max-height: 420px; font-size: 13px; }
      thead th { position: sticky; top: 0; background: var(--n-background); }
      tbody tr:not(:last-child) > * { padding-bottom: 0; border-bottom: 0; }
      tbody tr:not(:first-child) > * { padding-top: 0; font-weight: 400; }
      td { max-width: 20em; overflow: hidden; text-overflow: ellipsis; }
      mark { background: none; color: var(--n-danger); font-weight: 600; }
    `,
  ];

  /** How many to show. By default 10 pictures or 6 rows. */
  @property() count?: string | number;
  /** Starts with the rows that have the largest errors, in place of an even sample. */
  @property({ type: Boolean }) oddest = false;

  @state() private chosen?: boolean;

  protected readonly defaultHeading = "Reconstructions";
  protected override readonly requestInputs = ["rows", "chosenPart", "count", "oddest", "chosen"];
  protected override readonly rest = { fullSpeed: 500, paced: 250 };

  get #showsOddest(): boolean {
    return this.chosen ?? this.oddest;
  }

  protected override check(source: Source): void {
    needTask(needRun(source), "reconstruction");
  }

  protected override foreseenCost(): number {
    return this.#showsOddest ? super.foreseenCost() : 0;
  }

  protected async requestPart(source: Source, part: Part) {
    const run = needRun(source);
    const wanted = numberFrom("count", this.count ?? (run.signature.columns.length ? 6 : 10), 1);
    const count = Math.min(mostShown, Math.floor(wanted));
    const limit = this.#showsOddest ? mostSearched : count;
    const { rows, predicted: errors } = await run.outcomes(part, { limit });
    const places = [...rows.keys()];
    if (this.#showsOddest) places.sort((a, b) => (errors[b] ?? 0) - (errors[a] ?? 0));
    const picked = places.slice(0, count).map((at) => rows[at] ?? 0);
    return { examples: await run.reconstructions(part, picked) };
  }

  protected override tools() {
    if (!this.shown) return nothing;
    const options = [
      [false, "Sample"],
      [true, "Oddest"],
    ] as const;
    const choose = (oddest: boolean) => {
      this.chosen = oddest;
    };
    return html`${segmented("Examples", options, this.#showsOddest, choose)}${super.tools()}`;
  }

  protected content({ examples, part }: { examples: ShownRow[]; part: Part }, source: Source) {
    const isTable = source.signature.columns.length > 0;
    const seen = this.#showsOddest ? mostSearched : examples.length;
    const noise = examples[0]?.noisy ? "the same with noise, " : "";
    const marks = this.#showsOddest ? "The column that differs most is marked." : "";
    const key = isTable
      ? marks
      : `From the top: the picture, ${noise}its reconstruction, and the error.`;
    return html`${isTable ? table(examples, source, this.#showsOddest) : gallery(examples, source)}
      ${this.caption(part, source, key, seen < needRun(source).rows[part] ? seen : undefined)}`;
  }
}
