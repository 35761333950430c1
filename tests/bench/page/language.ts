// Runs in the page: a language model with its defaults, from the call to the report.
import { configureEngine, type Recipe, train } from "netling";
import { timed } from "../timing.ts";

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
