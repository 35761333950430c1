// Both exports on graphs that are made by hand, against answers that are worked out here.

import { InferenceSession, Tensor } from "onnxruntime-web";
import { afterAll, expect, test } from "vitest";
import type { GraphNode, Operation } from "../../bindings/types/graph.ts";
import { toOnnx } from "../../web/engine/exports/onnx.ts";
import { toPyTorch } from "../../web/engine/exports/pytorch.ts";
import { differences } from "../support/exported-models.ts";
import { runOnnx } from "../support/onnx.ts";
import { startPython } from "../support/python.ts";

const python = await startPython();
afterAll(python.stop);

const words = {
  missing: [],
  placeholders: [],
  signs: [],
  flags: [],
  zones: [],
  yes: [],
  no: [],
  spaces: [],
  loneCharacters: [],
};
const classifying = { task: "classification", labels: ["no", "yes"], targets: [{ name: "y" }] };
const regressing = {
  task: "regression",
  labels: [],
  targets: [{ name: "y", center: 9, scale: 4 }],
};

type Tensors = Record<string, number[] | number[][]>;

/** A model file for rows of `takes`. */
function fileOf(
  task: { labels: string[]; targets: object[]; temperature?: number },
  tensors: Tensors,
  takes = [2],
): Uint8Array {
  const encoder = { ...task, shape: takes, columns: [], derived: [] };
  const parts = Object.entries({
    encoder,
    labels: task.labels,
    threshold: 0.5,
    temperature: task.temperature ?? 1,
  });
  const header: Record<string, object> = {
    __metadata__: Object.fromEntries(parts.map(([key, part]) => [key, JSON.stringify(part)])),
  };
  const numbers: number[] = [];
  for (const [name, values] of Object.entries(tensors)) {
    const shape = [values.length, ...(Array.isArray(values[0]) ? [values[0].length] : [])];
    const offsets = [4 * numbers.length, 4 * numbers.push(...values.flat())];
    header[name] = { dtype: "F32", shape, data_offsets: offsets };
  }
  const text = Buffer.from(JSON.stringify(header));
  const length = BigUint64Array.of(BigInt(text.length));
  return Buffer.concat([
    Buffer.from(length.buffer),
    text,
    Buffer.from(Float32Array.from(numbers).buffer),
  ]);
}

function node(operation: Operation, inputs: number[], shape: number[], more = {}): GraphNode {
  return { ...operation, inputs, shape, parameters: [], ...more };
}

function linear(input: number, units: number, member: number, layer: string): GraphNode {
  const parameters = [`${layer}.weight`, `${layer}.bias`];
  const prefix = member ? `members.${member}.` : "";
  return node({ kind: "linear" }, [input], [units], { member, prefix, layer, parameters });
}

function exported(file: Uint8Array, nodes: GraphNode[]) {
  return { save: async () => file, toPyTorch: async () => toPyTorch(file, nodes, words) };
}

const rows = [
  [0.5, -1],
  [-2, 0.25],
  [3, 1],
] as const;
const sigmoid = (sum: number) => 1 / (1 + Math.exp(-sum));

/** Three members, of which the second has a hidden layer, and what each sums for a row. */
const tensors = {
  "layers.0.weight": [[1, -0.5]],
  "layers.0.bias": [0.25],
  "members.1.layers.0.weight": [
    [0.5, 0],
    [-1, 2],
  ],
  "members.1.layers.0.bias": [0, 1],
  "members.1.layers.1.weight": [[2, -0.25]],
  "members.1.layers.1.bias": [-1],
  "members.2.layers.0.weight": [[-0.25, 1]],
  "members.2.layers.0.bias": [0],
};
const sumsOf = ([a, b]: readonly [number, number]) => [
  a - 0.5 * b + 0.25,
  a - 0.25 * (2 * b - a + 1) - 1,
  b - 0.25 * a,
];

/** The three, each followed by `ending`, and then their mean. */
function ensemble(ending: (sums: number, member: number) => GraphNode[]): GraphNode[] {
  const nodes = [node({ kind: "arrays" }, [], [2])];
  const decoded = [0, 1, 2].map((member) => {
    if (member === 1) nodes.push(linear(0, 2, member, "layers.0"));
    nodes.push(
      member === 1 ? linear(nodes.length - 1, 1, 1, "layers.1") : linear(0, 1, member, "layers.0"),
    );
    return nodes.push(...ending(nodes.length - 1, member)) - 1;
  });
  return [...nodes, node({ kind: "mean" }, decoded, nodes.at(-1)?.shape ?? [])];
}

async function expectBoth(file: Uint8Array, nodes: GraphNode[], expected: object[]) {
  const x = Float32Array.from(rows.flat());
  const { predictions } = await runOnnx(toOnnx(file, nodes, words), { x, shape: [2] });
  expect(differences(predictions, expected)).toEqual([]);
  const [said] = await python.predict(exported(file, nodes), [rows]);
  expect(Array.isArray(said) ? differences(said, expected) : said).toEqual([]);
}

