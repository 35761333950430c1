import { css, html, nothing, svg } from "lit";
import { formatCount, formatNumber } from "../../engine/display/format.ts";
import type { Connection } from "../../engine/index.ts";
import { type Graph, type GraphLayer, type GraphNeuron, onlyAdds } from "./graph.ts";

export interface DiagramOptions {
  /** The largest that a neuron is drawn, in pixels. */
  size: number;
  neuron(neuron: GraphNeuron, layer: GraphLayer, index: number): unknown;
  /** When given, the other connections fade. */
  highlight?(connection: Connection): boolean;
  select?(connection: Connection): void;
  /** Goes under a layer's name. */
  tools?(layer: GraphLayer): unknown;
}

function rowsOf(layer: GraphLayer): number {
  return layer.neurons.length + (layer.size > layer.neurons.length ? 1 : 0);
}

function heading(layer: GraphLayer, graph: Graph, options: DiagramOptions) {
  const kind = onlyAdds(layer.neurons[0]) ? "Sum" : "Hidden";
  const hidden = graph.length > 3 ? `${kind} ${graph.indexOf(layer)}` : kind;
  const name = { input: "Inputs", hidden, output: "Output" }[layer.role];
  const activations = new Set(layer.neurons.map((neuron) => neuron.activation));
  const activation = activations.size > 1 ? "mixed" : [...activations][0];
  return html`<b>${name}</b><span>${formatCount(layer.size)} ${activation}</span>${options.tools?.(layer)}`;
}

/** Of a name such as `island=Dream`, it is the column that is cut short and not the value. */
function nameTag(name: string) {
  const at = name.indexOf("=");
  const parts = at > 0 ? [name.slice(0, at), name.slice(at)] : [name];
  return html`<span class="name" title=${name}>${parts.map((part) => html`<span>${part}</span>`)}</span>`;
}

/**
 * Layers from left to right. Places are percentages of the stage, so it fills any box without
 * being measured, and connections run from centre to centre, behind the neurons.
 */
export function diagram(graph: Graph, options: DiagramOptions) {
  const rows = Math.max(...graph.map(rowsOf));
  const xOf = (depth: number) => (100 * depth) / (graph.length - 1);
  const yOf = (layer: GraphLayer, index: number) =>
    50 + (index - (rowsOf(layer) - 1) / 2) * Math.min(100 / rowsOf(layer), 150 / rows);
  const places = new Map(
    graph.flatMap((layer, depth) =>
      layer.neurons.map(({ id }, index) => [id, { x: xOf(depth), y: yOf(layer, index) }] as const),
    ),
  );

  const neurons = graph.flatMap((layer) => layer.neurons);
  const connections = neurons.flatMap((neuron) => (onlyAdds(neuron) ? [] : neuron.incoming));
  const additions = neurons.flatMap((neuron) => (onlyAdds(neuron) ? neuron.incoming : []));
  // A small network's lines start thin and are seen to grow. A wide one's weights stay small.
  const floor = graph.some((layer) => layer.size > layer.neurons.length) ? 0.4 : 1.5;
  const largest = Math.max(floor, ...connections.map(({ weight }) => Math.abs(weight)));
  const widest = connections.length > 60 ? 3 : 5;
  const faded = connections.length > 30 ? 0.14 : 0.35;
  const wire = (connection: Connection) => {
    const [from, to] = [places.get(connection.from), places.get(connection.to)];
    if (!from || !to) return nothing;
    const middle = (from.x + to.x) / 2;
    const path = `M${from.x} ${from.y}C${middle} ${from.y} ${middle} ${to.y} ${to.x} ${to.y}`;
    const share = Math.abs(connection.weight) / largest;
    const lit = options.highlight?.(connection);
    const opacity = lit === undefined ? 0.35 + 0.55 * share : lit ? 1 : faded;
    const line = svg`<path class=${connection.weight < 0 ? "negative" : "positive"} d=${path}
      stroke-width=${((lit ? 1.5 : 0.7) + widest * share).toFixed(1)} opacity=${opacity.toFixed(2)}></path>`;
    if (!options.select) return line;
    const title = `${connection.from} → ${connection.to}: ${formatNumber(connection.weight)}`;
    return svg`<path class="target" d=${path} @click=${() => options.select?.(connection)}><title>${title}</title></path>${line}`;
  };

  // One that skips layers arches over the neurons in its way.
  const addition = (connection: Connection) => {
    const [from, to] = [places.get(connection.from), places.get(connection.to)];
    if (!from || !to) return nothing;
    const top = from.y - (to.x - from.x > 1.5 * xOf(1) ? 64 / rows : 0);
    const path = `M${from.x} ${from.y}C${from.x + xOf(0.3)} ${top} ${to.x - xOf(0.3)} ${top} ${to.x} ${to.y}`;
    return svg`<path class="added" d=${path} opacity=${options.highlight?.(connection) === false ? faded : 1}></path>`;
  };

  const at = (x: number, y: number) => `left:${x}%;top:${y}%`;
  const node = (layer: GraphLayer, neuron: GraphNeuron, index: number, x: number) =>
    html`<div class="node ${layer.role}" .style=${at(x, yOf(layer, index))}>${options.neuron(neuron, layer, index)}${
      neuron.name ? nameTag(neuron.name) : nothing
    }</div>`;
  const rest = (layer: GraphLayer, x: number) =>
    layer.size > layer.neurons.length
      ? html`<span class="rest" .style=${at(x, yOf(layer, layer.neurons.length))}>+${formatCount(layer.size - layer.neurons.length)}</span>`
      : nothing;

  const margin = (layer?: GraphLayer) => {
    const longest = Math.max(0, ...(layer?.neurons ?? []).map(({ name }) => name?.length ?? 0));
    return `min(${longest && longest * 7 + 12}px,20cqw)`;
  };
  const pitch = Math.max(28, Math.min(options.size + 12, 320 / rows));
  const variables = `--rows:${rows};--layers:${graph.length};--largest:${options.size}px;--pitch:${pitch}px;--left:${margin(graph[0])};--right:${margin(graph.at(-1))}`;
  return html`<div class="diagram scroll" part="diagram"><div class="sheet" .style=${variables}>
    <div class="titles">${graph.map((layer) => html`<div>${heading(layer, graph, options)}</div>`)}</div>
    <div class="stage">
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">${connections.map(wire)}${additions.map(addition)}</svg>
      ${graph.map((layer, depth) => [
        layer.neurons.map((neuron, index) => node(layer, neuron, index, xOf(depth))),
        rest(layer, xOf(depth)),
      ])}
    </div>
  </div></div>`;
}

