// In attributes, `x1:h1.2` is the weight from one neuron to another, and `h1.2` is a bias.
import type { Neuron, WeightPlace } from "../../engine/index.ts";
import { mistake } from "./mistakes.ts";
import type { Source } from "./source.ts";

export function placeNamed(name: string): WeightPlace {
  const [to = "", from] = name.split(/:(.*)/, 2).reverse();
  return { from, to };
}

export function describeWeight({ from, to }: WeightPlace): string {
  return from ? `Weight from ${from} to ${to}` : `Bias of ${to}`;
}

export async function neuronsOf(source: Source): Promise<Neuron[]> {
  return (await source.neurons()).flatMap((layer) => layer.neurons);
}

export function weightIn(neurons: Neuron[], { from, to }: WeightPlace): number {
  const neuron = neurons.find(({ id }) => id === to);
  const value =
    from === undefined ? neuron?.bias : neuron?.incoming.find((wire) => wire.from === from)?.weight;
  if (value !== undefined) return value;
  const last = neurons.at(-1);
  throw mistake(
    `The network has no ${from === undefined ? `bias "${to}"` : `weight "${from}:${to}"`}.`,
    `Name a weight as in "${last?.incoming[0]?.from}:${last?.id}", and a bias as in "${last?.id}".`,
  );
}

export function setWeightAt(source: Source, { from, to }: WeightPlace, value: number) {
  return from === undefined ? source.setBias(to, value) : source.setWeight(from, to, value);
}
