import { css, html, nothing } from "lit";
import {
  formatCell,
  formatCount,
  formatNumber,
  formatPercent,
} from "../../engine/display/format.ts";
import type { Outcomes, Part, RowObject, Run } from "../../engine/index.ts";
import { picture } from "./picture.ts";
import { classNames } from "./source.ts";

/** A wider table shows only its first columns. */
const mostColumns = 30;

/** A row or image, with the right answer and the network's. */
export interface Example {
  index: number;
  actual: string;
  predicted: string;
  /** The probability of the predicted class. */
  confidence?: number;
  wrong: boolean;
  /** The class that was answered, or the label that is furthest from the truth, or the first target. */
  doubted?: string;
  row?: RowObject;
  pixels?: Uint8Array;
}

/** Reads the examples at the places `picked` of `outcomes`. */
export async function readExamples(run: Run, part: Part, outcomes: Outcomes, picked: number[]) {
  const data = (part === "test" && run.test) || run.data;
  const indexes = picked.map((at) => outcomes.rows[at] ?? 0);
  const rows = data.kind === "table" ? await data.read(indexes) : undefined;
  const pixels = data.kind === "images" ? (await data.pictures(indexes)).pixels : undefined;
  const size = (pixels?.length ?? 0) / picked.length;
  const names = classNames(run);
  const width = outcomes.actual.length / outcomes.rows.length;
  const isClass = run.signature.task === "classification";
  const say = (all: Float64Array, at: number) => {
    const values = [...all.subarray(at * width, (at + 1) * width)];
    if (isClass) return names[values[0] ?? 0] ?? "";
    if (names.length > 0) return names.filter((_, label) => values[label]).join(", ") || "none";
    return values.map((value) => formatNumber(value, 4)).join("; ");
  };

  const { labels, targets } = run.signature;
  const doubted = (at: number) => {
    if (isClass) return labels[outcomes.predicted[at] ?? 0];
    if (labels.length === 0) return targets[0];
    const errors = labels.map((_, label) => {
      const place = at * width + label;
      const error = Math.abs((outcomes.actual[place] ?? 0) - (outcomes.probabilities[place] ?? 0));
      return error + Number(outcomes.actual[place] !== outcomes.predicted[place]);
    });
    return labels[errors.indexOf(Math.max(...errors))];
  };

  return picked.map(
    (at, place): Example => ({
      index: indexes[place] ?? 0,
      actual: say(outcomes.actual, at),
      predicted: say(outcomes.predicted, at),
      confidence: isClass
        ? outcomes.probabilities[at * names.length + (outcomes.predicted[at] ?? 0)]
        : undefined,
      wrong: names.length > 0 && say(outcomes.actual, at) !== say(outcomes.predicted, at),
      doubted: rows && doubted(at),
      row: rows?.[place],
      pixels: pixels?.subarray(place * size, (place + 1) * size),
    }),
  );
}

function gallery(examples: Example[], run: Run, alike: boolean) {
  const isLarge = (run.data.shape?.[0] ?? 0) > 64;
  return html`<ul class="gallery ${isLarge ? "photos" : ""}" part="examples">${examples.map(
    ({
      pixels = new Uint8Array(),
      actual,
      predicted,
      confidence,
      wrong,
    }) => html`<li class=${wrong && !alike ? "wrong" : ""}>
      ${picture(pixels, run.data.shape ?? [], `An image of ${actual}`)}
      <span><b>${predicted}</b> ${confidence === undefined ? nothing : formatPercent(confidence, 0)}</span>
      ${(wrong && !alike) || confidence === undefined ? html`<span class="truth">really ${actual}</span>` : nothing}
    </li>`,
  )}</ul>`;
}

/** Lets the reader select one of a table's examples. */
export interface Selection {
  current?: Example;
  select(example: Example): void;
}

function rowName(example: Example, selection?: Selection) {
  const number = formatCount(example.index + 1);
  if (!selection) return number;
  return html`<button aria-label="Explain row ${number}" aria-pressed=${example === selection.current} @click=${() => selection.select(example)}>${number}</button>`;
}

function table(examples: Example[], run: Run, alike: boolean, selection?: Selection) {
  const columns = run.signature.columns.slice(0, mostColumns);
  const classes = run.signature.labels.length > 0;
  const align = (number: boolean) => (number ? "number" : "");
  const cell = (text: string, type: string) =>
    html`<td class=${align(type === "number")} title=${type === "number" ? nothing : text}>${text}</td>`;
  const answers = ({ actual, predicted, confidence, wrong }: Example) => html`
    <td class=${align(!classes)} title=${actual}>${actual}</td>
    <td class=${align(!classes)} title=${predicted}><b>${predicted}</b>
      ${confidence !== undefined ? html`<span class="note">${formatPercent(confidence, 0)}</span>` : nothing}
      ${wrong ? html`<span class="truth">wrong</span>` : nothing}</td>`;
  return html`<div class="scroll examples" part="examples" role="group" aria-label="Examples" tabindex="0"><table>
    <thead><tr><th>Row</th>${alike ? html`<th class="number">How sure</th>` : html`<th class=${align(!classes)}>Actual</th><th class=${align(!classes)}>Predicted</th>`}
      ${columns.map(({ name, type }) => html`<th class=${align(type === "number")}>${name}</th>`)}</tr></thead>
    <tbody>${examples.map(
      (example) => html`<tr class=${example.wrong ? "wrong" : ""}>
        <th scope="row" class="muted">${rowName(example, selection)}</th>
        ${alike ? html`<td class="number">${formatPercent(example.confidence, 0)}</td>` : answers(example)}
        ${columns.map(({ name, type }) => cell(formatCell(example.row?.[name]), type))}
      </tr>`,
    )}</tbody>
  </table></div>`;
}

/** With `alike`, all have the same two classes, which the caller names once. */
export function exampleList(examples: Example[], run: Run, alike = false, selection?: Selection) {
  return run.data.kind === "images"
    ? gallery(examples, run, alike)
    : table(examples, run, alike, selection);
}

export const exampleStyles = css`
  .gallery { display: grid; grid-template-columns: repeat(auto-fill, minmax(60px, 1fr)); gap: 8px; margin: 0; padding: 0; }
  .gallery.photos { grid-template-columns: repeat(auto-fill, minmax(92px, 1fr)); }
  .gallery li { display: flex; flex-direction: column; gap: 1px; min-width: 0; color: var(--n-muted); font-size: 12px; line-height: 1.3; text-align: center; overflow-wrap: anywhere; }
  .gallery .picture { margin-bottom: 2px; }
  .gallery .wrong .picture { outline: 2px solid var(--n-danger); outline-offset: 1px; }
  .gallery b, .examples b { color: var(--n-text); font-weight: 600; }
  .gallery b { font-size: 13.5px; }
  .truth { color: var(--n-danger); font-size: 12px; }
  .examples { max-height: 380px; font-size: 13px; }
  .examples thead th { position: sticky; top: 0; background: var(--n-background); }
  .examples th:has(button) { padding-block: 2px; }
  .examples button { min-width: 44px; min-height: 26px; padding: 0 8px; }
  .examples [aria-pressed="true"] { border-color: var(--n-accent); box-shadow: inset 0 0 0 1px var(--n-accent); }
  .examples td { max-width: 20em; overflow: hidden; text-overflow: ellipsis; }
`;
