import { css, html } from "lit";
import { formatShape, plural } from "../../engine/display/format.ts";
import { titleOf } from "../../engine/display/names.ts";
import type { LayerSize } from "../../engine/index.ts";
import { type LayerRecipe, type Source, settingsOf } from "../shared/source.ts";

/** How a shape is drawn: a list as a bar, a sequence as a few bars, and an image as squares. */
function outline(shape: number[], [inputSide]: number[]) {
  const [side = 1, , depth = 1] = shape;
  if (shape.length === 3) {
    const height = 12 + (40 * side) / (inputSide ?? side);
    return { height, width: height, count: Math.min(5, 1 + Math.log2(depth)) };
  }
  const height = 12 + 4 * Math.log2(shape.at(-1) ?? 1);
  return shape.length === 2
    ? { height, width: 5, count: Math.min(6, side) }
    : { height, width: 8, count: 1 };
}

/** A network that is more than neurons and connections, as one block for each layer. */
export function stack(source: Source) {
  const { inputShape, layers, base } = source.signature;
  const block = (name: string, shape: number[], details: unknown[]) => {
    const { height, width, count } = outline(shape, inputShape);
    const sheets = Array.from({ length: count });
    return html`<li>
      <span class="sheets" .style=${`--height:${Math.min(52, height)}px;--width:${width}px`}>${sheets.map(() => html`<i></i>`)}</span>
      <b>${name}</b><span>${formatShape(shape)}</span>
      ${details.filter(Boolean).map((detail) => html`<span class="note">${detail}</span>`)}
    </li>`;
  };
  const blocks = (recipes: LayerRecipe[], sizes: LayerSize[] = []): unknown[] =>
    recipes.map((layer, index) => {
      const { shape = [], parameters = 0, layers: inner } = sizes[index] ?? {};
      const window = layer.kernel ?? layer.size;
      const heads = layer.heads && plural(layer.heads, "head");
      const how = [
        window && formatShape([window, window]),
        heads,
        layer.take,
        layer.tied && "tied",
        ...new Set([layer.activation].flat()),
      ]
        .filter(Boolean)
        .join(", ");
      if (!layer.layers) {
        return block(titleOf(layer.type), shape, [
          how,
          parameters && plural(parameters, "parameter"),
        ]);
      }
      return html`<li class="group"><ol class="stack">${blocks(layer.layers, inner)}</ol>
        <span><b>${titleOf(layer.type)}</b> <span class="note">adds its input${how === "linear" ? "" : `, then ${how}`}</span></span></li>`;
    });
  return html`<ol class="stack" part="diagram">
    ${block("Input", inputShape, [])}${base && block("Base", [base.features], [base.name.split("/")[1], plural(base.parameters, "parameter"), base.unfrozen ? "partly frozen" : "frozen"])}${blocks(settingsOf(source).layers, layers)}
  </ol>`;
}

export const stackStyles = css`
  .stack { display: flex; flex: 1; flex-wrap: wrap; align-content: center; justify-content: center; gap: 14px 6px; margin: 0; padding: 0; font-size: 12.5px; }
  .stack li { display: flex; flex: 1 0 92px; flex-direction: column; align-items: center; width: 92px; text-align: center; }
  .stack .group { flex: 1 1 auto; gap: 6px; width: auto; margin-top: -1px; padding: 0 6px 6px; border: 1px dashed var(--n-muted); border-radius: var(--n-radius); }
  .stack .group li { flex-basis: 96px; width: 96px; }
  .stack .group .group { flex-basis: auto; width: auto; margin-top: 4px; }
  .group .stack { align-content: start; width: 100%; }
  .stack b { font-weight: 600; }
  .stack .note { font-size: 11.5px; overflow-wrap: anywhere; }
  .sheets { display: flex; align-items: center; height: 62px; }
  .sheets i {
    width: var(--width);
    height: var(--height);
    border: 1px solid var(--n-accent);
    border-radius: 3px;
    background: color-mix(in srgb, var(--n-accent) 14%, var(--n-background));
  }
  .sheets i + i { margin-left: calc(5px - var(--width)); }
`;
