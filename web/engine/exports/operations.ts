// What both exports need to translate a model's operations.

import type { GraphNode, Operation } from "../../../bindings/types/graph.ts";
import { refusal } from "../errors.ts";

export type NodeOf<Kind extends Operation["kind"]> = GraphNode<Extract<Operation, { kind: Kind }>>;

/** What an export does for each of these operations. The type checker finds one that it lacks. */
export type Translations<Of extends Operation, Context> = {
  [Kind in Of["kind"]]: (node: NodeOf<Kind>, context: Context) => string;
};

/** An export refuses what it cannot translate, and never guesses. */
export function refuseExport(problem: string, node?: GraphNode): never {
  const path = node?.layer?.replace(/\.(\d+)/g, "[$1]");
  const remedy = "Keep the model file, or train without it.";
  throw refusal("unsupported", path ? `${path}: ${problem}` : problem, remedy, path);
}

/** The table's entry for `name`. */
export function known<Entry>(table: Record<string, Entry>, name: string, node?: GraphNode): Entry {
  if (Object.hasOwn(table, name)) return table[name] as Entry;
  return refuseExport(`"${name}" has no export to this format.`, node);
}

export function translate<Context>(
  table: Record<string, (node: never, context: Context) => string>,
  node: GraphNode,
  context: Context,
): string {
  return known(table, node.kind, node)(node as never, context);
}

/** The name in the model file of one of a node's parameters. */
export function tensorName({ prefix = "", parameters }: GraphNode, at: number): string {
  return `${prefix}${parameters[at]}`;
}

export const isImage = (shape: number[]) => shape.length === 3;
export const isSequence = (shape: number[]) => shape.length === 2;

/** How many units, features or channels a shape has. */
export const unitsOf = (shape: number[]) => shape[isSequence(shape) ? 1 : 0] as number;

/** The shape of one of a node's inputs. */
export function inputShape(nodes: GraphNode[], node: GraphNode, at = 0): number[] {
  return (nodes[node.inputs[at] as number] as GraphNode).shape;
}
