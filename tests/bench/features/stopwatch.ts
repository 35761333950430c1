import { timed } from "../timing.ts";

/** Seconds by feature. */
export type Times = Record<string, number>;

/** Times the features whose name matches the regular expression `match`. */
export function stopwatch(match: string) {
  const times: Times = {};
  const wants = (feature: string) => new RegExp(match).test(feature);

  /** For work that later features build on, which is done whether or not it is wanted. */
  async function need<T>(feature: string, work: () => Promise<T>): Promise<T> {
    const { seconds, value } = await timed(work);
    if (wants(feature)) times[feature] = seconds;
    return value;
  }

  async function time<T>(feature: string, work: () => Promise<T>): Promise<T | undefined> {
    return wants(feature) ? need(feature, work) : undefined;
  }

  return { times, wants, need, time };
}

/** What an interface is given. */
export interface Job {
  /** The folder of inputs: a path, or in a page its address. */
  folder: string;
  match: string;
  threads: number;
}
