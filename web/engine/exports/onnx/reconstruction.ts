// The outputs of an autoencoder.
import type { Encoder } from "../stored.ts";
import type { Graph } from "./graph.ts";

/** The root mean square of the differences between `outputs` and the network's `inputs`, [N, 1]. */
export function rebuildingError(graph: Graph, { shape }: Encoder, inputs: string, outputs: string) {
  const inOrder =
    shape.length > 1 ? graph.op("Transpose", [inputs], { perm: [0, 2, 3, 1] }) : inputs;
  const errors = graph.op("Sub", [outputs, graph.op("Flatten", [inOrder])]);
  const squares = graph.op("Mul", [errors, errors]);
  return graph.op("Sqrt", [graph.op("ReduceMean", [squares], { axes: [1] })]);
}

export function reconstructionNote({ columns, shape }: Encoder, name: string): string {
  const holds =
    columns.length > 0
      ? "each encoded input, as the model file's encoder scales it"
      : shape.length > 1
        ? "the pixels, as [height, width, channels] in one row"
        : "the row's numbers, scaled as the input is";
  return `The error is higher the odder a row is. "${name}" holds ${holds}.`;
}
