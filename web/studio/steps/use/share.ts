import { css, html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { contentsOf } from "../../../elements/shared/contents.ts";
import { formatCount } from "../../../engine/display/format.ts";
import type { Recipe, RowObject } from "../../../engine/index.ts";
import { BenchElement } from "../../shared/element.ts";
import { icon } from "../../shared/icons.ts";
import { pageStyles } from "../../shared/styles.ts";
import { baseFault, inlineText, writeEmbed } from "../../state/embed.ts";
import { assignRoles, type Roles } from "../../state/files.ts";
import { writeLink } from "../../state/link.ts";
import { dataFiles } from "../../state/load.ts";
import { isForText, namesIn } from "../../state/recipe.ts";

/** More cells than this make a page too heavy; the file is uploaded beside it instead. */
const inlineCells = 100_000;

/** Every one of the names, folded away when they are many. */
function names(all: string[]) {
  if (all.length <= 40) return all.join(", ") || "None";
  return html`<details><summary>${formatCount(all.length)} of them</summary>${all.join(", ")}</details>`;
}

/** A link to the set-up, and the HTML that embeds it. */
@customElement("studio-share")
export class Share extends BenchElement {
  static override styles = [
    pageStyles,
    css`
      .copy { display: flex; gap: 8px; }
      .copy input { flex: 1; min-width: 0; color: var(--n-muted); }
      .copy button { flex: none; }
      .embed { display: grid; grid-template-columns: minmax(0, 2fr) minmax(0, 3fr); gap: 12px 24px; }
      textarea { min-height: 220px; background: var(--n-surface); }
      dl { display: grid; grid-template-columns: fit-content(50%) 1fr; gap: 2px 12px; }
      dt { color: var(--n-text); }
      @media (max-width: 760px) { .embed { grid-template-columns: minmax(0, 1fr); } }
    `,
  ];

  @state() private files?: Roles;
  @state() private rows?: RowObject[];
  /** The user's text, if it can be written into a page. */
  @state() private text?: string;
  @state() private includesText = false;
  @state() private copied?: string;

  protected override async firstUpdated() {
    const { source } = this.bench.project;
    const files = "files" in source ? await this.studio.library.files(source.files) : undefined;
    this.files = files && assignRoles(dataFiles(source, files));
    const file = this.files?.data;
    if (this.bench.data?.text && file instanceof File) this.text = await inlineText(file);
  }

  #copyButton(id: string, label: string, disabled = false) {
    const copy = async () => {
      const field = this.renderRoot.querySelector(`#${id}`) as HTMLInputElement;
      try {
        await navigator.clipboard.writeText(field.value);
        this.copied = id;
        setTimeout(() => Object.assign(this, { copied: undefined }), 2000);
      } catch {
        field.select();
        this.studio.say({
          text: "The browser will not let the page copy. The text is selected for you to copy.",
        });
      }
    };
    return html`<button ?disabled=${disabled} @click=${copy}>
      ${icon(this.copied === id ? "check" : "copy")}<span aria-live="polite">${this.copied === id ? "Copied" : label}</span>
    </button>`;
  }

  /** Everything of the user's data that goes along, spelt out. */
  #carried(recipe: Recipe, rows: string, address?: string) {
    const { columns, values } = namesIn(recipe);
    const ofTable = html`<dt>Rows it carries</dt><dd>${rows}</dd>
      <dt>Column names</dt><dd>${names(columns)}</dd>
      <dt>Category values</dt><dd>${names(values)}</dd>`;
    return html`<dl class="note">
      ${isForText(this.bench.recipe) ? html`<dt>Text it carries</dt><dd>${rows}</dd>` : ofTable}
      ${address ? html`<dt>The data's address</dt><dd>${address}</dd>` : nothing}
    </dl>`;
  }

  /** Weights that were changed by hand go only into a model file. */
  #withoutEdits() {
    const { run, model, from } = this.bench;
    if (from)
      return html`<p class="fault">It leaves out the model that this goes on from, so it trains afresh. Save the model to pass these weights on.</p>`;
    const edited = run?.progress.edited || model?.report.edited || model?.report.outdated;
    return edited
      ? html`<p class="fault">It leaves out what was changed by hand, so it trains to other weights. Save the model to pass these on.</p>`
      : nothing;
  }

  #link(recipe: Recipe) {
    const { project } = this.bench;
    const link = new URL(writeLink(project, recipe), location.href).href;
    const address = project.source.kind === "files" ? project.source.address : undefined;
    const local = baseFault(location.origin);
    return html`<section class="card stack" aria-labelledby="link-title">
      <div>
        <h3 id="link-title">Share a link</h3>
        <p class="note">It holds the recipe and the seed, and no weights or words.${local ? " This studio runs on your computer, so the link opens only where one runs at the same address." : ""}</p>
        ${this.#withoutEdits()}
      </div>
      <div class="copy">
        <input id="link" class="code" aria-label="Link" readonly .value=${link} />
        ${this.#copyButton("link", "Copy link")}
      </div>
      ${this.#carried(recipe, "None", address)}
    </section>`;
  }

  async #includeRows({ target }: Event) {
    const { data } = this.bench;
    const box = target as HTMLInputElement;
    const all = Array.from({ length: data?.rows ?? 0 }, (_, row) => row);
    const rows = box.checked ? await data?.read(all) : undefined;
    this.rows = box.checked ? rows : undefined; // The tick may have gone while they were read.
  }

  #embed(recipe: Recipe) {
    const { project, preset, data, model } = this.bench;
    const { files, rows } = this;
    const text = this.includesText ? this.text : undefined;
    const includeText = ({ target }: Event) => {
      this.includesText = (target as HTMLInputElement).checked;
    };
    const typedBase = project.base ?? "netling/";
    const base = typedBase.trim();
    const fault = baseFault(base);
    const mnist = preset?.kind === "images";
    const embed = writeEmbed({
      base: fault ? "netling/" : base,
      source: project.source,
      recipe,
      files: files && { ...files, test: this.bench.test && files.test },
      rows,
      text,
      mnist,
    });
    const canInline =
      !preset && data?.kind === "table" && data.rows * data.columns.length <= inlineCells;
    const setBase = ({ target }: Event) => {
      project.base = (target as HTMLInputElement).value;
      this.requestUpdate();
      void this.bench.keeper.save();
    };
    return html`<section class="card embed" aria-labelledby="embed-title">
      <div class="stack">
        <div>
          <h3 id="embed-title">Put it in your own page</h3>
          <p class="note">Readers get this very ${model ? "model" : "set-up"}, live.</p>
          ${model ? nothing : this.#withoutEdits()}
        </div>
        <label class="field">
          <span>Where your site keeps Netling</span>
          <input spellcheck="false" .value=${typedBase} aria-invalid=${Boolean(fault)} @input=${setBase} />
        </label>
        ${fault ? html`<p class="fault" role="alert">${fault}</p>` : nothing}
        ${canInline ? html`<label class="check"><input type="checkbox" @change=${this.#includeRows} />Write my rows into the HTML</label>` : nothing}
        ${this.text ? html`<label class="check"><input type="checkbox" @change=${includeText} />Write my text into the HTML</label>` : nothing}
        <p class="note">Upload these. <code>${embed.command}</code> writes the first three.</p>
        <dl class="note">${embed.uploads.map(({ path, purpose }) => html`<dt><code>${path}</code></dt><dd>${purpose}</dd>`)}</dl>
      </div>
      <div class="stack">
        <textarea id="html" class="code" aria-label="HTML" wrap="off" readonly .value=${fault ? "" : embed.html}></textarea>
        ${this.#carried(model ? {} : recipe, rows ? `All ${formatCount(rows.length)}, with every column and value` : text ? "All of it" : "None")}
        ${model ? html`<p class="note">The page loads the model file. ${contentsOf(model.signature)}</p>` : nothing}
        <div>${this.#copyButton("html", "Copy HTML", Boolean(fault))}</div>
      </div>
    </section>`;
  }

  override render() {
    const recipe = this.bench.project.resolved ?? this.bench.chosen;
    return html`<div class="stack">${this.#link(recipe)}${this.#embed(recipe)}</div>`;
  }
}
