import { css, html, nothing } from "lit";
import { state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { formatPercent } from "../../engine/display/format.ts";
import type { AttentionHead, Attention as Reading } from "../../engine/index.ts";
import { mix, type Palette, putPixels } from "../shared/colours.ts";
import { define } from "../shared/define.ts";
import { languageStyles, nameOf, needAlphabet } from "../shared/language.ts";
import { layerNumber } from "../shared/layers.ts";
import { NothingToShow } from "../shared/mistakes.ts";
import { onElement } from "../shared/on-element.ts";
import type { Source } from "../shared/source.ts";
import { TextView } from "../shared/text-view.ts";
import { largestSize } from "../shared/tiles.ts";
import { segmented } from "../shared/widgets.ts";

/** More of a text would take long to draw, and could not be read. */
const mostCharacters = 128;

/** A row's weights as shares of its largest, since a head's attention is often spread thin. */
function shadesOf(row: Float32Array): Float32Array {
  const largest = largestSize(row);
  return row.map((weight) => weight / largest);
}

/** One pixel for each pair of characters: the one that looks is its row. */
function drawWeights(canvas: HTMLCanvasElement, weights: Float32Array, palette: Palette): void {
  const side = Math.sqrt(weights.length);
  const [none, all] = [palette.rgb("surface"), palette.rgb("accent")];
  const shades = Array.from({ length: side }, (_, row) => [
    ...shadesOf(weights.subarray(row * side, (row + 1) * side)),
  ]).flat();
  putPixels(canvas, side, side, (at) => mix(none, all, shades[at] ?? 0));
}

/**
 * Where each attention head looks, from any character of a text that the reader types.
 *
 * @tag netling-attention
 * @csspart heads - The list of heads.
 */
@define("netling-attention")
export class Attention extends TextView<Reading> {
  static override styles = [
    TextView.styles,
    languageStyles,
    css`
      .heads { display: grid; gap: 10px; margin: 0; padding: 0; list-style: none; }
      .heads li { display: grid; grid-template-columns: 52px minmax(0, 1fr); align-items: start; gap: 12px; }
      .heads b { color: var(--n-text); font-weight: 600; }
      .heads .passage { font-size: 16px; line-height: 1.6; white-space: break-spaces; cursor: pointer; }
      .passage span { padding-block: 2px; background: color-mix(in srgb, var(--n-accent) var(--shade), transparent); forced-color-adjust: none; }
      .passage .from { border-radius: 2px; outline: 2px solid var(--n-text); outline-offset: -1px; }
      .slider input { flex: 1; }
      .slider b { min-width: 5em; color: var(--n-text); }
    `,
  ];

  /** The character that looks, counted back from the last. */
  @state() private back = 0;
  @state() private layer?: string;

  protected readonly defaultHeading = "Attention";

  protected labelFor(source: Source): string {
    needAlphabet(source);
    if (!source.signature.heads) throw new NothingToShow("This network has no attention layer.");
    return "Type a text for it to read";
  }

  protected override type(text: string): void {
    this.back = 0;
    super.type(text);
  }

  protected async request(source: Source) {
    this.labelFor(source);
    const known = new Set(source.signature.alphabet);
    const read = [...this.textFor(source)].filter((character) => known.has(character));
    if (read.length === 0) throw new NothingToShow("Type something to see where it looks.");
    return source.attention(read.slice(-mostCharacters).join(""));
  }

  /** The layers that have heads, and the one that is shown. */
  #layers({ heads }: Reading) {
    const all = [...new Set(heads.map(layerNumber))];
    return { all, shown: all.find((layer) => layer === this.layer) ?? all[0] };
  }

  protected override tools() {
    if (!this.shown) return nothing;
    const { all, shown } = this.#layers(this.shown);
    if (all.length < 2) return nothing;
    const options = all.map((layer, at) => [layer, `Block ${at + 1}`] as const);
    return segmented<string | undefined>("Block", options, shown, (layer) => {
      this.layer = layer;
    });
  }

  protected content(reading: Reading, source: Source) {
    const { characters } = reading;
    const last = characters.length - 1;
    const from = Math.max(0, last - this.back);
    const name = (at: number) =>
      nameOf(characters[at] ?? "", source.signature.list ? "start" : undefined);
    const choose = (at: number) => {
      this.back = last - at;
    };
    const clicked = ({ target }: { target: HTMLElement }) => {
      if (target.dataset.at) choose(Number(target.dataset.at));
    };
    const { palette } = this;
    const head = ({ weights }: AttentionHead, index: number) => {
      const row = weights.subarray(from * characters.length, (from + 1) * characters.length);
      const most = row.indexOf(Math.max(...row));
      const where = most === from ? "itself" : html`<bdi>${name(most)}</bdi>, ${from - most} back`;
      const shades = shadesOf(row);
      const shaded = characters.map(
        (character, at) =>
          html`<span class=${at === from ? "from" : ""} data-at=${at} title=${formatPercent(row[at])} .style=${`--shade:${45 * (shades[at] ?? 0)}%`}>${character === "\n" ? "↵" : character}</span>`,
      );
      return html`<li>
        <canvas class="picture" aria-hidden="true" ${onElement((canvas) => drawWeights(canvas, weights, palette), [weights])}></canvas>
        <div><p class="note"><b>Head ${index + 1}</b> looks most at ${where}: ${formatPercent(row[most], 0)}</p>
          <p class="text passage" aria-hidden="true" @click=${clicked}>${shaded}</p></div>
      </li>`;
    };
    const { shown } = this.#layers(reading);
    const moved = ({ target }: { target: HTMLInputElement }) => choose(target.valueAsNumber);
    return html`<label class="row note slider">Looking from
        <input type="range" min="0" max=${last} .value=${live(String(from))} aria-valuetext="${name(from)}, character ${from + 1}" @input=${moved}>
        <b aria-hidden="true"><bdi>${name(from)}</bdi></b></label>
      <ol class="heads" part="heads">${reading.heads.filter((each) => layerNumber(each) === shown).map(head)}</ol>
      <p class="note">Select a character to look from it. The stronger the colour, the more attention. Each small square has a row for every character.</p>`;
  }
}