export const diagramStyles = css`
  .diagram { display: flex; flex: 1 1 auto; container-type: inline-size; }
  .sheet {
    --edge: max(30px, var(--largest) / 2 + 4px);
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: 4px;
    min-width: calc(var(--layers) * 58px + var(--left) + var(--right));
    padding: 0 calc(var(--right) + var(--edge)) 0 calc(var(--left) + var(--edge));
  }
  .titles { display: flex; flex: none; justify-content: space-between; color: var(--n-muted); font-size: 11.5px; line-height: 1.3; }
  .titles > div { display: flex; flex-direction: column; align-items: center; width: 0; white-space: nowrap; }
  .titles b { color: var(--n-text); font-weight: 500; }
  .stage { position: relative; flex: 1 1 calc(var(--rows) * var(--n-pitch, var(--pitch))); min-height: calc(var(--rows) * 17px); }
  .stage > svg { position: absolute; width: 100%; height: 100%; overflow: visible; fill: none; }
  .stage > svg path { vector-effect: non-scaling-stroke; pointer-events: none; }
  .positive { stroke: var(--n-positive); }
  .negative { stroke: var(--n-negative); }
  .added { stroke: var(--n-muted); stroke-width: 1.5; stroke-dasharray: 4 3; }
  .stage > svg .target { stroke: transparent; stroke-width: 10; pointer-events: stroke; cursor: pointer; }
  .target:hover + path { opacity: 1; stroke: var(--n-text); }
  .node, .rest { position: absolute; translate: -50% -50%; }
  .node { height: min(var(--largest), 86% / var(--rows), 58cqw / var(--layers)); aspect-ratio: 1; }
  .node .neuron {
    position: absolute;
    inset: 0;
    display: grid;
    place-content: center;
    min-height: 0;
    padding: 0;
    border: 1.5px solid var(--n-muted);
    border-radius: 50%;
    background: var(--n-background);
  }
  .node .neuron[aria-pressed="true"] { border-color: var(--n-text); box-shadow: 0 0 0 1.5px var(--n-text); }
  .name { position: absolute; top: 50%; display: flex; translate: 0 -50%; font-size: 12px; white-space: nowrap; }
  .name span { overflow: hidden; text-overflow: ellipsis; }
  .name span + span { flex: none; max-width: 78%; }
  .input .name { right: calc(100% + 6px); width: max-content; max-width: calc(var(--left) + var(--edge) - var(--largest) / 2 - 6px); }
  .output .name { left: calc(100% + 6px); width: max-content; max-width: calc(var(--right) + var(--edge) - var(--largest) / 2 - 6px); }
  .rest { color: var(--n-muted); font-size: 12px; }
  .key i { width: 16px; border-top: 3px solid; border-radius: 2px; }
  .key .positive { color: var(--n-positive); }
  .key .negative { color: var(--n-negative); }
  .key .added { border-top: 2px dashed var(--n-muted); }
`;
