import { css, html, nothing } from "lit";
import { state } from "lit/decorators.js";
import { formatShape, plural } from "../../engine/display/format.ts";
import { titleOf } from "../../engine/display/names.ts";
import type { LayerOutputs } from "../../engine/index.ts";
import { define } from "../shared/define.ts";
import { allLayers, layerAt } from "../shared/layers.ts";
import { MemberView } from "../shared/member-view.ts";
import { picture } from "../shared/picture.ts";
import { classNames, type Source, settingsOf } from "../shared/source.ts";
import { largestSize, signedLegend, tile, tileStyles } from "../shared/tiles.ts";
import { imageFor } from "./image.ts";

const mostMaps = 32;
/** A dense layer's outputs are wrapped into lines of this many. */
const lineLength = 50;

interface Shown {
  pixels: Uint8Array;
  /** Absent for the reader's drawing. */
  label?: string;
  layers: LayerOutputs[];
}

function row(name: string, size: string, pictures: unknown) {
  return html`<div class="layer" part="layer"><p><b>${name}</b><span class="note">${size}</span></p>${pictures}</div>`;
}

/**
 * What each layer makes of one image: the drawing on a `netling-pad`, or an image of the data.
 *
 * @tag netling-features
 * @csspart layer - Each layer's pictures.
 */
@define("netling-features")
export class Features extends MemberView<Shown> {
  static override styles = [
    MemberView.styles,
    tileStyles,
    css`
      .layer { display: flex; flex-wrap: wrap; gap: 4px 16px; }
      .layer > p { display: flex; flex: 0 0 130px; flex-wrap: wrap; align-content: start; align-items: baseline; gap: 0 8px; font-size: 13px; }
      .layer b { min-width: 100%; font-weight: 500; }
      .layer > div { flex: 1 1 260px; }
      .tiles { --tile: 38px; gap: 3px; }
      .outputs span { font-size: 12px; text-align: center; overflow-wrap: anywhere; }
      .input .picture { width: 56px; }
      .line .picture { max-width: var(--widest); outline: 1px solid var(--n-border); }
    `,
  ];

  @state() private index = 0;

  protected readonly defaultHeading = "Feature maps";
  protected override readonly rest = { fullSpeed: 500, paced: 100 };
  protected override readonly requestInputs = ["index"];

  protected async request(source: Source): Promise<Shown> {
    const { pixels, label, input } = await imageFor(source, this.index);
    const layers = await source.activations(input, { member: this.memberOf(source) });
    return { pixels, label, layers };
  }

  protected override tools() {
    if (this.shown?.label === undefined) return super.tools();
    return html`<button @click=${() => this.index++}>Another image</button>${super.tools()}`;
  }

  protected content({ pixels, label, layers }: Shown, source: Source) {
    const colour = this.palette.signed();
    const { inputShape } = source.signature;
    const what = label === undefined ? "Your drawing" : `An image of ${label}`;
    const layer = (outputs: LayerOutputs) => {
      const {
        shape: [, count = 1, height, width],
        values,
      } = outputs;
      const recipe = layerAt(settingsOf(source).layers, outputs);
      if (!recipe || ["flatten", "dropout"].includes(recipe.type)) return nothing;
      const name = titleOf(recipe.type);
      const scale = largestSize(values);
      const names = classNames(source);
      if (outputs === layers.at(-1) && names.length === count && count <= mostMaps) {
        const cells = names.map(
          (label, at) =>
            html`<span>${tile(values.subarray(at, at + 1), 1, 1, colour)}${label}</span>`,
        );
        const highest = names[values.indexOf(Math.max(...values))];
        return row(
          "Output",
          "One for each class",
          html`<div class="tiles outputs" role="img" aria-label="The highest output is ${highest}">${cells}</div>`,
        );
      }
      if (!height || !width) {
        const across = Math.min(count, lineLength);
        const size = plural(count, "neuron");
        return row(
          name,
          size,
          html`<div class="line" role="img" aria-label="The outputs of ${size}" .style=${`--widest:${Math.min(500, across * 24)}px`}>${tile(values, across, scale, colour)}</div>`,
        );
      }
      const maps = Array.from({ length: Math.min(count, mostMaps) }, (_, map) =>
        tile(
          values.subarray(map * height * width, (map + 1) * height * width),
          width,
          scale,
          colour,
        ),
      );
      const size = `${maps.length < count ? `${maps.length} of ` : ""}${plural(count, "map")} of ${formatShape([height, width])}`;
      return row(
        name,
        size,
        html`<div class="tiles" role="img" aria-label="${name}: ${size}">${maps}</div>`,
      );
    };
    return html`${row("Input", what, html`<div class="input">${picture(pixels, inputShape, what)}</div>`)}
      ${allLayers(layers).map(layer)}
      <p class="legend">${signedLegend}</p>`;
  }
}
