import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { meter } from "../../elements/shared/widgets.ts";
import { canRetry } from "../state/faults.ts";
import { pickedFiles } from "../state/files.ts";
import { same } from "../state/recipe.ts";
import type { Workbench } from "../state/workbench.ts";
import { advice } from "./advice.ts";
import { type IconName, icon } from "./icons.ts";

export type Choice<T> = readonly [value: T, label: string];

interface MenuOptions {
  /** For a menu that has no visible label. */
  label?: string;
  id?: string;
  disabled?: boolean;
  invalid?: boolean;
}

/** A menu of values of any type. */
export function menu<T>(
  choices: readonly Choice<T>[],
  value: T,
  choose: (value: T) => unknown,
  { label, id, disabled, invalid }: MenuOptions = {},
) {
  const change = ({ target }: Event) => {
    const choice = choices[(target as HTMLSelectElement).selectedIndex];
    if (choice) choose(choice[0]);
  };
  // A long choice may be clipped.
  const [, shown = ""] = choices.find(([item]) => same(item, value)) ?? [];
  return html`<select
    id=${id ?? nothing}
    title=${shown.length > 12 ? shown : nothing}
    aria-label=${label ?? nothing}
    aria-invalid=${invalid ? "true" : nothing}
    ?disabled=${disabled}
    @change=${change}
  >
    ${choices.map(([item, text]) => html`<option .selected=${live(same(item, value))}>${text}</option>`)}
  </select>`;
}

/** Usual values of a number, with the present one in its place among them. */
export function scale(values: number[], present: unknown, format: (value: number) => string) {
  const all = new Set(typeof present === "number" ? [...values, present] : values);
  return [...all].sort((a, b) => a - b).map((value): Choice<unknown> => [value, format(value)]);
}

export function field(label: string, control: unknown) {
  return html`<label class="field"><span>${label}</span>${control}</label>`;
}

export function iconButton(name: IconName, label: string, click: () => unknown, disabled = false) {
  return html`<button class="quiet square" aria-label=${label} title=${label} ?disabled=${disabled} @click=${click}>
    ${icon(name)}
  </button>`;
}

interface Picker {
  /** The hidden input's name. */
  name: string;
  take: (files: File[]) => unknown;
  class?: string;
  multiple?: boolean;
  folder?: boolean;
  accept?: string;
  disabled?: boolean;
}

/** A button that opens the file picker. */
export function fileButton(content: unknown, picker: Picker) {
  const open = ({ currentTarget }: Event) =>
    ((currentTarget as HTMLElement).nextElementSibling as HTMLElement).click();
  const change = ({ target }: Event) => {
    const input = target as HTMLInputElement;
    const files = pickedFiles(input.files);
    input.value = ""; // So that the same file can be picked again.
    if (files.length) picker.take(files);
  };
  return html`<button class=${picker.class ?? nothing} ?disabled=${picker.disabled} @click=${open}>${content}</button>
    <input type="file" name=${picker.name} hidden accept=${picker.accept ?? nothing} ?multiple=${picker.multiple} ?webkitdirectory=${picker.folder} @change=${change} />`;
}

export function heading(title: string, line: unknown, actions: unknown = nothing) {
  return html`<div class="heading spread">
    <div><h2>${title}</h2><p>${line}</p></div>
    <div class="row">${actions}</div>
  </div>`;
}

/** A card for a step that has nothing to show yet. */
export function blank(name: IconName, title: string, line: unknown, actions: unknown = nothing) {
  return html`<section class="card blank">
    ${icon(name)}
    <h2>${title}</h2>
    <p>${line}</p>
    <div class="row">${actions}</div>
  </section>`;
}

export function problem(message: unknown, action: unknown = nothing) {
  if (!message) return nothing;
  return html`<div class="error spread" role="alert"><span>${message}</span>${action}</div>`;
}

export interface Bar {
  label: string;
  size: number;
  text: string;
  colour?: string;
}

/** Bars on a scale that ends at `whole`, by default the longest one. */
export function bars(items: Bar[], whole?: number) {
  const longest = whole ?? Math.max(Number.MIN_VALUE, ...items.map((item) => item.size));
  return html`<div class="bars">
    ${items.map(
      ({ label, size, text, colour }) =>
        html`<span class="clip" title=${label}>${label}</span>
          ${meter(size / longest, colour)}
          <span class="number muted">${text}</span>`,
    )}
  </div>`;
}

/** A list in a sentence, cut short when it is long. */
export function listOf(names: string[]): string {
  const most = 12;
  const more = names.length - most;
  return more > 0 ? `${names.slice(0, most).join(", ")} and ${more} more` : names.join(", ");
}

export function retryButton(bench: Workbench, style: string) {
  return html`<button class=${style} @click=${() => bench.retry()}>Try again</button>`;
}

/** Why the engine refuses the recipe or has stopped, with a way back or on. */
export function refusal(bench: Workbench) {
  // The card of bases says what is missing, and how to get it.
  if (bench.fault?.path === "base" && bench.base.lacking) return nothing;
  const undo = html`<button class="small" @click=${() => bench.undo()}>Undo the change</button>`;
  const way = canRetry(bench.fault)
    ? retryButton(bench, "small")
    : bench.draft.canUndo
      ? undo
      : nothing;
  return problem(bench.fault && advice(bench.fault), way);
}

/** What the engine dropped, changed or noticed. */
export function notesCard(notes: string[] = []) {
  if (!notes.length) return nothing;
  return html`<section class="card stack">
    <h3>Worth knowing</h3>
    <ul class="notes">${notes.map((note) => html`<li>${advice(note)}</li>`)}</ul>
  </section>`;
}
