import { css, html, nothing } from "lit";
import { property } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { type Recipe, recipeSchema } from "../../engine/index.ts";
import { define } from "../shared/define.ts";
import { messageOf, mistake, NothingToShow } from "../shared/mistakes.ts";
import { onElement } from "../shared/on-element.ts";
import { isObject, same } from "../shared/recipe-paths.ts";
import { parseTyped, type Schema } from "../shared/schema.ts";
import { needRun } from "../shared/source.ts";
import { View } from "../shared/view.ts";
import { type Choice, type Field, fieldOf, fulfils, labelled, labelOf } from "./fields.ts";
import { revise } from "./revise.ts";

let schema: Schema | undefined;

/** The author's choices for each setting, from the `options` attribute. */
function optionsIn(text: string | undefined, names: string[]): Map<string, Choice[]> {
  const example = 'Write it as in {"width": [2, 8], "l2": {"None": 0, "Strong": 0.1}}.';
  let options: unknown;
  try {
    options = JSON.parse(text || "{}");
  } catch (error) {
    throw mistake(`The options attribute is not valid JSON: ${messageOf(error)}.`, example);
  }
  if (!isObject(options)) throw mistake("The options attribute must be an object.", example);
  const entries = Object.entries(options).map(([name, given]): [string, Choice[]] => {
    if (!names.includes(name))
      throw mistake(`The options attribute has "${name}", which show leaves out.`);
    if (Array.isArray(given)) return [name, labelled(given)];
    if (isObject(given)) return [name, Object.entries(given)];
    throw mistake(`The options for "${name}" must be a list, or values by name.`, example);
  });
  return new Map(entries);
}

/**
 * Settings of the recipe and the data for readers to change. Each change starts the run afresh.
 *
 * @tag netling-settings
 */
@define("netling-settings")
export class Settings extends View<Schema> {
  static override styles = [
    View.styles,
    css`
      .fields { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(48%, 168px), 1fr)); gap: 8px 10px; }
      .list { grid-column: 1 / -1; }
      .list .row { gap: 6px; }
      .list [aria-pressed="true"] { border-color: var(--n-accent); background: var(--n-accent); color: var(--n-background); }
      .empty { min-height: 56px; padding: 0 8px; }
    `,
  ];

  /** Some of `activation depth width init dropout noise size`, or any of the recipe's settings by its path. */
  @property() show = "activation depth width";
  /** JSON that gives a setting's choices as a list, or by name: `{"width": [2, 8, 64]}`. */
  @property() options?: string;

  protected readonly defaultHeading = "";
  protected override readonly compares = true;
  /** What the reader has chosen and the engine has yet to take. */
  readonly #pending = new Map<string, unknown>();
  #recipes: Recipe[] = [];

  /** Training changes no setting, and drawing again would disturb an open menu. */
  override outdate(): void {
    const recipes = this.sources.map(({ recipe }) => recipe);
    if (!this.shown || recipes.some((recipe, at) => recipe !== this.#recipes[at])) super.outdate();
    this.#recipes = recipes;
  }

  protected async request(): Promise<Schema> {
    schema ??= await recipeSchema();
    return schema;
  }

  protected content(root: Schema) {
    if (this.trainers.length === 0)
      throw new NothingToShow("Settings can change only on a trainer.");
    const names = this.show.match(/[^\s,]+/g) ?? [];
    const options = optionsIn(this.options, names);
    const controls = names.map((name) => {
      const each = this.trainers.flatMap(({ source, session }) =>
        source ? fieldOf(name, root, needRun(source), session) : [],
      );
      if (!each[0]) return nothing;
      const values = this.#pending.has(name)
        ? [this.#pending.get(name)]
        : each.flatMap(({ values }) => values);
      const field = { ...each[0], values, choices: options.get(name) ?? each[0].choices };
      if (field.isList) return this.#switches(name, field);
      const control = field.choices.length > 0 ? this.#menu(name, field) : this.#input(name, field);
      return html`<label class="field" title=${field.description ?? nothing}><span>${field.title}</span>${control}</label>`;
    });
    return html`<div class="fields" aria-busy=${this.#pending.size > 0}>${controls}</div>`;
  }

  #menu(name: string, { values, choices }: Field) {
    const [value] = values;
    const agree = values.every((other) => same(other, value));
    const match = choices.find(
      ([, choice]) => values.length > 0 && values.every((one) => fulfils(one, choice)),
    );
    // What it is now is always on the menu, but a mixture cannot be chosen.
    const own: Choice = [
      values.length === 0 ? "–" : [...new Set(values.map(labelOf))].join(", "),
      value,
    ];
    const offered = match ? choices : [own, ...choices];
    if (agree && offered.every(([, one]) => typeof one === "number") && !match)
      offered.sort((a, b) => Number(a[1]) - Number(b[1]));
    const changed = ({ target }: { target: HTMLSelectElement }) =>
      this.#choose(name, offered[target.selectedIndex]?.[1]);
    const option = (choice: Choice) =>
      html`<option .selected=${live(choice === (match ?? own))} ?disabled=${choice === own && !agree}>${choice[0]}</option>`;
    return html`<select ?disabled=${values.length === 0} @change=${changed}>${offered.map(option)}</select>`;
  }

  #input(name: string, { values }: Field) {
    const [value] = values;
    const agree = values.every((other) => same(other, value));
    const text = !agree ? "" : typeof value === "string" ? value : (JSON.stringify(value) ?? "");
    const follow = onElement<HTMLInputElement>((input) => {
      if (!input.matches(":focus")) input.value = text;
    });
    const changed = ({ target }: { target: HTMLInputElement }) =>
      this.#choose(name, parseTyped(target.value, Number.isInteger(value) && Number(value) > 1));
    return html`<input autocomplete="off" spellcheck="false" placeholder=${agree ? "Not set" : "Various"}
      ?disabled=${values.length === 0} ${follow} @change=${changed} @blur=${() => this.requestUpdate()}>`;
  }

  #switches(name: string, { title, values, choices }: Field) {
    const list: unknown[] = [values[0] ?? []].flat();
    const button = ([label, choice]: Choice) => {
      const others = list.filter((one) => !fulfils(one, choice));
      const isOn = others.length < list.length;
      return html`<button aria-pressed=${isOn} @click=${() => this.#choose(name, isOn ? others : [...list, choice])}>${label}</button>`;
    };
    return html`<div class="field list" role="group" aria-label=${title}><span>${title}</span><div class="row">${choices.map(button)}</div></div>`;
  }

  async #choose(name: string, value: unknown): Promise<void> {
    this.#pending.set(name, value);
    this.requestUpdate();
    // A run that changes clears any refusal, so that waits until all have answered.
    const results = await Promise.allSettled(
      this.trainers.map(({ session }) => revise(session, name, value)),
    );
    await new Promise((resolve) => setTimeout(resolve));
    if (this.#pending.get(name) === value) this.#pending.delete(name);
    await this.act(async () => {
      for (const result of results) if (result.status === "rejected") throw result.reason;
    });
  }
}
