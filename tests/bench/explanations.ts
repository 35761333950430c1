// How long explanations take, and how well their base and the intervals hold on real tables.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type * as Netling from "netling";
import { Random } from "../../datasets/random.ts";
import { built } from "./defaults.ts";
import type { SuiteTable } from "./quality.ts";
import { printTable, rounded } from "./table.ts";

/** Of the processor, on all threads. */
function milliseconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

async function timed<Value>(work: () => Promise<Value>) {
  const began = milliseconds();
  return { value: await work(), took: milliseconds() - began };
}

const mean = (values: number[]) => values.reduce((sum, one) => sum + one) / values.length;

async function tableLine(folder: string, { name, target, task, ignore = [] }: SuiteTable) {
  const { loadData, train } = await built();
  const data = await loadData(join(folder, `${name}.train.csv.gz`));
  const test = await loadData(join(folder, `${name}.test.csv.gz`));
  const columns = Object.fromEntries(ignore.map((column) => [column, "ignore" as const]));
  const model = await train(data, { target, task, columns }, { test, threads: 1 });
  const rows = await test.read([0]);
  const first = await timed(() => model.explain(rows));
  const { base, label } = first.value[0] as Netling.Explanation;
  const answers = (await model.predict(data)).map(
    ({ value, probabilities }) => value ?? probabilities?.[label ?? ""] ?? 0,
  );
  const typical = mean(answers);
  const deviation = Math.sqrt(mean(answers.map((answer) => (answer - typical) ** 2)));
  const report = await timed(() => model.toHtml());
  const figures = [
    first.took,
    (base - typical) / deviation,
    model.report.intervals?.coverage,
    report.took,
  ];
  return [name, `${model.signature.columns.length}`, ...figures.map((figure) => rounded(figure))];
}

async function wideLine(columns: number) {
  const { createRun } = await built();
  const random = new Random(1);
  const cells = () => Array.from({ length: columns + 1 }, () => random.uniform().toFixed(2)).join();
  const header = Array.from({ length: columns + 1 }, (_, column) => `c${column}`).join();
  const file = new Blob([[header, ...Array.from({ length: 1000 }, cells)].join("\n")]);
  const run = await createRun(file, { target: "c0", effort: "quick", epochs: 1 }, { threads: 1 });
  await run.step();
  let [last, longest] = [milliseconds(), 0];
  const onProgress = () => {
    longest = Math.max(longest, milliseconds() - last);
    last = milliseconds();
  };
  const { took } = await timed(() => run.importance({ onProgress }));
  const model = await timed(() => run.model());
  const rows = await run.data.read([0]);
  const explained = await timed(() => model.value.explain(rows));
  run.dispose();
  return [
    `${columns}`,
    ...[took, longest, model.took, explained.took].map((figure) => rounded(figure)),
  ];
}

/** `folder` is laid out as for `--quality`. */
export async function benchExplanations(folder: string, match: string): Promise<void> {
  const suite: SuiteTable[] = JSON.parse(readFileSync(join(folder, "suite.json"), "utf8"));
  const lines = [];
  for (const table of suite.filter(({ name }) => new RegExp(match).test(name))) {
    lines.push(await tableLine(folder, table));
  }
  const head = [
    "Table",
    "Columns",
    "First row, ms",
    "Base off by, in deviations",
    "90% covers",
    "HTML report, ms",
  ];
  printTable("Explaining the default model", head, lines);
  printTable(
    "Wide tables of 1,000 rows",
    ["Columns", "Importance, ms", "Its longest slice", "run.model()", "Explaining a row"],
    [await wideLine(500), await wideLine(5000)],
  );
}
