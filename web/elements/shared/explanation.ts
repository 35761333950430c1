// Why one row got its answer, as a chart.
import { css, html, nothing } from "lit";
import { formatCell, formatSigned, plural } from "../../engine/display/format.ts";
import { rangeAround } from "../../engine/display/ticks.ts";
import type { Explanation, RowObject, WordContribution } from "../../engine/index.ts";
import { formatOf, largestFirst } from "./contributions.ts";
import { along } from "./plot.ts";
import { classNames, type Source } from "./source.ts";

const mostColumns = 8;
const mostWords = 12;

type Format = (value: number) => string;

const colourOf = (amount: number) => `var(--n-${amount < 0 ? "negative" : "positive"})`;

function wordList(column: string, words: WordContribution[], format: Format) {
  const largest = Math.abs(words[0]?.contribution ?? 0);
  if (largest === 0) return nothing;
  const chips = words.slice(0, mostWords).map(({ word, contribution }) => {
    const tint = `color-mix(in srgb, ${colourOf(contribution)} ${6 + (34 * Math.abs(contribution)) / largest}%, transparent)`;
    return html`<li .style=${`background:${tint}`}><b><bdi>${word}</bdi></b> ${formatSigned(contribution, format)}</li>`;
  });
  return html`<p class="note">What each word of “<bdi>${column}</bdi>” adds:</p>
    <ul class="words">${chips}</ul>`;
}

/** A waterfall: each column's bar starts where the one above it ends. */
export function explanationChart(explanation: Explanation, row: RowObject, source: Source) {
  const { label, target, base, value, words = {} } = explanation;
  const format = formatOf(explanation);
  const { named, others } = largestFirst(explanation, mostColumns);
  const steps = named.map(([name, amount]) => ({ name, cell: formatCell(row[name]), amount }));
  if (others)
    steps.push({ name: plural(others.count, "other column"), cell: "", amount: others.amount });
  const ends = [base];
  for (const { amount } of steps) ends.push((ends.at(-1) as number) + amount);
  const range = rangeAround(ends, 0.02);

  const bar = (from: number, to: number, colour: string) => {
    const [left, right] = [along(range, Math.min(from, to)), along(range, Math.max(from, to))];
    const place = `left:${100 * left}%;width:${100 * (right - left)}%;background:${colour}`;
    return html`<td class="track" aria-hidden="true"><i .style=${`left:${100 * along(range, base)}%`}></i><span .style=${place}></span></td>`;
  };
  const total = (name: string, at: number) =>
    html`<tr class="total"><th scope="row">${name}</th>${bar(at, at, "var(--n-text)")}<td class="number">${format(at)}</td></tr>`;
  const name =
    label === undefined
      ? target
      : `the probability of ${classNames(source)[source.signature.labels.indexOf(label)]}`;
  return html`<div class="explanation" part="explanation">
    <table>
      <caption class="note">How each column moves ${name}</caption>
      <tbody>
        ${total("Typical answer", base)}
        ${steps.map(
          ({ name, cell, amount }, at) => html`<tr>
            <th scope="row" title=${cell ? `${name}: ${cell}` : name}><bdi>${name}</bdi> <bdi class="muted">${cell}</bdi></th>
            ${bar(ends[at] as number, ends[at + 1] as number, colourOf(amount))}
            <td class="number">${formatSigned(amount, format)}</td>
          </tr>`,
        )}
        ${total("This answer", value)}
      </tbody>
    </table>
    ${Object.entries(words).map(([column, all]) => wordList(column, all, format))}
  </div>`;
}

export const explanationStyles = css`
  .explanation { display: grid; gap: 6px; font-size: 13px; }
  .explanation table { table-layout: fixed; }
  .explanation caption { padding-bottom: 4px; text-align: left; }
  .explanation :is(th, td) { height: 24px; padding: 0; border: 0; }
  .explanation th { width: 42%; padding-right: 8px; overflow: hidden; font-weight: 400; text-overflow: ellipsis; }
  .explanation .number { width: 5.5em; }
  .explanation .total > * { font-weight: 600; }
  .track { position: relative; }
  .track > * { position: absolute; forced-color-adjust: none; }
  .track i { inset-block: 0; border-left: 1px dashed var(--n-border); }
  .track span { inset-block: 6px; min-width: 2px; border-radius: 2px; }
  .total .track span { inset-block: 3px; }
  .words { display: flex; flex-wrap: wrap; gap: 4px; margin: 0; padding: 0; list-style: none; }
  .words li { padding: 1px 7px; border-radius: 4px; font-size: 12.5px; overflow-wrap: anywhere; }
  .words b { font-weight: 600; }
`;
