import type { Connection, LayerPlace, LayerWeights, NeuronLayer } from "../../engine/index.ts";
import { allLayers } from "../shared/layers.ts";
import {
  classNames,
  firstLayerNames,
  type LayerRecipe,
  type Source,
  settingsOf,
} from "../shared/source.ts";

/** A layer of more neurons shows only its first `shownOfLarge`. */
const mostShown = 12;
const shownOfLarge = 8;
/** Up to this many parameters, listing every connection is cheap enough to do while training. */
const mostListed = 1000;

export interface GraphNeuron {
  id: string;
  /** An input's column, or an output's class or target. */
  name?: string;
  bias?: number;
  activation?: string;
  combine?: string;
  /** Its connections from neurons that are shown. */
  incoming: Connection[];
}

export interface GraphLayer extends Partial<LayerPlace> {
  role: NeuronLayer["role"];
  size: number;
  neurons: GraphNeuron[];
}

/** A dense network, cut down to what can be drawn. */
export type Graph = GraphLayer[];

/** A layer with all its neurons or, given `size`, at least those that will be shown. */
type WholeLayer = Omit<GraphLayer, "size"> & { size?: number };

export function parameterCount(source: Source): number {
  return source.signature.layers.reduce((sum, layer) => sum + layer.parameters, 0);
}

/** Whether all of the network's weights are connections between neurons. */
export function isDense(source: Source): boolean {
  return (
    !source.signature.base &&
    allLayers(settingsOf(source).layers).every(({ type }) =>
      ["dense", "dropout", "flatten", "residual"].includes(type),
    )
  );
}

/** Whether a neuron only adds the two paths of a residual layer, and so has nothing to learn. */
export function onlyAdds(neuron?: { combine?: string }): boolean {
  return neuron?.combine === "sum";
}

function shownCount(size: number): number {
  return size > mostShown ? shownOfLarge : size;
}

function toGraph(layers: WholeLayer[], source: Source): Graph {
  const { task, targets, code, inputNames } = source.signature;
  const outputNames = code ? inputNames : task === "regression" ? targets : classNames(source);
  const shownIds = new Set<string>();
  return layers.map(({ role, layer, inner, neurons, size = neurons.length }) => {
    const names = { input: firstLayerNames(source), hidden: [], output: outputNames }[role];
    const shown = neurons.slice(0, shownCount(size)).map((neuron, index) => ({
      ...neuron,
      name: names.length === size ? names[index] : undefined,
      incoming: neuron.incoming.filter(({ from }) => shownIds.has(from)),
    }));
    for (const { id } of shown) shownIds.add(id);
    return { role, layer, inner, size, neurons: shown };
  });
}

/** The first neurons of each layer, read from the weight matrices, which are `[units, inputs]`. */
function fromMatrices(matrices: LayerWeights[], source: Source): WholeLayer[] {
  const { layers } = settingsOf(source);
  const last = allLayers(layers).filter((layer) => layer.units || layer.layers).length;
  const idOf = (depth: number, index: number) =>
    `${depth === 0 ? "x" : depth === last ? "y" : `h${depth}.`}${index + 1}`;
  const first = <Item>(size: number, make: (index: number) => Item) =>
    Array.from({ length: shownCount(size) }, (_, index) => make(index));
  const inputs = matrices[0]?.shape[1] ?? 0;
  const neurons = first(inputs, (index) => ({ id: idOf(0, index), incoming: [] }));
  const graph: WholeLayer[] = [{ role: "input", size: inputs, neurons }];
  const unread = [...matrices];

  const append = ({ units, activation, layers: own }: LayerRecipe, indexes: number[]) => {
    const skipped = graph.length - 1;
    for (const [index, layer] of own?.entries() ?? []) append(layer, [...indexes, index]);
    if (!units && !own) return;
    const depth = graph.length;
    const width = graph[depth - 1]?.size ?? 0;
    const matrix = own ? undefined : unread.shift();
    const wire = (from: string, unit: number, weight = 1) => ({
      from,
      to: idOf(depth, unit),
      weight,
    });
    const neurons = first(units ?? width, (unit) => ({
      id: idOf(depth, unit),
      bias: matrix?.biases[unit],
      activation: Array.isArray(activation) ? activation[unit] : activation,
      combine: own && "sum",
      incoming: matrix
        ? first(width, (input) =>
            wire(idOf(depth - 1, input), unit, matrix.weights[unit * width + input]),
          )
        : [depth - 1, skipped].map((from) => wire(idOf(from, unit), unit)),
    }));
    const [layer, ...inner] = indexes;
    graph.push({
      role: depth === last ? "output" : "hidden",
      layer,
      inner,
      size: units ?? width,
      neurons,
    });
  };
  for (const [index, layer] of layers.entries()) append(layer, [index]);
  return graph;
}

export async function requestGraph(source: Source, member = 0): Promise<Graph> {
  const wired = allLayers(settingsOf(source).layers).some((layer) => layer.connections);
  const listed = wired || parameterCount(source) <= mostListed;
  return toGraph(
    listed
      ? await source.neurons({ member })
      : fromMatrices(await source.weights({ member }), source),
    source,
  );
}
