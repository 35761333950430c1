import type { Explanation } from "../../engine/index.ts";

/** At most `most` contributions by their size, whichever their sign, and the sum of the others. */
export function largestFirst({ contributions }: Explanation, most: number) {
  const all = Object.entries(contributions).sort(([, a], [, b]) => Math.abs(b) - Math.abs(a));
  // One other column takes no less room than its own name.
  if (all.length <= most + 1) return { named: all };
  const amount = all.slice(most).reduce((sum, [, own]) => sum + own, 0);
  return { named: all.slice(0, most), others: { count: all.length - most, amount } };
}
