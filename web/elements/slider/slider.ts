import { css, html } from "lit";
import { property, state } from "lit/decorators.js";
import { formatNumber } from "../../engine/display/format.ts";
import { ticks } from "../../engine/display/ticks.ts";
import type { WeightPlace } from "../../engine/index.ts";
import { define } from "../shared/define.ts";
import { mistake, numberFrom } from "../shared/mistakes.ts";
import { onElement } from "../shared/on-element.ts";
import { sourceChanged } from "../shared/panel.ts";
import { rangeFrom } from "../shared/ranges.ts";
import type { Source } from "../shared/source.ts";
import { View } from "../shared/view.ts";
import {
  describeWeight,
  neuronsOf,
  placeNamed,
  setWeightAt,
  weightIn,
} from "../shared/weight-names.ts";

/** A weight that is `factor` times the slider's value. */
type Term = WeightPlace & { factor: number };

function termsIn(text = ""): [Term, ...Term[]] {
  const [first, ...others] = (text.match(/\S+/g) ?? []).map((word) => {
    const [name = "", factor = "1"] = word.split(/\*(.*)/, 2).reverse();
    if (Number(factor) && Number.isFinite(Number(factor)))
      return { ...placeNamed(name), factor: Number(factor) };
    throw mistake(`"${word}" in the weight attribute must start with a number other than 0.`);
  });
  if (first) return [first, ...others];
  throw mistake(
    "The slider needs a weight attribute.",
    'Name a weight as in "x1:y1", or a bias as in "y1".',
  );
}

/**
 * A slider that sets a weight or a bias, or several together, and follows it during training.
 *
 * @tag netling-slider
 */
@define("netling-slider")
export class Slider extends View<number> {
  static override styles = [
    View.styles,
    css`
      label { display: grid; grid-template-columns: minmax(0, min(28%, 11em)) minmax(0, 1fr) 4em; align-items: center; gap: 10px; }
      b { font-weight: 600; font-variant-numeric: tabular-nums; text-align: right; }
      input { min-height: 32px; margin: 0; cursor: pointer; }
      .empty { min-height: 32px; padding: 0 8px; }
    `,
  ];

  /** A weight such as `x1:y1`, or a bias such as `y1`. Of several, each may have a factor: `-1*h1.2:y1`. */
  @property() weight?: string;
  /** What the reader sees it called. */
  @property() label?: string;
  /** The least and the greatest value, such as `0 1`. By default `-5 5`. */
  @property() range?: string;
  /** The difference between one value and the next. */
  @property() step?: string;

  /** Where the reader has put it, until the engine has caught up. */
  @state() private wanted?: number;

  protected readonly defaultHeading = "";
  protected override readonly compares = true;
  protected override readonly requestInputs = ["weight"];
  #setting = false;

  protected async request(source: Source): Promise<number> {
    const terms = termsIn(this.weight);
    const isSettled = !this.#setting;
    const neurons = await neuronsOf(source);
    const [value = 0] = terms.map((term) => weightIn(neurons, term) / term.factor);
    if (isSettled && !this.#setting) this.wanted = undefined;
    return value;
  }

  protected content(current: number) {
    const { min, max } = rangeFrom("range", this.range) ?? { min: -5, max: 5 };
    const [first = 0, second = 1] = ticks({ min, max }, 200);
    const step = this.step
      ? numberFrom("step", this.step, 1e-9)
      : Number((second - first).toPrecision(1));
    const value = this.wanted ?? current;
    const follow = onElement<HTMLInputElement>((input) => {
      input.valueAsNumber = value;
    });
    const moved = ({ target }: { target: HTMLInputElement }) => this.#set(target.valueAsNumber);
    return html`<label><span>${this.label ?? describeWeight(termsIn(this.weight)[0])}</span>
      <input type="range" min=${min} max=${max} step=${step} aria-valuetext=${formatNumber(value)} ${follow} @input=${moved}>
      <b aria-hidden="true">${formatNumber(value)}</b></label>`;
  }

  /** Values that come while one is being set give way to the last of them. */
  async #set(value: number): Promise<void> {
    this.wanted = value;
    if (this.#setting) return;
    this.#setting = true;
    const { sources } = this;
    await this.act(async () => {
      for (let sent: number | undefined; sent !== this.wanted; ) {
        const next = this.wanted ?? 0;
        sent = this.wanted;
        const edits = termsIn(this.weight).flatMap((term) =>
          sources.map((source) => setWeightAt(source, term, term.factor * next)),
        );
        await Promise.all(edits);
        sources.forEach(sourceChanged);
      }
    });
    this.#setting = false;
    this.refresh();
  }
}
