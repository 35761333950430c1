// What the views of a language model have in common.
import { css, html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { formatScore } from "../../engine/display/format.ts";
import { NothingToShow } from "./mistakes.ts";
import { isRun, type Source } from "./source.ts";

/** The characters that a network reads and writes. Throws for any other kind of network. */
export function needAlphabet({ signature }: Source): string[] {
  if (signature.alphabet) return signature.alphabet;
  throw new NothingToShow("This view needs a network that learns to write a text.");
}

const marks: Record<string, [glyph: string, name: string]> = {
  " ": ["␣", "space"],
  "\n": ["↵", "new line"],
  "\t": ["⇥", "tab"],
};

/** A character that stands alone, in a form that can be seen and that changes nothing around it. */
export function glyphOf(character: string): string {
  const mark = marks[character];
  if (mark) return mark[0];
  if (/\p{M}/u.test(character)) return `◌${character}`;
  if (!/[\p{C}\p{Z}]/u.test(character)) return character;
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
}

/** The same in words. In a list, a new line is where an item starts or ends. */
export function nameOf(character: string, inList?: "start" | "end"): string {
  if (inList && character === "\n") return `the ${inList}`;
  return marks[character]?.[1] ?? glyphOf(character);
}

/** The places of the `most` characters that are commonest in a run's text, in rising order. */
export function commonest(characters: string[], source: Source, most: number): number[] {
  const counted = isRun(source) ? (source.data.text?.alphabet ?? []) : [];
  const counts = new Map(counted.map(({ character, count }) => [character, count]));
  const countAt = (at: number) => counts.get(characters[at] ?? "") ?? 0;
  return [...characters.keys()]
    .sort((a, b) => countAt(b) - countAt(a))
    .slice(0, most)
    .sort((a, b) => a - b);
}

/** Something to start from: the longest line at the start of the text, cut short within a word. */
export function openingOf(source: Source): string {
  const text = isRun(source) ? source.data.text?.start : source.report.sample;
  const lines = (text ?? "").split("\n").map((line) => [...line.trim()]);
  const longest = lines.reduce((best, line) => (line.length > best.length ? line : best), []);
  const start = longest.slice(0, Math.min(42, source.signature.context ?? 0)).join("");
  const words = start.length < longest.length ? start.replace(/\s+\S*$/, "") : start;
  return [...words].slice(0, -2).join("").trimEnd();
}

/** A field for the reader's own text, and a word on what the network cannot read of it. */
export function textField(
  label: string,
  text: string,
  source: Source,
  set: (text: string) => void,
) {
  const known = new Set([...needAlphabet(source), "\n"]);
  const unknown = [...new Set(text)].filter((character) => !known.has(character));
  const typed = ({ target }: { target: HTMLInputElement }) => set(target.value);
  const field = source.signature.list
    ? html`<input class="text" dir="auto" autocapitalize="off" autocomplete="off" spellcheck="false" .value=${live(text)} @input=${typed}>`
    : html`<textarea class="text" dir="auto" rows="2" spellcheck="false" .value=${live(text)} @input=${typed}></textarea>`;
  const skipped = unknown.slice(0, 8).map((character) => html` <bdi>${nameOf(character)}</bdi>`);
  return html`<label class="field"><span>${label}</span>${field}</label>
    ${unknown.length > 0 ? html`<p class="note">It skips what its text does not have:${skipped}${unknown.length > 8 ? " …" : ""}</p>` : nothing}`;
}

export function temperatureSlider(temperature: number, set: (temperature: number) => void) {
  const moved = ({ target }: { target: HTMLInputElement }) => set(target.valueAsNumber);
  return html`<label class="row note slider" title="Low keeps to the likeliest characters. High takes risks.">Temperature
    <input type="range" min="0" max=${Math.max(2, temperature)} step="0.1" .value=${live(String(temperature))} @input=${moved}>
    <span class="number" aria-hidden="true">${formatScore(temperature, 1)}</span></label>`;
}

export const languageStyles = css`
  .text { font: 13.5px / 1.55 var(--n-mono); overflow-wrap: anywhere; }
  textarea.text { width: 100%; padding-block: 6px; resize: vertical; }
  /* Each line takes its own direction, and nothing in it can turn the page's words around. */
  .passage { white-space: pre-wrap; unicode-bidi: plaintext; }
  .slider { flex-wrap: nowrap; }
  .slider input { width: 110px; min-width: 0; min-height: 24px; margin: 0; }
  .glyph { font-family: var(--n-mono); unicode-bidi: isolate; }
  summary { width: fit-content; cursor: pointer; }
  @media (pointer: coarse) {
    input.text, textarea.text { font-size: 16px; }
  }
`;
