import { css, html, svg } from "lit";
import { property, state } from "lit/decorators.js";
import { formatCount, formatPercent } from "../../engine/display/format.ts";
import type { Data } from "../../engine/index.ts";
import { define } from "../shared/define.ts";
import { commonest, glyphOf, languageStyles, nameOf, needAlphabet } from "../shared/language.ts";
import { needRun, type Source } from "../shared/source.ts";
import { View } from "../shared/view.ts";
import { meter } from "../shared/widgets.ts";

type Counted = Awaited<ReturnType<Data["pairs"]>>;

/** A larger grid could not be read on a phone. */
const mostShown = 30;
const listedFollowers = 8;

const counted = new WeakMap<Data, Counted>();

/** The counts of what follows the character at `first`, and their sum. */
function followers({ alphabet: { length }, counts }: Counted, first: number) {
  const row = counts.subarray(first * length, (first + 1) * length);
  return { row, total: row.reduce((sum, count) => sum + count, 0) || 1 };
}

/**
 * How often each character follows each other one in a text. It counts, and asks no network.
 *
 * @tag netling-pairs
 * @csspart grid - The grid of pairs.
 * @csspart followers - What follows the chosen character.
 */
@define("netling-pairs")
export class Pairs extends View<Counted> {
  static override styles = [
    View.styles,
    languageStyles,
    css`
      .sides { display: flex; flex-wrap: wrap; justify-content: center; gap: 14px 28px; }
      .grid { flex: 3 1 280px; max-width: var(--netling-plot-size, 440px); cursor: pointer; }
      .grid svg { display: block; fill: var(--n-accent); font: 8px var(--n-mono); text-anchor: middle; }
      .grid text { fill: var(--n-muted); }
      .grid .ground { fill: var(--n-surface); }
      .grid .chosen { fill: none; stroke: var(--n-text); }
      .followers { display: grid; flex: 2 1 220px; align-content: start; gap: 10px; max-width: 360px; }
      .bars { grid-template-columns: auto 1fr auto auto; row-gap: 6px; }
    `,
  ];

  /** The character whose followers are listed at first. */
  @property() first?: string;

  @state() private chosen?: string;

  protected readonly defaultHeading = "Pairs of characters";

  protected async request(source: Source) {
    needAlphabet(source);
    const { data } = needRun(source);
    const pairs = counted.get(data) ?? (await data.pairs());
    counted.set(data, pairs);
    return pairs;
  }

  #grid(pairs: Counted, shown: number[], chosen: number) {
    const side = 10 * shown.length;
    const rows = shown.map((first, y) => {
      const { row, total } = followers(pairs, first);
      const glyph = glyphOf(pairs.alphabet[first] ?? "").slice(0, 2);
      const choose = () => {
        this.chosen = pairs.alphabet[first];
      };
      return svg`<text x=${10 * y + 5} y="-3">${glyph}</text><g transform="translate(0 ${10 * y})" @click=${choose}>
        <text x="-6" y="8">${glyph}</text><rect class="ground" width=${side} height="10"></rect>
        ${shown.map((second, x) => svg`<rect x=${10 * x} width="10" height="10" opacity=${Math.sqrt((row[second] ?? 0) / total)}></rect>`)}</g>`;
    });
    return html`<svg viewBox="-12 -12 ${side + 13} ${side + 13}" role="img" aria-label="A grid of pairs. The menu lists each of its rows.">
      ${rows}<rect class="chosen" y=${10 * shown.indexOf(chosen)} width=${side} height="10"></rect></svg>`;
  }

  protected content(pairs: Counted, source: Source) {
    const { alphabet } = pairs;
    const { list } = source.signature;
    const shown = commonest(alphabet, source, mostShown);
    const chosen =
      shown.find((at) => alphabet[at] === (this.chosen ?? this.first)) ?? shown[0] ?? 0;
    const { row, total } = followers(pairs, chosen);
    const bars = Array.from(row, (count, at) => ({ count, character: alphabet[at] ?? "" }))
      .filter(({ count }) => count > 0)
      .sort((a, b) => b.count - a.count)
      .slice(0, listedFollowers)
      .map(
        ({
          count,
          character,
        }) => html`<bdi>${nameOf(character, list ? "end" : undefined)}</bdi>${meter(count / total)}
          <span class="number muted">${formatCount(count)}</span><span class="number">${formatPercent(count / total)}</span>`,
      );
    const picked = ({ target }: { target: HTMLSelectElement }) => {
      this.chosen = alphabet[shown[target.selectedIndex] ?? 0];
    };
    const option = (at: number) =>
      html`<option .selected=${at === chosen}>${nameOf(alphabet[at] ?? "", list ? "start" : undefined)}</option>`;
    return html`<div class="sides">
      <div class="grid" part="grid">${this.#grid(pairs, shown, chosen)}</div>
      <div class="followers" part="followers">
        <label class="field"><span>What follows</span><select @change=${picked}>${shown.map(option)}</select></label>
        <div class="bars">${bars}</div>
        <p class="note">A row of the grid is one character, and its squares are what follows it. The stronger the colour, the more often.
          ${shown.length < alphabet.length ? `These are the ${shown.length} commonest characters.` : ""}</p>
      </div>
    </div>`;
  }
}
