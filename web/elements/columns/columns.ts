import { css, html, nothing } from "lit";
import { state } from "lit/decorators.js";
import { formatCell, formatCount, formatNumber, plural } from "../../engine/display/format.ts";
import type { ColumnSummary, RowObject, Signature } from "../../engine/index.ts";
import { define } from "../shared/define.ts";
import { histogram } from "../shared/histogram.ts";
import { NothingToShow } from "../shared/mistakes.ts";
import { needRun, type Settings, type Source, settingsOf } from "../shared/source.ts";
import { spreadOf } from "../shared/spread.ts";
import { View } from "../shared/view.ts";

const mostColumns = 100;
const mostInputs = 6;
const examples = 8;

const encodings: Record<string, string> = {
  standardize: "Standardised",
  raw: "Left as it is",
  binary: "0 or 1",
  oneHot: "One-hot",
  embedding: "Embedded",
  text: "Words, embedded",
};

interface Shown {
  seed: number;
  /** Some training rows: their places in the file, their cells, and their `[row][input]` inputs. */
  indexes: Uint32Array;
  rows: RowObject[];
  inputs?: Float32Array;
}

function encodingOf(column: string, { columns = {} }: Settings): string {
  const setting = columns[column];
  const { encode = "", base } =
    typeof setting === "string" ? { encode: setting, base: undefined } : (setting ?? {});
  return `${encodings[encode] ?? encode}${base !== undefined && encode === "oneHot" ? `; ${base} is all zeros` : ""}`;
}

/** Each encoded input's column: the one with the longest name that the input's name starts with. */
function owners({ inputNames, columns }: Signature): (string | undefined)[] {
  const names = columns.map(({ name }) => name).sort((a, b) => b.length - a.length);
  return inputNames.map((input) =>
    names.find((name) => input.startsWith(name) && /^($|[ =:])/.test(input.slice(name.length))),
  );
}

/**
 * A table's raw columns, what the recipe does with each, and one row before and after encoding.
 *
 * @tag netling-columns
 * @csspart table - The list of columns.
 */
@define("netling-columns")
export class Columns extends View<Shown> {
  static override styles = [
    View.styles,
    css`
      .list { container-type: inline-size; font-size: 13px; }
      .line { display: grid; grid-template-columns: 1.3fr 72px 1fr 1.3fr 1.6fr; align-items: center; gap: 0 16px; padding: 5px 0; border-top: 1px solid var(--n-border); }
      .line > * { min-width: 0; overflow-wrap: anywhere; }
      .line.top { border: 0; color: var(--n-muted); font-size: 12.5px; }
      .line b { font-weight: 600; }
      .line .note { display: block; font-size: 11.5px; line-height: 1.2; }
      .unused { color: var(--n-muted); }
      .unused b { font-weight: 400; }
      .unused .histogram { fill: var(--n-muted); opacity: 0.35; }
      .wide { grid-column: span 2; }
      .inputs { display: flex; flex-wrap: wrap; gap: 3px; }
      .input { padding: 1px 7px; border-radius: 5px; background: color-mix(in srgb, var(--n-accent) 11%, var(--n-background)); font-variant-numeric: tabular-nums; }
      .input small { color: var(--n-muted); font-size: 11.5px; }
      @container (max-width: 560px) {
        .line { grid-template-columns: 1fr 1fr; gap: 2px 12px; }
        .line > :nth-child(2) { display: none; }
        .line > :nth-child(3), .line > :nth-child(5) { justify-content: end; text-align: right; }
      }
    `,
  ];

  @state() private example = 0;

  protected readonly defaultHeading = "From columns to inputs";
  #known?: Shown;

  protected override sourceReplaced(): void {
    super.sourceReplaced();
    this.#known = undefined;
  }

