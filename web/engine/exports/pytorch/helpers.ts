import { sequenceHelpers } from "./sequences.ts";

/** Python that only some scripts need. */
export const helpers = {
  ...sequenceHelpers,
  squared_relu: `def squared_relu(x):
    return F.relu(x).square()`,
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
  ChannelRMSNorm: `class ChannelRMSNorm(nn.RMSNorm):
    """Normalises the channels of each pixel."""

    def forward(self, x):
        return super().forward(x.movedim(1, -1)).movedim(-1, 1)`,
  ChannelNorm: `class ChannelNorm(nn.LayerNorm):
    """Normalises the channels of each pixel."""

    def forward(self, x):
        return super().forward(x.movedim(1, -1)).movedim(-1, 1)`,
  augment: `def augment(x, shift, crop, turn, flip_rate, training):
    """Moves and mirrors each training picture at random, and zooms and turns half of them."""
    if not training:
        return x
    count, _, height, width = x.shape
    across, down, zoom, angle = torch.rand(4, count, device=x.device) * 2 - 1
    bends, mirrors = torch.rand(2, count, device=x.device)
    zoom, angle = 1 + crop * zoom * (bends < 0.5), (turn * angle * (bends < 0.5)).deg2rad()
    cos, sin, mirror = zoom * angle.cos(), zoom * angle.sin(), 1 - 2 * (mirrors < flip_rate)
    moves = [mirror * cos, -sin * height / width, (shift * across * width).round() * 2 / width]
    moves += [mirror * sin * width / height, cos, (shift * down * height).round() * 2 / height]
    grid = F.affine_grid(torch.stack(moves, dim=1).view(-1, 2, 3), x.shape, align_corners=False)
    return F.grid_sample(x, grid, padding_mode="border", align_corners=False)`,
  with_bag: `def with_bag(x, indices, weights, table, dropout, training):
    """x, and after it the weighted sum of the table's columns at the indices."""
    weights = F.dropout(weights, dropout, training)
    sums = F.embedding_bag(indices, table.T, per_sample_weights=weights, mode="sum")
    return torch.cat([x, sums], dim=1)`,
  PiecewiseLinear: `class PiecewiseLinear(nn.Module):
    """Appends four learned functions of each number, which are straight between its knots."""

    def __init__(self, places, bins):
        super().__init__()
        self.places = places
        length = max(bins) // 4 * 4 + 4
        self.weight = nn.Parameter(torch.zeros(4, len(places), length - 1))
        self.register_buffer("knots", torch.zeros(len(places) * length))

    def forward(self, x):
        knots = self.knots.view(len(self.places), -1)
        lows, widths = knots[:, :-1], knots.diff()
        is_bin = widths > 0  # a number's spare bins have no width

        def fill(numbers):
            return ((numbers - lows) / widths.where(is_bin, 1)).clamp(0, 1)

        gains = is_bin / is_bin.sum(dim=1, keepdim=True).sqrt()
        fills = (fill(x[:, self.places, None]) - fill(0)) * gains
        return torch.cat([x, torch.einsum("rnb,wnb->rnw", fills, self.weight).flatten(1)], dim=1)`,
  Periodic: `class Periodic(nn.Module):
    """Appends four learned sums of cosines of each number."""

    def __init__(self, places, lows, highs, waves):
        super().__init__()
        self.places = places
        self.register_buffer("ends", torch.tensor([lows, highs]).float(), persistent=False)
        self.weight = nn.Parameter(torch.zeros(4, len(places), waves))
        self.frequency = nn.Parameter(torch.zeros(len(places) * waves))
        self.phase = nn.Parameter(torch.zeros(len(places) * waves))

    def forward(self, x):
        numbers = x[:, self.places].clamp(*self.ends)[:, :, None]
        shape = self.weight.shape[1:]
        turns = numbers * self.frequency.view(shape) + self.phase.view(shape)
        sums = torch.einsum("rnc,wnc->rnw", torch.cos(2 * torch.pi * turns), self.weight)
        return torch.cat([x, sums.flatten(1)], dim=1)`,
  ExactValues: `class ExactValues(nn.Module):
    """Where a number has one of these values, adds that value's weights to its embedding."""

    def __init__(self, places, values, tolerances, columns):
        super().__init__()
        self.places = places
        self.register_buffer("values", torch.tensor(values).float(), persistent=False)
        self.register_buffer("tolerances", torch.tensor(tolerances).float(), persistent=False)
        columns = torch.tensor(columns) + torch.arange(4)[:, None]
        self.register_buffer("columns", columns.flatten(), persistent=False)
        self.weight = nn.Parameter(torch.zeros(4, len(places)))

    def forward(self, x):
        matches = (x[:, self.places] - self.values).abs() <= self.tolerances
        return x.index_add(1, self.columns, (matches[:, None] * self.weight).flatten(1))`,
  InputScale: `class InputScale(nn.Module):
    """Scales the numbers and bends them to stay within a bound, then weighs every input."""

    def __init__(self, inputs, places, medians, spreads, bound):
        super().__init__()
        self.places, self.bound = places, bound
        self.register_buffer("medians", torch.tensor(medians).float(), persistent=False)
        self.register_buffer("spreads", torch.tensor(spreads).float(), persistent=False)
        self.weight = nn.Parameter(torch.ones(inputs))

    def forward(self, x):
        z = ((x[:, self.places] - self.medians) / self.spreads).clamp(-1e6, 1e6)
        x = x.clone()
        x[:, self.places] = z / (1 + (z / self.bound) ** 2).sqrt()
        return x * self.weight`,
  block: `def block(module=None, **parts):
    """A module that holds these parts, under the names that the model file has for them."""
    module = nn.Module() if module is None else module
    for name, part in parts.items():
        setattr(module, name, part)
    return module`,
  add_noise: `def add_noise(x, deviation, training):
    return x + deviation * torch.randn_like(x) if training else x`,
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
