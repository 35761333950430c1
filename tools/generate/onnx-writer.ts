import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compileRaw } from "pbf/compile";
import { resolve } from "pbf/resolve";
import { buildDir } from "../setup/paths.ts";

/** ONNX's own schema, parsed. The file is unchanged from the Python package onnx 1.24.0. */
export function onnxSchema() {
  const text = readFileSync(join(import.meta.dirname, "onnx.proto"), "utf8");
  const copy = join(buildDir, `onnx-${process.pid}.proto`);
  mkdirSync(buildDir, { recursive: true });
  // pbf reads only files, and takes no semicolon after a message.
  writeFileSync(copy, text.replace(/^(\s*\});/gm, "$1"));
  try {
    return resolve(copy);
  } finally {
    rmSync(copy);
  }
}

/** The functions that write ONNX's messages or, with `dts`, their types. */
export function onnxWriterSource({ dts = false } = {}): string {
  const notice = "// Generated from ONNX's onnx.proto (Apache-2.0) by `npm run generate`.\n";
  return notice + compileRaw(onnxSchema(), { noRead: true, dts });
}
