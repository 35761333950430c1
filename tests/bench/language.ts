// The harness that the defaults for language are tuned on: the loss and the time of each effort,
// beside the time of nanoGPT's recipe in native PyTorch.
import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Recipe } from "netling";
import { root } from "../../tools/setup/paths.ts";
import { findPython } from "../../tools/setup/toolchain.ts";
import { runForJson, scratchFile } from "./native.ts";
import type { Stage } from "./stage.ts";
import { percent, printTable, rounded } from "./table.ts";

export interface LanguageOptions {
  efforts: readonly Recipe["effort"][];
  threads: number;
  /** How many of the yardstick's 2,000 steps to time. With 0 there is none. */
  yardstickSteps: number;
}

interface Yardstick {
  seconds: number;
  processorSeconds: number;
  loss?: number;
}

async function timeYardstick(file: string, steps: number): Promise<Yardstick> {
  const script = join(root, "tests/bench/peers/nanogpt.py");
  const yardstick = await runForJson<Yardstick>(await findPython(), [script, file, steps]);
  const { seconds, processorSeconds, loss } = yardstick;
  console.log(
    `The yardstick, from ${steps} steps on ${basename(file)}: ${rounded(seconds)} s,`,
    `${rounded(processorSeconds)} s of processor time, loss ${rounded(loss)}`,
  );
  return yardstick;
}

export async function benchLanguage(stage: Stage, files: string[], options: LanguageOptions) {
  const { efforts, threads, yardstickSteps } = options;
  const yardstick =
    files[0] && yardstickSteps > 0 ? await timeYardstick(files[0], yardstickSteps) : undefined;
  const share = (own: number, other?: number) => (other ? (own / other).toFixed(2) : "–");

  const rows: string[][] = [];
  for (const file of files) {
    const copy = scratchFile("language/text.txt", readFileSync(file));
    const address = `${stage.share(dirname(copy))}/${basename(copy)}`;
    for (const effort of efforts) {
      console.error(`${basename(file)}, ${effort}`);
      const page = await stage.fresh("language", threads);
      const before = await stage.processorSeconds();
      const { seconds, report, ...model } = await page.learn(address, { effort }, threads);
      const processor = (await stage.processorSeconds()) - before;
      const { train, validation, recited = 0 } = report;
      rows.push([
        basename(file),
        `${effort}`,
        ...[validation?.loss, train.loss, validation?.counting?.pairs.loss].map(
          (loss) => loss?.toFixed(3) ?? "–",
        ),
        percent(recited),
        rounded(model.parameters),
        `${rounded(seconds)} (${rounded(processor)})`,
        `${share(seconds, yardstick?.seconds)} (${share(processor, yardstick?.processorSeconds)})`,
        rounded(model.charactersPerSecond),
      ]);
    }
  }
  printTable(
    `Language models on ${threads} thread(s). Processor time is in brackets, with the writing.`,
    [
      ...["Text", "Effort", "Validation loss", "Training loss", "Counting pairs", "Recited"],
      ...["Parameters", "Seconds", "Over the yardstick", "Characters written a second"],
    ],
    rows,
  );
}
