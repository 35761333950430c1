import { css, html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { amountOf } from "../../../elements/shared/source.ts";
import { segmented } from "../../../elements/shared/widgets.ts";
import { formatCount, formatNumber, plural } from "../../../engine/display/format.ts";
import type { ColumnSummary, Data, Plan } from "../../../engine/index.ts";
import "../../shared/base.ts";
import { effortMenu } from "../../shared/effort.ts";
import { BenchElement } from "../../shared/element.ts";
import { icon } from "../../shared/icons.ts";
import { inputSwitches } from "../../shared/inputs.ts";
import { generation } from "../../shared/menus.ts";
import { type Choice, heading, iconButton, menu, notesCard, refusal } from "../../shared/parts.ts";
import { readingFields } from "../../shared/reading.ts";
import { settingStyles } from "../../shared/setting.ts";
import { pageStyles } from "../../shared/styles.ts";
import { arePhotos, statedBase } from "../../state/base.ts";
import { isAboutReading } from "../../state/faults.ts";
import { suits } from "../../state/load.ts";
import type { Path } from "../../state/recipe.ts";
import "./augmentation.ts";
import "./columns.ts";
import { collectButton, scalingCard } from "./pictures.ts";
import "./rows.ts";
import { setTargets, splitCard, targetCard, targetStyles } from "./target.ts";
import { textCards, textStyles, writingCards } from "./text.ts";
import "./thumbnails.ts";

/** A wide table is shown this many columns at a time. */
const pageWidth = 30;
const shownInputs = 100;

const forms = [
  ["read", "As read"],
  ["encoded", "As the network sees them"],
] as const;

/** The data, what to predict, and what becomes of each column. */
@customElement("studio-data")
export class DataStep extends BenchElement {
  static override styles = [
    pageStyles,
    settingStyles,
    targetStyles,
    textStyles,
    css`
      .ask { border-color: var(--n-accent); box-shadow: 0 0 0 3px var(--tint); }
      .ask h3 { font-size: 16px; }
      .ask .chip { max-width: 240px; min-height: 34px; padding: 0 14px; font-size: 14px; }
      .ask .chip:hover { border-color: var(--n-accent); background: var(--tint); }
      .encoded { border: 1px solid var(--n-border); border-radius: var(--n-radius); font-size: 13px; }
      .encoded th { background: var(--n-surface); }
      .fields button { align-self: end; }
    `,
  ];

  @state() private page = 0;
  @state() private form: "read" | "encoded" = "read";

  protected override willUpdate() {
    if (this.page * pageWidth >= (this.bench.data?.columns.length ?? 0)) this.page = 0;
  }

  override reveal([key, sought]: Path) {
    const at = this.bench.data?.columns.findIndex(({ name }) => name === sought) ?? -1;
    if (key === "columns" && at >= 0) this.page = Math.floor(at / pageWidth);
  }

  #ask(columns: ColumnSummary[]) {
    const used = columns.filter((column) => column.used);
    const names = (used.length ? used : columns).map(({ name }) => name);
    const choices = ["", ...names].map(
      (name): Choice<string> => [name, name || "Choose a column…"],
    );
    return html`<section class="card stack ask">
      <h3>Which column should it predict?</h3>
      <div class="row">
        ${
          names.length > pageWidth
            ? menu(choices, "", (name) => this.#answer(name), { label: "Target" })
            : names.map(
                (name) =>
                  html`<button class="chip" @click=${() => this.#answer(name)}><span class="clip" title=${name}>${name}</span></button>`,
              )
        }
      </div>
      <p class="row note">Or none, to find the odd rows and map the others:
        <button @click=${() => this.#answer()}>Rebuild each row</button></p>
    </section>`;
  }

  async #answer(name?: string) {
    await (name === undefined
      ? setTargets(this.studio, [], "reconstruction")
      : setTargets(this.studio, [name]));
    await this.updateComplete;
    this.renderRoot.querySelector<HTMLElement>(".primary")?.focus();
  }

  #pager(total: number) {
    if (total <= pageWidth) return nothing;
    const from = this.page * pageWidth;
    const turn = (by: number) => () => {
      this.page += by;
    };
    return html`<div class="row note">
      ${iconButton("back", "Earlier columns", turn(-1), from === 0)}
      ${formatCount(from + 1)} to ${formatCount(Math.min(total, from + pageWidth))} of ${formatCount(total)}
      ${iconButton("next", "Later columns", turn(1), from + pageWidth >= total)}
    </div>`;
  }

  #encoded({ inputNames, encoded }: Plan) {
    return html`<div class="scroll encoded" tabindex="0" role="region" aria-label="Encoded rows"><table>
        <thead><tr>${inputNames.slice(0, shownInputs).map((name) => html`<th class="number">${name}</th>`)}</tr></thead>
        <tbody>
          ${encoded.map((row) => html`<tr>${row.slice(0, shownInputs).map((value) => html`<td class="number">${formatNumber(value)}</td>`)}</tr>`)}
        </tbody>
      </table></div>
      <p class="note">
        The first training rows, as ${plural(inputNames.length, "input")}.
        ${inputNames.length > shownInputs ? `The first ${shownInputs} are shown.` : nothing}
      </p>`;
  }

  #table(data: Data, columns: ColumnSummary[]) {
    const { studio, bench } = this;
    const choose = (form: "read" | "encoded") => {
      this.form = form;
    };
    return html`<section class="card stack">
        <div class="spread"><h3 id="columns" tabindex="-1">Columns</h3>${inputSwitches(bench)}${this.#pager(data.columns.length)}</div>
        <studio-columns .studio=${studio} .columns=${columns}></studio-columns>
      </section>
      <section class="card stack">
        <div class="spread"><h3>Rows</h3>${bench.plan?.inputNames.length ? segmented("Form of the rows", forms, this.form, choose) : nothing}</div>
        ${
          this.form === "encoded" && bench.plan?.inputNames.length
            ? this.#encoded(bench.plan)
            : html`<studio-rows .data=${data} .columns=${columns}></studio-rows>`
        }
      </section>`;
  }

  #split(ambiguous: boolean) {
    const { studio, bench } = this;
    if (bench.writes) return writingCards(studio, bench);
    return bench.plan || (bench.fault && !ambiguous) ? splitCard(studio, bench) : nothing;
  }

  /** How the data is read from its file, or made up. */
  #origin(data: Data) {
    const { studio, bench } = this;
    const { source } = bench.project;
    if (source.kind === "files" && (data.kind === "table" || data.text)) {
      return html`<section class="card stack">
        <div><h3>How the file is read</h3><p class="note">Change these if the ${data.text ? "text looks" : "rows look"} wrong.</p></div>
        ${readingFields(source.read, (change) => studio.reread(change), data)}
      </section>`;
    }
    if (source.kind !== "preset" || !data.generated) return scalingCard(studio, bench);
    const again = () => studio.regenerate({ seed: (source.generation.seed ?? 1) + 1 });
    return html`<section class="card stack">
      <div><h3>How the rows are made</h3><p class="note">They are generated, and describe nothing real.</p></div>
      <div class="fields">${generation(studio, bench)}<button @click=${again}>${icon("reseed")}New rows</button></div>
    </section>`;
  }

  override render() {
    const { studio, bench } = this;
    const { data, plan, preset, fault } = bench;
    if (!data) return nothing;
    const all = plan?.columns.length ? plan.columns : data.columns;
    const columns = all.slice(this.page * pageWidth, (this.page + 1) * pageWidth);
    const notes = [...new Set([...data.notes, ...(plan?.notes ?? [])])];
    // Read another way, a file may have lost its target. The recipe waits until another is chosen.
    const lost = data.kind === "table" && !plan && !suits({ target: bench.chosen.target }, data);
    const ambiguous = isAboutReading(fault);
    const size =
      data.kind === "table"
        ? `${plural(data.rows, "row")} and ${plural(all.length, "column")}.`
        : `${amountOf(data)}${data.shape ? ` of ${data.shape.join(" × ")}` : ""}.`;

    return html`<div class="stack">
      ${heading(
        "Look at the data",
        `${size} ${preset?.credit ?? preset?.description ?? ""}`,
        bench.needsTarget
          ? nothing
          : html`<a class="button" href="#network">See the network</a>
              ${effortMenu(studio, bench)}
              <button class="primary" ?disabled=${Boolean(fault)} @click=${() => studio.train()}>${icon("play")}Train</button>`,
      )}
      ${refusal(bench)}
      ${!bench.from && ((arePhotos(data) && !bench.rebuilds) || statedBase(bench.chosen)) ? html`<studio-base .studio=${studio}></studio-base>` : nothing}
      ${ambiguous ? this.#origin(data) : nothing}
      ${
        bench.needsTarget || lost
          ? this.#ask(all)
          : html`<div class="pair">${data.text ? nothing : targetCard(studio, bench)}${this.#split(ambiguous)}</div>`
      }
      ${notesCard(notes.filter((note) => note !== fault?.message))}
      ${data.kind === "table" ? this.#table(data, columns) : nothing}
      ${data.text ? textCards(data.text) : nothing}
      ${data.kind === "images" ? html`<section class="card stack"><div class="spread"><h3>Images by class</h3>${collectButton(studio, bench)}</div><studio-thumbnails .data=${data}></studio-thumbnails></section>` : nothing}
      ${data.kind === "images" && plan?.inputShape.length === 3 && !bench.rebuilds ? html`<studio-augmentation .studio=${studio}></studio-augmentation>` : nothing}
      ${ambiguous ? nothing : this.#origin(data)}
    </div>`;
  }
}
