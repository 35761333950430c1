import type { Surface } from "../../engine/index.ts";
import { className, mix, type Palette, putPixels } from "../shared/colours.ts";
import { layerAt } from "../shared/layers.ts";
import type { GraphLayer } from "./graph.ts";

export const heatMapSize = 24;

const fromZeroToOne = ["sigmoid", "softmax", "step", "gaussian"];

/** Draws what one neuron gives over the plane of the two inputs. */
export function drawHeatMap(
  canvas: HTMLCanvasElement,
  surface: Surface,
  layer: GraphLayer,
  index: number,
  palette: Palette,
): void {
  const outputs = layerAt(surface.layers ?? [], layer);
  const all = layer.role === "input" ? surface.inputs : outputs?.values;
  // A surface lacks the learned inputs, whose maps stay blank.
  const width = (all?.length ?? 0) / heatMapSize ** 2;
  const values = new Float32Array(heatMapSize ** 2).map((_, point) =>
    index < width ? (all?.[point * width + index] ?? 0) : 0,
  );
  const [min, max] = [Math.min(...values), Math.max(...values)];

  // A bounded activation keeps its own scale, so that a pale map means an undecided neuron.
  const activation = layer.neurons[index]?.activation ?? "";
  let [centre, reach] = [0, Math.max(-min, max) || 1];
  if (fromZeroToOne.includes(activation)) [centre, reach] = [0.5, 0.5];
  else if (activation === "tanh") reach = 1;
  else if (layer.role === "input") [centre, reach] = [(min + max) / 2, (max - min) / 2 || 1];

  // An output that stands for one of several classes takes that class's colour.
  const [neutral, own] = [palette.rgb("surface"), palette.rgb(className(index))];
  const colour =
    activation === "softmax"
      ? (value: number) => mix(neutral, own, (value + 1) / 2)
      : palette.signed(0.85);

  putPixels(canvas, heatMapSize, heatMapSize, (pixel) => {
    const row = heatMapSize - 1 - Math.floor(pixel / heatMapSize);
    return colour(((values[row * heatMapSize + (pixel % heatMapSize)] ?? 0) - centre) / reach);
  });
}
