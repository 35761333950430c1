// The harness that the default model for tables is tuned on: its test error and its time at each
// effort, beside those of its peers.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type * as Netling from "netling";
import { root } from "../../tools/setup/paths.ts";
import { Failure } from "../../tools/setup/process.ts";
import { environment } from "../../tools/setup/toolchain.ts";
import { built } from "./defaults.ts";
import { runForJson } from "./native.ts";
import { printTable, rounded } from "./table.ts";

export const efforts = ["quick", "standard", "best"] as const;

const peerNames = { catboost: "CatBoost", lightgbm: "LightGBM", tfidf: "TF-IDF" };
type Peer = keyof typeof peerNames;

/** The error is RMSE, 1 − AUC for two classes, or log loss. The seconds are the processor's. */
interface Result {
  error: number;
  seconds: number;
}

/** An entry of suite.json. One with a `tfidf` key is text. It may record its peers' results. */
export interface SuiteTable extends Partial<Record<Peer, Partial<Result>>> {
  name: string;
  target: string;
  task: Netling.Task;
  ignore?: string[];
}

export interface QualityOptions {
  match: string;
  efforts: readonly (typeof efforts)[number][];
  seeds: number;
  /** Takes the peers' results from suite.json, in place of running them. */
  alone: boolean;
}

/** A table's results by contestant. One that failed or was not recorded is absent. */
type Line = { table: SuiteTable; results: Map<string, Result> };

export const fileOf = (folder: string, { name }: SuiteTable, part: string) =>
  join(folder, `${name}.${part}.csv.gz`);

/** The first is the one that errors are divided by. */
const peersOf = (table: SuiteTable): [Peer, ...Peer[]] =>
  table.tfidf ? ["tfidf"] : ["catboost", "lightgbm"];

const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0);

async function runPeer(folder: string, table: SuiteTable, peer: Peer): Promise<Result> {
  const python = join(await environment("boosting"), "bin/python");
  const files = ["train", "test"].map((part) => fileOf(folder, table, part));
  const script = join(root, "tests/bench/peers/tables.py");
  return runForJson(python, [script, peer, JSON.stringify(table), ...files]);
}

function recorded(table: SuiteTable, peer: Peer): Result | undefined {
  const { error, seconds = Number.NaN } = table[peer] ?? {};
  return error === undefined ? undefined : { error, seconds };
}

/** On one thread, from reading the files to scoring the test rows. */
async function runNetling(folder: string, table: SuiteTable, stated: Netling.Recipe) {
  const { train } = await built();
  const { target, task, ignore = [] } = table;
  const columns = Object.fromEntries(ignore.map((column) => [column, "ignore" as const]));
  const before = process.cpuUsage();
  const model = await train(
    fileOf(folder, table, "train"),
    { target, task, columns, ...stated },
    { test: fileOf(folder, table, "test"), threads: 1 },
  );
  const { user, system } = process.cpuUsage(before);
  const { test, labels } = model.report;
  model.dispose();
  const error = labels?.length === 2 ? 1 - (test?.auc ?? Number.NaN) : (test?.rmse ?? test?.loss);
  return { error: error ?? Number.NaN, seconds: (user + system) / 1e6 };
}

async function runTable(folder: string, table: SuiteTable, options: QualityOptions): Promise<Line> {
  const results = new Map<string, Result>();
  for (const peer of peersOf(table)) {
    const result = options.alone ? recorded(table, peer) : await runPeer(folder, table, peer);
    if (result) results.set(peer, result);
  }
  for (const effort of options.efforts) {
    const runs: Result[] = [];
    try {
      for (let seed = 1; seed <= options.seeds; seed++) {
        runs.push(await runNetling(folder, table, { effort, seed }));
      }
    } catch (error) {
      console.error(`${table.name}, ${effort}: ${error}`);
      process.exitCode = 1;
      continue;
    }
    const mean = (key: keyof Result) => sum(runs.map((run) => run[key])) / runs.length;
    results.set(effort, { error: mean("error"), seconds: mean("seconds") });
  }
  return { table, results };
}

function ratio({ table, results }: Line, contestant: string): number {
  const errorOf = (name: string) => results.get(name)?.error ?? Number.NaN;
  return errorOf(contestant) / errorOf(peersOf(table)[0]);
}

/** A figure that lacks one table's result is left out, as it could not be compared. */
function printResults(lines: Line[], options: QualityOptions): void {
  if (!lines[0]) return;
  const peers = peersOf(lines[0].table);
  const contestants = [...peers, ...options.efforts];
  const head = ["Table", ...peers.map((peer) => peerNames[peer]), ...options.efforts];
  const row = (name: string, cell: (contestant: string) => string) => [
    name,
    ...contestants.map(cell),
  ];
  const perTable = (cell: (line: Line, contestant: string) => string) =>
    lines.map((line) => row(line.table.name, (contestant) => cell(line, contestant)));
  const fixed = (value: number, digits: number) =>
    Number.isFinite(value) ? value.toFixed(digits) : "–";
  const ratios = (contestant: string) => lines.map((line) => ratio(line, contestant));
  const seconds = ({ results }: Line, name: string) => results.get(name)?.seconds ?? Number.NaN;

  printTable(
    "Test error",
    head,
    perTable(({ results }, name) => rounded(results.get(name)?.error)),
  );
  printTable(`Test error over ${peerNames[peers[0]]}'s`, head, [
    ...perTable((line, name) => fixed(ratio(line, name), 3)),
    row("Geometric mean", (name) =>
      fixed(Math.exp(sum(ratios(name).map(Math.log)) / lines.length), 3),
    ),
    row("Worst", (name) => fixed(Math.max(...ratios(name)), 3)),
  ]);
  printTable(`Seconds on one thread${options.alone ? " (the peers' as recorded)" : ""}`, head, [
    ...perTable((line, name) => fixed(seconds(line, name), 1)),
    row("In all", (name) => fixed(sum(lines.map((line) => seconds(line, name))), 1)),
  ]);
}

/** Trains on each NAME.train.csv.gz that suite.json lists, and scores on NAME.test.csv.gz. */
export async function benchQuality(folder: string, options: QualityOptions): Promise<void> {
  const listed: SuiteTable[] = JSON.parse(readFileSync(join(folder, "suite.json"), "utf8"));
  const tables = listed.filter(({ name }) => name.includes(options.match));
  if (tables.length === 0) throw new Failure(`No table in ${folder}/suite.json matches.`);
  const lines: Line[] = [];
  for (const table of tables) {
    console.error(`${table.name} (${lines.length + 1} of ${tables.length})`);
    lines.push(await runTable(folder, table, options));
  }
  for (const isText of [false, true]) {
    printResults(
      lines.filter(({ table }) => Boolean(table.tfidf) === isText),
      options,
    );
  }
}
