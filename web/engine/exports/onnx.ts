import type { Spellings } from "../../../bindings/core.d.ts";
import type { GraphNode, InputOperation, LabelOperation } from "../../../bindings/types/graph.ts";
import { encodeColumns, inputType } from "./onnx/columns.ts";
import { Graph } from "./onnx/graph.ts";
import { finishLanguage } from "./onnx/language.ts";
import { type Context, onnxOperations } from "./onnx/operations.ts";
import { rebuildingError, reconstructionNote } from "./onnx/reconstruction.ts";
import { takeSequences } from "./onnx/sequence-input.ts";
import { textLists, textRule } from "./onnx/text.ts";
import {
  inputShape,
  isSequence,
  type NodeOf,
  type Translations,
  tensorName,
  translate,
} from "./operations.ts";
import { clockUnit, type Encoder, readStoredModel, stopwatchUnit, twoFieldUnit } from "./stored.ts";

function unitNote(column: Encoder["columns"][number], input: string): string | false {
  if (column.type === "category" || column.type === "text") return false;
  const unit = column.unit ?? column.sign;
  if (unit === clockUnit) {
    return `"${input}" is a time of day in hours, or a duration: 13:45 enters as 13.75.`;
  }
  if (unit === stopwatchUnit) return `"${input}" is a duration in seconds: 1:30 enters as 90.`;
  if (unit === twoFieldUnit) return `"${input}" is a duration: 42:15 enters as 42.25.`;
  if (unit === "%") return `"${input}" is in percent: 20% enters as 20, and not as 0.2.`;
  return unit !== undefined && `"${input}" is in ${unit}, and enters as the number alone.`;
}

const fitWords = {
  crop: "keep its proportions, and cut off what sticks out on either side",
  pad: "keep its proportions, and fill both sides with white",
  stretch: "stretch it",
};

function scalingNotes({ picture, shape }: Encoder): string[] {
  if (!picture) return [];
  const sizes = [picture.shape, shape].map(([height, width]) => `${width} wide and ${height} high`);
  const steps = [...new Set(sizes)].join(", and then to ");
  return [`Scale a picture to ${steps}, with a bicubic filter: ${fitWords[picture.fit]}.`];
}

/** What a caller has to do, because the graph cannot. */
function notesFor(encoder: Encoder, names: string[]): string[] {
  const { columns, shape, white } = encoder;
  if (columns.length === 0) {
    if (shape.length === 1) return ["The input is rows with their numbers as in training."];
    const numbers = white
      ? "Divide pixels from 0 to 255 by 255 first."
      : "Give numbers as in training.";
    return [`The input is [N, height, width, channels]. ${numbers}`, ...scalingNotes(encoder)];
  }
  const has = (type: string) => columns.some((column) => column.type === type);
  return [
    `Each column${has("text") ? " but a text" : ""} is an input of shape [N, 1].`,
    has("text") && textRule,
    has("number") && "Numbers enter as float32 in their own units, with NaN for missing.",
    has("date") && "Dates enter as float32 days since 1970-01-01, with NaN for missing.",
    has("category") &&
      "Categories enter as text in their cleaned spelling, as the metadata's " +
        '"inputs" lists them, with "" for missing. Unknown text counts as unseen.',
    ...columns.map((column, at) => unitNote(column, names[at] as string)),
    ...columns.map(
      (column, at) =>
        inputType(column) === "double" &&
        `"${names[at]}" enters as float64, as float32 is too coarse for its values.`,
    ),
    ...columns.map(
      ({ name }, at) =>
        name !== names[at] && `The column "${name}" is the input "${names[at]}", with a suffix.`,
    ),
  ].filter((note) => note !== false);
}

/** Every column that can keep its name does so before any other gets a suffix. */
function claimInputNames(graph: Graph, { columns }: Encoder): string[] {
  const kept = columns.map(({ name }) => (graph.has(name) ? undefined : graph.claim(name)));
  return columns.map(({ name }, at) => kept[at] ?? graph.claim(name));
}

/** For each row, whether it is pixels from 0 to 1, and not from 0 to 255. */
function isDivided(graph: Graph, { shape, divisor }: Encoder, input: string): string {
  const largest = (of: string) =>
    graph.op("ReduceMax", [of], { axes: shape.map((_, at) => at + 1) });
  const small = graph.op("Less", [largest(input), 2]);
  if (shape.length > 1 && divisor === 255) return small;
  const fraction = largest(graph.op("Sub", [input, graph.op("Floor", [input])]));
  return graph.op("And", [small, graph.op("Greater", [fraction, 0])]);
}

/** The one input of a model that reads no table. */
function takeArrays(graph: Graph, encoder: Encoder): string {
  const { shape, divisor = 1, white } = encoder;
  const input = graph.claim("input");
  graph.input(input, "float", shape);
  const factor =
    white === 255
      ? graph.op("Where", [isDivided(graph, encoder, input), 255 / divisor, 1 / divisor])
      : 1 / divisor;
  const scaled = factor === 1 ? input : graph.op("Mul", [input, factor]);
  return shape.length > 1 ? graph.op("Transpose", [scaled], { perm: [0, 3, 1, 2] }) : scaled;
}

