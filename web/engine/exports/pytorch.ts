// Column names, categories and labels are never written into the script: it reads them from the
// model file. So no text of the user's can become code.

import type { Spellings } from "../../../bindings/core.d.ts";
import type { GraphNode } from "../../../bindings/types/graph.ts";
import { encodeArrays, encodeImages, encodeTable, tableImports } from "./pytorch/encode.ts";
import { helpers, type Use } from "./pytorch/helpers.ts";
import { languageFunctions } from "./pytorch/language.ts";
import { decodeFunction, networkClasses } from "./pytorch/network.ts";
import { predictReconstructions } from "./pytorch/reconstruction.ts";
import { encodeSequences } from "./pytorch/sequence-input.ts";
import { type Encoder, readStoredModel } from "./stored.ts";

const heading = (
  usage: string,
) => `"""A network from Netling, rebuilt in PyTorch. Its weights are in the model file.

    pip install torch safetensors numpy

    network, metadata = load("model.safetensors")
    ${usage}

The network is an ordinary module, which you can go on training on encode()'s inputs.
"""`;

const load = `def load(path):
    """The network with its weights, and the file's recipe, encoder, labels and so on."""
    network = Network()
    starts = {name.partition(".")[0] for name in network.state_dict()}  # and not an optimiser's
    with safe_open(path, framework="pt") as file:
        stored = file.metadata()
        names = [name for name in file.keys() if name.partition(".")[0] in starts]
        weights = {name: file.get_tensor(name) for name in names}
    network.load_state_dict(weights)
    parts = ("recipe", "encoder", "labels", "threshold", "thresholds", "temperature")
    return network.eval(), {part: json.loads(stored[part]) for part in parts if part in stored}`;

const main = `if __name__ == "__main__":
    network, metadata = load(sys.argv[1] if len(sys.argv) > 1 else "model.safetensors")
    print(network)
    for part in ("columns", "targets"):
        print(f"{part}:", [each["name"] for each in metadata["encoder"][part]])`;

function valueLines({ targets }: Encoder): string[] {
  if (targets.length <= 1) return [`return [{"value": row[0]} for row in answers.tolist()]`];
  return [
    `names = [each["name"] for each in metadata["encoder"]["targets"]]`,
    `return [{"values": dict(zip(names, row))} for row in answers.tolist()]`,
  ];
}

function labelLines(hasThreshold: boolean): string[] {
  return [
    hasThreshold
      ? `chosen = (answers[:, 1] >= metadata["threshold"]).long()`
      : "chosen = answers.argmax(dim=1)",
    `labels = metadata["labels"]`,
    `return [`,
    `    {"label": labels[index], "probabilities": dict(zip(labels, row))}`,
    `    for index, row in zip(chosen.tolist(), answers.tolist())`,
    `]`,
  ];
}

const severalLabelLines = [
  `labels = metadata["labels"]`,
  `chosen = (answers >= torch.tensor([metadata["thresholds"][name] for name in labels])).long()`,
  `return [`,
  `    {`,
  `        "labels": [name for name, flag in zip(labels, flags) if flag],`,
  `        "values": dict(zip(labels, flags)),`,
  `        "probabilities": dict(zip(labels, row)),`,
  `    }`,
  `    for flags, row in zip(chosen.tolist(), answers.tolist())`,
  `]`,
];

function answerLines(last: GraphNode, encoder: Encoder): string[] {
  if (last.kind === "labels") return severalLabelLines;
  return last.kind === "label" ? labelLines(last.threshold !== undefined) : valueLines(encoder);
}

/** Turns a model into a Python script that rebuilds its networks and loads its file. */
export function toPyTorch(file: Uint8Array, nodes: GraphNode[], words: Spellings): string {
  const model = readStoredModel(file);
  const used = new Set<string>();
  const use: Use = (helper) => {
    used.add(helpers[helper]);
    return helper;
  };
  const script = { nodes, model, use };
  // First, as they refuse what cannot be exported.
  const classes = networkClasses(script);
  const decode = nodes.at(-1)?.kind === "reconstruction" ? undefined : decodeFunction(script);
  const { columns, shape } = model.encoder;
  const answering = answerLines(nodes.at(-1) as GraphNode, model.encoder);
  const sequences = encodeSequences(
    model.encoder,
    nodes.some(({ kind }) => kind === "lengths"),
  );
  const isTable = columns.length > 0 && !sequences;
  const isLanguage = model.encoder.task === "language";
  const usage = isLanguage
    ? 'text = generate(network, metadata, "The ")'
    : "answers = predict(network, metadata, rows)  # encode() says what rows are";
  const imports = `${heading(usage)}

import json
${isTable ? tableImports : "import sys"}

import torch
from safetensors import safe_open
from torch import nn
from torch.nn import functional as F`;
  const predict = `@torch.no_grad()
def predict(network, metadata, rows):
    """One answer for each row, as Netling gives them."""
    x = encode(rows, metadata["encoder"])
    answers = decode(network${nodes.some(({ member }) => member) ? ".each" : ""}(x), metadata)
    ${answering.join("\n    ")}`;
  const hasBags = nodes.some(({ kind }) => kind === "bagIndices");
  const encode = isTable
    ? encodeTable(words, hasBags)
    : shape.length > 1
      ? encodeImages
      : encodeArrays;
  const answers = decode ? [decode, predict] : predictReconstructions(model.encoder);
  const functions = isLanguage ? languageFunctions : [sequences ?? encode, ...answers, main];
  return `${[imports, ...used, ...classes, load, ...functions].join("\n\n\n")}\n`;
}
