// Runs an exported ONNX file in ONNX Runtime.

import type { EncodedRows, Prediction } from "netling";
import { env, InferenceSession, Tensor } from "onnxruntime-web";
import { PbfReader } from "pbf";
import { compile } from "pbf/compile";
import { expect } from "vitest";
import { onnxSchema } from "../../tools/generate/onnx-writer.ts";
import type { ModelProto } from "../../web/engine/exports/onnx/generated/onnx.js";
import type { Cell, Table } from "./exported-models.ts";

env.wasm.numThreads = 1;

const reader = compile(onnxSchema()) as { readModelProto(from: PbfReader): ModelProto };

/** `metadata_props`, which onnxruntime-web does not give out. */
export function metadataOf(onnx: Uint8Array): Record<string, string> {
  const { metadata_props: entries } = reader.readModelProto(new PbfReader(onnx));
  return Object.fromEntries(entries.map(({ key, value }) => [key, value]));
}

/** An entry of the metadata's `inputs`. */
export interface Input {
  input: string;
  column: string;
  type: string;
  tensor: string;
  unit?: string;
  codePoints?: boolean;
}

type TextInput = Input &
  Record<"words" | "pairs" | "runs", string[]> &
  Record<"spaces" | "lone", [number, number][]>;

/** Follows the rule in the metadata's notes, with nothing of the engine. */
function termIndices(text: string, input: TextInput): number[] {
  const [spaces, lone] = [input.spaces, input.lone].map((ranges) =>
    ranges.map((ends) => ends.map((end) => `\\u{${end.toString(16)}}`).join("-")).join(""),
  );
  const plain = text.normalize("NFKD").toUpperCase().toLowerCase().replaceAll("ς", "σ");
  const all = (pattern: string, of: string): string[] => of.match(new RegExp(pattern, "gu")) ?? [];
  const words = all(`[${lone}]|[^${lone}${spaces}]+`, plain.normalize("NFKD"));
  const pairs = words.slice(1).map((word, at) => `${words[at]} ${word}`);
  const runs = all(`[^${spaces}]+`, plain.replace(/[1-9]/g, "0")).flatMap((stretch) => {
    const points = [...` ${stretch} `];
    return [3, 4, 5].flatMap((length) =>
      points.slice(length - 1).map((_, at) => points.slice(at, at + length).join("")),
    );
  });
  const has = [
    ...input.words.map((word) => words.includes(word)),
    ...input.pairs.map((pair) => pairs.includes(pair)),
    ...input.runs.map((run) => runs.includes(run)),
  ];
  return has.flatMap((is, index) => (is ? [index] : []));
}

function textTensor(input: TextInput, texts: string[]): Tensor {
  const bags = texts.map((text) => {
    if (input.codePoints) return Array.from(text.trim(), (each) => each.codePointAt(0) as number);
    return text ? termIndices(text, input) : [-2];
  });
  const length = Math.max(1, ...bags.map((bag) => bag.length));
  const filled = bags.flatMap((bag) => Array.from({ length }, (_, at) => BigInt(bag[at] ?? -1)));
  return new Tensor("int64", filled, [bags.length, length]);
}

/** Does to a cell what the metadata's notes ask of a caller. */
function numberOf(cell: Cell, { type, unit }: Input): number {
  const text = `${cell}`;
  if (type === "date") return Date.parse(text.includes("T") ? `${text}Z` : text) / 86_400_000;
  if (typeof cell === "number" || unit !== "hh:mm") return Number.parseFloat(text);
  return text.includes(":") ? Date.parse(`1 Jan 1970 ${text} UTC`) / 3_600_000 : Number.NaN;
}

function columnTensor(input: Input, rows: Table): Tensor {
  const cells = rows.map((row) => row[input.column] ?? null);
  const shape = [cells.length, 1];
  const texts = cells.map((cell) => String(cell ?? ""));
  if (input.type === "text") return textTensor(input as TextInput, texts);
  if (input.tensor === "string") return new Tensor(texts, shape);
  const numbers = cells.map((cell) => numberOf(cell, input));
  return new Tensor(input.tensor === "double" ? "float64" : "float32", numbers, shape);
}

function feedsFor(rows: Table | EncodedRows, metadata: Record<string, string>) {
  if (!Array.isArray(rows)) {
    const count = rows.shape.reduce((left, size) => left / size, rows.x.length);
    return { input: new Tensor(rows.x, [count, ...rows.shape]) };
  }
  const inputs: Input[] = JSON.parse(metadata.inputs ?? "");
  return Object.fromEntries(inputs.map((each) => [each.input, columnTensor(each, rows)]));
}

/** The graph's outputs by name. */
export async function outputsOfOnnx(onnx: Uint8Array, rows: Table | EncodedRows) {
  const metadata = metadataOf(onnx);
  const session = await InferenceSession.create(onnx);
  const { inputNames, outputNames } = session;
  const results = await session.run(feedsFor(rows, metadata));
  await session.release();
  return { results, metadata, inputNames, outputNames };
}

/** Predicts as someone would who has only the ONNX file. */
export async function runOnnx(onnx: Uint8Array, rows: Table | EncodedRows) {
  const { results, metadata, inputNames, outputNames } = await outputsOfOnnx(onnx, rows);
  const [numbers, labels] = outputNames.map((name) => results[name]) as [Tensor, Tensor?];
  const keys: string[] = JSON.parse(
    metadata[labels?.type === "string" ? "labels" : "targets"] ?? "",
  );
  expect(numbers.dims[1]).toBe(keys.length);
  const predictions = Array.from({ length: numbers.dims[0] ?? 0 }, (_, row): Prediction => {
    const at = (column: number) => numbers.data[row * keys.length + column] as number;
    const keyed = Object.fromEntries(keys.map((key, column) => [key, at(column)]));
    if (labels?.type === "int64") {
      const isOn = (_: string, column: number) => labels.data[row * keys.length + column];
      return { labels: keys.filter(isOn), probabilities: keyed };
    }
    if (labels) return { label: labels.data[row] as string, probabilities: keyed };
    return keys.length > 1 ? { values: keyed } : { value: at(0) };
  });
  return { predictions, metadata, inputNames, outputNames };
}
