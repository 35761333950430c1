import { resolve } from "node:path";
import { contentsOf } from "../elements/shared/contents.ts";
import { checkOutput, writeAtomically } from "./files.ts";
import { readModel } from "./read.ts";
import { Refusal, say } from "./terminal.ts";

export async function exportModel(
  modelFile: string,
  { onnx, pytorch }: { onnx?: string; pytorch?: string },
): Promise<void> {
  const outputs = [onnx, pytorch].filter((path) => path !== undefined);
  if (outputs.length === 0) throw new Refusal("Say what to write: --onnx FILE or --pytorch FILE.");
  if (onnx && pytorch && resolve(onnx) === resolve(pytorch)) {
    throw new Refusal("--onnx and --pytorch name the same file. Give each its own.");
  }
  for (const path of outputs) await checkOutput(path, [modelFile]);

  const model = await readModel(modelFile);
  if (onnx) await writeAtomically(onnx, await model.toOnnx());
  if (pytorch) await writeAtomically(pytorch, await model.toPyTorch());
  say(`Wrote ${outputs.join(" and ")}`);
  say(contentsOf(model.signature));
}
