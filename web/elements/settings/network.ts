// Changes to all of a network's hidden layers at once.
import { allLayers } from "../shared/layers.ts";
import { type Layer, unwired, without } from "../shared/recipe-paths.ts";

function mapped(layers: Layer[], change: (layer: Layer) => Layer): Layer[] {
  return layers.map((layer) =>
    change(layer.layers ? { ...layer, layers: mapped(layer.layers, change) } : layer),
  );
}

function withHidden(layers: Layer[], change: (layer: Layer) => Layer): Layer[] {
  return [...mapped(layers.slice(0, -1), change), ...layers.slice(-1)];
}

function hiddenIn(layers: Layer[]): Layer[] {
  return allLayers(layers.slice(0, -1));
}

export function allUnwired(layers: Layer[]): Layer[] {
  return mapped(layers, unwired);
}

/** What comes before the first hidden dense or residual layer, and then each with what follows it. */
function blocksOf(layers: Layer[]): [Layer[], ...Layer[][]] {
  const blocks: [Layer[], ...Layer[][]] = [[]];
  for (const layer of layers.slice(0, -1)) {
    if (layer.type === "dense" || layer.layers) blocks.push([]);
    blocks.at(-1)?.push(layer);
  }
  return blocks;
}

/** The hidden layers that have an activation or, if none has, those that could. */
function activated(layers: Layer[]): (layer: Layer) => boolean {
  const bends = ({ activation = "linear" }: Layer) => activation !== "linear";
  return hiddenIn(layers).some(bends) ? bends : ({ type }) => type === "dense" || type === "conv2d";
}

const takesInit = ({ type }: Layer) => type === "dense" || type === "conv2d";

interface NetworkSetting {
  /** Its value in each layer that it applies to. */
  read(layers: Layer[]): unknown[];
  write(layers: Layer[], value: never): Layer[];
}

/** In the order in which they apply. */
export const networkSettings: Record<string, NetworkSetting> = {
  depth: {
    read: (layers) => [blocksOf(layers).length - 1],
    write(layers, depth: number) {
      const [start, ...blocks] = blocksOf(layers);
      const another = blocks.at(-1) ?? [{ type: "dense", units: 4, activation: "tanh" }];
      const hidden = Array.from({ length: depth }, (_, at) => blocks[at] ?? another);
      return allUnwired([...start, ...hidden.flat(), ...layers.slice(-1)]);
    },
  },
  width: {
    read: (layers) =>
      hiddenIn(layers).flatMap(({ type, units }) => (type === "dense" ? units : [])),
    write: (layers, units: number) =>
      allUnwired(
        withHidden(layers, (layer) => (layer.type === "dense" ? { ...layer, units } : layer)),
      ),
  },
  activation: {
    read: (layers) =>
      hiddenIn(layers)
        .filter(activated(layers))
        .map(({ activation }) => activation),
    write(layers, activation: string) {
      const applies = activated(layers);
      return withHidden(layers, (layer) => (applies(layer) ? { ...layer, activation } : layer));
    },
  },
  init: {
    read: (layers) =>
      allLayers(layers)
        .filter(takesInit)
        .map(({ init, weights }) => (weights ? "asGiven" : init)),
    write: (layers, init: unknown) =>
      mapped(layers, (layer) =>
        takesInit(layer) ? { ...without(layer, ["weights", "biases"]), init } : layer,
      ),
  },
  dropout: {
    read(layers) {
      const rates = hiddenIn(layers).flatMap(({ type, rate }) => (type === "dropout" ? rate : []));
      return rates.length > 0
        ? rates
        : blocksOf(layers)
            .slice(1)
            .map(() => 0);
    },
    write(layers, rate: number) {
      if (hiddenIn(layers).some(({ type }) => type === "dropout"))
        return withHidden(layers, (layer) =>
          layer.type === "dropout" ? { ...layer, rate } : layer,
        );
      const [start, ...blocks] = blocksOf(layers);
      const dropout = rate > 0 ? [{ type: "dropout", rate }] : [];
      return [...start, ...blocks.flatMap((block) => [...block, ...dropout]), ...layers.slice(-1)];
    },
  },
};
