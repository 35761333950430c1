import { css, html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { plural } from "../../engine/display/format.ts";
import type { Connection, Surface } from "../../engine/index.ts";
import { define, emit } from "../shared/define.ts";
import { icon } from "../shared/icons.ts";
import { MemberView } from "../shared/member-view.ts";
import { onElement } from "../shared/on-element.ts";
import { sourceChanged } from "../shared/panel.ts";
import { axisOf, isPlanar, numberColumns, type Source } from "../shared/source.ts";
import { numberField } from "../shared/widgets.ts";
import { diagram, diagramStyles } from "./diagram.ts";
import {
  type Graph,
  type GraphLayer,
  type GraphNeuron,
  isDense,
  onlyAdds,
  parameterCount,
  requestGraph,
} from "./graph.ts";
import { drawHeatMap, heatMapSize } from "./heat-map.ts";
import { stack, stackStyles } from "./stack.ts";

interface Shown {
  member: number;
  graph?: Graph;
  surface?: Surface;
}

/**
 * The neurons and their connections, coloured by sign and as thick as they are strong. With two
 * inputs, each neuron is a heat map of its output. Selecting one lets the reader edit its weights.
 *
 * @tag netling-network
 * @fires netling-resize - With `resizable`: the reader wants `detail.units` in `detail.layer`.
 * @csspart diagram - The drawing.
 * @csspart editor - The selected neuron's weights.
 */
@define("netling-network")
export class Network extends MemberView<Shown> {
  static override styles = [
    MemberView.styles,
    diagramStyles,
    stackStyles,
    css`
      .node .neuron.map { overflow: hidden; border-width: 1px; border-radius: 22%; }
      canvas { position: absolute; width: 100%; height: 100%; }
      .resize { display: flex; gap: 2px; margin-top: 3px; }
      .resize button { width: 24px; min-height: 24px; padding: 0; border-radius: 50%; }
      .resize .icon { width: 12px; }
      .editor { padding: 4px 4px 10px 12px; border-radius: var(--n-radius); background: var(--n-surface); }
      .editor .quiet { margin-left: auto; padding: 0 8px; }
      .weights { display: grid; grid-template-columns: repeat(auto-fill, minmax(96px, 1fr)); gap: 6px 8px; padding-right: 8px; }
    `,
  ];

  /** Draws − and + over each hidden layer. The page answers their event with a new run. */
  @property({ type: Boolean }) resizable = false;

  @state() private selected?: { to: string; from?: string };

  protected readonly defaultHeading = "Network";

  protected async request(source: Source): Promise<Shown> {
    const member = this.memberOf(source);
    if (!isDense(source)) return { member };
    const graph = await requestGraph(source, member);
    const [x, y] = numberColumns(source).map((column) => axisOf(source, column));
    if (!isPlanar(source) || !x || !y) return { member, graph };
    const surface = await source.surface({ x, y, size: heatMapSize, neurons: true, member });
    return { member, graph, surface };
  }

  protected override tools() {
    if (!this.source) return nothing;
    const { members = 1 } = this.source.recipe;
    const size = plural(parameterCount(this.source), "parameter");
    // Drawn without their weights, all members look the same.
    return members > 1 && !isDense(this.source)
      ? html`<span class="note">${members} members of ${size}</span>`
      : html`<span class="note">${size}</span>${super.tools()}`;
  }

  protected content({ graph, surface }: Shown, source: Source) {
    if (!graph) return stack(source);
    const neurons = graph.flatMap((layer) => layer.neurons);
    const selected = neurons.find(({ id }) => id === this.selected?.to);
    const from = this.selected?.from;
    const { palette } = this;
    const look = surface ? "neuron map" : "neuron";

    const face = (neuron: GraphNeuron, layer: GraphLayer, index: number) => {
      const heatMap = surface
        ? html`<canvas ${onElement((canvas) => drawHeatMap(canvas, surface, layer, index, palette), [surface])}></canvas>`
        : nothing;
      if (layer.role === "input") return html`<span class=${look}>${heatMap}</span>`;
      if (onlyAdds(neuron)) {
        return html`<span class=${look} title="${neuron.id} adds two paths">${surface ? heatMap : "+"}</span>`;
      }
      const toggle = () => {
        this.selected = neuron === selected ? undefined : { to: neuron.id };
      };
      return html`<button class=${look} id=${neuron.id} title=${neuron.id} aria-label="Weights of neuron ${neuron.id}"
        aria-pressed=${neuron === selected} @click=${toggle}>${heatMap}</button>`;
    };
    // The two paths that a residual layer adds must stay of one size.
    const added = neurons
      .filter(onlyAdds)
      .flatMap(({ id, incoming }) => [id, ...incoming.map(({ from }) => from)]);
    const isFree = ({ role, inner, neurons }: GraphLayer) =>
      role === "hidden" && !inner?.length && !neurons.some(({ id }) => added.includes(id));
    const drawing = diagram(graph, {
      size: surface ? 52 : 26,
      neuron: face,
      highlight: selected && ((wire) => wire.to === selected.id && (!from || wire.from === from)),
      select: (connection) => this.#selectConnection(connection),
      tools: (layer) => (this.resizable && isFree(layer) ? this.#resizer(layer) : nothing),
    });
    const legend = html`<p class="legend"><span class="key"><i class="positive"></i>Positive weight</span>
      <span class="key"><i class="negative"></i>Negative</span>${added.length > 0 ? html`<span class="key"><i class="added"></i>Added as it is</span>` : nothing}<span>Select a line or neuron to edit it</span></p>`;
    return html`${drawing}${selected ? this.#editor(selected, neurons, source) : legend}`;
  }

  async #selectConnection({ from, to }: Connection): Promise<void> {
    this.selected = { from, to };
    await this.updateComplete;
    this.renderRoot.querySelector<HTMLElement>(".chosen input")?.focus({ preventScroll: true });
  }

  #resizer({ layer, size }: GraphLayer) {
    const button = (name: "minus" | "plus", verb: string, units: number) =>
      html`<button aria-label="${verb} layer ${(layer ?? 0) + 1}" aria-disabled=${units < 1}
        @click=${() => units > 0 && emit(this, "netling-resize", { layer, units })}>${icon(name)}</button>`;
    return html`<span class="resize">${button("minus", "Remove a neuron from", size - 1)}${button("plus", "Add a neuron to", size + 1)}</span>`;
  }

  #editor(neuron: GraphNeuron, neurons: GraphNeuron[], source: Source) {
    const { id } = neuron;
    const member = this.shown?.member;
    const field = (name: string, value: number, set: (value: number) => Promise<void>) =>
      numberField(name, Number(value.toPrecision(5)), (typed) =>
        this.act(() => set(typed).then(() => sourceChanged(source))),
      );
    const close = () => {
      this.selected = undefined;
      this.shadowRoot?.getElementById(id)?.focus();
    };
    const follow = (from?: string) => () => {
      this.selected = { to: id, from };
    };
    const weightField = ({ from, weight }: Connection) => {
      const name = `From ${neurons.find((other) => other.id === from)?.name ?? from}`;
      return html`<div class=${from === this.selected?.from ? "chosen" : ""} @focusin=${follow(from)}>
        ${field(name, weight, (value) => source.setWeight(from, id, value, { member }))}</div>`;
    };
    return html`<div class="editor" part="editor" @keydown=${(event: KeyboardEvent) => event.key === "Escape" && close()}>
      <p class="row"><strong>Neuron ${id}</strong><span class="note">${neuron.activation}</span>
        <button class="quiet" aria-label="Close" @click=${close}>${icon("close")}</button></p>
      <div class="weights">
        ${neuron.incoming.map(weightField)}
        <div @focusin=${follow()}>${field("Bias", neuron.bias ?? 0, (value) => source.setBias(id, value, { member }))}</div>
      </div>
    </div>`;
  }
}
