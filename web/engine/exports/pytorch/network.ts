// The Python for a model's layers.

import {
  convertLayer,
  type ForEachLayer,
  isImageAfter,
  known,
  type Layer,
  type PerUnit,
  type StoredModel,
} from "../stored.ts";

/** Python that only some networks need. */
const helpers = {
  gaussian: `def gaussian(x):
    return torch.exp(-x)`,
  step: `def step(x):
    return (x >= 0).to(x.dtype)`,
  linear: `def linear(x):
    return x`,
  per_unit: `def per_unit(x, activations):
    """Gives each unit or channel its own activation."""
    return torch.stack([each(x[:, unit]) for unit, each in enumerate(activations)], dim=1)`,
  Neurons: `class Neurons(nn.Linear):
    """A dense layer with absent connections, or radial units, which sum (input - weight) ** 2."""

    def __init__(self, inputs, units, connections=None, radial=()):
        super().__init__(inputs, units)
        present = torch.zeros(units, inputs)
        for unit in range(units):
            present[unit, slice(None) if connections is None else connections[unit]] = 1
        self.register_buffer("present", present, persistent=False)
        self.radial = list(radial)

    def forward(self, x):
        sums = F.linear(x, self.weight * self.present)
        apart = (x[:, None] - self.weight[self.radial]) * self.present[self.radial]
        sums[:, self.radial] = apart.square().sum(dim=2)
        return sums + self.bias`,
};

/** Names a helper, and so has it written into the script. */
type Use = (helper: keyof typeof helpers) => string;

const activations: Record<string, (use: Use) => string> = {
  linear: (use) => use("linear"),
  relu: () => "F.relu",
  leakyRelu: () => "F.leaky_relu",
  gelu: () => "F.gelu",
  tanh: () => "torch.tanh",
  sigmoid: () => "torch.sigmoid",
  gaussian: (use) => use("gaussian"),
  step: (use) => use("step"),
};

const isRadial = { weightedSum: false, squaredDistance: true };

interface Context {
  use: Use;
  isImage: boolean;
  /** The shape of this layer's weights. */
  shape(): number[];
}

function list(items: (string | number)[]): string {
  return `[${items.join(", ")}]`;
}

function dense({ units, combine, connections }: Layer<"dense">, { use, shape }: Context): string {
  const radial = Array.from({ length: units }, (_, unit) => unit).filter((unit) =>
    known(isRadial, typeof combine === "string" ? combine : (combine[unit] as string)),
  );
  const more = [
    connections ? `, connections=${list(connections.map(list))}` : "",
    radial.length > 0 ? `, radial=${radial.length < units ? list(radial) : `range(${units})`}` : "",
  ].join("");
  return `${more ? use("Neurons") : "nn.Linear"}(${shape()[1]}, ${units}${more})`;
}

export const pytorchLayers: ForEachLayer<Context, string> = {
  dense,
  conv2d: ({ filters, kernel, stride, padding }, { shape }) =>
    `nn.Conv2d(${shape()[1]}, ${filters}, ${kernel}, stride=${stride}, padding=${padding})`,
  maxPool2d: ({ size, stride = size }) => `nn.MaxPool2d(${size}, stride=${stride})`,
  averagePool2d: ({ size, stride = size }) => `nn.AvgPool2d(${size}, stride=${stride})`,
  batchNorm: ({ epsilon, momentum }, { isImage, shape }) =>
    `nn.BatchNorm${isImage ? 2 : 1}d(${shape()[0]}, eps=${epsilon}, momentum=${momentum})`,
  dropout: ({ rate }) => `nn.Dropout(${rate})`,
  flatten: () => "nn.Flatten()",
};

function activate(activation: PerUnit, sums: string, use: Use): string {
  if (activation === "linear") return sums;
  if (activation === "softmax") return `F.softmax(${sums}, dim=1)`;
  const name = (each: string) => known(activations, each)(use);
  if (typeof activation === "string") return `${name(activation)}(${sums})`;
  return `${use("per_unit")}(${sums}, ${list(activation.map(name))})`;
}

/** The class `Network`, after the helpers that it needs. */
export function networkSource(model: StoredModel): string {
  const used = new Set<string>();
  const use: Use = (helper) => {
    used.add(helpers[helper]);
    return helper;
  };
  const [height, width, channels] = model.encoder.shape;
  const takes = channels ? [channels, height, width] : [height];
  const made: string[] = [];
  const steps: string[] = [];
  model.layers.forEach((layer, index) => {
    const isImage = isImageAfter(model, index);
    const shape = () => model.tensor(index, "weight").shape;
    made.push(`${convertLayer(pytorchLayers, model, index, { use, isImage, shape })},`);
    const input = isImage && layer.type === "dense" ? "x.flatten(1)" : "x";
    const sums = `self.layers[${index}](${input})`;
    steps.push(`x = ${activate(layer.activation ?? "linear", sums, use)}`);
  });
  const network = `class Network(nn.Module):
    """Takes float32 of shape [N, ${takes.join(", ")}]."""

    def __init__(self):
        super().__init__()
        self.layers = nn.ModuleList(
            [
                ${made.join(`\n${" ".repeat(16)}`)}
            ]
        )

    def forward(self, x):
        ${steps.join(`\n${" ".repeat(8)}`)}
        return x`;
  return [...used, network].join("\n\n\n");
}
