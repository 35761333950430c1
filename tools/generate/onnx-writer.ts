import { join } from "node:path";
import { compileRaw } from "pbf/compile";
import { resolve } from "pbf/resolve";

export const onnxSchema = () => resolve(join(import.meta.dirname, "onnx.proto"));

/** The functions that write ONNX's messages or, with `dts`, their types. */
export function onnxWriterSource({ dts = false } = {}): string {
  const notice = "// Generated from tools/generate/onnx.proto by `npm run generate`.\n";
  return notice + compileRaw(onnxSchema(), { noRead: true, dts });
}
