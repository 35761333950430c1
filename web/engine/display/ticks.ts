// The numbers along an axis, for every chart.
import { formatNumber } from "./format.ts";

export interface Range {
  min: number;
  max: number;
}

/** The span of some numbers, wider by the share `margin` on each side. It is never empty. */
export function rangeAround(values: number[], margin = 0.05): Range {
  const [min, max] = [Math.min(...values), Math.max(...values)];
  const room = min < max ? (max - min) * margin : Math.abs(min) / 100 || 1;
  return { min: min - room, max: max + room };
}

/** Round numbers within a range, at most about `count` of them. */
export function ticks({ min, max }: Range, count: number): number[] {
  const rough = (max - min) / count;
  if (!(rough > 0 && Number.isFinite(rough))) return [];
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough * 0.999) ?? 10);
  const first = Math.ceil(min / step - 1e-9);
  const length = Math.floor(max / step + 1e-9) - first + 1;
  return Array.from({ length }, (_, index) => (first + index) * step || 0);
}

/** Numbers as briefly as says each exactly: 250K, 1.5M, 0.9995, 2e-7. */
export function tickLabels(values: number[]): string[] {
  const exact = (digits: number) =>
    values.every(
      (value) => Math.abs(Number(value.toPrecision(digits)) - value) <= Math.abs(value) * 1e-14,
    );
  let digits = 1;
  while (digits < 15 && !exact(digits)) digits++;
  const largest = Math.max(...values.map(Math.abs));
  if (digits > 4 || largest < 1e4 || largest >= 1e12 || values.some((value) => value % 1 > 1e-3))
    return values.map((value) => formatNumber(value, digits));
  const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });
  return values.map((value) => compact.format(value).replace("-", "−"));
}

/** Ticks whose labels stand clear of one another in a line with `room` for so many characters. */
export function ticksAcross(range: Range, room: number, most: number): number[] {
  const areClear = (values: number[]) => {
    const [first = 0, second = first] = values;
    const apart = (room * (second - first)) / (range.max - range.min);
    return apart > 0 && tickLabels(values).every(({ length }) => length + 1 <= apart);
  };
  for (let count = most; count >= 2; count--) {
    const values = ticks(range, count);
    if (areClear(values)) return values;
  }
  const all = ticks(range, 10);
  const ends = all.filter((_, index) => index === 0 || index === all.length - 1);
  return areClear(ends) ? ends : ends.slice(0, 1);
}

/** The two ends of a colour scale, with enough digits to tell how far apart they are. */
export function endLabels(min: number, max: number): string[] {
  const narrowness = Math.log10(Math.max(-min, max) / (max - min));
  const digits = Math.min(15, 2 + Math.max(0, Math.round(narrowness) || 0));
  return [min, max].map((value) => formatNumber(value, digits));
}
