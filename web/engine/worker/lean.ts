// A lean binary (cmake/lean.cmake), which can hand all that it holds to a full one.
import type { CompiledBinary } from "../protocol.ts";
import { type Call, coreThrough, type Exports, instantiate } from "./binary.ts";
import { Journal } from "./journal.ts";

/** What a call gave, or why it gave nothing. It then counts as never made. */
type Answer = { value: unknown } | { reason: string };

export class LeanBinary {
  readonly journal = new Journal();
  /** Set from a call that broke off halfway until `start`. Nothing in its memory can be trusted. */
  stopped = false;
  private exports: Exports = {};
  private changing: string[] = [];
  private starting?: Promise<void>;
  private readonly direct: Call = (name, values) => this.exports[name]?.(...values);
  private readonly core = coreThrough(this.direct);

  constructor(private readonly binary: CompiledBinary) {}

  /** Starts a new instance, which holds what the last one held before it stopped. */
  start(): Promise<void> {
    const changing: string[] = [];
    this.starting ??= instantiate(this.binary, changing)
      .then((exports) => {
        Object.assign(this, { exports, changing });
        this.journal.repeatIn(this.direct);
        this.stopped = false;
      })
      .finally(() => {
        this.starting = undefined;
      });
    return this.starting;
  }

  /** Unlike any other call, this can be made while the binary is stopped. */
  release(id: number): void {
    this.journal.release(id);
    if (!this.stopped) this.core.release(id);
  }

  answer(name: string, values: unknown[]): Answer {
    if (!this.exports[name]) return { reason: "it has no such function" };
    try {
      if (name === "advance")
        return { value: this.advance(...(values as [number, number, number])) };
      const start = performance.now();
      const value = this.direct(name, values);
      if (this.changing.includes(name)) this.journal.add(name, values, performance.now() - start);
      return { value };
    } catch (error) {
      this.stopped = true;
      return { reason: String(error) };
    }
  }

  /** The clock ends a slice, so what is recorded is the steps that it took. */
  private advance(id: number, steps: number, seconds: number): boolean {
    const { core } = this;
    const start = performance.now();
    const before = core.progress(id).step;
    core.advance(id, steps, seconds);
    // A repetition will not stop within an epoch's validation, so neither does this.
    const goesOn = core.advance(id, 0, Infinity);
    // A run that diverges goes back some steps, so an ended run is recorded as "to the end".
    const taken = goesOn ? core.progress(id).step - before : Infinity;
    this.journal.addSteps(id, taken, performance.now() - start);
    return goesOn;
  }
}
