import { contentsOf } from "../elements/shared/contents.ts";
import { checkDistinct, checkOutput, writeAtomically } from "./files.ts";
import { readModel } from "./read.ts";
import { Refusal, say } from "./terminal.ts";

interface Options {
  onnx?: string;
  pytorch?: string;
  report?: string;
  reportCells?: boolean;
}

export async function exportModel(modelFile: string, options: Options): Promise<void> {
  const { onnx, pytorch, report, reportCells } = options;
  const outputs = [onnx, pytorch, report].filter((path) => path !== undefined);
  if (outputs.length === 0) {
    throw new Refusal("Say what to write: --onnx FILE, --pytorch FILE or --report FILE.");
  }
  if (reportCells && report === undefined) throw new Refusal("--report-cells needs --report FILE.");
  checkDistinct({ onnx, pytorch, report });
  for (const path of outputs) await checkOutput(path, [modelFile]);

  const model = await readModel(modelFile);
  if (onnx) await writeAtomically(onnx, await model.toOnnx());
  if (pytorch) await writeAtomically(pytorch, await model.toPyTorch());
  if (report) await writeAtomically(report, await model.toHtml({ cells: reportCells }));
  say(`Wrote ${outputs.join(" and ")}`);
  if (onnx || pytorch) say(contentsOf(model.signature));
}
