import { html, nothing, svg } from "lit";
import { classColour } from "./colours.ts";
import { onElement } from "./on-element.ts";
import { parseTypedNumber } from "./typed-number.ts";

/** A row of buttons of which one is pressed. */
export function segmented<Value>(
  name: string,
  options: readonly (readonly [value: Value, label: unknown])[],
  current: Value,
  choose: (value: Value) => void,
) {
  return html`<div class="segmented" role="group" aria-label=${name}>${options.map(
    ([value, label]) =>
      html`<button aria-pressed=${value === current} @click=${() => choose(value)}>${label}</button>`,
  )}</div>`;
}

/** A labelled menu. */
export function menu(
  name: string,
  options: readonly string[],
  current: string,
  choose: (value: string) => void,
) {
  const changed = (event: Event) => choose((event.target as HTMLSelectElement).value);
  return html`<label class="field"><span>${name}</span><select title=${current} @change=${changed}>${options.map(
    (option) => html`<option value=${option} .selected=${option === current}>${option}</option>`,
  )}</select></label>`;
}

/**
 * A field for a number, which the arrow keys change by 1. It takes text, because a browser's own
 * number field drops a true minus sign or a decimal comma, and keeps the digits around it.
 */
export function numberInput(name: string, text: string, { thousands = false, signed = true } = {}) {
  const step = ({ key, target }: KeyboardEvent) => {
    const input = target as HTMLInputElement;
    const by = { ArrowUp: 1, ArrowDown: -1 }[key] ?? Number.NaN;
    const value = parseTypedNumber(input.value || "0", thousands) + by;
    if (Number.isNaN(value)) return;
    input.value = String(Number(value.toPrecision(15)));
    for (const type of ["input", "change"]) input.dispatchEvent(new Event(type, { bubbles: true }));
  };
  // What the reader is typing must not be overwritten.
  const follow = onElement<HTMLInputElement>((input) => {
    if (!input.matches(":focus")) input.value = text;
  });
  // An iPhone's keypad for decimals has no minus.
  return html`<input role="spinbutton" inputmode=${signed ? "text" : "decimal"} autocomplete="off" name=${name} ${follow} @keydown=${step}>`;
}

/** A labelled number that follows `value`. With `counts`, it is one that runs into thousands. */
export function numberField(
  name: string,
  value: number,
  choose: (value: number) => void,
  counts = false,
) {
  const changed = ({ target }: { target: HTMLInputElement }) => {
    const text = target.value.trim();
    const typed = parseTypedNumber(text, counts);
    const valid = !Number.isNaN(typed);
    target.value = String(valid ? typed : value);
    target.setCustomValidity(valid || !text ? "" : `“${text}” is not a number.`);
    target.reportValidity();
    if (valid) choose(typed);
  };
  return html`<label class="field" @change=${changed}><span>${name}</span>${numberInput(name, String(value), { thousands: counts, signed: !counts })}</label>`;
}

/** How every view words the engine's messages. The studio puts them in terms of its own controls. */
export const wording = { of: (message: string): unknown => message };

/** Something that has gone wrong, if anything has. */
export function errorMessage(text: string | undefined) {
  return text ? html`<p class="error" role="alert">${wording.of(text)}</p>` : nothing;
}

/** A thin bar filled to `share`. The text beside it gives the figure. */
export function meter(share: number, colour = "var(--n-accent)") {
  const width = Math.min(1, Math.max(0, share)) * 100;
  return html`<span class="meter"><span .style=${`width:${width}%;background:${colour}`}></span></span>`;
}

export function progressBar(name: string, share: number) {
  return html`<div role="progressbar" aria-label=${name} aria-valuenow=${Math.round(share * 100)}>${meter(share)}</div>`;
}

/** Classes differ in shape as well as colour. Each path is about 10 wide, around (0, 0). */
const markers = [
  "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
  "M-4-4h8v8h-8z",
  "M0-5.5 5.2 4H-5.2z",
  "M0-5.6 5.6 0 0 5.6-5.6 0z",
];

export function markerPath(index: number): string {
  return markers[index % markers.length] ?? "";
}

/** A class's name behind its marker. */
export function classLabel(label: string, index: number) {
  const path = svg`<path d=${markerPath(index)} .style=${`fill:${classColour(index)}`}></path>`;
  return html`<span class="key"><svg viewBox="-6 -6 12 12" aria-hidden="true">${path}</svg>${label}</span>`;
}

/** One large figure under its name. */
export function figure(name: string, value: unknown, ...remarks: unknown[]) {
  const lines = remarks.map((remark) => html` <span class="note">${remark}</span>`);
  return html`<p class="figure"><span class="note">${name}</span> <strong>${value}</strong>${lines}</p>`;
}
