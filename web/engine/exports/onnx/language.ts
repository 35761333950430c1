// The output and the metadata of a language model, whose input is the indices of characters.

import type { Encoder } from "../stored.ts";
import type { Graph } from "./graph.ts";

export function finishLanguage(graph: Graph, encoder: Encoder, output: string, value: string) {
  const { alphabet = [], context, list, start } = encoder;
  graph.output(output, value, "float", ["T", alphabet.length]);
  const notes = [
    `"indices" is int64 of shape [N, T]: the place of each character in the metadata's "alphabet", for T from 1 to ${context}.`,
    `"${output}" is [N, T, ${alphabet.length}]: at each step, that of each character coming next.`,
    list
      ? "Each item starts after a line feed, and ends with one."
      : `Without a prompt, begin with the metadata's "start".`,
  ].join("\n");
  return graph.finish(notes, {
    notes,
    alphabet: JSON.stringify(alphabet),
    context: String(context),
    start: JSON.stringify(start),
  });
}
