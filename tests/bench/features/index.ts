// Each feature through each interface, on inputs of three sizes.
import { join } from "node:path";
import { compile } from "../../../tools/build/cmake.ts";
import { runForJson } from "../native.ts";
import type { Stage } from "../stage.ts";
import { printTable, rounded } from "../table.ts";
import { commandTimes } from "./command.ts";
import { inputsOf, sizes } from "./inputs.ts";
import { defaults, fiveEpochs } from "./jobs.ts";
import type { Job, Times } from "./stopwatch.ts";
import { studioTimes } from "./studio.ts";

type Interface = (job: Job, stage: Stage) => Promise<Times>;

function inPage(name: "javascript" | "tags"): Interface {
  return async (job, stage) =>
    (await stage.fresh(name, job.threads)).times({ ...job, folder: stage.share(job.folder) });
}

export const interfaces = {
  javascript: inPage("javascript"),
  tags: inPage("tags"),
  studio: studioTimes,
  command: commandTimes,
  async cpp({ folder, threads, match }) {
    const program = join(await compile("release", ["bench_features"]), "bench_features");
    const recipes = [defaults, fiveEpochs].map((recipe) => JSON.stringify(recipe));
    return runForJson(program, [folder, ...recipes, threads, match]);
  },
} satisfies Record<string, Interface>;

function milliseconds(seconds: number | undefined): string {
  return rounded(seconds && Math.max(1, Math.round(1000 * seconds)));
}

export async function benchFeatures(
  stage: Stage,
  names: (keyof typeof interfaces)[],
  chosenSizes: (keyof typeof sizes)[],
  job: Omit<Job, "folder">,
): Promise<void> {
  const counts = chosenSizes.map((size) => sizes[size]);
  const columns: Times[][] = [];
  for (const name of names) {
    const bySize: Times[] = [];
    for (const rows of counts)
      bySize.push(await interfaces[name]({ ...job, folder: await inputsOf(rows) }, stage));
    columns.push(bySize);
  }
  const cell = (feature: string, bySize: Times[]) =>
    bySize.some((times) => feature in times)
      ? bySize.map((times) => milliseconds(times[feature])).join(" / ")
      : "";
  printTable(
    `Milliseconds for ${counts.map(rounded).join(" / ")} rows, the first time in a page or process`,
    ["Feature", ...names],
    [...new Set(columns.flat().flatMap(Object.keys))].map((feature) => [
      feature,
      ...columns.map((bySize) => cell(feature, bySize)),
    ]),
  );
}
