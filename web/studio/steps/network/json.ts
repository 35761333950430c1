import { css, html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { faultOf } from "../../../elements/shared/mistakes.ts";
import { type Data, plan, type Recipe } from "../../../engine/index.ts";
import { BenchElement } from "../../shared/element.ts";
import { problem } from "../../shared/parts.ts";
import { pageStyles } from "../../shared/styles.ts";
import { lineOfFault, recipeText } from "../../state/recipe-text.ts";

/** The recipe as text. A mistake stays here, and leaves the recipe in use as it was. */
@customElement("studio-json")
export class JsonEditor extends BenchElement {
  static override styles = [
    pageStyles,
    css`
      textarea { height: max(280px, 100dvh - 290px); background: var(--n-surface); }
    `,
  ];

  @state() private fault?: string;

  /** Resolves to false if what was typed is refused. */
  async apply(): Promise<boolean> {
    const { bench } = this;
    const { typed } = bench.project;
    if (typed === undefined) return true;
    try {
      await plan(bench.data as Data, typed, { test: bench.test, from: bench.from });
      if (bench.project.typed === typed) this.#keep(undefined); // Typing may have gone on.
      await bench.choose(JSON.parse(typed) as Recipe);
      return true;
    } catch (error) {
      const { message, path } = faultOf(error);
      this.fault = message;
      this.#select(typed, lineOfFault(typed, path));
      return false;
    }
  }

  #keep(typed: string | undefined) {
    this.bench.project.typed = typed;
    if (typed === undefined) this.fault = undefined;
    void this.bench.keeper.save();
    this.requestUpdate();
  }

  #select(text: string, line: number | undefined) {
    const area = this.renderRoot.querySelector("textarea");
    if (!area || line === undefined) return;
    const lines = text.split("\n");
    const start = lines.slice(0, line).reduce((sum, { length }) => sum + length + 1, 0);
    area.focus();
    area.setSelectionRange(start, start + (lines[line]?.length ?? 0));
    area.scrollTop = (area.scrollHeight * line) / lines.length - area.clientHeight / 2;
  }

  override render() {
    const type = ({ target }: Event) => this.#keep((target as HTMLTextAreaElement).value);
    const discard = () => this.#keep(undefined);
    const { typed } = this.bench.project;
    const edited = typed !== undefined;
    return html`<section class="card stack">
      <div class="spread">
        <div>
          <h3>The recipe</h3>
          <p class="note">The command, the tags and the JavaScript API take this same text.</p>
        </div>
        <div class="row">
          ${edited ? html`<button @click=${discard}>Discard</button>` : nothing}
          <button class="primary" aria-disabled=${!edited} @click=${this.apply}>Apply</button>
        </div>
      </div>
      ${problem(this.fault)}
      <textarea class="code" aria-label="The recipe as JSON" wrap="off" spellcheck="false" aria-invalid=${Boolean(this.fault)}
        .value=${live(typed ?? recipeText(this.bench.recipe))} @input=${type}></textarea>
    </section>`;
  }
}
