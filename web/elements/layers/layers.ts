import { css, html, nothing } from "lit";
import { property } from "lit/decorators.js";
import { formatNumber, formatPercent } from "../../engine/display/format.ts";
import type { LayerSignals, Run } from "../../engine/index.ts";
import { Chart, chartStyles, type Drawing } from "../curves/chart.ts";
import { classColour, className } from "../shared/colours.ts";
import { Course, catchingUp, type Sample } from "../shared/course.ts";
import { define } from "../shared/define.ts";
import { histogram } from "../shared/histogram.ts";
import { layerNumber } from "../shared/layers.ts";
import { choices } from "../shared/mistakes.ts";
import { lineKey, pathStyles } from "../shared/paths.ts";
import { needRun, type Source, settingsOf } from "../shared/source.ts";
import { View } from "../shared/view.ts";

const measures = {
  gradient: { name: "Gradient", of: "of a typical weight", key: "gradient", log: true },
  speed: {
    name: "Speed of learning",
    of: "biases' gradient",
    key: "speed",
    log: true,
  },
  activation: { name: "Activations", of: "deviation", key: "deviation", log: false },
  saturation: {
    name: "Saturation",
    of: "share of outputs",
    key: "saturation",
    log: false,
  },
} as const;
type Measure = keyof typeof measures;
const overTime = Object.keys(measures) as Measure[];

const mostLayers = 8;
const mostNeurons = 32;

interface Shown {
  now: LayerSignals[];
  samples: Sample<LayerSignals[]>[];
  complete: boolean;
}

/** Of a deep network, the first, the last and some evenly between. */
function someOf(layers: LayerSignals[]): LayerSignals[] {
  if (layers.length <= mostLayers) return layers;
  const stride = (layers.length - 1) / (mostLayers - 1);
  return Array.from(
    { length: mostLayers },
    (_, at) => layers[Math.round(at * stride)] ?? [],
  ).flat();
}

function nameOf(layer: LayerSignals, all: LayerSignals[]): string {
  return layer === all.at(-1) ? "Output" : `Layer ${layerNumber(layer)}`;
}

/**
 * Each layer's gradients and activations over the course of training.
 *
 * @tag netling-layers
 * @csspart chart - Each chart.
 * @cssprop --netling-chart-height - The least height of a chart.
 */
@define("netling-layers")
export class Layers extends View<Shown> {
  static override styles = [
    View.styles,
    chartStyles,
    pathStyles,
    css`
      .charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 270px), 1fr)); gap: 14px 24px; }
      .chart { position: relative; min-height: var(--netling-chart-height, 180px); border-radius: 4px; }
      .title strong { color: var(--n-text); font-weight: 600; }
      .values { display: grid; grid-template-columns: repeat(auto-fill, minmax(135px, 1fr)); gap: 0 8px; white-space: nowrap; }
      .tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(100px, 1fr)); gap: 8px 16px; margin-top: 4px; }
      .histogram { height: 56px; border-bottom: 1px solid var(--n-border); fill: currentColor; opacity: 0.85; }
      .bars-of { display: block; width: 100%; height: 56px; fill: currentColor; background: linear-gradient(var(--n-border) 0 0) center / 100% 1px no-repeat; }
      .ends { display: flex; justify-content: space-between; }
    `,
  ];

  /** Some of `gradient speed activation saturation histogram neurons`. */
  @property() show = "gradient activation";

  protected readonly defaultHeading = "Layer by layer";
  protected override readonly rest = { fullSpeed: 200, paced: 120 };
  protected override readonly longestRest = 600;

  #course?: Course<LayerSignals[]>;
  readonly #charts = new Map(overTime.map((name) => [name, new Chart(() => this.#cursorMoved())]));
  readonly #drawings = new Map<Measure, Drawing>();
  #cursor?: number;
  readonly #resizes = new ResizeObserver(() => this.requestUpdate());

  override connectedCallback(): void {
    super.connectedCallback();
    this.#resizes.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#resizes.disconnect();
  }

  protected override sourceReplaced(): void {
    super.sourceReplaced();
    this.#course?.dispose();
    this.#course = undefined;
  }

