// Results that take time to compute. Each is kept under what it was computed from, and not by the
// view that asked for it. So it goes on without that view, and is never shown for anything else.
import type { Data, Run } from "../../engine/index.ts";
import { type Aspect, type Basis, basisOf } from "./basis.ts";
import { messageOf } from "./mistakes.ts";

export interface Job<Value> {
  signal: AbortSignal;
  /** Says which share is done, and what there is to show so far. That stays if the job is stopped. */
  advance: (share: number, value?: Value) => void;
}

/** One kind of result. */
export interface Kind<Value> {
  name: string;
  dependsOn: readonly Aspect[];
  /** Whether it is of use for other settings too, and so goes on when the run's change. */
  outlivesRun?: boolean;
  /** Whether it is worth storing, because it takes whole trainings to compute. */
  lasting?: boolean;
  compute(run: Run, job: Job<Value>): Promise<Value>;
}

export interface Result<Value = unknown> {
  kind: string;
  /** Names the data, among all that stored results may be of. */
  data: string;
  basis: Basis;
  lasting?: boolean;
  value?: Value;
  fault?: string;
  /** Set while it is being computed. */
  job?: { share: number; stop: () => void; ended: Promise<void> };
}

/** Of each kind. The oldest go first. */
const mostKept = 20;

function changesSince({ basis }: Result, kind: Kind<unknown>, run: Run): Aspect[] {
  const now = basisOf(run);
  return kind.dependsOn.filter((aspect) => basis[aspect] !== now[aspect]);
}

/** The results on one data set. It fires `change`, and `store` when `lasting` has changed. */
export class Results extends EventTarget {
  #all: Result[] = [];
  #data = "";
  /** A fault may lie with one run's worker, so the next run tries again. */
  readonly #failedOn = new WeakMap<Result, Run>();

  /** The finished results that are worth storing, as plain data. */
  get lasting(): Result[] {
    return this.#all.filter(({ lasting, job, fault }) => lasting && !job && !fault);
  }

  /** Goes on from stored results. `data` is this data set's name among theirs. */
  load(data: string, stored: Result[] = []): void {
    this.#data = data;
    this.#all = [...stored];
  }

  /** Every result of a kind, the newest first, with what has changed about `run` since. */
  all<Value>(kind: Kind<Value>, run: Run): (Result<Value> & { changes: Aspect[] })[] {
    return this.#all
      .filter((result) => result.kind === kind.name && result.data === this.#data)
      .filter((result) => !result.fault || this.#failedOn.get(result) === run)
      .map((result) => ({ ...(result as Result<Value>), changes: changesSince(result, kind, run) }))
      .reverse();
  }

  /** The result that belongs to `run` as it is now. */
  find<Value>(kind: Kind<Value>, run: Run): Result<Value> | undefined {
    return this.all(kind, run).find(({ changes }) => changes.length === 0);
  }

  /** The same, computed if there is none yet. */
  need<Value>(kind: Kind<Value>, run: Run): Result<Value> {
    return this.find(kind, run) ?? this.start(kind, run);
  }

  start<Value>(kind: Kind<Value>, run: Run): Result<Value> {
    const { name, lasting } = kind;
    const result: Result<Value> = { kind: name, data: this.#data, basis: basisOf(run), lasting };
    const controller = new AbortController();
    const { signal } = controller;
    const stop = () => controller.abort();
    if (!kind.outlivesRun) {
      // A run tells of a change before it answers a later call, so no answer is filed wrongly.
      const stopIfChanged = () => changesSince(result, kind, run).length > 0 && stop();
      run.addEventListener("progress", stopIfChanged, { signal });
      run.addEventListener("dispose", stop, { signal });
    }
    const advance = (share: number, value?: Value) => {
      if (signal.aborted || !result.job) return;
      result.job.share = share;
      result.value = value;
      this.dispatchEvent(new Event("change"));
    };
    const ended = kind
      .compute(run, { signal, advance })
      .then(
        (value) => advance(1, value),
        (error) => {
          if (signal.aborted) return;
          result.fault = messageOf(error);
          this.#failedOn.set(result, run);
        },
      )
      .then(() => {
        stop();
        this.#file(result);
      });
    result.job = { share: 0, stop, ended };
    this.#all.push(result);
    // A view may start one while it is being drawn.
    queueMicrotask(() => this.dispatchEvent(new Event("change")));
    return result;
  }

  /** Stops the jobs for which `unwanted` holds, by default all. Resolves when they have ended. */
  async stop(unwanted = (_result: Result) => true): Promise<void> {
    const jobs = this.#all.filter(unwanted).flatMap(({ job }) => job ?? []);
    for (const job of jobs) job.stop();
    await Promise.all(jobs.map(({ ended }) => ended));
  }

  #file(result: Result): void {
    delete result.job;
    const empty = result.value === undefined && !result.fault;
    const ofKind = this.#all.filter(({ kind, job }) => kind === result.kind && !job);
    const dropped = empty ? [result] : ofKind.slice(0, -mostKept);
    this.#all = this.#all.filter((other) => !dropped.includes(other));
    this.dispatchEvent(new Event("change"));
    if (result.lasting && !empty && !result.fault) this.dispatchEvent(new Event("store"));
  }
}

const byData = new WeakMap<Data, Results>();

export function resultsOn(data: Data): Results {
  const results = byData.get(data) ?? new Results();
  byData.set(data, results);
  return results;
}