  protected async request(source: Source): Promise<Shown> {
    const run = needRun(source);
    if (run.data.kind !== "table") throw new NothingToShow("This view needs a table.");
    if (run.signature.inputShape.length > 1) {
      throw new NothingToShow("This network reads one column, a character at a time.");
    }
    const { seed } = settingsOf(run);
    if (this.#known?.seed === seed) return this.#known;
    const { rows: indexes, inputs } = await run.outcomes("train", {
      limit: examples,
      inputs: true,
    });
    const known = { seed, indexes, inputs, rows: await run.data.read(indexes) };
    if (run === this.source) this.#known = known;
    return known;
  }

  protected override tools() {
    return this.shown ? html`<button @click=${() => this.example++}>Another row</button>` : nothing;
  }

  protected content({ rows, indexes, inputs: encoded }: Shown, source: Source) {
    const { data } = needRun(source);
    const { targets, inputNames, columns } = source.signature;
    const at = this.example % rows.length;
    const owner = owners(source.signature);
    const inputsOf = (column?: string) => {
      const inputs = inputNames
        .map((name, index) => ({ name, value: encoded?.[at * inputNames.length + index] }))
        .filter((_, index) => owner[index] === column)
        .map(({ name, value }) => ({
          name: name.slice(column?.length).replace(/^[ =:]+/, ""),
          value,
        }));
      // Of a long one-hot list, the input that is on matters most.
      const shown =
        inputs.length > mostInputs
          ? inputs.filter(({ value }) => value !== 0).slice(0, mostInputs)
          : inputs;
      const others = inputs.filter((input) => !shown.includes(input));
      const width = columns.find(({ name }) => name === column)?.width;
      return html`<span role="cell" class="inputs">
        ${shown.map(({ name, value }) => html`<span class="input">${name ? html`<small>${name}</small> ` : nothing}${formatNumber(value)}</span>`)}
        ${others.length ? html`<span class="muted" title=${others.map(({ name }) => name).join(", ")}>and ${formatCount(others.length)} more</span>` : nothing}
        ${width ? html`<span class="muted">and ${plural(width, "learned number")}</span>` : nothing}</span>`;
    };
    const line = (summary: ColumnSummary) => {
      const { name, type, reason, missing, histogram: bins, top } = summary;
      const used = columns.find((column) => column.name === name);
      const isTarget = targets.includes(name);
      const use = isTarget
        ? html`<span role="cell" class="wide"><b>The answer to learn</b></span>`
        : used
          ? html`<span role="cell">${encodingOf(name, settingsOf(source))}</span>${inputsOf(name)}`
          : html`<span role="cell" class="wide">Left out${reason ? `: ${reason}` : ""}</span>`;
      return html`<div role="row" class="line ${used || isTarget ? "" : "unused"}">
        <span role="rowheader"><b>${name}</b><span class="note">${used?.type ?? type}${missing ? `, ${formatCount(missing)} missing` : ""}</span></span>
        <span role="cell" title=${spreadOf(summary)}>${histogram(bins ?? top?.map(({ count }) => count) ?? [])}</span>
        <span role="cell">${formatCell(rows[at]?.[name])}</span>${use}
      </div>`;
    };
    const derived = html`<div role="row" class="line"><b role="rowheader">Derived</b><span role="cell"></span><span role="cell"></span>
      <span role="cell">From the columns above</span>${inputsOf(undefined)}</div>`;
    const headings = [
      "Column",
      "Spread",
      `Row ${formatCount((indexes[at] ?? 0) + 1)}`,
      "Encoding",
      "The network gets",
    ];
    const cut = data.columns.length > mostColumns ? ` The first ${mostColumns} are listed.` : "";
    return html`<div class="list" part="table" role="table" aria-label="Columns">
        <div role="row" class="line top">${headings.map((heading) => html`<span role="columnheader">${heading}</span>`)}</div>
        ${data.columns.slice(0, mostColumns).map(line)}
        ${owner.includes(undefined) ? derived : nothing}
      </div>
      <p class="note">${plural(data.rows, "row")}${data.generated ? " of generated data" : ""}.
        ${plural(data.columns.length, "column")} become ${plural(inputNames.length, "input")}.${cut}</p>`;
  }
}
