// One output of a convolution, written out: patch × filter = products, and their sum.
import { css, html, nothing } from "lit";
import { formatScore, plural } from "../../engine/display/format.ts";
import { titleOf } from "../../engine/display/names.ts";
import type { LayerConvolution, Maps } from "../../engine/index.ts";
import type { Rgb } from "../shared/colours.ts";
import type { LayerRecipe } from "../shared/source.ts";
import { largestSize, tile } from "../shared/tiles.ts";

/** The numbers of a wider filter would not fit on a phone, so it is drawn in colours alone. */
const widestWritten = 7;

/** What the reader is looking at. All are counted from 0. */
export interface Focus {
  filter: number;
  /** Among the channels that the filter reads. */
  channel: number;
  row: number;
  column: number;
}

/** One picture of several. */
export function mapAt({ shape: [, height = 1, width = 1], values }: Maps, index: number) {
  const size = height * width;
  return { height, width, values: values.subarray(index * size, (index + 1) * size) };
}

/** The place in the layer's input of a filter's channel. With groups, a filter reads only some. */
export function inputChannel(
  { shape, input }: LayerConvolution,
  { filter, channel }: Pick<Focus, "filter" | "channel">,
) {
  const [filters = 1, channels = 1] = shape;
  const groups = (input.shape[0] ?? 1) / channels;
  return Math.floor((filter * groups) / filters) * channels + channel;
}

/** A cell's colour for a value from −1 to 1, pale enough to write on. */
function shade(value: number): string {
  const sign = value < 0 ? "negative" : "positive";
  return `background:color-mix(in srgb, var(--n-${sign}) ${45 * Math.abs(value)}%, var(--n-surface))`;
}

function square(name: string, values: Float32Array, scale: number, colour: (value: number) => Rgb) {
  const side = Math.sqrt(values.length);
  if (side > widestWritten) {
    return html`<div class="square"><p class="note">${name}</p>${tile(values, side, scale, colour)}</div>`;
  }
  const cell = (value: number) =>
    html`<td class=${value === 0 ? "muted" : ""} .style=${shade(value / scale)}>${value === 0 ? 0 : formatScore(value, 2)}</td>`;
  const rows = Array.from({ length: side }, (_, row) => [
    ...values.subarray(row * side, (row + 1) * side),
  ]);
  return html`<table class="square" .style=${`--side:${side}`}><caption class="note">${name}</caption>
    <tbody>${rows.map((row) => html`<tr>${row.map(cell)}</tr>`)}</tbody></table>`;
}

function term(sign: string, name: string, value: number) {
  return html`<p class="term"><span class="sign">${sign}</span> <span><span class="note">${name}</span> <b>${formatScore(value)}</b></span></p>`;
}

export function working(
  layer: LayerConvolution,
  recipe: LayerRecipe | undefined,
  focus: Focus,
  colour: (value: number) => Rgb,
) {
  const [filters = 1, channels = 1, kernel = 1] = layer.shape;
  const { filter, channel, row, column } = focus;
  const { stride = 1, activation = "linear" } = recipe ?? {};
  const input = mapAt(layer.input, inputChannel(layer, focus));
  const allWeights = { shape: [filters * channels, kernel, kernel], values: layer.weights };
  const weights = mapAt(allWeights, filter * channels + channel).values;
  const patch = weights.map((_, at) => {
    const [y, x] = [row * stride + Math.floor(at / kernel), column * stride + (at % kernel)];
    return input.values[y * input.width + x] ?? 0;
  });
  const products = patch.map((value, at) => value * (weights[at] ?? 0));
  const own = products.reduce((sum, product) => sum + product, 0);
  const [sum = 0, output = 0] = [layer.sums, layer.outputs].map((maps) => {
    const { values, width } = mapAt(maps, filter);
    return values[row * width + column];
  });
  const bias = layer.biases[filter] ?? 0;
  const [largestInput, largestWeight] = [largestSize(input.values), largestSize(weights)];
  const name = Array.isArray(activation) ? activation[filter] : activation;
  return html`<div class="squares" part="working">
      ${square("The patch", patch, largestInput, colour)}
      ${square("× the filter", weights, largestWeight, colour)}
      ${square("= the products", products, largestInput * largestWeight, colour)}
    </div>
    <div class="terms" part="sum">
      ${term("", plural(products.length, "product"), own)}
      ${channels > 1 ? term("+", plural(channels - 1, "other channel"), sum - bias - own) : nothing}
      ${term("+", "Bias", bias)}${term("=", "Sum", sum)}
      ${name === "linear" ? nothing : term("→", `After ${titleOf(name)}`, output)}
    </div>`;
}

export const workingStyles = css`
  .squares { display: flex; flex-wrap: wrap; justify-content: center; gap: 8px 20px; }
  .square { flex: none; width: min(100%, var(--side, 5) * 44px); border-spacing: 1px; border-collapse: separate; table-layout: fixed; }
  .square .note { text-align: center; }
  .square td { height: 26px; padding: 0; overflow: hidden; border: 0; border-radius: 2px; font-size: 12px; font-variant-numeric: tabular-nums; text-align: center; }
  .terms { display: flex; flex-wrap: wrap; justify-content: center; gap: 4px 10px; }
  .term { display: flex; align-items: end; gap: 10px; font-size: 16px; font-variant-numeric: tabular-nums; }
  .term > :last-child { display: grid; min-width: 3.2em; text-align: center; }
  .term b { font-weight: 400; }
  .term:last-child b { font-weight: 650; }
  .sign { color: var(--n-muted); }
  .sign:empty { display: none; }
`;
