import type { Core } from "../../../bindings/core.d.ts";
import type { Call } from "./binary.ts";

/** A call that changed the object whose id is its first value. */
interface Entry {
  name: string;
  values: unknown[];
  milliseconds: number;
}

/** The data sets that a call made a run of. */
function dataOf({ name, values }: Entry): unknown[] {
  if (name !== "holdRun") return [];
  const { data, test } = values[2] as Parameters<Core["holdRun"]>[2];
  return [data, test];
}

/**
 * The calls that made a binary's objects what they are. The same calls give the same bits in any
 * binary with the same kind of SIMD, so repeating them there makes the same objects.
 */
export class Journal {
  private entries: Entry[] = [];

  /** How long the calls took, which is about what repeating them takes. */
  get milliseconds(): number {
    return this.entries.reduce((sum, entry) => sum + entry.milliseconds, 0);
  }

  add(name: string, values: unknown[], milliseconds: number): void {
    this.entries.push({ name, values, milliseconds });
  }

  /** Steps that follow one another become one call. */
  addSteps(id: number, steps: number, milliseconds: number): void {
    const last = this.entries.findLast(({ values }) => values[0] === id);
    if (last?.name === "advance") {
      (last.values[1] as number) += steps;
      last.milliseconds += milliseconds;
    } else {
      this.add("advance", [id, steps, Infinity], milliseconds);
    }
  }

  /** Forgets an object's calls, or for a data set does so once no run on it is left. */
  release(id: number): void {
    this.add("release", [id], 0);
    const released = new Set(
      this.entries.filter(({ name }) => name === "release").map(({ values }) => values[0]),
    );
    const inUse = this.entries.filter(({ values }) => !released.has(values[0])).flatMap(dataOf);
    for (const data of inUse) released.delete(data);
    this.entries = this.entries.filter(({ values }) => !released.has(values[0]));
  }

  repeatIn(call: Call): void {
    for (const { name, values } of this.entries) call(name, values);
  }
}
