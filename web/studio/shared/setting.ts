// Forms made from the recipe's schema, so that a new setting in the engine appears here by itself.
import { css, html, nothing, type TemplateResult } from "lit";
import { onElement } from "../../elements/shared/on-element.ts";
import {
  namedValues,
  objectSchema,
  parseTyped,
  plainObjects,
  type Schema,
  starter,
  variants,
} from "../../elements/shared/schema.ts";
import { formatNumber } from "../../engine/display/format.ts";
import { titleOf } from "../../engine/display/names.ts";
import { isFaultWithin } from "../state/faults.ts";
import { faultAt, inWords } from "../state/messages.ts";
import { type Path, placeOf, same, valueAt } from "../state/recipe.ts";
import type { Workbench } from "../state/workbench.ts";
import { type Choice, menu } from "./parts.ts";

export const settingStyles = css`
  .setting { display: grid; grid-template-columns: minmax(0, 1fr) minmax(0, 190px); align-items: center; gap: 0 16px; padding: 9px 0; border-top: 1px solid var(--n-border); }
  .setting label { font-weight: 500; }
  .setting > :is(select, input, .switches) { grid-area: 1 / 2 / 3; width: 100%; }
  .setting > .note { grid-area: 2 / 1; }
  .setting > .fault { grid-column: 1 / -1; margin-top: 4px; }
  .inner { margin-left: 14px; }
  details.rare > summary { margin: 0; padding: 6px 0; font-size: 13px; }
  @media (max-width: 480px) { .setting { grid-template-columns: minmax(0, 1fr) minmax(0, 128px); } }
`;

function textControl(bench: Workbench, schema: Schema, path: Path, invalid: boolean) {
  const value = valueAt(bench.recipe, path);
  const text = typeof value === "string" ? value : (JSON.stringify(value) ?? "");
  const whole = (schema.anyOf ?? [schema]).some(({ type }) => type === "integer");
  const names = namedValues(schema).filter((name) => typeof name === "string");
  const anyText = schema.anyOf?.some(
    (choice) => choice.type === "string" && !namedValues(choice).length,
  );
  const id = placeOf(path);
  const change = ({ target }: Event) => {
    const input = target as HTMLInputElement;
    void bench.edit([path, anyText ? input.value || undefined : parseTyped(input.value, whole)]);
  };
  const follow = (input: HTMLInputElement) => {
    if (!input.matches(":focus") || !input.value) input.value = text;
  };
  return html`<input id=${id} placeholder="Not set" autocomplete="off" spellcheck="false"
      list=${names.length ? `${id} names` : nothing} aria-invalid=${invalid} ${onElement(follow)} @change=${change} />
    ${names.length ? html`<datalist id="${id} names">${names.map((name) => html`<option>${name}</option>`)}</datalist>` : nothing}`;
}

/** For a list that holds any of a few names. */
function switches(bench: Workbench, names: unknown[], path: Path) {
  const on = [valueAt(bench.recipe, path)].flat();
  const flip = (name: unknown) =>
    bench.edit([path, names.filter((other) => on.includes(other) !== (other === name))]);
  return html`<div class="row switches" role="group" aria-label=${titleOf(path.at(-1))}>
    ${names.map((name) => html`<button class="chip" aria-pressed=${on.includes(name)} @click=${() => flip(name)}>${titleOf(name)}</button>`)}
  </div>`;
}

/** The control alone: a menu where the values can be listed, and otherwise a place to type. */
export function control(bench: Workbench, schema: Schema, path: Path, label?: string) {
  const value = valueAt(bench.recipe, path);
  if (schema.items?.enum) return switches(bench, schema.items.enum, path);
  const invalid = Boolean(faultAt(bench.fault, path));
  const choices: Choice<unknown>[] = namedValues(schema).map((name) => [name, titleOf(name)]);
  for (const [name, variant] of variants(schema)) {
    choices.push([valueAt(value, ["type"]) === name ? value : starter(variant), titleOf(name)]);
  }
  const numeric = schema.anyOf?.some(({ type }) => type === "number" || type === "integer");
  // A list beside On and Off is a range, which the menu shows as one more choice.
  const range = Array.isArray(value) && choices.some(([choice]) => choice === false);
  if (range) choices.unshift([value, value.map((end) => formatNumber(end, 4)).join(" to ")]);
  if (!choices.length || numeric || (Array.isArray(value) && !range))
    return textControl(bench, schema, path, invalid);

  for (const custom of plainObjects(schema)) {
    // Where `true` stands for an object of defaults, the two are one choice.
    const on = choices.findIndex(([choice]) => choice === true);
    const object = objectSchema(schema, value ?? null) === custom ? value : starter(custom);
    choices.splice(on < 0 ? choices.length : on, 1, [
      object,
      on < 0 ? (custom.title ?? "Custom") : "On",
    ]);
  }
  if (!choices.some(([choice]) => same(choice, value))) {
    choices.unshift([value, value === undefined ? "Not set" : titleOf(value)]);
  }
  return menu(choices, value, (chosen) => bench.edit([path, chosen]), {
    id: placeOf(path),
    invalid,
    label,
  });
}

/** One setting with its name, its line of explanation, any fault, and the settings inside it. */
function setting(bench: Workbench, schema: Schema, path: Path): TemplateResult {
  const inner = objectSchema(schema, valueAt(bench.recipe, path) ?? null);
  const fault = faultAt(bench.fault, path);
  const row = (id: Path, name: string, line: unknown, input: unknown) =>
    html`<div class="setting">
      <label for=${placeOf(id)}>${name}</label>
      ${input}
      <p class="note">${line}</p>
      ${fault ? html`<p class="fault" role="alert">${fault}</p>` : nothing}
    </div>`;
  const title = titleOf(path.at(-1));
  if (inner && !inner.properties) {
    return row(
      path,
      title,
      `${schema.description} As JSON.`,
      textControl(bench, schema, path, Boolean(fault)),
    );
  }
  const line = inWords(inner?.description ?? schema.description ?? "");
  return html`${inner === schema ? nothing : row(path, title, line, control(bench, schema, path))}
    ${inner ? html`<div class=${inner === schema ? "" : "inner"}>${settings(bench, inner, path, () => true, `More ${title.toLowerCase()} settings`)}</div>` : nothing}`;
}

export function settingsIn(schema: Schema | undefined): [key: string, schema: Schema][] {
  return Object.entries(schema?.properties ?? {}).filter(([, inner]) => !("const" in inner));
}

/** An object's settings, the rare ones folded away unless one of them is at fault. */
export function settings(
  bench: Workbench,
  schema: Schema | undefined,
  path: Path,
  wanted: (key: string, schema: Schema) => boolean,
  more = "More settings",
) {
  const all = settingsIn(schema).filter(([key, inner]) => wanted(key, inner));
  const rows = (advanced: boolean) =>
    all.filter(([, inner]) => Boolean(inner.advanced) === advanced);
  const draw = ([key, inner]: [string, Schema]) => setting(bench, inner, [...path, key]);
  const faulty = rows(true).some(([key]) => isFaultWithin(bench.fault, [...path, key]));
  const unfold = (details: HTMLDetailsElement) => {
    details.open ||= faulty;
  };
  return html`${rows(false).map(draw)}
    ${rows(true).length ? html`<details class="rare" ${onElement(unfold)}><summary>${more}</summary>${rows(true).map(draw)}</details>` : nothing}`;
}
