// The harness that the defaults for classes and numbers from sequences are tuned on.
import type * as Netling from "netling";
import {
  sequenceNetworks,
  sequenceProblems,
  sequenceRecipe,
} from "../support/sequence-problems.ts";
import { built } from "./defaults.ts";
import { printTable, rounded } from "./table.ts";

/** Prints each network's test score and time on each made-up problem, with only its layers stated. */
export async function benchSequences(rows: number, match: string): Promise<void> {
  const { train } = await built();
  const lines: string[][] = [];
  for (const [name, { classes, make }] of Object.entries(sequenceProblems)) {
    const [data, test] = [make(rows, 1), make(1000, 2)];
    const line = [name, classes ? "accuracy" : "R²"];
    for (const [kind, hidden] of Object.entries(sequenceNetworks)) {
      if (!`${name} ${kind}`.includes(match)) {
        line.push("");
        continue;
      }
      const recipe: Netling.Recipe = sequenceRecipe(Array.isArray(data), classes, hidden);
      const before = process.cpuUsage();
      const model = await train(data, recipe, { test, threads: 1 });
      const { user, system } = process.cpuUsage(before);
      const { accuracy, r2 } = model.report.test ?? {};
      line.push(`${rounded(accuracy ?? r2)} in ${rounded((user + system) / 1e6)} s`);
      model.dispose();
    }
    lines.push(line);
  }
  const head = ["Problem", "Score", ...Object.keys(sequenceNetworks)];
  printTable(`Sequences, ${rows} rows, one thread`, head, lines);
}
