import type { Range } from "../../engine/display/ticks.ts";
import { mistake } from "./mistakes.ts";

/** The value of an attribute such as `x-range="-1 1"`, if it has one. */
export function rangeFrom(name: string, value?: string): Range | undefined {
  if (!value) return undefined;
  const ends = value.trim().replaceAll("−", "-").split(/\s+/).map(Number);
  const [min = 0, max = 0] = ends;
  if (ends.length === 2 && min < max && Number.isFinite(max - min)) return { min, max };
  throw mistake(
    `The ${name} attribute must be two rising numbers, such as "-1 1", not "${value}".`,
  );
}

/** The range of the finite `values`, wider at each end by the share `margin`. */
export function rangeAround(values: Iterable<number>, margin: number): Range {
  let [min, max] = [Infinity, -Infinity];
  for (const value of values)
    if (Number.isFinite(value)) [min, max] = [Math.min(min, value), Math.max(max, value)];
  if (min > max) return { min: -1, max: 1 };
  const room = margin * (max - min) || Math.abs(max) / 2 || 1;
  return { min: min - room, max: max + room };
}

/** The value that lies a share of the way along a range. */
export function valueAlong({ min, max }: Range, share: number): number {
  return min + share * (max - min);
}
