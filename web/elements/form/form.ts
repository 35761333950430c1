import { css, html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import type { InputColumn, Prediction } from "../../engine/index.ts";
import { answer } from "../shared/answer.ts";
import { define } from "../shared/define.ts";
import { formatDate, formatNumber, plural } from "../shared/format.ts";
import { messageOf, NothingToShow } from "../shared/mistakes.ts";
import { onElement } from "../shared/on-element.ts";
import type { Source } from "../shared/source.ts";
import { parseTypedNumber } from "../shared/typed-number.ts";
import { View } from "../shared/view.ts";
import { menu, numberInput } from "../shared/widgets.ts";
import { fittingValues, startingValues } from "./values.ts";

const mostFields = 100;

type Values = Record<string, string>;

function typicalText({ type, typical }: InputColumn): string {
  if (typeof typical === "string") return typical;
  return type === "date"
    ? formatDate(typical)
    : String(
        Number(typical.toPrecision(Math.max(4, Math.ceil(Math.log10(Math.abs(typical) + 1))))),
      );
}

function hasThousands({ min = 0, max = 0 }: InputColumn): boolean {
  return Math.max(-min, max) >= 1000;
}

/** A field's text as the engine takes it. */
function cellOf(column: InputColumn, text = "") {
  if (column.type !== "number" || !text.trim()) return text.trim() ? text : null;
  const value = parseTypedNumber(text, hasThousands(column));
  if (Number.isNaN(value)) throw new NothingToShow(`Type a number for ${column.name}.`);
  return value;
}

/**
 * A form with a field for each column that the network reads, and its answer as the reader types.
 *
 * @tag netling-form
 * @csspart fields - The fields.
 * @csspart answer - The answer.
 */
@define("netling-form")
export class Form extends View<Prediction | undefined> {
  static override styles = [
    View.styles,
    css`
      .sides { display: flex; flex-wrap: wrap; align-items: start; gap: 14px 24px; }
      .fields { display: grid; flex: 3 1 280px; grid-template-columns: repeat(auto-fit, minmax(122px, 1fr)); align-content: start; gap: 10px; }
      .field { align-content: start; }
      .field small { color: var(--n-danger); font-size: 12px; }
      .answer { display: grid; flex: 1 1 210px; align-content: start; gap: 8px; padding: 12px 14px; border-radius: var(--n-radius); background: var(--n-surface); }
    `,
  ];

  /** Starting values by column, as JSON. The other fields start at their typical values. */
  @property() values?: string | object;

  @state() private typed: Values = {};

  protected readonly defaultHeading = "Try it";
  protected override readonly rest = { fullSpeed: 500, paced: 100 };
  protected override readonly requestInputs = ["values", "typed"];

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
        if (text !== undefined && (!categories || categories.includes(text))) return [name, text];
        return [name, given.get(name) ?? typicalText(column)];
      }),
    );
  }

  protected async request(source: Source) {
    const texts = this.#texts(source);
    const row = source.signature.columns.map((column) => [
      column.name,
      cellOf(column, texts[column.name]),
    ]);
    const [prediction] = await source.predict([Object.fromEntries(row)]);
    return prediction;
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
      result = html`<p class="note">${messageOf(error)}</p>`;
    }
    const { faults } = this.#startingValues(source);
    return html`${faults.length > 0 ? html`<p class="error" role="alert">${faults.join("\n")}</p>` : nothing}<div class="sides">
      <div class="fields" part="fields">${columns.slice(0, mostFields).map((column) => this.#field(column, texts[column.name] ?? ""))}</div>
      <div class="answer" part="answer">${result}</div>
    </div>${columns.length > mostFields ? rest : nothing}`;
  }

  protected content(prediction: Prediction | undefined, source: Source) {
    return answer(prediction, source);
  }

  #field(column: InputColumn, text: string) {
    const { name, type, categories, min = 0, max = 0 } = column;
    const set = (value: string) => {
      this.typed = { ...this.typed, [name]: value };
    };
    if (type === "category") return menu(name, categories ?? [], text, set);

    const thousands = hasThousands(column);
    const value =
      type === "date" ? Date.parse(text) / 86_400_000 : parseTypedNumber(text, thousands);
    const format = type === "date" ? formatDate : (bound: number) => formatNumber(bound, 4);
    let warning = "";
    if (text.trim() === "") warning = `Empty, so taken as ${typicalText(column)}`;
    else if (Number.isNaN(value)) warning = "Not a number";
    else if (value < min || value > max)
      warning = `Trained on ${format(min)} to ${format(max)} only`;
    // A half-typed date reads as empty, and must not be overwritten.
    const fill = onElement<HTMLInputElement>((input) => {
      if (!input.matches(":focus")) input.value = text;
    });
    return html`<label class="field" @input=${({ target }: { target: HTMLInputElement }) => set(target.value)}><span>${name}</span>
      ${type === "date" ? html`<input type="date" name=${name} ${fill}>` : numberInput(name, text, { thousands, signed: min < 0 })}
      <span ?hidden=${Number.isNaN(value) || !/,\d{3}$/.test(text)}>Read as ${value}</span>
      <small ?hidden=${!warning}>${warning}</small></label>`;
  }
}
