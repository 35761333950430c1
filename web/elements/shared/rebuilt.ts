// How an autoencoder's rows are drawn.
import { html } from "lit";
import { formatDate, formatNumber } from "../../engine/display/format.ts";
import type { InputColumn, Reconstruction } from "../../engine/index.ts";
import { picture } from "./picture.ts";
import type { Source } from "./source.ts";

/** 0 to 1 is black to white. Where the numbers of `like` span more, that is squeezed into it. */
export function bytesOf(numbers: Float32Array, like?: Float32Array): Uint8Array {
  const low = like?.reduce((least, number) => Math.min(least, number), 0) ?? 0;
  const high = like?.reduce((most, number) => Math.max(most, number), 1) ?? 1;
  const bytes = Uint8ClampedArray.from(numbers, (number) => (255 * (number - low)) / (high - low));
  return new Uint8Array(bytes.buffer);
}

export function rebuiltPicture(
  pixels: Float32Array,
  { signature }: Source,
  label: string,
  like?: Float32Array,
) {
  return picture(bytesOf(pixels, like), signature.inputShape, label);
}

export function cellText(row: Reconstruction, { name, type }: InputColumn): string {
  const cell = row instanceof Float32Array ? undefined : row[name];
  if (typeof cell !== "number") return cell ?? "(other)";
  return type === "date" ? formatDate(Math.round(cell)) : formatNumber(cell, 4);
}

/** A picture, or a list of a table's columns. */
export function rebuiltRow(row: Reconstruction, source: Source, label: string) {
  if (row instanceof Float32Array) {
    return html`<div .style=${"width:min(100%,140px)"}>${rebuiltPicture(row, source, label)}</div>`;
  }
  return html`<div class="scroll" .style=${"max-height:300px;background:none;font-size:13px"} role="group" aria-label=${label} tabindex="0"><table>
    <tbody>${source.signature.columns
      .slice(0, 100)
      .map(
        (column) =>
          html`<tr><th scope="row">${column.name}</th><td class="number">${cellText(row, column)}</td></tr>`,
      )}</tbody>
  </table></div>`;
}
