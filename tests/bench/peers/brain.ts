// One row at a time, as in a draw loop: brain.js's `run` beside `local.predict`, in turns on one page.
import { train } from "netling";
import type { RowCase, RowTimes } from "../rows.ts";
import { loadScript } from "./script.ts";

type Numbers = number[] | Record<string, number>;
declare const brain: {
  NeuralNetwork: new (
    options: object,
  ) => {
    train(rows: object[], options: object): void;
    run(input: Numbers): Record<string, number>;
  };
};

/** Microseconds a call, in the fastest of many short turns. Each loop gives what it read. */
async function fastest(loops: ((calls: number) => number | Promise<number>)[]) {
  const timings = loops.map((loop) => ({ loop, calls: 16, best: Infinity }));
  for (let turn = 0; turn < 60; turn++) {
    for (const timing of timings) {
      const began = performance.now();
      if (Number.isNaN(await timing.loop(timing.calls))) throw new Error("An answer is no number.");
      const took = performance.now() - began;
      if (took < 5) timing.calls *= 2;
      else timing.best = Math.min(timing.best, (1000 * took) / timing.calls);
    }
  }
  return timings.map(({ best }) => best);
}

export async function time({ sizes, isKeyed }: RowCase): Promise<RowTimes> {
  await loadScript("peers/brain.js/dist/browser.js");
  const [width = 1, ...units] = sizes;
  const outputs = units.at(-1) ?? 1;
  const form = (numbers: number[]): Numbers =>
    isKeyed ? Object.fromEntries(numbers.map((number, at) => [`k${at}`, number])) : numbers;
  const spread = (count: number, row: number) =>
    form(Array.from({ length: count }, (_, at) => Math.sin(1 + row * (at + 1.7)) ** 2));
  const rows = Array.from({ length: 64 }, (_, row) => ({
    input: spread(width, row),
    output: spread(outputs, row + 100),
  }));
  const inputs = rows.map(({ input }) => input);

  const net = new brain.NeuralNetwork({ hiddenLayers: units.slice(0, -1) });
  net.train(rows, { iterations: 2 });
  const layers = units.map((units) => ({ type: "dense", units, activation: "sigmoid" }) as const);
  const model = await train(rows, { task: "regression", layers, epochs: 2 });
  const local = await model.local();
  const [theirs, ours] = [isKeyed ? "k0" : "0", model.signature.targets[0] as string];

  const [brainRun = 0, localPredict = 0, awaited = 0] = await fastest([
    (calls) => {
      let sum = 0;
      for (let at = 0; at < calls; at++)
        sum += net.run(inputs[at & 63] as Numbers)[theirs] as number;
      return sum;
    },
    (calls) => {
      let sum = 0;
      for (let at = 0; at < calls; at++) {
        const answer = local.predict(inputs[at & 63] as Numbers);
        sum += answer.value ?? (answer.values?.[ours] as number);
      }
      return sum;
    },
    async (calls) => {
      for (let at = 0; at < calls; at++) await model.predict(inputs[at & 63] as Numbers);
      return 0;
    },
  ]);
  return { brainRun, localPredict, awaited };
}
