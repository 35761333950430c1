// The harness that the defaults for data are tuned on.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type * as Netling from "netling";
import { distDir } from "../../tools/setup/paths.ts";
import { isJudgedRight, kindsOfTable } from "../support/kinds-of-table.ts";
import { printTable, rounded } from "./table.ts";

const built = (): Promise<typeof Netling> => import(join(distDir, "netling.js"));

/** Makes `count` tables of each kind, and prints how many of them the defaults judge right. */
export async function benchDefaults(count: number, match: string): Promise<void> {
  const netling = await built();
  const lines: string[][] = [];
  for (const kind of kindsOfTable.filter(({ name }) => name.includes(match))) {
    const wrong: number[] = [];
    for (let seed = 1; seed <= count; seed++) {
      if (!(await isJudgedRight(netling, kind, seed))) wrong.push(seed);
    }
    lines.push([kind.name, `${count - wrong.length} of ${count}`, wrong.join(" ")]);
  }
  printTable("Made-up tables", ["Kind", "Right", "Seeds judged wrongly"], lines);
}

interface SuiteTable {
  name: string;
  target: string;
  task: Netling.Task;
  ignore: string[];
}

/** Trains on NAME.train.csv.gz, and prints RMSE, 1 − AUC or log loss on NAME.test.csv.gz. */
export async function benchSuite(folder: string, match: string): Promise<void> {
  const { train } = await built();
  const tables: SuiteTable[] = JSON.parse(readFileSync(join(folder, "suite.json"), "utf8"));
  const lines: string[][] = [];
  for (const { name, target, task, ignore } of tables.filter((one) => one.name.includes(match))) {
    const file = (part: string) => join(folder, `${name}.${part}.csv.gz`);
    const columns = Object.fromEntries(ignore.map((column) => [column, "ignore" as const]));
    const error = await train(
      file("train"),
      { target, task, columns },
      { test: file("test") },
    ).then(
      ({ report: { test, labels } }) =>
        rounded(labels?.length === 2 ? 1 - (test?.auc ?? 0) : (test?.rmse ?? test?.loss)),
      (refusal: Error) => refusal.message.slice(0, 40),
    );
    lines.push([name, error]);
  }
  printTable("Test error", ["Table", "Error"], lines);
}
