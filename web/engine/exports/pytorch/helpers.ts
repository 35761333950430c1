/** Python that only some scripts need. */
export const helpers = {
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
  ChannelNorm: `class ChannelNorm(nn.LayerNorm):
    """Normalises the channels of each pixel."""

    def forward(self, x):
        return super().forward(x.movedim(1, -1)).movedim(-1, 1)`,
  with_bag: `def with_bag(x, indices, weights, table, dropout, training):
    """x, and after it the weighted sum of the table's columns at the indices."""
    weights = F.dropout(weights, dropout, training)
    sums = F.embedding_bag(indices, table.T, per_sample_weights=weights, mode="sum")
    return torch.cat([x, sums], dim=1)`,
  block: `def block(module=None, **parts):
    """A module that holds these parts, under the names that the model file has for them."""
    module = nn.Module() if module is None else module
    for name, part in parts.items():
        setattr(module, name, part)
    return module`,
  two_classes: `def two_classes(outputs):
    positive = outputs.clamp(0, 1)
    return torch.cat([1 - positive, positive], dim=1)`,
  shares: `def shares(outputs):
    """Each output's share of those above 0. If there are none, the largest takes all."""
    total = outputs.relu().sum(dim=1, keepdim=True)
    largest = F.one_hot(outputs.argmax(dim=1), outputs.shape[1])
    return torch.where(total > 0, outputs.relu() / total, largest)`,
  unscale: `def unscale(outputs, targets):
    """Each target in its own units."""
    own = [each["center"] + each["scale"] * x for each, x in zip(targets, outputs.double().T)]
    return torch.stack(own, dim=1)`,
};

/** Names a helper, and so has it written into the script. */
export type Use = (helper: keyof typeof helpers) => string;