test.each([0.6, 2.5])(
  "an ensemble's mean probability takes a temperature of %d",
  async (temperature) => {
    const nodes = ensemble((sums, member) => [
      node({ kind: "activation", name: "sigmoid" }, [sums], [1], { member }),
      node({ kind: "twoClasses" }, [sums + 1], [2]),
    ]);
    nodes.push(node({ kind: "temperature", temperature }, [nodes.length - 1], [2]));
    nodes.push(node({ kind: "label", threshold: 0.5 }, [nodes.length - 1], [1]));
    const expected = rows.map((row) => {
      const mean = sumsOf(row).reduce((total, sum) => total + sigmoid(sum) / 3, 0);
      const yes = 1 / (1 + ((1 - mean) / mean) ** (1 / temperature));
      return { label: yes >= 0.5 ? "yes" : "no", probabilities: { no: 1 - yes, yes } };
    });
    await expectBoth(fileOf({ ...classifying, temperature }, tensors), nodes, expected);
  },
);

test("a temperature softens the surest answers alike for both classes", async () => {
  const nodes = [
    node({ kind: "arrays" }, [], [2]),
    linear(0, 1, 0, "layers.0"),
    node({ kind: "activation", name: "sigmoid" }, [1], [1], { member: 0 }),
    node({ kind: "twoClasses" }, [2], [2]),
    node({ kind: "floor", least: 1e-6 }, [3], [2]),
    node({ kind: "temperature", temperature: 6 }, [4], [2]),
    node({ kind: "label", threshold: 0.5 }, [5], [1]),
  ];
  const file = fileOf(
    { ...classifying, temperature: 6 },
    { "layers.0.weight": [[50, 0]], "layers.0.bias": [0] },
  );
  // The sixth root of 1e-6 is 0.1.
  const [yes, no] = [
    { label: "yes", probabilities: { no: 1 / 11, yes: 10 / 11 } },
    { label: "no", probabilities: { no: 10 / 11, yes: 1 / 11 } },
  ];
  await expectBoth(file, nodes, [yes, no, yes]);
});

test("an ensemble's values are averaged, and its module has the file's names and learns", async () => {
  const nodes = ensemble((sums) => [node({ kind: "unscale" }, [sums], [1])]);
  const file = fileOf(regressing, tensors);
  const mean = (numbers: number[]) => numbers.reduce((total, each) => total + each / 3, 0);
  await expectBoth(
    file,
    nodes,
    rows.map((row) => ({ value: 9 + 4 * mean(sumsOf(row)) })),
  );

  const learning = `network(torch.ones(1, 2)).sum().backward() or [
    name for name, each in network.named_parameters() if each.grad.any()]`;
  expect(await python.evaluate(exported(file, nodes), learning)).toEqual(Object.keys(tensors));
});

test("indices enter beside numbers, and a table may also be a layer's weights", async () => {
  const shared = {
    "words.table": [
      [1, 2],
      [-3, 0.5],
      [0, 4],
    ],
    "layers.0.bias": [0, 1, 2],
  };
  const parameters = Object.keys(shared);
  const nodes = [
    node({ kind: "arrays" }, [], [2]),
    node({ kind: "indices", choices: 3 }, [], [1]),
    node({ kind: "embedding" }, [1], [2], { member: 0, parameters: ["words.table"] }),
    node({ kind: "add" }, [0, 2], [2], { member: 0 }),
    node({ kind: "linear" }, [3], [3], { member: 0, layer: "layers.0", parameters }),
  ];
  const targets = ["a", "b", "c"].map((name) => ({ name }));
  const file = fileOf({ ...regressing, targets }, shared);
  // (1, 1) + (−3, 0.5), times each row of the table, plus the bias.
  const expected = [1, 7.75, 8];

  const session = await InferenceSession.create(toOnnx(file, nodes, words));
  const { value } = await session.run({
    input: new Tensor("float32", [1, 1], [1, 2]),
    indices: new Tensor("int64", [1], [1, 1]),
  });
  expect([...(value?.data ?? [])]).toEqual(expected);
  const call = "network((torch.ones(1, 2), torch.tensor([[1]])))[0].tolist()";
  expect(await python.evaluate(exported(file, nodes), call)).toEqual(expected);
});

test("a border that no convolution takes is an operation of its own", async () => {
  const nodes = [
    node({ kind: "arrays" }, [], [1, 1, 2]),
    node({ kind: "pad" }, [0], [1, 3, 4], { member: 0 }),
    node({ kind: "flatten" }, [1], [12], { member: 0 }),
  ];
  const expected = [0, 0, 0, 0, 0, 5, 7, 0, 0, 0, 0, 0];
  const targets = expected.map((_, at) => ({ name: `${at}` }));
  const file = fileOf({ ...regressing, targets }, {}, [1, 2, 1]);
  const { predictions } = await runOnnx(toOnnx(file, nodes, words), {
    x: Float32Array.of(5, 7),
    shape: [1, 2, 1],
  });
  expect(Object.values(predictions[0]?.values ?? {})).toEqual(expected);
  const call = "network(torch.tensor([[[[5.0, 7.0]]]]))[0].tolist()";
  expect(await python.evaluate(exported(file, nodes), call)).toEqual(expected);
});

test.each([toOnnx, toPyTorch])("%o refuses an operation that it lacks, by name", (write) => {
  const later = { kind: "laterKind" } as unknown as Operation;
  const nodes = [
    node({ kind: "arrays" }, [], [2]),
    node(later, [0], [2], { member: 0, layer: "layers.1.layers.0" }),
  ];
  expect(() => write(fileOf(regressing, {}), nodes, words)).toThrow(
    'layers[1].layers[0]: "laterKind" has no export to this format.',
  );
});
