import { css, html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { plural } from "../../engine/display/format.ts";
import { type InputColumn, NetlingError, type RowObject } from "../../engine/index.ts";
import { type Answer, answer } from "../shared/answer.ts";
import { define } from "../shared/define.ts";
import { canExplain, Explainer } from "../shared/explainer.ts";
import { explanationStyles } from "../shared/explanation.ts";
import { choices, messageOf, NothingToShow } from "../shared/mistakes.ts";
import { onElement } from "../shared/on-element.ts";
import { classNames, isRun, isRunning, type Source, thresholdOf } from "../shared/source.ts";
import { parseTypedNumber } from "../shared/typed-number.ts";
import { View } from "../shared/view.ts";
import { menu, numberInput, wording } from "../shared/widgets.ts";
import { cellOf, hasThousands, hasTimes, typicalText, warningOf } from "./fields.ts";
import { fittingValues, startingValues } from "./values.ts";

const mostFields = 100;
const mostUnscrolled = 21;
/** With more categories, a field is typed in, and suggests this many. */
const mostChoices = 300;

const isMenu = ({ categories }: InputColumn) =>
  categories !== undefined && categories.length <= mostChoices;

type Values = Record<string, string>;

const level = 0.9;

/** A run works them out only at rest, and from rows that it holds out. */
function mayHaveIntervals(source: Source): boolean {
  if (!isRun(source)) return source.report.intervals !== undefined;
  const { signature, rows, recipe, progress } = source;
  const holdsOut = rows.validation > 0 || (recipe.members ?? 1) > 1;
  return signature.task === "regression" && holdsOut && progress.step > 0 && !isRunning(source);
}

/** Nothing, if too few rows were held out or the weights were edited. */
async function predictInterval(source: Source, row: RowObject): Promise<Answer | undefined> {
  if (!mayHaveIntervals(source)) return undefined;
  try {
    return { ...(await source.predict([row], { interval: level }))[0], level };
  } catch (error) {
    if (error instanceof NetlingError && error.path === "options.interval") return undefined;
    throw error;
  }
}

/** What an autoencoder's error is judged against. A run works that out only at rest. */
async function highErrorOf(source: Source): Promise<number | undefined> {
  if (!source.signature.code || !isRun(source) || isRunning(source)) return undefined;
  const { test, validation } = source.rows;
  return (await source.scores(test ? "test" : validation ? "validation" : "train")).highError;
}

/**
 * A form with a field for each column that the network reads, and its answer as the reader types.
 *
 * @tag netling-form
 * @csspart fields - The fields.
 * @csspart answer - The answer.
 * @csspart explanation - The chart of why it is that.
 */
@define("netling-form")
export class Form extends View<Answer> {
  static override styles = [
    View.styles,
    explanationStyles,
    css`
      .sides { display: flex; flex-wrap: wrap; align-items: start; gap: 14px 24px; }
      .fields { display: grid; flex: 3 1 280px; grid-template-columns: repeat(auto-fit, minmax(122px, 1fr)); align-content: start; gap: 10px; }
      /* Many fields scroll, so that the answer and its reasons stay near. The padding is for focus rings. */
      .fields.many { max-height: 372px; margin: -4px; padding: 4px; overflow-y: auto; border-bottom: 1px solid var(--n-border); scrollbar-width: thin; }
      .field { align-content: start; }
      .field:has([type="datetime-local"]) { grid-column: span 2; }
      .field:has(textarea) { grid-column: 1 / -1; }
      textarea { box-sizing: border-box; width: 100%; padding-block: 6px; resize: vertical; }
      .field small { color: var(--n-danger); font-size: 12px; }
      .answer { display: grid; flex: 1 1 210px; align-content: start; gap: 8px; padding: 12px 14px; border-radius: var(--n-radius); background: var(--n-surface); }
      summary { width: fit-content; font-weight: 600; cursor: pointer; }
      details > div { display: grid; gap: 8px; max-width: 640px; margin-top: 6px; }
      details .field { justify-self: start; }
    `,
  ];

  /** Starting values by column, as JSON. The other fields start at their typical values. */
  @property() values?: string | object;

  /**
   * What the reader has typed, by column.
   * @internal
   */
  @property({ attribute: false }) typed: Values = {};

  /** What it adds to the answer: `interval`, `explanation`, both or neither. */
  @property() show = "interval explanation";

  /** Whether the explanation is open, and the class, label or target that it is of. */
  @state() private opened = true;
  @state() private explained?: string;

  readonly #explainer = new Explainer(this);

  protected readonly defaultHeading = "Try it";
  protected override readonly rest = { fullSpeed: 500, paced: 100 };
  protected override readonly requestInputs = ["values", "typed", "show", "opened", "explained"];

  #startingValues({ signature }: Source) {
    const read = this.trainer?.session.usesReadersFile ? fittingValues : startingValues;
    return read(this.values ?? {}, signature.columns);
  }

  /** Each field's text. */
  #texts(source: Source): Values {
    const { columns } = source.signature;
    if (columns.length === 0) throw new NothingToShow("A form needs a network that reads a table.");
    const given = this.#startingValues(source).texts;
    const typed = new Map(Object.entries(this.typed));
    return Object.fromEntries(
      columns.map((column) => {
        const { name, categories } = column;
        const text = typed.get(name);
        const offered = !text || !isMenu(column) || categories?.includes(text);
        if (text !== undefined && offered) return [name, text];
        return [name, given.get(name) ?? typicalText(column)];
      }),
    );
  }

  #shows(part: "interval" | "explanation"): boolean {
    return choices("show", this.show, ["interval", "explanation"]).includes(part);
  }

  #isOpen(source: Source): boolean {
    return this.#shows("explanation") && canExplain(source) && this.opened;
  }

  protected override sourceReplaced(): void {
    super.sourceReplaced();
    this.#explainer.clear();
    this.explained = undefined;
  }

  protected async request(source: Source) {
    const texts = this.#texts(source);
    const { columns, task } = source.signature;
    const row = Object.fromEntries(
      columns.map((column) => [column.name, cellOf(column, texts[column.name])]),
    );
    const prediction =
      (this.#shows("interval") && (await predictInterval(source, row))) ||
      (await source.predict([row]))[0];
    const threshold = await thresholdOf(source);
    if (source === this.source && this.#isOpen(source)) {
      const label = this.explained ?? prediction?.label;
      this.#explainer.ask(source, row, task === "regression" ? { target: label } : { label });
    }
    return { ...prediction, threshold, highError: await highErrorOf(source) };
  }

  #why(source: Source, isAnswered: boolean) {
    if (!this.#shows("explanation") || !canExplain(source)) return nothing;
    const { task, labels, targets } = source.signature;
    const [keys, names] = task === "regression" ? [targets, targets] : [labels, classNames(source)];
    const usual = task === "regression" ? [] : ["the likeliest"];
    const choose = (name: string) => {
      this.explained = keys[names.indexOf(name)];
    };
    const options = [...usual, ...names];
    const current = names[keys.indexOf(this.explained ?? "")] ?? options[0] ?? "";
    const hasChoice = keys.length > (task === "classification" ? 2 : 1);
    const toggle = ({ target }: { target: HTMLDetailsElement }) => {
      this.opened = target.open;
    };
    return html`<details .open=${live(this.#isOpen(source))} @toggle=${toggle} @input=${(event: Event) => event.stopPropagation()}>
      <summary>Why this answer</summary>
      <div>${hasChoice ? menu("Explain", options, current, choose) : nothing}${isAnswered ? this.#explainer.content : nothing}</div>
    </details>`;
  }

  protected override get deferred(): boolean {
    return false;
  }

  /** The fields need nothing from the engine, so they stay while an answer is awaited or refused. */
  protected override body() {
    const source = this.source ?? this.absent();
    const texts = this.#texts(source);
    const { columns } = source.signature;
    const rest = html`<p class="note">The other ${plural(columns.length - mostFields, "column")} keep their typical values.</p>`;
    let result: unknown;
    try {
      result = super.body();
    } catch (error) {
      result = html`<p class="note">${wording.of(messageOf(error))}</p>`;
    }
    const { faults } = this.#startingValues(source);
    return html`${faults.length > 0 ? html`<p class="error" role="alert">${faults.join("\n")}</p>` : nothing}<div class="sides">
      <div class="fields ${columns.length > mostUnscrolled ? "many" : ""}" part="fields">${columns.slice(0, mostFields).map((column) => this.#field(column, texts[column.name] ?? ""))}</div>
      <div class="answer" part="answer">${result}</div>
    </div>${columns.length > mostFields ? rest : nothing}${this.#why(source, this.shown !== undefined)}`;
  }

  protected content(prediction: Answer, source: Source) {
    return answer(prediction, source);
  }

  #field(column: InputColumn, text: string) {
    const { name, type, categories = [], min = 0 } = column;
    const set = ({ target }: { target: HTMLInputElement | HTMLSelectElement }) => {
      const value = type === "date" ? target.value.replace("T", " ") : target.value;
      this.typed = { ...this.typed, [name]: value };
    };
    const field = (control: unknown) =>
      html`<label class="field" @input=${set}><span>${name}</span>${control}</label>`;
    if (type === "text") {
      return field(
        html`<textarea name=${name} rows="3" dir="auto" .value=${live(text)}></textarea>`,
      );
    }
    if (type === "category" && !isMenu(column)) {
      const wanted = text.trim().toLowerCase();
      const matches = categories.filter((value) => value.toLowerCase().includes(wanted));
      const isKnown = !wanted || matches.some((value) => value.length === wanted.length);
      const list = `choices-${encodeURIComponent(name)}`;
      return field(html`<input name=${name} list=${list} autocomplete="off" .value=${live(text)}>
        <datalist id=${list}>${matches.slice(0, mostChoices).map((value) => html`<option value=${value}></option>`)}</datalist>
        <small ?hidden=${isKnown}>Not one that it knows</small>`);
    }
    if (type === "category") {
      return field(
        html`<select name=${name} title=${text}>${[...categories, ""].map(
          (value) =>
            html`<option value=${value} .selected=${live(value === text)}>${value || "(blank)"}</option>`,
        )}</select>`,
      );
    }

    const thousands = hasThousands(column);
    const value = parseTypedNumber(text, thousands);
    const warning = warningOf(column, text);
    const timed = hasTimes(column);
    // A half-typed date reads as empty, and must not be overwritten.
    const fill = onElement<HTMLInputElement>((input) => {
      if (input.matches(":focus")) return;
      input.value = timed ? text && `${text} 00:00`.slice(0, 16) : text.slice(0, 10);
    });
    return field(html`
      ${type === "date" ? html`<input type=${timed ? "datetime-local" : "date"} name=${name} ${fill}>` : numberInput(name, text, { thousands, signed: min < 0 })}
      <span ?hidden=${Number.isNaN(value) || !/,\d{3}$/.test(text)}>Read as ${value}</span>
      <small ?hidden=${!warning}>${warning}</small>`);
  }
}
