// A text column as a graph. ONNX cannot cut a text into terms, so it takes their indices.

import type { Spellings } from "../../../../bindings/core.d.ts";
import type { TextColumn } from "../stored.ts";
import type { Graph } from "./graph.ts";

/** Two values of shape [N, any]. An index with a weight of 0 only fills its row. */
export interface Bag {
  indices: string;
  weights: string;
}

/** What a caller does to a cell, by the lists in that input's metadata. */
export const textRule =
  "A text enters as int64 of shape [N, L]: the index of each of its terms that the metadata's " +
  '"inputs" lists, once each, then -1 up to any L of 1 or more. A missing text starts with -2. ' +
  'Indices count from 0 through "words", then "pairs", then "runs". To find the terms, take the ' +
  "first 100,000 characters, and apply Unicode's NFKD, its case folding and NFKD again. Cut that " +
  'into stretches at the code points in "spaces". A word is one of the code points in "lone", or ' +
  "a longest sequence of others within a stretch. A pair is two words in a row, with a space " +
  "between them. A run is 3, 4 or 5 code points in a row of a stretch, once that has a space " +
  "added at each end and 0 in place of each digit from 1 to 9.";

/** The lists that `textRule` speaks of. A range of code points is its first and its last. */
export function textLists({ words, pairs, runs }: TextColumn, spellings: Spellings) {
  const ranges = (list: string[]) =>
    list.map((range) => range.split("-").map((end) => Number.parseInt(end, 16)));
  const [spaces, lone] = [ranges(spellings.spaces), ranges(spellings.loneCharacters)];
  return { words, pairs, runs, spaces, lone };
}

/** Its length and whether it is missing, which are ordinary inputs, and its bag. */
export function encodeText(graph: Graph, column: TextColumn, input: string) {
  const rowSum = (of: string) => graph.op("ReduceSum", [of, graph.integers([1])]);
  const zero = graph.integers([0], []);
  const isFiller = graph.op("Less", [input, zero]);
  const indices = graph.op("Where", [isFiller, zero, input]);
  const table = graph.floats(column.weights.length > 0 ? column.weights : [0]);
  const rarities = graph.op("Where", [isFiller, 0, graph.op("Gather", [table, indices])]);
  const norm = graph.op("Sqrt", [rowSum(graph.op("Mul", [rarities, rarities]))]);
  const weights = graph.op("Div", [rarities, graph.op("Max", [norm, 1e-9])]);

  const count = rowSum(graph.toFloat(graph.op("Not", [isFiller])));
  const length = graph.op("Log", [graph.op("Add", [count, 1])]);
  const parts = [graph.op("Div", [graph.op("Sub", [length, column.center]), column.scale])];
  if (column.flagMissing) {
    const first = graph.op("Gather", [input, graph.integers([0])], { axis: 1 });
    parts.push(graph.toFloat(graph.op("Equal", [first, graph.integers([-2], [])])));
  }
  return { parts, bag: { indices, weights } };
}
