import { css, html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { plural } from "../../engine/display/format.ts";
import { define } from "../shared/define.ts";
import { icon } from "../shared/icons.ts";
import { languageStyles, needAlphabet, temperatureSlider } from "../shared/language.ts";
import { numberFrom } from "../shared/mistakes.ts";
import { isRun, type Source } from "../shared/source.ts";
import { View } from "../shared/view.ts";

const most = { characters: 5000, items: 200 };
/** Writing takes at most one part in this many of a run's time. */
const timeShare = 20;
const shortestRest = 500;

interface Sample {
  text: string;
  /** How far its run had come. A saved model has none. */
  step?: number;
}

function stageOf(step: number): string {
  return step > 0 ? `After ${plural(step, "step")}` : "Before training";
}

/** The first sample, and those that are nearest to a tenth and to four tenths of the way to `now`. */
function milestones(samples: Required<Sample>[], now: number): Required<Sample>[] {
  const earlier = samples.filter(({ step }) => step < 0.7 * now);
  const nearest = (share: number) =>
    earlier.toSorted((a, b) => Math.abs(a.step - share * now) - Math.abs(b.step - share * now))[0];
  return [...new Set([0, 0.1, 0.4].flatMap((share) => nearest(share) ?? []))];
}

/**
 * What a language model writes, again and again as it trains, beside what it wrote earlier.
 *
 * @tag netling-samples
 * @csspart sample - What it writes now.
 * @csspart earlier - What it wrote earlier in the run.
 */
@define("netling-samples")
export class Samples extends View<Sample> {
  static override styles = [
    View.styles,
    languageStyles,
    css`
      .sample { flex: 1 1 auto; height: var(--netling-sample-height, 9.5em); padding: 10px 12px; overflow: auto; border-radius: var(--n-radius); background: var(--n-surface); }
      ul.sample { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, var(--item)), 1fr)); align-content: start; gap: 0 12px; height: auto; min-height: 4.6em; max-height: 20em; margin: 0; list-style: none; }
      .earlier { display: grid; grid-template-columns: auto minmax(0, 1fr); align-items: baseline; gap: 0 12px; margin: 0; color: var(--n-muted); }
      .earlier dd { margin: 0; overflow: hidden; font-size: 12.5px; text-overflow: ellipsis; white-space: nowrap; }
      .row > .stage { margin-right: auto; }
    `,
  ];

  /** What the text, or each item of a list, starts with. */
  @property() prompt = "";
  /** How many characters of running text to write. 300 by default. */
  @property() length?: string | number;
  /** How many items of a list to write. 18 by default. */
  @property() count?: string | number;
  /** Where the reader's slider starts. 0.8 by default. */
  @property() temperature?: string | number;

  @state() private chosenTemperature?: number;
  /** It stays the same through a run, so that samples differ only by what has been learned. */
  @state() private seed = 1;

  protected readonly defaultHeading = "What it writes";
  protected override readonly rest = { fullSpeed: shortestRest, paced: shortestRest };
  protected override longestRest = shortestRest;
  protected override readonly requestInputs = [
    "prompt",
    "length",
    "count",
    "temperature",
    "chosenTemperature",
    "seed",
  ];

  #earlier: Required<Sample>[] = [];

  get #temperature(): number {
    return this.chosenTemperature ?? numberFrom("temperature", this.temperature ?? 0.8, 0);
  }

  protected override sourceReplaced(): void {
    super.sourceReplaced();
    this.#earlier = [];
  }

  protected async request(source: Source): Promise<Sample> {
    needAlphabet(source);
    const { list } = source.signature;
    const size = list
      ? { items: Math.min(most.items, numberFrom("count", this.count ?? 18, 1, true)) }
      : { length: Math.min(most.characters, numberFrom("length", this.length ?? 300, 1, true)) };
    const step = isRun(source) ? source.progress.step : undefined;
    const options = { ...size, temperature: this.#temperature, seed: this.seed };
    const began = performance.now();
    const written = await source.generate(this.prompt, options);
    this.longestRest = Math.max(shortestRest, timeShare * (performance.now() - began));
    const text = list ? written.trimEnd() : this.prompt + written;
    if (step !== undefined && source === this.source) this.#keep({ text, step });
    return { text, step };
  }

  /** Keeps samples that are a fifth apart in steps, which are few however long the run is. */
  #keep(sample: Required<Sample>): void {
    this.#earlier = this.#earlier.filter(({ step }) => step <= sample.step);
    const last = this.#earlier.at(-1);
    if (!last || sample.step > 1.2 * last.step) this.#earlier.push(sample);
  }

  protected content({ text, step }: Sample, { signature: { list } }: Source) {
    const items = text.split("\n");
    const width = Math.min(40, Math.max(10, ...items.map(({ length }) => length)));
    const earlier = milestones(this.#earlier, step ?? 0).map(
      (sample) => html`<dt class="note">${stageOf(sample.step)}</dt>
        <dd class="text" dir="auto">${sample.text.replaceAll("\n", list ? ", " : " ")}</dd>`,
    );
    const setTemperature = (temperature: number) => {
      this.chosenTemperature = temperature;
    };
    return html`${
      list
        ? html`<ul class="sample text" part="sample" aria-label="Sample" tabindex="0" dir="auto" .style=${`--item:${width}ch`}>${items.map((item) => html`<li class="passage">${item}</li>`)}</ul>`
        : html`<div class="sample text passage" part="sample" role="group" aria-label="Sample" tabindex="0">${text}</div>`
    }
      <div class="row">
        <span class="note stage">${step === undefined ? nothing : stageOf(step)}</span>
        ${temperatureSlider(this.#temperature, setTemperature)}
        <button @click=${() => this.seed++}>${icon("reseed")}Write again</button>
      </div>
      ${earlier.length > 0 ? html`<dl class="earlier" part="earlier">${earlier}</dl>` : nothing}`;
  }
}
