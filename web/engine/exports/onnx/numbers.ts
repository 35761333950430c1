// The operations that scale and embed a table's numbers, as ONNX nodes.

import type { NodeOf } from "../operations.ts";
import type { Graph } from "./graph.ts";

interface Context {
  graph: Graph;
  /** The list that holds the numbers. */
  x: string;
  parameters: string[];
}

/** How many learned inputs each number gets. */
const width = 4;

function pick(graph: Graph, list: string, places: number[], shape?: number[]): string {
  return graph.op("Gather", [list, graph.integers(places, shape)], { axis: 1 });
}

function reshape(graph: Graph, value: string, shape: number[]): string {
  return graph.op("Reshape", [value, graph.integers(shape)]);
}

/** The list, and after it each number's sum of `terms`, [N, numbers, terms], times its weights. */
function appendSums({ graph, x, parameters: [weight] }: Context, terms: string): string {
  const sums = graph.op("MatMul", [
    graph.op("Transpose", [terms], { perm: [1, 0, 2] }),
    graph.op("Transpose", [weight as string], { perm: [1, 2, 0] }),
  ]);
  const learned = graph.op("Flatten", [graph.op("Transpose", [sums], { perm: [1, 0, 2] })]);
  return graph.op("Concat", [x, learned], { axis: 1 });
}

export function piecewiseLinear({ places, bins }: NodeOf<"piecewiseLinear">, context: Context) {
  const { graph, x } = context;
  const knots = reshape(graph, context.parameters[1] as string, [places.length, -1]);
  const slice = (first: number, end: number) =>
    graph.op("Slice", [knots, ...[first, end, 1].map((each) => graph.integers([each]))]);
  const lows = slice(0, -1);
  const widths = graph.op("Sub", [slice(1, Number.MAX_SAFE_INTEGER), lows]);
  // A number's spare bins have no width, and count for nothing.
  const isBin = graph.op("Greater", [widths, 0]);
  const divisors = graph.op("Where", [isBin, widths, 1]);
  const fill = (of: string | number) =>
    graph.op("Clip", [graph.op("Div", [graph.op("Sub", [of, lows]), divisors]), 0, 1]);
  const fills = graph.op("Sub", [fill(pick(graph, x, places, [places.length, 1])), fill(0)]);
  const gains = graph.op("Div", [
    graph.toFloat(isBin),
    graph.floats(bins.map(Math.sqrt), [places.length, 1]),
  ]);
  return appendSums(context, graph.op("Mul", [fills, gains]));
}

export function periodic({ places, lows, highs }: NodeOf<"periodic">, context: Context) {
  const { graph, x, parameters } = context;
  const column = [places.length, 1];
  const [frequency, phase] = parameters
    .slice(1)
    .map((each) => reshape(graph, each, [places.length, -1])) as [string, string];
  const raised = graph.op("Max", [pick(graph, x, places, column), graph.floats(lows, column)]);
  const numbers = graph.op("Min", [raised, graph.floats(highs, column)]);
  const turns = graph.op("Add", [graph.op("Mul", [numbers, frequency]), phase]);
  return appendSums(context, graph.op("Cos", [graph.op("Mul", [turns, 2 * Math.PI])]));
}

export function exactValues(node: NodeOf<"exactValues">, { graph, x, parameters }: Context) {
  const { places, values, tolerances, columns, shape } = node;
  const apart = graph.op("Abs", [graph.op("Sub", [pick(graph, x, places), graph.floats(values)])]);
  const matches = graph.toFloat(graph.op("LessOrEqual", [apart, graph.floats(tolerances)]));
  // Each value's weights, laid into a row as long as the list.
  const zeros = graph.op("Expand", [0, graph.integers([values.length, ...shape])]);
  const indices = columns.flatMap((first) => Array.from({ length: width }, (_, at) => first + at));
  const rows = graph.op(
    "ScatterElements",
    [
      zeros,
      graph.integers(indices, [values.length, width]),
      graph.op("Transpose", [parameters[0] as string]),
    ],
    { axis: 1 },
  );
  return graph.op("Add", [x, graph.op("MatMul", [matches, rows])]);
}

export function inputScale(node: NodeOf<"inputScale">, { graph, x, parameters }: Context) {
  const { places, medians, spreads, bound, shape } = node;
  const numberAt = new Map(places.map((place, number) => [place, number]));
  const numbers = Array.from({ length: shape[0] as number }, (_, place) => numberAt.get(place));
  const byPlace = (values: number[], otherwise: number) =>
    graph.floats(numbers.map((number) => values[number ?? -1] ?? otherwise));
  const centred = graph.op("Sub", [x, byPlace(medians, 0)]);
  // Far beyond the bound, and near enough for its square to be finite.
  const z = graph.op("Clip", [graph.op("Div", [centred, byPlace(spreads, 1)]), -1e6, 1e6]);
  const square = graph.op("Div", [graph.op("Mul", [z, z]), bound ** 2]);
  const bent = graph.op("Div", [z, graph.op("Sqrt", [graph.op("Add", [square, 1])])]);
  const isNumber = graph.flags(numbers.map((number) => number !== undefined));
  return graph.op("Mul", [graph.op("Where", [isNumber, bent, x]), parameters[0] as string]);
}