function toLabel({ threshold }: NodeOf<"label">, { graph, encoder, x }: Context): string {
  const index = () => {
    if (threshold === undefined) return graph.op("ArgMax", [x], { axis: 1 });
    const positive = graph.op("Gather", [x, graph.integers([1])], { axis: 1 });
    return graph.toInteger(graph.op("GreaterOrEqual", [positive, threshold]));
  };
  return graph.op("Gather", [graph.strings(encoder.labels), index()]);
}

/** Turns a model into an ONNX file that takes raw columns. docs/export.md describes it. */
export function toOnnx(file: Uint8Array, nodes: GraphNode[], words: Spellings): Uint8Array {
  const { encoder, tensor } = readStoredModel(file);
  const last = nodes.at(-1) as GraphNode;
  const threshold = last.kind === "label" ? last.threshold : undefined;
  const decides = last.kind === "label" || last.kind === "labels";
  const targets = encoder.targets.map(({ name }) => name);

  // Names are claimed in the order of who may keep theirs.
  const graph = new Graph();
  const rebuilds = last.kind === "reconstruction";
  const answer = graph.claim(
    decides || encoder.alphabet ? "probabilities" : rebuilds ? "error" : "value",
  );
  const rebuilt = rebuilds ? ["reconstruction", "code"].map((name) => graph.claim(name)) : [];
  const names = claimInputNames(graph, encoder);
  const label = decides ? graph.claim(last.kind) : undefined;

  const sequences = takeSequences(graph, encoder, names);
  const table =
    names.length > 0 && !sequences ? encodeColumns(graph, encoder, names, words) : undefined;
  const ends: Translations<InputOperation | LabelOperation, Context> = {
    columns: () => table?.rows as string,
    bagIndices: ({ column }) => table?.bags[column]?.indices as string,
    bagWeights: ({ column }) => table?.bags[column]?.weights as string,
    arrays: () => sequences?.steps ?? takeArrays(graph, encoder),
    indices({ shape }) {
      if (sequences) return sequences.steps;
      const input = graph.claim("indices");
      graph.input(input, "int64", isSequence(shape) ? ["T"] : shape);
      return input;
    },
    lengths: () => sequences?.lengths() as string,
    label: toLabel,
    reconstruction: (_, { x }) =>
      rebuildingError(graph, encoder, table?.actualRows() ?? (values[0] as string), x),
    labels: ({ thresholds }, { x }) =>
      graph.toInteger(graph.op("GreaterOrEqual", [x, graph.floats(thresholds)])),
  };
  const translations = { ...ends, ...onnxOperations };
  const values: string[] = [];
  for (const node of nodes) {
    const inputs = node.inputs.map((at) => values[at] as string);
    const parameters = node.parameters
      .map((_, at) => tensorName(node, at))
      .map((name) => graph.weights(name, tensor(name)));
    const takes = inputs.length > 0 ? inputShape(nodes, node) : [];
    const context = { graph, encoder, x: inputs[0] ?? "", takes, inputs, parameters };
    values.push(translate(translations, node, context));
  }

  const result = values.at(-1) as string;
  if (encoder.alphabet) return finishLanguage(graph, encoder, answer, result);
  const notes = sequences ? [sequences.note] : notesFor(encoder, names);
  const probabilities = values[last.inputs[0] as number] as string;
  if (rebuilds) {
    graph.output(answer, result, "float", [1]);
    for (const [at, name] of rebuilt.entries()) {
      const value = values[last.inputs[at] as number] as string;
      graph.output(name, value, "float", inputShape(nodes, last, at));
    }
    notes.push(reconstructionNote(encoder, rebuilt[0] as string));
  } else if (label && last.kind === "labels") {
    graph.output(answer, probabilities, "float", [targets.length]);
    graph.output(label, result, "int64", [targets.length]);
    notes.push(
      `"${answer}" and "${label}", which is 0 or 1, are in the order of the metadata's "targets".`,
    );
  } else if (label) {
    graph.output(answer, probabilities, "float", [encoder.labels.length]);
    graph.output(label, result, "string", [1]);
    notes.push(`"${answer}" is in the order of the metadata's "labels"; "${label}" is the answer.`);
  } else {
    graph.output(answer, result, "float", [encoder.targets.length]);
    notes.push(`"${answer}" is in the order and the units of the metadata's "targets".`);
  }

  const inputs = encoder.columns.map((column, at) => ({
    input: names[at],
    column: column.name,
    type: column.type,
    tensor: inputType(column),
    ...(column.type === "category"
      ? { categories: column.categories }
      : column.type === "text"
        ? sequences
          ? { codePoints: true }
          : textLists(column, words)
        : { unit: column.unit ?? column.sign }),
  }));
  return graph.finish(notes.join("\n"), {
    notes: notes.join("\n"),
    inputs: JSON.stringify(inputs),
    targets: JSON.stringify(targets),
    labels: JSON.stringify(encoder.labels),
    ...(threshold !== undefined && { threshold: String(threshold) }),
    ...(last.kind === "labels" && { thresholds: JSON.stringify(last.thresholds) }),
  });
}
