// Finding layers in a list where some, as `residual` does, hold lists of their own.

import type { LayerPlace } from "../../engine/index.ts";

interface Nesting<Item> {
  layers?: Item[];
}

function indexesOf({ layer, inner = [] }: Partial<LayerPlace>): number[] {
  return layer === undefined ? [] : [layer, ...inner];
}

export function layerAt<Item extends Nesting<Item>>(layers: Item[], place: Partial<LayerPlace>) {
  let found: Item | undefined;
  for (const [depth, index] of indexesOf(place).entries()) {
    found = (depth === 0 ? layers : found?.layers)?.[index];
  }
  return found;
}

/** Every layer in the order that it finishes, which puts one after those within it. */
export function allLayers<Item extends Nesting<Item>>(layers: Item[]): Item[] {
  return layers.flatMap((layer) => [...allLayers(layer.layers ?? []), layer]);
}

/** As people count it: "2", or "2.1" for the first within the second. */
export function layerNumber(place: Partial<LayerPlace>): string {
  return indexesOf(place)
    .map((index) => index + 1)
    .join(".");
}
