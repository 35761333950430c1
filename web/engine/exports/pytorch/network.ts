// The Python for a model's networks, and for turning their outputs into its answer.

import type { GraphNode } from "../../../../bindings/types/graph.ts";
import { inputShape, isSequence, refuseExport, tensorName, translate } from "../operations.ts";
import type { StoredModel } from "../stored.ts";
import type { Use } from "./helpers.ts";
import { indented, Modules } from "./modules.ts";
import { type Context, decodingOperations, networkOperations } from "./operations.ts";
import { mention, statements, variable } from "./statements.ts";

export interface Script {
  nodes: GraphNode[];
  model: StoredModel;
  use: Use;
}

/** The places of the nodes that pass a test. */
function placesOf(nodes: GraphNode[], test: (node: GraphNode) => boolean): number[] {
  return nodes.flatMap((node, value) => (test(node) ? [value] : []));
}

const inputsOf = (nodes: GraphNode[]) => placesOf(nodes, ({ inputs }) => inputs.length === 0);

const decides = ({ kind }: GraphNode) => kind === "label" || kind === "labels";

/** For each network, the place of its outputs. */
function outputsOf(nodes: GraphNode[]): number[] {
  const outputs: number[] = [];
  for (const [value, { member }] of nodes.entries())
    if (member !== undefined) outputs[member] = value;
  return outputs;
}

function contextOf({ nodes, use }: Script, node: GraphNode, inputs: string[]): Context {
  return { use, x: inputs[0] as string, takes: inputShape(nodes, node), inputs };
}

/** Where a module whose parameters have `names` must be, for them to be the node's. */
function modulePath(node: GraphNode, names: string[], network: GraphNode[]): string | undefined {
  if (names.length === 0) {
    const isWholeLayer = network.every((other) => other === node || other.layer !== node.layer);
    return isWholeLayer ? node.layer : undefined;
  }
  const path = node.parameters[0]?.split(".").slice(0, -1).join(".");
  // Tied weights are held where they are first used.
  const owner = network.find(({ parameters }) => parameters[0] === node.parameters[0]);
  if (owner !== node && owner?.kind !== node.kind) return undefined;
  return names.every((name, at) => node.parameters[at] === `${path}.${name}`) ? path : undefined;
}

/** The methods of one network's class. The first network also holds any base. */
function methodsOf(script: Script, member: number): string[] {
  const { nodes, model, use } = script;
  const values = placesOf(nodes, (node) => node.member === member);
  const network = values.map((value) => nodes[value] as GraphNode);
  const modules = new Modules(use);
  const assignments = network.map((node, index) => {
    const context = contextOf(script, node, node.inputs.map(mention));
    const module = (source: string, names: string[] = []) => {
      const path = modulePath(node, names, network);
      const named = path && modules.addModule(path, source, names);
      return named ? `${named}(${context.x})` : undefined;
    };
    const expression = translate(networkOperations, node, {
      ...context,
      module,
      onlyModule: (source, names) =>
        module(source, names) ??
        refuseExport(`PyTorch's ${node.kind} needs parameters named ${names.join(", ")}.`, node),
      parameters: () =>
        node.parameters.map((name, at) =>
          modules.addParameter(name, model.tensor(tensorName(node, at)).shape),
        ),
    });
    return { value: values[index] as number, expression, group: node.layer ?? mention(index) };
  });
  const features = nodes.findLastIndex(({ isBase }) => isBase);
  const inputs = features < 0 ? inputsOf(nodes) : [features];
  const unpacking =
    inputs.length > 1 ? [`${inputs.map((_, at) => variable(at)).join(", ")} = x`] : [];
  const start = ["def __init__(self):", ...indented(["super().__init__()", ...modules.lines()])];
  const method = (name: string, body: string[]) => ["", `def ${name}(self, x):`, ...indented(body)];
  const last = nodes.at(-1) as GraphNode;
  if (last.kind === "reconstruction") {
    const code = last.inputs[1] as number;
    const before = assignments.filter(({ value }) => value <= code);
    const half = (input: number, part: typeof assignments) =>
      part.length > 0 ? statements([input], part) : ["return x"];
    return [
      ...start,
      ...method("to_code", half(0, before)),
      ...method("from_code", half(code, assignments.slice(before.length))),
      ...method("forward", ["return self.from_code(self.to_code(x))"]),
    ];
  }
  const inBase = assignments.filter(({ value }) => value <= features);
  const layers = [...unpacking, ...statements(inputs, assignments.slice(inBase.length))];
  if (inBase.length === 0) return [...start, ...method("forward", layers)];
  const about = `"""What the frozen blocks of the pretrained base make of pictures."""`;
  return [
    ...start,
    ...method("features", [about, ...statements(inputsOf(nodes), inBase)]),
    ...method("head", layers),
    ...method("forward", ["return self.head(self.features(x))"]),
  ];
}

