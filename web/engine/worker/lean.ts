// A lean binary (cmake/lean.cmake), and the record from which another binary can take its place.
// The same calls give the same bits in both, so repeating them is all that a move takes.
import type { CompiledBinary } from "../protocol.ts";
import { type Call, coreThrough, type Exports, instantiate } from "./binary.ts";

export class LeanBinary {
  /** Set once a call has broken off halfway. Nothing in its memory can be trusted then. */
  stopped = false;
  /** Milliseconds that the recorded calls took, which is about what repeating them takes. */
  recordedTime = 0;
  private exports: Exports = {};
  private changing: string[] = [];
  private readonly record: { name: string; values: unknown[] }[] = [];
  private readonly direct: Call = (name, values) => this.exports[name]?.(...values);
  private readonly core = coreThrough(this.direct);

  constructor(private readonly binary: CompiledBinary) {}

  /** Starts a new instance, which holds what the last one held before it stopped. */
  async start(): Promise<void> {
    this.changing = [];
    this.exports = await instantiate(this.binary, this.changing);
    this.repeatIn(this.direct);
    this.stopped = false;
  }

  repeatIn(call: Call): void {
    for (const { name, values } of this.record) call(name, values);
  }

  /** Gives nothing for a call that it cannot answer, which then counts as never made. */
  answer(name: string, values: unknown[]): { value: unknown } | undefined {
    if (this.stopped && name === "release") return { value: this.keep(name, values) };
    if (this.stopped || !this.exports[name]) return undefined;
    try {
      if (!this.changing.includes(name)) return { value: this.direct(name, values) };
      const start = performance.now();
      const value =
        name === "advance"
          ? this.advance(...(values as [number, number, number]))
          : this.change(name, values);
      this.recordedTime += performance.now() - start;
      return { value };
    } catch {
      this.stopped = true;
      return undefined;
    }
  }

  private change(name: string, values: unknown[]): unknown {
    const value = this.direct(name, values);
    this.keep(name, values);
    return value;
  }

  private keep(name: string, values: unknown[]): void {
    this.record.push({ name, values });
  }

  /** The clock ends a slice, so what is recorded is the steps that it took. */
  private advance(id: number, steps: number, seconds: number): boolean {
    const { core } = this;
    const before = core.progress(id).step;
    core.advance(id, steps, seconds);
    // A repetition will not stop within an epoch's validation, so neither does this.
    const goesOn = core.advance(id, 0, Infinity);
    // A run that diverges goes back some steps, so an ended run is recorded as "to the end".
    const taken = goesOn ? core.progress(id).step - before : Infinity;
    const last = this.record.findLast(({ values }) => values[0] === id);
    if (last?.name === "advance") (last.values[1] as number) += taken;
    else this.keep("advance", [id, taken, Infinity]);
    return goesOn;
  }
}
