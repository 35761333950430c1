// What going on from a model keeps and gains, on the tables of a suite as --quality takes it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Model, Recipe, RowObject } from "netling";
import { Random } from "../../datasets/random.ts";
import { shuffled } from "../support/kinds-of-table.ts";
import { built } from "./defaults.ts";
import { fileOf, type SuiteTable } from "./quality.ts";
import { printTable, rounded } from "./table.ts";

/** Larger tables are cut to this many rows, of which the first model learns half. */
const mostRows = 3000;

export async function benchFrom(folder: string, match: string): Promise<void> {
  const { createRun, loadData, train } = await built();
  const suite: SuiteTable[] = JSON.parse(readFileSync(join(folder, "suite.json"), "utf8"));
  const lines: [string, number[]][] = [];
  for (const table of suite.filter(({ name, tfidf }) => !tfidf && name.includes(match))) {
    const read = async (part: string) => {
      const data = await loadData(fileOf(folder, table, part));
      const count = Math.min(data.rows, mostRows);
      return data.read(
        Array.from({ length: count }, (_, at) => Math.floor((at * data.rows) / count)),
      );
    };
    const [rows, test] = [await read("train"), await read("test")];
    const [old, added] = [0, 1].map((half) => rows.filter((_, at) => at % 2 === half)) as [
      RowObject[],
      RowObject[],
    ];
    const { target, task, ignore = [] } = table;
    const columns = Object.fromEntries(ignore.map((name) => [name, "ignore" as const]));
    const recipe: Recipe = { target, task, columns, effort: "quick" };
    const errorOf = async (from: Model) => {
      const run = await createRun(old, {}, { from, test });
      const { rmse, loss } = await run.scores("test");
      run.dispose();
      return rmse ?? loss;
    };
    const from = await train(old, recipe);
    const byTarget = added.toSorted((a, b) => ((a[target] ?? 0) < (b[target] ?? 0) ? -1 : 1));
    const errors = [];
    for (const some of [added.slice(0, 30), byTarget.slice(0, 100), added, [...old, ...added]]) {
      errors.push(await errorOf(await train(some, {}, { from })));
    }
    for (const order of [shuffled(new Random(1), added), added]) {
      const stream = await createRun(order.slice(0, 30), {}, { from });
      await stream.learn(order);
      errors.push(await errorOf(await stream.model()));
      stream.dispose();
    }
    errors.push(await errorOf(await train(rows, recipe)));
    const before = await errorOf(from);
    lines.push([table.name, errors.map((error) => error / before)]);
  }
  const head = [
    "30 new",
    "100 with the lowest targets",
    "As many new",
    "Old and new",
    "Streamed, shuffled",
    "Streamed in order",
    "Afresh on all",
  ];
  const means = head.map((_, at) =>
    lines.reduce(
      (product, [, ratios]) => product * (ratios[at] as number) ** (1 / lines.length),
      1,
    ),
  );
  lines.push(["Geometric mean", means]);
  printTable(
    "Test error (RMSE or loss) after going on with these rows, over that before",
    ["Table", ...head],
    lines.map(([name, ratios]) => [name, ...ratios.map(rounded)]),
  );
}
