import { css, html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { segmented } from "../../../elements/shared/widgets.ts";
import { plural } from "../../../engine/display/format.ts";
import { curveScoreName } from "../../../engine/display/names.ts";
import { type EngineInfo, engineInfo } from "../../../engine/index.ts";
import { effortMenu } from "../../shared/effort.ts";
import { BenchElement } from "../../shared/element.ts";
import { icon } from "../../shared/icons.ts";
import { inputSwitches } from "../../shared/inputs.ts";
import { keptText } from "../../shared/kept-text.ts";
import { type Choice, refusal } from "../../shared/parts.ts";
import { pageStyles } from "../../shared/styles.ts";
import { refitted } from "../../state/layers.ts";
import { type Layer, layersOf } from "../../state/recipe.ts";
import "./health.ts";
import "./hints.ts";
import "./score.ts";
import { layerCount, quickSettings } from "./settings.ts";

type Result =
  | "boundary"
  | "errors"
  | "examples"
  | "samples"
  | "prompt"
  | "attention"
  | "embeddings"
  | "rebuilt"
  | "code";
type Detail = "health" | "stepper" | "weights";

/** The controls, the network and the result, together on one screen. */
@customElement("studio-train")
export class Train extends BenchElement {
  static override styles = [
    pageStyles,
    css`
      :host { container-type: inline-size; }
      .bench {
        display: grid;
        grid-template:
          "controls curves" auto
          "network curves" clamp(0px, 60dvh - 410px, 160px)
          "network result" 1fr / minmax(0, 1fr) clamp(300px, 33%, 560px);
        gap: 12px;
        min-height: max(540px, 100dvh - var(--header) - var(--gutter) - 48px);
      }
      .card { padding: 12px 16px; }
      .controls { position: relative; grid-area: controls; gap: 10px; }
      .controls > .button { position: absolute; top: 12px; right: 16px; }
      netling-controls::part(status) { flex-basis: 100%; }
      studio-score { flex: 1 0 auto; min-width: 1px; min-height: 20px; align-items: end; }
      .settings { display: grid; grid-template-columns: repeat(auto-fit, minmax(76px, 1fr)); gap: 8px; }
      @media (pointer: fine) { .settings select { min-height: 30px; padding-left: 8px; font-size: 13px; } }
      .settings span { font-size: 12px; }
      .network, .result { display: flex; flex-direction: column; }
      .network { grid-area: network; }
      .stepper { gap: 0; border: 1px solid var(--n-border); border-radius: 99px; font-size: 13px; font-weight: 500; }
      .stepper button { min-height: 26px; border-radius: 99px; }
      /* The neurons ask for the least height and take what there is. Below that, the page grows. */
      netling-network { flex: 1 0 auto; --n-pitch: 0px; }
      .result { grid-area: result; gap: 8px; }
      .result .spread { min-height: 30px; }
      .view { flex: 1; min-height: 0; margin: 0 -4px; padding: 0 4px; container-type: size; scrollbar-width: thin; }
      /* The axes and the legend take the rest of the height. */
      .view > * { min-height: 100%; --netling-plot-size: var(--fixed-plot, max(170px, 100cqh - 40px)); }
      .curves { grid-area: curves; padding-bottom: 4px; contain: size; --netling-chart-height: 56px; }
      netling-curves { height: 100%; }
      .first { order: -1; }
      .more { margin-top: 10px; scroll-margin: var(--gutter); }
      /* Room for the view before it has loaded, so that scrolling to it goes far enough. */
      .more > :nth-child(2) { min-height: 240px; }
      .more > netling-stepper:nth-child(2) { min-height: 400px; }
      .more .row { gap: 6px; }
      /* What it writes needs the wide place more than its layers do. */
      @container (min-width: 701px) {
        .writes .result { grid-area: network; }
        .writes .network { grid-area: result; }
      }
      @container (max-width: 940px) { .controls > .button { display: none; } }
      @container (max-width: 700px) {
        .bench { grid-template: "controls" "result" "settings" "curves" "network" / minmax(0, 1fr); min-height: 0; }
        /* The result follows the play button at once, and the settings come after it. */
        .controls { display: contents; }
        .play { grid-area: controls; }
        .settings { grid-area: settings; grid-template-columns: repeat(auto-fit, minmax(88px, 1fr)); }
        .play, .settings { padding: 12px; border: 1px solid var(--n-border); border-radius: 12px; background: var(--n-background); }
        .card { padding: 12px; }
        .view { flex: none; container-type: normal; --fixed-plot: 420px; }
        .curves { contain: none; --netling-chart-height: 130px; }
        netling-network { --n-pitch: initial; }
      }
    `,
  ];

  @state() private result?: Result;
  @state() private measure = "loss";
  @state() private detail?: Detail;
  @state() private engine?: EngineInfo;

  protected override async firstUpdated() {
    this.engine = await engineInfo().catch(() => undefined);
  }

  #resize({ detail }: CustomEvent<{ layer: number; units: number }>) {
    const layers = layersOf(this.bench.recipe);
    const resized = { ...(layers[detail.layer] as Layer), units: detail.units };
    void this.bench.edit([["layers"], refitted(layers.with(detail.layer, resized), layers)]);
  }

  /** The results that suit the data, the most telling first. */
  #results(): Choice<Result>[] {
    const { plan, runner } = this.bench;
    const inputs = runner.shown?.signature.columns ?? [];
    const numbers = inputs.filter(({ type }) => type === "number");
    const boundary: Choice<Result> = ["boundary", "Map"];
    const errors: Choice<Result> = [
      "errors",
      plan?.task === "regression" ? "Fit" : plan?.task === "multiLabel" ? "Labels" : "Confusion",
    ];
    if (this.bench.writes) {
      const attention: Choice<Result>[] = runner.shown?.signature.heads
        ? [["attention", "Attention"]]
        : [];
      return [
        ["samples", "Samples"],
        ["prompt", "Next character"],
        ...attention,
        ["embeddings", "Embeddings"],
      ];
    }
    if (this.bench.rebuilds) {
      const hasMap = (runner.shown?.signature.code?.size ?? 0) > 1;
      return [["rebuilt", "Rebuilt"], ...(hasMap ? [["code", "Code"] as Choice<Result>] : [])];
    }
    if (this.bench.data?.kind === "images") return [["examples", "Answers"], errors];
    if (numbers.length < 2) return [errors];
    return inputs.length === 2 ? [boundary, errors] : [errors, boundary];
  }

  #result() {
    const { runner, plan } = this.bench;
    const run = runner.shown;
    // Settings are tuned against what is seen here, so the test rows wait for the next step.
    const rows = plan?.rows.validation ? "validation" : "train";
    const results = this.#results();
    const [shown] = results.find(([name]) => name === this.result) ?? results[0] ?? [];
    const view = {
      boundary: () => html`<netling-boundary plain heading="" .source=${run}></netling-boundary>`,
      samples: () =>
        html`<netling-samples plain heading="" length="500" count="40" .source=${run}></netling-samples>`,
      prompt: () => keptText(this, "prompt", run, { plain: true }),
      attention: () => keptText(this, "attention", run, { plain: true }),
      embeddings: () =>
        html`<netling-embeddings plain heading="" .source=${run}></netling-embeddings>`,
      rebuilt: () =>
        html`<netling-reconstructions plain heading="" rows=${rows} .source=${run}></netling-reconstructions>`,
      code: () =>
        html`<netling-code-map plain heading="" rows=${rows} .source=${run}></netling-code-map>`,
      examples: () =>
        html`<netling-predictions plain heading="" rows=${rows} count="12" .source=${run}></netling-predictions>`,
      errors: () =>
        plan?.task === "regression"
          ? html`<netling-fit plain heading="" rows=${rows} .source=${run}></netling-fit>`
          : plan?.task === "multiLabel"
            ? html`<netling-scores plain heading="" show="classes" rows=${rows} .source=${run}></netling-scores>`
            : html`<netling-confusion plain heading="" rows=${rows} .source=${run}></netling-confusion>`,
    };
    const choose = (result?: Result) => {
      this.result = result;
    };
    return html`<section class="card result">
      <div class="spread">
        <h3>Result</h3>
        ${results.length > 1 ? segmented("Result view", results, shown, choose) : nothing}
      </div>
      <div class="view scroll" role="group" aria-label="Result" tabindex="0">${shown && view[shown]()}</div>
    </section>`;
  }

  #curves() {
    const score = curveScoreName(this.bench.plan?.task);
    const measures = [
      ["loss", "Loss"],
      ["score", score],
    ] as const;
    const choose = (measure: string) => {
      this.measure = measure;
    };
    return html`<section class="card curves">
      <netling-curves plain heading="" show=${this.measure} .source=${this.bench.runner.shown}>
        <div slot="tools" class="first">${segmented("Curve", measures, this.measure, choose)}</div>
      </netling-curves>
    </section>`;
  }

  #more() {
    const { runner, data } = this.bench;
    const run = runner.shown;
    const details: Choice<Detail>[] = [["health", "Weights by layer"]];
    if (data?.kind === "images") {
      if (!run?.signature.base) details.push(["weights", "What the first layer sees"]);
    } else if (!this.bench.readsSequences) details.push(["stepper", "One step, number by number"]);
    const toggle = async (detail: Detail) => {
      this.detail = detail === this.detail ? undefined : detail;
      await this.updateComplete;
      if (this.detail) this.renderRoot.querySelector(".more")?.scrollIntoView({ block: "end" });
    };
    const view = {
      health: () => html`<studio-health .source=${run}></studio-health>`,
      stepper: () => html`<netling-stepper .source=${run}></netling-stepper>`,
      weights: () => html`<netling-weights .source=${run}></netling-weights>`,
    };
    const { engine } = this;
    return html`<div class="more stack">
      <div class="spread">
        <div class="row">
          ${details.map(
            ([name, label]) =>
              html`<button class="quiet small" aria-expanded=${name === this.detail} @click=${() => toggle(name)}>
                ${icon(name === this.detail ? "up" : "down")}${label}
              </button>`,
          )}
        </div>
        ${
          engine &&
          html`<p class="note" title=${engine.reason}>
            Engine: WebAssembly, ${engine.simd} SIMD, ${plural(engine.threads, "thread")}
            <span class="visually-hidden">${engine.reason}</span>
          </p>`
        }
      </div>
      ${this.detail && view[this.detail]()}
    </div>`;
  }

  override render() {
    const { bench, studio } = this;
    const run = bench.runner.shown;
    const judge = html`<a class="button" href="#judge">Judge it ${icon("next")}</a>`;
    return html`<h2 class="visually-hidden">Train</h2>
      <div class="bench ${bench.writes ? "writes" : ""}">
        <section class="card stack controls">
          <div class="play stack">
            <netling-controls plain ?inert=${Boolean(bench.fault)} .source=${run}></netling-controls>
            ${bench.preset?.kind === "toy" ? nothing : html`<div class="spread">${effortMenu(studio, bench)}<studio-score plain .source=${run}></studio-score></div>`}
            ${refusal(bench)}
          </div>
          ${run?.progress.step && ["done", "paused"].includes(run.progress.state) ? judge : nothing}
          <div class="settings">${quickSettings(studio, bench)}</div>
        </section>
        <section class="card network">
          <netling-network plain ?resizable=${!bench.from} .source=${run} @netling-resize=${this.#resize}>
            <div slot="tools" class="row">${bench.readsSequences || bench.from ? nothing : [inputSwitches(bench), layerCount(bench)]}</div>
          </netling-network>
          <studio-hints plain .source=${run}></studio-hints>
        </section>
        ${this.#curves()}
        ${this.#result()}
      </div>
      ${this.#more()}`;
  }
}
