// Column names, categories and labels are never written into the script: it reads them from the
// model file. So no text of the user's can become code.

import type { Spellings } from "../../../bindings/core.d.ts";
import { encodeArrays, encodeImages, encodeTable, tableImports } from "./pytorch/encode.ts";
import { networkSource } from "./pytorch/network.ts";
import { endsInSoftmax, outputCount, readStoredModel, type StoredModel } from "./stored.ts";

const heading = `"""A network from Netling, rebuilt in PyTorch. Its weights are in the model file.

    pip install torch safetensors numpy

    network, metadata = load("model.safetensors")
    answers = predict(network, metadata, rows)  # encode() says what rows are

The network is an ordinary module, which you can go on training on encode()'s inputs.
"""`;

const load = `def load(path):
    """The network with its weights, and the file's recipe, encoder, labels and threshold."""
    with safe_open(path, framework="pt") as file:
        stored = file.metadata()
        names = [name for name in file.keys() if name.startswith("layers.")]
        weights = {name: file.get_tensor(name) for name in names}
    network = Network()
    network.load_state_dict(weights)
    parts = ("recipe", "encoder", "labels", "threshold")
    return network.eval(), {part: json.loads(stored[part]) for part in parts if part in stored}`;

const main = `if __name__ == "__main__":
    network, metadata = load(sys.argv[1] if len(sys.argv) > 1 else "model.safetensors")
    print(network)
    for part in ("columns", "targets"):
        print(f"{part}:", [each["name"] for each in metadata["encoder"][part]])`;

function valueLines({ encoder }: StoredModel): string[] {
  return [
    `targets = metadata["encoder"]["targets"]`,
    `values = [`,
    `    {each["name"]: each["center"] + each["scale"] * x for each, x in zip(targets, row)}`,
    `    for row in outputs.tolist()`,
    `]`,
    encoder.targets.length > 1
      ? `return [{"values": row} for row in values]`
      : `return [{"value": row[targets[0]["name"]]} for row in values]`,
  ];
}

function probabilityLines(model: StoredModel): string[] {
  if (endsInSoftmax(model)) return ["probabilities = outputs"];
  if (outputCount(model) === 1) {
    return [
      "positive = outputs.clamp(0, 1)",
      "probabilities = torch.cat([1 - positive, positive], dim=1)",
    ];
  }
  return [
    "total = outputs.relu().sum(dim=1, keepdim=True)",
    "largest = F.one_hot(outputs.argmax(dim=1), outputs.shape[1])",
    "probabilities = torch.where(total > 0, outputs.relu() / total, largest)",
  ];
}

function labelLines(model: StoredModel): string[] {
  return [
    ...probabilityLines(model),
    model.threshold === undefined
      ? "chosen = probabilities.argmax(dim=1)"
      : `chosen = (probabilities[:, 1] >= metadata["threshold"]).long()`,
    `labels = metadata["labels"]`,
    `return [`,
    `    {"label": labels[index], "probabilities": dict(zip(labels, row))}`,
    `    for index, row in zip(chosen.tolist(), probabilities.tolist())`,
    `]`,
  ];
}

/** Turns a model file into a Python script that rebuilds its network and loads that file. */
export function toPyTorch(file: Uint8Array, words: Spellings): string {
  const model = readStoredModel(file);
  const network = networkSource(model); // first, as it refuses what cannot be exported
  const { columns, shape, task } = model.encoder;
  const isTable = columns.length > 0;
  const imports = `${heading}

import json
${isTable ? tableImports : "import sys"}

import torch
from safetensors import safe_open
from torch import nn
from torch.nn import functional as F`;
  const predict = `@torch.no_grad()
def predict(network, metadata, rows):
    """One answer for each row, as Netling gives them."""
    outputs = network(encode(rows, metadata["encoder"]))
    ${(task === "regression" ? valueLines(model) : labelLines(model)).join("\n    ")}`;
  const encode = isTable ? encodeTable(words) : shape.length > 1 ? encodeImages : encodeArrays;
  return `${[imports, network, load, encode, predict, main].join("\n\n\n")}\n`;
}
