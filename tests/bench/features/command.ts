import { join } from "node:path";
import { distDir } from "../../../tools/setup/paths.ts";
import { run } from "../../../tools/setup/process.ts";
import { defaults, fiveEpochs, formats } from "./jobs.ts";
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
    plan: `${train} --print-recipe`,
    "train, defaults": train,
    "train, 5 epochs": `${train} --epochs ${fiveEpochs.epochs}`,
    "5 folds": `${train} --epochs ${fiveEpochs.epochs} --folds 5`,
    "predict one": "predict model one.csv",
    "score a file": "predict model table.csv --out scored.csv",
    "export ONNX": "export model --onnx model.onnx",
    "export PyTorch": "export model --pytorch model.py",
  };
  const netling = (line: string) => {
    const args = [join(distDir, "cli/netling.js"), ...line.split(" ")];
    return run(process.execPath, args, { cwd: folder, output: "capture" });
  };

  const { times, time } = stopwatch(match);
  await netling(`${train} --epochs 1 --out model`);
  for (const [feature, line] of Object.entries(lines)) await time(feature, () => netling(line));
  return times;
}
