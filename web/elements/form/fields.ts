// A column's values as the text of its field, and back.

import { formatDate, formatNumber, formatTime } from "../../engine/display/format.ts";
import type { InputColumn } from "../../engine/index.ts";
import { NothingToShow } from "../shared/mistakes.ts";
import { parseTypedNumber } from "../shared/typed-number.ts";

export function hasThousands({ min = 0, max = 0 }: InputColumn): boolean {
  return Math.max(-min, max) >= 1000;
}

/** Whether a date column has times of day. Its median may lie between two days without them. */
export function hasTimes({ min = 0, max = 0, typical }: InputColumn): boolean {
  return ![min, max, 2 * Number(typical)].every(Number.isInteger);
}

function dateText(column: InputColumn, days: number): string {
  return hasTimes(column) ? formatTime(days) : formatDate(days);
}

export function typicalText(column: InputColumn): string {
  const { type, typical } = column;
  if (typeof typical === "string") return typical;
  if (type === "date") return dateText(column, typical);
  const digits = Math.max(4, Math.ceil(Math.log10(Math.abs(typical) + 1)));
  return String(Number(typical.toPrecision(digits)));
}

/** A field's text as the engine takes it. */
export function cellOf(column: InputColumn, text = "") {
  if (column.type !== "number" || !text.trim()) return text.trim() ? text : null;
  const value = parseTypedNumber(text, hasThousands(column));
  if (Number.isNaN(value)) throw new NothingToShow(`Type a number for ${column.name}.`);
  return value;
}

/** Why the answer to a number's or a date's text deserves doubt, if it does. */
export function warningOf(column: InputColumn, text: string): string {
  const { type, min = 0, max = 0 } = column;
  if (text.trim() === "") return `Empty, so taken as ${typicalText(column)}`;
  if (type === "date") {
    // Compared as they are written, which sorts as time does and is no finer than the field.
    const [first, last] = [dateText(column, min), dateText(column, max)];
    const outside = text < first.slice(0, text.length) || text > last;
    return outside ? `Trained on ${first} to ${last} only` : "";
  }
  const value = parseTypedNumber(text, hasThousands(column));
  if (Number.isNaN(value)) return "Not a number";
  const outside = value < min || value > max;
  return outside ? `Trained on ${formatNumber(min, 4)} to ${formatNumber(max, 4)} only` : "";
}
