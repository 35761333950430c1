import { css, html, LitElement, nothing, type PropertyValues } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { formatCount } from "../../../engine/display/format.ts";
import type { ColumnSummary, Data, RowObject } from "../../../engine/index.ts";
import { pageStyles } from "../../shared/styles.ts";

const rowHeight = 30;
const visibleRows = 10;
/** Browsers cannot lay out anything much taller, so a longer table scrolls several rows to a pixel's worth. */
const tallest = 8_000_000;
/** Rows fetched on each side of those in view, so that ordinary scrolling never waits. */
const margin = 40;

/** A table of any length. Only the rows in view exist in the page. */
@customElement("studio-rows")
export class Rows extends LitElement {
  static override styles = [
    pageStyles,
    css`
      .scroll { border: 1px solid var(--n-border); border-radius: var(--n-radius); overflow-anchor: none; }
      table { position: sticky; top: 0; table-layout: fixed; font-size: 13px; }
      th, td { height: ${rowHeight}px; padding: 0 10px; overflow: hidden; text-overflow: ellipsis; }
      tbody tr:last-child > * { border-bottom: 1px solid var(--n-border); }
      thead th { background: var(--n-surface); }
      tbody th { color: var(--n-muted); font-weight: 400; }
    `,
  ];

  @property({ attribute: false }) data!: Data;
  @property({ attribute: false }) columns: ColumnSummary[] = [];
  @state() private first = 0;
  @state() private held: { from: number; rows: RowObject[] } = { from: 0, rows: [] };
  #fetching = false;

  get #count() {
    return Math.min(visibleRows, this.data.rows);
  }

  protected override willUpdate(changed: PropertyValues) {
    if (changed.has("data")) {
      this.held = { from: 0, rows: [] };
      this.first = Math.min(this.first, this.data.rows - this.#count);
    }
    void this.#fetch();
  }

  /** One request at a time. Its answer draws the table again, which asks for any newer position. */
  async #fetch() {
    const { data, first, held } = this;
    const end = Math.min(data.rows, first + this.#count + margin / 4);
    const covered =
      held.from <= Math.max(0, first - margin / 4) && end <= held.from + held.rows.length;
    if (covered || this.#fetching) return;
    this.#fetching = true;
    const from = Math.max(0, first - margin);
    const length = Math.min(data.rows, first + this.#count + margin) - from;
    const rows = await data
      .read(Array.from({ length }, (_, index) => from + index))
      .catch(() => undefined);
    this.#fetching = false;
    if (data !== this.data) this.requestUpdate();
    else if (rows) this.held = { from, rows };
  }

  #scrolled({ target }: Event) {
    const { scrollTop, scrollHeight, clientHeight } = target as HTMLElement;
    const share = Math.min(1, Math.max(0, scrollTop / Math.max(1, scrollHeight - clientHeight)));
    this.first = Math.round(share * (this.data.rows - this.#count));
  }

  #row(index: number) {
    const row = this.held.rows[index - this.held.from];
    return html`<tr aria-rowindex=${index + 2}>
      <th class="number" scope="row">${formatCount(index + 1)}</th>
      ${this.columns.map(({ name, type }) => {
        const value = row?.[name];
        return html`<td class="${type === "number" ? "number" : ""} ${value === null ? "muted" : ""}" title=${value ?? nothing}>${value === null ? "missing" : value}</td>`;
      })}
    </tr>`;
  }

  override render() {
    const { data, columns } = this;
    const height = (this.#count + 1) * rowHeight;
    const travel = Math.min(tallest, (data.rows - this.#count) * rowHeight);
    const widths = columns.map(({ name, type }) =>
      Math.min(220, Math.max(type === "text" ? 170 : 104, name.length * 7.5 + 22)),
    );
    const numbers = formatCount(data.rows).length * 8 + 30;
    // Texts share whatever the table has beyond this.
    const width = widths.reduce((sum, each) => sum + each, numbers);
    return html`<div class="scroll" tabindex="0" role="region" aria-label="Rows"
      .style=${`max-height:${height + 18}px`} @scroll=${this.#scrolled}>
      <div .style=${`height:${height + travel}px;min-width:${width}px`}>
        <table aria-rowcount=${data.rows + 1}>
          <thead><tr aria-rowindex="1">
            <th class="number" .style=${`width:${numbers}px`}>Row</th>
            ${columns.map(
              ({ name, type }, index) =>
                html`<th class=${type === "number" ? "number" : ""} title=${name} .style=${type === "text" ? "" : `width:${widths[index]}px`}>${name}</th>`,
            )}
          </tr></thead>
          <tbody>${Array.from({ length: this.#count }, (_, offset) => this.#row(this.first + offset))}</tbody>
        </table>
      </div>
    </div>`;
  }
}
