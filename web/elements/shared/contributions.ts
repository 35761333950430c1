import { formatNumber, formatPercent, formatScore } from "../../engine/display/format.ts";
import type { Explanation } from "../../engine/index.ts";

/** Writes all numbers of an explanation to the same place: its largest contribution's third digit. */
export function formatOf({ label, contributions }: Explanation): (value: number) => string {
  if (label !== undefined) return formatPercent;
  const largest = Object.values(contributions).reduce(
    (most, one) => Math.max(most, Math.abs(one)),
    0,
  );
  const decimals = 2 - Math.floor(Math.log10(largest));
  if (decimals <= 0) return (value) => formatNumber(Math.round(value));
  return decimals > 6 ? formatNumber : (value) => formatScore(value, decimals);
}

/** At most `most` contributions by their size, whichever their sign, and the sum of the others. */
export function largestFirst({ contributions }: Explanation, most: number) {
  const all = Object.entries(contributions).sort(([, a], [, b]) => Math.abs(b) - Math.abs(a));
  // One other column takes no less room than its own name.
  if (all.length <= most + 1) return { named: all };
  const amount = all.slice(most).reduce((sum, [, own]) => sum + own, 0);
  return { named: all.slice(0, most), others: { count: all.length - most, amount } };
}
