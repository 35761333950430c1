import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { distDir } from "../../../tools/setup/paths.ts";
import { run } from "../../../tools/setup/process.ts";
import { charactersToWrite, defaults, fiveEpochs, formats, wantedTasks } from "./jobs.ts";
import { type Job, stopwatch, type Times } from "./stopwatch.ts";

/** Whole commands, so each time includes starting Node and the engine, and reading the input. */
export async function commandTimes({ folder, match }: Job): Promise<Times> {
  const train = `train table.csv --target ${defaults.target}`;
  const reads = Object.entries(formats).map(([format, [file, labels]]) => [
    `read ${format}`,
    `inspect ${file}${labels ? ` --labels ${labels}` : ""}`,
  ]);
  const lines: Record<string, string> = {
    start: "--version",
    ...Object.fromEntries(reads),
    "read a folder": "inspect pictures",
    plan: `${train} --print-recipe`,
    "train, defaults": train,
    "train, 5 epochs": `${train} --epochs ${fiveEpochs.epochs}`,
    "5 folds": `${train} --epochs ${fiveEpochs.epochs} --folds 5`,
    "predict one": "predict model one.csv",
    "score a file": "predict model table.csv --out scored.csv",
    "explain one": "explain model one.csv",
    "explain 100": "explain model hundred.csv",
    "go on, 5 epochs": `train table.csv --from model --epochs ${fiveEpochs.epochs}`,
    "export ONNX": "export model --onnx model.onnx",
    "export PyTorch": "export model --pytorch model.py",
  };
  const netling = (line: string) => {
    const args = [join(distDir, "cli/netling.js"), ...line.split(" ")];
    return run(process.execPath, args, { cwd: folder, output: "capture" });
  };

  const { times, wants, need, time } = stopwatch(match);
  await netling(`${train} --epochs ${fiveEpochs.epochs} --out model`);
  for (const [feature, line] of Object.entries(lines)) await time(feature, () => netling(line));
  for (const { file, recipe, writes, names } of wantedTasks(wants)) {
    writeFileSync(join(folder, "recipe.json"), JSON.stringify(recipe));
    const answer = writes
      ? `generate task --length ${charactersToWrite}`
      : `predict task ${file} --out scored.csv`;
    await need(names.train, () => netling(`train ${file} --recipe recipe.json --out task`));
    await time(names.answer, () => netling(answer));
    await time(names.report, () => netling("export task --report report.html"));
  }
  return times;
}
