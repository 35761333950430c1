export interface Effort {
  /** No timed run is shorter. */
  seconds: number;
  /** The fastest of this many runs counts, for every library alike. */
  rounds: number;
}

export interface Speed {
  examplesPerSecond: number;
  /** The loss at the end of training, and how many examples that took. */
  loss: number;
  examples: number;
}

/** One timed piece of training. */
export type Run = (count: number) => Promise<{ seconds: number; examples: number; loss: number }>;

export async function timed<T>(work: () => T | Promise<T>): Promise<{ seconds: number; value: T }> {
  const start = performance.now();
  const value = await work();
  return { seconds: (performance.now() - start) / 1000, value };
}

/**
 * Raises `count` (epochs or steps) until a run lasts long enough, which also warms the code up,
 * and then takes the fastest of the runs that did.
 */
export async function measure(run: Run, { seconds, rounds }: Effort): Promise<Speed> {
  let speed = { examplesPerSecond: 0, loss: Number.NaN, examples: 0 };
  for (let count = 1, round = 0; round < rounds; ) {
    const { seconds: took, examples, loss } = await run(count);
    if (took < seconds) {
      count = Math.ceil(count * Math.min(50, (1.3 * seconds) / took));
      continue;
    }
    speed = {
      examplesPerSecond: Math.max(speed.examplesPerSecond, examples / took),
      loss,
      examples,
    };
    round++;
  }
  return speed;
}
