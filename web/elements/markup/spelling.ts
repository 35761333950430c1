/** How many letters must be added, dropped, changed or swapped with the next to turn `a` into `b`. */
function distance(a: string, b: string): number {
  const table: number[][] = [];
  const at = (i: number, j: number) => table[i]?.[j] ?? Number.POSITIVE_INFINITY;
  for (let i = 0; i <= a.length; i++) {
    const row = [i];
    table.push(row);
    for (let j = 1; j <= b.length; j++) {
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const changed = at(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]);
      const moved = Math.min(at(i - 1, j), at(i, j - 1), swapped ? at(i - 2, j - 2) : changed);
      row.push(Math.min(changed, moved + 1));
    }
  }
  return at(a.length, b.length);
}

/**
 * The one of `known` that `word` is most likely a slip for, if any is near enough. A longer word may
 * be further off, but the `shared` letters that all of them start with do not count towards that.
 */
export function nearest(word: string, known: readonly string[], shared = 0): string | undefined {
  const distances = known.map((name) => distance(word, name));
  const least = Math.min(...distances);
  return least <= Math.min(2, (word.length - shared) / 3)
    ? known[distances.indexOf(least)]
    : undefined;
}
