import { formatDate, formatNumber, plural } from "../../engine/display/format.ts";
import type { ColumnSummary } from "../../engine/index.ts";

/** A column's values in a few words: its range, its few values, or how many there are. */
export function spreadOf({ type, min, max, distinct, top }: ColumnSummary): string {
  if (min === undefined || max === undefined) {
    const values = top?.map(({ value }) => value) ?? [];
    return distinct <= 3 ? values.join(", ") : plural(distinct, "value");
  }
  const format = type === "date" ? formatDate : (value: number) => formatNumber(value, 4);
  return `${format(min)} to ${format(max)}`;
}
