// The Data step's cards for a text.
import { css, html, nothing } from "lit";
import { glyphOf, languageStyles, nameOf } from "../../../elements/shared/language.ts";
import { formatCount, plural } from "../../../engine/display/format.ts";
import type { Data } from "../../../engine/index.ts";
import { splitShare } from "../../shared/menus.ts";
import { settings } from "../../shared/setting.ts";
import type { Studio } from "../../state/studio.ts";
import type { Workbench } from "../../state/workbench.ts";

type Text = NonNullable<Data["text"]>;

const shownCharacters = 150;

export const textStyles = [
  languageStyles,
  css`
    .start { max-height: 260px; padding: 10px 12px; overflow: auto; border-radius: var(--n-radius); background: var(--n-surface); }
    .alphabet { display: grid; grid-template-columns: repeat(auto-fill, minmax(84px, 1fr)); gap: 0 12px; max-height: 260px; overflow: auto; }
    .alphabet li { display: flex; align-items: baseline; gap: 8px; border-bottom: 1px solid var(--n-border); }
  `,
];

/** What is learned from a text, and which part of it is held back. */
export function writingCards(studio: Studio, bench: Workbench) {
  const held = bench.recipe.list
    ? "A random share of the different lines is held back"
    : "The end of the text is held back";
  return html`<section class="card stack">
      <div><h3>What it learns</h3><p class="note">To predict each character from those before it, and so to write.</p></div>
      <div>${settings(bench, studio.schema, [], (key) => key === "context" || key === "list")}</div>
    </section>
    <section class="card stack">
      <h3>How the text is split</h3>
      <div class="fields narrow">${splitShare(bench, "validation")}</div>
      <p class="note">${held}, to tell learning from reciting. It learns from the rest.</p>
    </section>`;
}

/** How the text starts, and its characters. */
export function textCards({ start, alphabet }: Text) {
  const counted = alphabet.toSorted((a, b) => b.count - a.count).slice(0, shownCharacters);
  const more = alphabet.length - counted.length;
  return html`<div class="pair">
    <section class="card stack">
      <h3>How it starts</h3>
      <div class="start text passage" role="region" aria-label="The start of the text" tabindex="0">${start}</div>
    </section>
    <section class="card stack">
      <h3>Its ${plural(alphabet.length, "different character")}</h3>
      <ul class="alphabet" aria-label="Characters, commonest first" tabindex="0">
        ${counted.map(
          ({ character, count }) =>
            html`<li title=${nameOf(character)}><span class="glyph">${glyphOf(character)}</span><span class="note number">${formatCount(count)}</span></li>`,
        )}
      </ul>
      ${more > 0 ? html`<p class="note">And ${formatCount(more)} rarer ones.</p>` : nothing}
    </section>
  </div>`;
}
