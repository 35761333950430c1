"""The layers of sequences, made of PyTorch's own parts.

Nothing here masks: each row runs alone, with only its own steps. The steps that it lacks are NaN.
"""

import torch
from network_twin import activate
from torch import nn
from torch.nn import functional as F


def norm(kind, width, weights=True, bias=True):
    module = (
        nn.LayerNorm(width, elementwise_affine=weights, bias=bias)
        if kind == "layerNorm"
        else nn.RMSNorm(width, 1e-5, weights)
    )
    # Away from 0 and 1, where leaving one of them out would not show.
    for numbers in module.parameters():
        numbers.data += torch.rand_like(numbers) - 0.5
    return module


def rotate(x):
    """As RoFormer does: each pair of numbers is a complex one, which its position turns."""
    size = x.shape[-1]
    even = size // 2 * 2
    frequencies = 10000 ** (-torch.arange(0, even, 2, dtype=x.dtype) / size)
    angles = torch.outer(torch.arange(x.shape[-2], dtype=x.dtype), frequencies)
    turned = torch.complex(x[..., 0:even:2], x[..., 1:even:2]) * torch.exp(1j * angles)
    return torch.cat([torch.view_as_real(turned).flatten(-2), x[..., even:]], -1)


class Attention(nn.Module):
    def __init__(self, layer, width):
        super().__init__()
        self.settings = {"heads": 4, "causal": False, "rotary": True, "bias": True} | layer
        self.qkv = nn.Linear(width, 3 * width, self.settings["bias"])
        self.out = nn.Linear(width, width, self.settings["bias"])

    def forward(self, x):
        q, k, v = self.qkv(x).unflatten(1, (3, self.settings["heads"], -1)).permute(1, 2, 0, 3)
        if self.settings.get("queryKeyNorm"):
            q, k = (F.rms_norm(each, each.shape[-1:], eps=1e-6) for each in (q, k))
        if self.settings["rotary"]:
            q, k = rotate(q), rotate(k)
        mixed = F.scaled_dot_product_attention(q, k, v, is_causal=self.settings["causal"])
        return self.out(mixed.transpose(0, 1).flatten(1))


class Transformer(Attention):
    def __init__(self, layer, width):
        super().__init__(layer, width)
        bias = self.settings["bias"]
        kind = layer.get("norm", "layerNorm")
        self.norm1, self.norm2 = (
            norm(kind, width, layer.get("normWeights", True), bias) for _ in range(2)
        )
        self.up = nn.Linear(width, layer.get("expansion", 4) * width, bias)
        self.down = nn.Linear(self.up.out_features, width, bias)

    def forward(self, x):
        x = x + super().forward(self.norm1(x))
        return x + self.down(activate(self.settings.get("between", "gelu"), self.up(self.norm2(x))))


class Positions(nn.Embedding):
    def forward(self, x):
        return x + super().forward(torch.arange(len(x)))


class Tied(nn.Module):
    def __init__(self, embedding):
        super().__init__()
        self.embeddings = [embedding]  # in a list, so that the table has one name

    def forward(self, x):
        return F.linear(x, self.embeddings[0].weight)


class Plain(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, x):
        return self.function(x)


POOLS = {
    "mean": lambda x: x.mean(0),
    "max": lambda x: x.max(0).values,
    "last": lambda x: x[-1],
    "first": lambda x: x[0],
}


def filled(x, steps):
    """With zeros for the steps that it lacks, if it is a sequence."""
    return F.pad(x, (0, 0, 0, steps - len(x))) if x.dim() == 2 else x


def run(module, x):
    if isinstance(module, nn.RNNBase):
        return module(x)[0]
    return module(x[:, 0].long() if type(module) is nn.Embedding else x)


class SequenceNetwork(nn.Module):
    """It answers as network_twin.Network does."""

    def __init__(self, layers, x, choices):
        super().__init__()
        self.settings = layers
        self.layers = nn.ModuleList()
        self.steps = x.shape[1]
        row = x[0].nan_to_num()
        for layer in layers:
            self.layers.append(self.module_for(layer, row.shape[-1], choices))
            row = run(self.layers[-1], row)

    def module_for(self, layer, width, choices):
        steps = self.steps
        match layer["type"]:
            case "dense" if layer.get("tied"):
                return Tied(self.layers[0])
            case "dense":
                return nn.Linear(width, layer["units"], layer.get("bias", True))
            case "layerNorm" | "rmsNorm" as kind:
                return norm(kind, width, layer.get("scale", True), layer.get("bias", True))
            case "embedding":
                return nn.Embedding(choices, layer["units"])
            case "positions":
                return Positions(steps, width)
            case "attention":
                return Attention(layer, width)
            case "transformer":
                return Transformer(layer, width)
            case "rnn" | "gru" | "lstm" as kind:
                return getattr(nn, kind.upper())(width, layer["units"])
            case "timePool":
                return Plain(POOLS[layer.get("take", "mean")])
            case "flatten":
                return Plain(lambda x: filled(x, steps).flatten())
            case "lookBack":
                back = layer["steps"]
                return Plain(
                    lambda x: F.pad(x, (0, 0, back - 1, 0)).unfold(0, back, 1).mT.flatten(1)
                )
        raise ValueError(layer["type"])

    def forward(self, x):
        rows = []
        for row in x:
            given = row[~row[:, 0].isnan()]
            rows.append([])
            for layer, module in zip(self.settings, self.layers, strict=True):
                sums = run(module, given)
                given = activate(layer.get("activation", "linear"), sums)
                rows[-1].append(filled(given, self.steps))
            rows[-1].append(sums)
        *outputs, sums = (torch.stack(each) for each in zip(*rows, strict=True))
        return outputs, sums

    def activations(self, x):
        return {f"layers.{at}": each for at, each in enumerate(self(x)[0])}

    def weights(self):
        return [parameter for parameter in self.parameters() if parameter.dim() > 1]