function takesNote(nodes: GraphNode[]): string {
  const each = inputsOf(nodes).map((value) => {
    const { kind, shape } = nodes[value] as GraphNode;
    if (kind === "lengths") return "each row's steps, as int64 of shape [N]";
    const type = kind === "indices" || kind === "bagIndices" ? "int64" : "float32";
    const steps = kind === "indices" ? ["T"] : ["T", shape[1]];
    const sizes = kind.startsWith("bag") ? ["L"] : isSequence(shape) ? steps : shape;
    return `${type} of shape [N, ${sizes.join(", ")}]`;
  });
  return `Takes ${each.length > 1 ? "a tuple: " : ""}${each.join(", and ")}.`;
}

function classOf(name: string, base: string, note: string, methods: string[]): string {
  return [`class ${name}(${base}):`, ...indented([`"""${note}"""`, "", ...methods])].join("\n");
}

/** The class `Network`, after any that it needs. Members with the same graph share a class. */
export function networkClasses(script: Script): string[] {
  const note = takesNote(script.nodes);
  const members = outputsOf(script.nodes).map((_, member) => methodsOf(script, member).join("\n"));
  const hasBase = script.nodes.some(({ isBase }) => isBase);
  const distinct = [...new Set(members)];
  const nameOf = (methods: string) => {
    if (members.length === 1) return "Network";
    return distinct.length === 1 ? "Member" : `Member${distinct.indexOf(methods) + 1}`;
  };
  const classes = distinct.map((each) =>
    classOf(
      nameOf(each),
      "nn.Module",
      hasBase && each !== members[0] ? "Takes the features." : note,
      each.split("\n"),
    ),
  );
  if (members.length === 1) return classes;

  const [first, ...others] = members.map(nameOf);
  const methods = [
    "def __init__(self):",
    "    super().__init__()",
    "    self.members = nn.ModuleDict({",
    ...others.map((name, at) => `        "${at + 1}": ${name}(),`),
    "    })",
    "",
    "def each(self, x):",
    `    """A list of each member's outputs."""`,
    ...(hasBase ? ["    x = self.features(x)"] : []),
    `    return [${hasBase ? "self.head" : "super().forward"}(x), *(member(x) for member in self.members.values())]`,
    "",
    "def forward(self, x):",
    "    return torch.stack(self.each(x)).mean(dim=0)",
  ];
  const about = `An ensemble of ${members.length}. Its own layers are the first member's.`;
  return [...classes, classOf("Network", first as string, about, methods)];
}

/**
 * The function `decode`. Each step takes what the one before it gave, so one variable serves: `x`,
 * which in an ensemble is a list until the members are joined.
 */
export function decodeFunction(script: Script): string {
  const { nodes } = script;
  const outputs = outputsOf(nodes);
  const held = new Map(outputs.map((value, at) => [value, outputs.length > 1 ? `x[${at}]` : "x"]));
  const lines = [...nodes.entries()].flatMap(([value, node]) => {
    if (node.member !== undefined || node.inputs.length === 0 || decides(node)) return [];
    const inputs = node.inputs.map((input) => held.get(input) as string);
    held.set(value, inputs.length > 1 ? "x" : (inputs[0] as string));
    const context = contextOf(script, node, inputs);
    return [`${held.get(value)} = ${translate(decodingOperations, node, context)}`];
  });
  const gives = nodes.some(decides) ? "probability of each label" : "value of each target";
  const start =
    outputs.length > 1
      ? [`"""The ${gives}, from network.each()."""`, "x = list(x)"]
      : [`"""The ${gives}, from the network's outputs."""`];
  return ["def decode(x, metadata):", ...indented([...start, ...lines, "return x"])].join("\n");
}