  #cursorMoved(): void {
    const cursor = [...this.#charts.values()].find((chart) => chart.cursor !== undefined)?.cursor;
    if (cursor !== this.#cursor) this.requestUpdate();
    this.#cursor = cursor;
  }

  protected async request(source: Source): Promise<Shown> {
    const measure = async (run: Run) => someOf(await run.signals());
    this.#course ??= new Course(needRun(source), measure, 16);
    const shown = await this.#course.update();
    if (!shown.complete) this.outdate();
    return shown;
  }

  protected content(shown: Shown, source: Source) {
    const wanted = choices("show", this.show, [...overTime, "histogram", "neurons"] as const);
    const layers = shown.samples.find(({ epoch }) => epoch === this.#cursor)?.value ?? shown.now;
    const { optimizer, epochs, earlyStopping } = settingsOf(source);
    const last = shown.samples.at(-1)?.epoch ?? 0;
    const end = earlyStopping || (shown.complete && last < epochs / 20) ? 0 : epochs;
    const charts = wanted
      .filter((name) => name !== "histogram" && name !== "neurons")
      .map((name) => this.#chart(name, shown.samples, layers, end));
    return html`<div class="charts" ?hidden=${charts.length === 0} aria-busy=${!shown.complete}>${charts}</div>
      ${wanted.includes("histogram") ? this.#histograms(layers) : nothing}
      ${wanted.includes("neurons") ? this.#neurons(layers) : nothing}
      ${optimizer.type === "mutation" ? html`<p class="note">Mutation takes no gradients.</p>` : nothing}`;
  }

  protected override tools() {
    return this.shown?.complete === false ? catchingUp : nothing;
  }

  #title(name: string, of: string) {
    const at = this.#cursor === undefined ? of : `at epoch ${formatNumber(this.#cursor, 4)}`;
    return html`<p class="note title"><strong>${name}</strong>: ${at}</p>`;
  }

  #chart(measure: Measure, samples: Shown["samples"], layers: LayerSignals[], xMax: number) {
    const { name, of, key, log } = measures[measure];
    const percent = measure === "saturation";
    const format = (value?: number) => (percent ? formatPercent(value, 0) : formatNumber(value, 2));
    const x = samples.map(({ epoch }) => epoch);
    const lines = layers.map((layer, at) => ({
      name: nameOf(layer, layers),
      colour: className(at),
      x,
      y: samples.map(({ value }) => value[at]?.[key] ?? Number.NaN),
    }));
    this.#drawings.set(measure, {
      lines,
      log,
      xMax,
      percent,
      range: percent ? { min: 0, max: 1 } : undefined,
    });
    const summary = lines.map(
      ({ name, y }) => `${name} from ${format(y[0])} to ${format(y.at(-1))}.`,
    );
    const keys = layers.map((layer, at) =>
      lineKey(html`${nameOf(layer, layers)} <b>${format(layer[key])}</b>`, classColour(at)),
    );
    const chart = this.#charts.get(measure);
    return html`<div>${this.#title(name, `${of}, by epoch`)}
      <div part="chart" class="chart" id=${measure} role="img" tabindex="0" aria-label="${name} by epoch. ${summary.join(" ")}"
        @keydown=${(event: KeyboardEvent) => chart?.follow(event)} @blur=${() => chart?.moveCursor()}></div>
      <p class="legend values">${keys}</p></div>`;
  }

  #tiles(layers: LayerSignals[], draw: (layer: LayerSignals) => unknown, count = layers.length) {
    return html`<div class="tiles">${layers
      .slice(0, count)
      .map(
        (layer, at) =>
          html`<div .style=${`color:${classColour(at)}`}><p class="note">${nameOf(layer, layers)}</p>${draw(layer)}</div>`,
      )}</div>`;
  }

  #histograms(layers: LayerSignals[]) {
    const draw = ({ histogram: counts, min, max, mean, deviation }: LayerSignals) => {
      const [low, high, middle, spread] = [min, max, mean, deviation].map((one) =>
        formatNumber(one, 2),
      );
      return html`${histogram(counts, `Outputs from ${low} to ${high}, with mean ${middle} and deviation ${spread}`)}
        <p class="note ends"><span>${low}</span><span>${high}</span></p>`;
    };
    return html`<div>${this.#title("Outputs", "how often each value occurs")}${this.#tiles(layers, draw)}</div>`;
  }

  #neurons(layers: LayerSignals[]) {
    const first = ({ biasGradients }: LayerSignals) => biasGradients.slice(0, mostNeurons);
    const largest = (values: number[]) => Math.max(0, ...values.map(Math.abs));
    // The output would dwarf the rest.
    const hidden = layers.slice(0, Math.max(1, layers.length - 1));
    const top = largest(hidden.flatMap(first)) || 1;
    const draw = (layer: LayerSignals) => {
      const values = first(layer);
      const bars = values.map((value, at) => `M${at + 0.1} 1v${(-value / top).toFixed(3)}h.8V1z`);
      const size = formatNumber(largest(values), 2);
      return html`<svg class="bars-of" viewBox="0 0 ${Math.max(8, values.length)} 2" preserveAspectRatio="none"
          aria-hidden="true"><path d=${bars.join("")}></path></svg><p class="note">Up to ${size}</p>`;
    };
    return html`<div>${this.#title("Each neuron", "its bias's gradient, all on one scale")}${this.#tiles(layers, draw, hidden.length)}</div>`;
  }

  protected override updated(): void {
    for (const [measure, chart] of this.#charts) {
      const box = this.renderRoot.querySelector<HTMLElement>(`#${measure}`);
      const drawing = this.#drawings.get(measure);
      if (box && drawing) chart.draw(box, drawing, this.palette);
      else chart.destroy();
    }
  }
}
