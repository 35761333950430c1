// The encoder as a graph, for a model that answers a class or a number for each sequence.

import { type CharacterColumn, characterColumn, type Encoder } from "../stored.ts";
import type { Graph } from "./graph.ts";

export interface SequenceInput {
  /** Indices, [N, T], or scaled numbers, [N, T, features]. */
  steps: string;
  /** Adds what counts each row's steps, [N]. */
  lengths(): string;
  /** What a caller has to do. */
  note: string;
}

/** How many of each row's steps are not fillers, and at least 1. */
function countSteps(graph: Graph, isFiller: string): string {
  const ones = graph.toFloat(graph.op("Not", [isFiller]));
  const count = graph.op("ReduceSum", [ones, graph.integers([1])], { keepdims: 0 });
  return graph.toInteger(graph.op("Max", [count, 1]));
}

function firstSteps(graph: Graph, input: string, count: number): string {
  return graph.op("Slice", [input, ...[0, count, 1].map((number) => graph.integers([number]))]);
}

function takeCharacters(graph: Graph, column: CharacterColumn, input: string): SequenceInput {
  const { codePoints, maxLength } = column;
  graph.input(input, "int64", ["T"]);
  const read = firstSteps(graph, input, maxLength);
  return {
    steps: graph.op("LabelEncoder", [read], {
      keys_int64s: [-1, ...codePoints],
      values_int64s: [0, ...codePoints.map((_, at) => at + 2)],
      default_int64: 1,
    }),
    lengths: () => countSteps(graph, graph.op("Less", [read, graph.integers([0], [])])),
    note:
      `"${input}" is int64 of shape [N, T]: the Unicode code points of each text, without spaces ` +
      `around it, then -1 up to any T of 1 or more. The first ${maxLength} are read.`,
  };
}

function takeSteps(graph: Graph, { shape, steps }: Encoder): SequenceInput {
  const [most = 1, features = 1] = shape;
  const input = graph.claim("input");
  graph.input(input, "float", ["T", features]);
  const read = firstSteps(graph, input, most);
  const centred = graph.op("Sub", [read, graph.floats(steps?.centers ?? [])]);
  const scaled = graph.op("Div", [centred, graph.floats(steps?.scales ?? [])]);
  const isFiller = graph.op("IsNaN", [read]);
  return {
    steps: graph.op("Where", [isFiller, 0, scaled]),
    lengths: () =>
      countSteps(graph, graph.op("Gather", [isFiller, graph.integers([0], [])], { axis: 2 })),
    note:
      `The input is [N, T, ${features}], with its numbers as in training. The first ${most} steps ` +
      "are read. Fill a shorter row up with NaN.",
  };
}

/** Declares the one input, if the model reads such sequences. `names` are those of its columns. */
export function takeSequences(graph: Graph, encoder: Encoder, names: string[]) {
  const column = characterColumn(encoder);
  if (column) return takeCharacters(graph, column, names[0] as string);
  return encoder.steps && takeSteps(graph, encoder);
}
