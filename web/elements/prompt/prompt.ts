import { css, html } from "lit";
import { property, state } from "lit/decorators.js";
import { formatPercent, plural } from "../../engine/display/format.ts";
import type { NextCharacter } from "../../engine/index.ts";
import { define } from "../shared/define.ts";
import { icon } from "../shared/icons.ts";
import {
  glyphOf,
  languageStyles,
  nameOf,
  needAlphabet,
  temperatureSlider,
} from "../shared/language.ts";
import { numberFrom } from "../shared/mistakes.ts";
import type { Source } from "../shared/source.ts";
import { TextView } from "../shared/text-view.ts";
import { meter } from "../shared/widgets.ts";

const continuedCharacters = 80;

/**
 * A text that the reader types, and the probability of each character that could come next.
 *
 * @tag netling-prompt
 * @csspart chances - The likeliest characters.
 */
@define("netling-prompt")
export class Prompt extends TextView<NextCharacter[]> {
  static override styles = [
    TextView.styles,
    languageStyles,
    css`
      .chances { display: grid; }
      .chances button { display: grid; grid-template-columns: 6em 1fr 3.6em; gap: 8px; min-height: 26px; padding: 0 6px; border: 0; font-size: 13px; font-weight: 400; text-align: left; white-space: nowrap; }
      .chances .glyph { font-size: 14px; font-weight: 600; }
      .row > .slider { margin-right: auto; }
    `,
  ];

  /** How many of the likeliest characters to show. 8 by default. */
  @property() count?: string | number;
  /** Where the reader's slider starts. 1 by default, which leaves the probabilities as they are. */
  @property() temperature?: string | number;

  @state() private chosenTemperature?: number;

  protected readonly defaultHeading = "The next character";
  protected override readonly requestInputs = ["text", "typed", "temperature", "chosenTemperature"];

  #writing?: AbortController;

  get #temperature(): number {
    return this.chosenTemperature ?? numberFrom("temperature", this.temperature ?? 1, 0);
  }

  protected labelFor(source: Source): string {
    needAlphabet(source);
    return source.signature.list ? "Type the start of a line" : "Type the start of a text";
  }

  protected override type(text: string): void {
    this.#writing?.abort();
    super.type(text);
  }

  protected override sourceReplaced(): void {
    super.sourceReplaced();
    this.#writing?.abort();
  }

  protected async request(source: Source) {
    needAlphabet(source);
    return source.nextCharacter(this.textFor(source), { temperature: this.#temperature });
  }

  /** Has the network go on from the text, until the reader changes that. */
  async #continue(source: Source): Promise<void> {
    this.#writing?.abort();
    this.#writing = new AbortController();
    const { signal } = this.#writing;
    const { list } = source.signature;
    const start = this.textFor(source);
    const size = list ? { items: 1 } : { length: continuedCharacters };
    const options = { ...size, temperature: this.#temperature, signal };
    const written = await source.generate(start, options);
    if (signal.aborted) return;
    this.type(list ? written.trimEnd() : start + written);
    await this.updateComplete;
    const field = this.renderRoot.querySelector("textarea");
    field?.scrollTo(0, field.scrollHeight);
  }

  protected content(chances: NextCharacter[], source: Source) {
    const { list } = source.signature;
    const count = numberFrom("count", this.count ?? 8, 1, true);
    const others = chances.slice(count);
    const left = others.reduce((sum, { probability }) => sum + probability, 0);
    const bar = ({ character, probability }: NextCharacter) => {
      const [glyph, name] = [glyphOf(character), nameOf(character, list ? "end" : undefined)];
      // An item that has ended makes way for the next.
      const add = () =>
        this.type(list && character === "\n" ? "" : this.textFor(source) + character);
      return html`<button @click=${add}>
        <span><span class="glyph" aria-hidden=${name !== glyph}>${glyph}</span> <span class="note">${name === glyph ? "" : name}</span></span>
        ${meter(probability)}<span class="number">${formatPercent(probability)}</span></button>`;
    };
    const setTemperature = (temperature: number) => {
      this.chosenTemperature = temperature;
    };
    return html`<div class="chances" part="chances" role="group" aria-label="The likeliest characters">${chances.slice(0, count).map(bar)}</div>
      <p class="note">Select one to add it. ${others.length > 0 ? `${plural(others.length, "other")}: ${formatPercent(left)}.` : ""}</p>
      <div class="row">
        ${temperatureSlider(this.#temperature, setTemperature)}
        <button @click=${() => this.act(() => this.#continue(source))}>${icon("play")}${list ? "Finish it" : "Go on"}</button>
      </div>`;
  }
}
