import { html } from "lit";
import { formatNumber } from "../../engine/display/format.ts";

/** A number to four digits. The element keeps it in full, and a tooltip shows more of it. */
export function number(value: number | undefined) {
  return html`<data value=${value ?? ""} title=${formatNumber(value, 8)}>${formatNumber(value, 4)}</data>`;
}

/** The same inside a formula, where a negative number needs brackets. */
export function factor(value: number | undefined) {
  return value !== undefined && value < 0 ? html`(${number(value)})` : number(value);
}

/** One line of a calculation: what is being found, how, and the result. */
export function line(name: unknown, how: unknown, result: number | undefined) {
  return html`<p class="line"><span>${name}</span><span class="how">${how}</span><b>${number(result)}</b></p>`;
}

/** A table of numbers with a name at the start of each row. Its last column is the result. */
export function numbers(
  headings: unknown[],
  rows: [name: string, ...values: (number | undefined)[]][],
) {
  return html`<div class="scroll" role="group" aria-label="Numbers" tabindex="0"><table>
    <thead><tr>${headings.map((heading, index) => html`<th class=${index ? "number" : ""}>${heading}</th>`)}</tr></thead>
    <tbody>${rows.map(
      ([name, ...values]) =>
        html`<tr><th scope="row" title=${name}>${name}</th>${values.map((value) => html`<td class="number">${value === undefined ? "" : number(value)}</td>`)}</tr>`,
    )}</tbody>
  </table></div>`;
}
