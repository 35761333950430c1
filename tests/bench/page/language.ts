// Runs in the page: Netling's language models through its public API, by the wall clock.
import { configureEngine, createRun, engineInfo, type Recipe, train } from "netling";
import { madeUpText, type TextWorkload, textRecipeOf } from "../text-workloads.ts";
import { measure, timed } from "../timing.ts";
import type { Settings } from "./netling.ts";

/** The steps of a run, with the measuring for its curves. */
export async function trainingSpeed(workload: TextWorkload, settings: Settings) {
  configureEngine({ simd: settings.plain ? "plain" : undefined, threads: settings.threads });
  const batch = workload.windows * workload.context;
  const indices = madeUpText(workload, 100 * batch + 1);
  const text = Array.from(indices, (index) => String.fromCodePoint(48 + index)).join("");
  const run = await createRun({ text }, textRecipeOf(workload));
  const speed = await measure(async (steps) => {
    const { seconds } = await timed(() => run.step(steps));
    return { seconds, examples: steps * batch, loss: run.progress.loss ?? Number.NaN };
  }, settings);
  return { ...speed, examples: run.progress.step * batch, engine: await engineInfo() };
}

/** With its defaults, from the call to the report. */
export async function learn(address: string, recipe: Recipe, threads: number) {
  configureEngine({ threads });
  const { seconds, value: model } = await timed(() =>
    train(address, { task: "language", ...recipe }),
  );
  const length = 2000;
  const writing = await timed(() => model.generate("", { length, seed: 1 }));
  model.dispose();
  return {
    seconds,
    report: model.report,
    parameters: model.signature.layers.reduce((sum, layer) => sum + layer.parameters, 0),
    charactersPerSecond: length / writing.seconds,
  };
}
