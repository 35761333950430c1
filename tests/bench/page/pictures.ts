// Runs in the page: a network for pictures from scratch, from the call to the report.
import { configureEngine, type DataSource, loadData, type Recipe, train } from "netling";
import { timed } from "../timing.ts";

let sets: Awaited<ReturnType<typeof loadData>>[] = [];

/** Without `test`, the first source must have a test set of its own. */
export async function load(sources: { data: DataSource; test?: DataSource }, threads: number) {
  configureEngine({ threads });
  sets = await Promise.all(Object.values(sources).map((source) => loadData(source)));
  return { classes: sets[0]?.classes?.length ?? 0 };
}

export async function learn(recipe: Recipe) {
  const [data, test] = sets;
  if (!data) throw new Error("Nothing is loaded.");
  const { seconds, value: model } = await timed(() => train(data, recipe, { test }));
  model.dispose();
  return { seconds, report: model.report };
}
