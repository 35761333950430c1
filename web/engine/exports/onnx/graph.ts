// Gathers an ONNX graph, node by node, and writes its file.

import { type DeepPartial, PbfWriter } from "pbf";
import type { StoredTensor } from "../stored.ts";
import {
  type AttributeProto,
  AttributeProtoAttributeType,
  type NodeProto,
  type TensorProto,
  TensorProtoDataType,
  type ValueInfoProto,
  writeModelProto,
} from "./generated/onnx.js";

const dataTypes = {
  float: TensorProtoDataType.FLOAT,
  double: TensorProtoDataType.DOUBLE,
  int64: TensorProtoDataType.INT64,
  string: TensorProtoDataType.STRING,
  bool: TensorProtoDataType.BOOL,
};
type DataType = keyof typeof dataTypes;

/** Opset 13 of 2020, which runtimes have long had, and `ai.onnx.ml` for looking text up. */
const operatorSets = [
  { domain: "", version: 13 },
  { domain: "ai.onnx.ml", version: 2 },
];

/** A bare number or list of numbers is of integers. */
type Attribute = number | number[] | { float: number } | { strings: string[] };
type Attributes = Record<string, Attribute>;

const textEncoder = new TextEncoder();
const utf8 = (text: string) => textEncoder.encode(text);

function attributeOf([name, value]: [string, Attribute]): DeepPartial<AttributeProto> {
  const { INT, INTS, FLOAT, STRINGS } = AttributeProtoAttributeType;
  if (typeof value === "number") return { name, type: INT, i: value };
  if (Array.isArray(value)) return { name, type: INTS, ints: value };
  if ("float" in value) return { name, type: FLOAT, f: value.float };
  return { name, type: STRINGS, strings: value.strings.map(utf8) };
}

/** A size, or the name of one that may vary. */
type Size = number | string;

/** An input or output: any number of rows, each of `shape`. */
function valueInfo(name: string, type: DataType, shape: Size[]): DeepPartial<ValueInfoProto> {
  const dim = ["N", ...shape].map((size) =>
    typeof size === "string" ? { dim_param: size } : { dim_value: size },
  );
  return { name, type: { tensor_type: { elem_type: dataTypes[type], shape: { dim } } } };
}

/** Values are known by their names. Where an operator takes a number, that is a float constant. */
export class Graph {
  readonly #parts = {
    node: [] as DeepPartial<NodeProto>[],
    initializer: [] as DeepPartial<TensorProto>[],
    input: [] as DeepPartial<ValueInfoProto>[],
    output: [] as DeepPartial<ValueInfoProto>[],
  };
  /** The value of each of the model's tensors that has been written. */
  readonly #weights = new Map<string, string>();
  /** Each name in use, with the last suffix that was tried on it. */
  readonly #names = new Map<string, number>();

  has(name: string): boolean {
    return this.#names.has(name);
  }

  /** Takes `wanted` or, if that is in use, the first of `wanted_2`, `wanted_3`, … that is not. */
  claim(wanted: string): string {
    let name = wanted;
    let suffix = this.#names.get(wanted) ?? 1;
    while (this.has(name)) name = `${wanted}_${++suffix}`;
    this.#names.set(name, 1).set(wanted, suffix);
    return name;
  }

  /** `name` has been claimed. */
  input(name: string, type: DataType, shape: Size[]): void {
    this.#parts.input.push(valueInfo(name, type, shape));
  }

  /** Gives `value` out under `name`, which has been claimed. */
  output(name: string, value: string, type: DataType, shape: Size[]): void {
    this.#node("Identity", [value], {}, name);
    this.#parts.output.push(valueInfo(name, type, shape));
  }

  op(type: string, inputs: (string | number)[], attributes: Attributes = {}): string {
    const names = inputs.map((each) => (typeof each === "number" ? this.floats([each], []) : each));
    return this.#node(type, names, attributes, this.claim(type));
  }

  toFloat(value: string): string {
    return this.op("Cast", [value], { to: dataTypes.float });
  }

  toInteger(value: string): string {
    return this.op("Cast", [value], { to: dataTypes.int64 });
  }

  /** A tensor that several operations share is written once. */
  weights(name: string, { shape, bytes }: StoredTensor): string {
    const value =
      this.#weights.get(name) ?? this.#constant(name, "float", shape, { raw_data: bytes });
    this.#weights.set(name, value);
    return value;
  }

  floats(values: number[], shape = [values.length]): string {
    return this.#constant("floats", "float", shape, { float_data: values });
  }

  double(value: number): string {
    return this.#constant("double", "double", [], { double_data: [value] });
  }

  integers(values: number[], shape = [values.length]): string {
    return this.#constant("integers", "int64", shape, { int64_data: values });
  }

  flags(values: boolean[], shape = [values.length]): string {
    return this.#constant("flags", "bool", shape, { raw_data: Uint8Array.from(values, Number) });
  }

  strings(values: string[]): string {
    return this.#constant("strings", "string", [values.length], { string_data: values.map(utf8) });
  }

  /** The bytes of the ONNX file. */
  finish(description: string, metadata: Record<string, string>): Uint8Array {
    const model = {
      ir_version: 7, // the version of the format that came with opset 13
      opset_import: operatorSets,
      producer_name: "netling",
      doc_string: description,
      metadata_props: Object.entries(metadata).map(([key, value]) => ({ key, value })),
      graph: { name: "netling", ...this.#parts },
    };
    const to = new PbfWriter();
    writeModelProto(model, to);
    // A copy, so that the array's buffer holds the file and nothing else.
    return to.finish().slice();
  }

  #node(type: string, input: string[], attributes: Attributes, output: string): string {
    this.#parts.node.push({
      op_type: type,
      domain: type === "LabelEncoder" ? "ai.onnx.ml" : "",
      input,
      output: [output],
      attribute: Object.entries(attributes).map(attributeOf),
    });
    return output;
  }

  #constant(wanted: string, type: DataType, dims: number[], values: DeepPartial<TensorProto>) {
    const name = this.claim(wanted);
    this.#parts.initializer.push({ name, data_type: dataTypes[type], dims, ...values });
    return name;
  }
}
