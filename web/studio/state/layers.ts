import type { Schema } from "../../elements/shared/schema.ts";
import { titleOf } from "../../engine/display/names.ts";
import type { Recipe } from "../../engine/index.ts";
import { type Layer, layersOf, unwired } from "./recipe.ts";

/** A network's layers in a few words: "8 → 8 → 1", or "Convolution 8 → Max pooling → 10". */
export function outline(recipe: Recipe): string {
  const words = layersOf(recipe).map((layer) => {
    const { type, units, filters, rate, layers } = layer;
    if (layers) return `${titleOf(type)} (${outline(layer as Recipe)})`;
    return type === "dense"
      ? String(units)
      : `${titleOf(type)} ${filters ?? rate ?? units ?? ""}`.trim();
  });
  return words.join(" → ");
}

/** Whether a kind of layer can take a list, `[steps, features]` or an image of this shape. */
export function canRead({ images, sequences }: Schema, shape: number[]): boolean {
  return images ? shape.length === 3 : !sequences || shape.length === 2;
}

/** Whether a kind of layer that can read a shape can also give it. */
export function canKeepShape(type: string, shape: number[]): boolean {
  const reshapes = /pool|flatten|embedding|lookBack/i.test(type);
  return !reshapes && (type !== "dense" || shape.length < 3);
}

/** A new layer, set to give the shape that it takes. A residual one gets the usual pair of layers. */
export function keepingShape(layer: Layer, shape: number[]): Layer {
  const width = shape.at(-1);
  if (layer.units || layer.type === "dense") return { ...layer, units: width ?? layer.units };
  if (layer.type === "conv2d") return { ...layer, filters: width, kernel: 3, padding: 1 };
  if (!layer.layers || !width) return layer;
  const inner = keepingShape({ type: shape.length > 2 ? "conv2d" : "dense" }, shape);
  return { ...layer, layers: [{ ...inner, activation: "relu" }, inner] };
}

/**
 * `layers` without the settings that an edit to `before` has made stale. Given weights and listed
 * connections fit one size of layer after one size of input, so they go when either changes.
 */
export function refitted(layers: Layer[], before: Layer[]): Layer[] {
  const widthBefore = (all: Layer[], index: number) =>
    all.slice(0, index).findLast((layer) => layer.units !== undefined)?.units;
  return layers.map((layer, index) => {
    const old = before.indexOf(layer);
    const fits = old >= 0 && widthBefore(before, old) === widthBefore(layers, index);
    return fits ? layer : unwired(layer);
  });
}

/** The indexes of the hidden dense layers. */
export function hiddenLayers(layers: Layer[]): number[] {
  return layers.slice(0, -1).flatMap((layer, index) => (layer.type === "dense" ? [index] : []));
}

/** One more hidden layer, like the last one, before the output. */
export function withAnotherLayer(layers: Layer[]): Layer[] {
  const last = layers[hiddenLayers(layers).at(-1) ?? -1];
  const added = { type: "dense", units: last?.units ?? 4, activation: last?.activation ?? "tanh" };
  return refitted(layers.toSpliced(-1, 0, added), layers);
}

/** Without the last hidden layer and what follows it up to the output, such as its dropout. */
export function withoutLastLayer(layers: Layer[]): Layer[] {
  const index = hiddenLayers(layers).at(-1) ?? layers.length - 1;
  return refitted(layers.toSpliced(index, layers.length - 1 - index), layers);
}
