"""A recipe's network, loss, optimiser and schedule, made of PyTorch's own parts."""

from unittest.mock import patch

import torch
from torch import nn
from torch.nn import functional as F
from torch.optim import lr_scheduler

ACTIVATIONS = {
    "linear": lambda x: x,
    "relu": F.relu,
    "leakyRelu": F.leaky_relu,
    "gelu": F.gelu,
    "squaredRelu": lambda x: F.relu(x).square(),
    "tanh": torch.tanh,
    "sigmoid": torch.sigmoid,
    "gaussian": lambda x: torch.exp(-x),
    "exponential": torch.exp,
    "step": lambda x: torch.heaviside(x.detach(), x.new_ones(1)),
    "softmax": lambda x: F.softmax(x, dim=-1),
    "softplus": F.softplus,  # in the C++ tests' own registry
}

# What each connection adds to its neuron's sum.
INPUT_FUNCTIONS = {
    "weightedSum": lambda x, w: x * w,
    "squaredDistance": lambda x, w: (x - w) ** 2,
    "sineSum": lambda x, w: w * torch.sin(x),  # in the C++ tests' own registry
}


class Neurons(nn.Linear):
    """A dense layer worked out neuron by neuron, from the connections that are present."""

    def __init__(self, inputs, layer):
        super().__init__(inputs, layer["units"])
        combine = layer.get("combine", "weightedSum")
        self.combine = [combine] * layer["units"] if isinstance(combine, str) else combine
        self.sources = layer.get("connections", [list(range(inputs))] * layer["units"])
        for row, sources in zip(self.weight.data, self.sources, strict=True):
            row[[at for at in range(inputs) if at not in sources]] = 0

    def forward(self, x):
        neurons = zip(self.combine, self.sources, self.weight, strict=True)
        sums = [INPUT_FUNCTIONS[name](x[:, at], w[at]).sum(1) for name, at, w in neurons]
        return torch.stack(sums, 1) + self.bias


class ChannelNorm(nn.LayerNorm):
    """Over the units of a list, or the channels of each pixel."""

    def forward(self, x):
        return super().forward(x.movedim(1, -1)).movedim(-1, 1)


def module_for(layer, x):
    """The module for one of a recipe's layers, which is to take `x`."""
    settings = {key: value for key, value in layer.items() if key not in ("type", "activation")}
    match layer["type"]:
        case "dense" if len(settings) > 1:
            return Neurons(x[0].numel(), layer)
        case "dense":
            return nn.Linear(x[0].numel(), layer["units"])
        case "conv2d":
            kernel = settings.pop("kernel")
            if settings.get("padding") == "same" and "stride" in settings:  # which PyTorch lacks
                settings["padding"] = kernel // 2
            return nn.Conv2d(x.shape[1], settings.pop("filters"), kernel, **settings)
        case "globalAveragePool2d":
            return nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Flatten())
        case "maxPool2d":
            return nn.MaxPool2d(layer["size"], layer.get("stride"))
        case "averagePool2d":
            return nn.AvgPool2d(layer["size"], layer.get("stride"))
        case "flatten":
            return nn.Flatten()
        case "batchNorm":
            kind = nn.BatchNorm2d if x.dim() == 4 else nn.BatchNorm1d
            module = kind(x.shape[1], **renamed(settings))
            # Away from 0 and 1, where leaving one of them out would not show.
            for numbers in (module.weight, module.bias, module.running_mean, module.running_var):
                numbers.data += torch.rand_like(numbers) - 0.5
            return module
        case "layerNorm":
            module = ChannelNorm(x.shape[1], **renamed(settings))
            for numbers in (module.weight, module.bias):
                numbers.data += torch.rand_like(numbers) - 0.5
            return module
        case "residual":
            return Residual(layer["layers"], x)
    raise ValueError(layer["type"])


def renamed(settings):
    names = {
        "learningRate": "lr",
        "epsilon": "eps",
        "smoothing": "alpha",
        "weightDecay": "weight_decay",
    }
    return {names.get(key, key): value for key, value in settings.items() if key != "type"}


def activate(name, sums):
    if isinstance(name, str):
        return ACTIVATIONS[name](sums)
    return torch.stack([ACTIVATIONS[each](sums[:, at]) for at, each in enumerate(name)], 1)


class Network(nn.Module):
    def __init__(self, layers, x):
        super().__init__()
        self.settings = layers
        self.layers = nn.ModuleList()
        for layer in layers:
            self.layers.append(module_for(layer, x).eval())
            x = self.layers[-1](x.flatten(1) if layer["type"] == "dense" else x)

    def forward(self, x):
        """What each layer gives, and the last one's sums."""
        outputs = []
        for layer, module in zip(self.settings, self.layers, strict=True):
            sums = module(x.flatten(1) if layer["type"] == "dense" else x)
            x = activate(layer.get("activation", "linear"), sums)
            outputs.append(x)
        return outputs, sums

    def activations(self, x):
        """What each layer gives, and each layer within those, by name."""
        outputs = Network.forward(self, x)[0]
        found = {f"layers.{at}": each for at, each in enumerate(outputs)}
        for at, (module, given) in enumerate(zip(self.layers, [x, *outputs], strict=False)):
            if isinstance(module, Residual):
                inner = module.activations(given)
                found |= {f"layers.{at}.{name}": each for name, each in inner.items()}
        return found

    def weights(self):
        """What penalties cover: neither biases nor the scales of normalisation."""
        return [parameter for parameter in self.parameters() if parameter.dim() > 1]


class Residual(Network):
    def forward(self, x):
        return x + super().forward(x)[0][-1]


def mean_loss(loss, network, x, answers, class_weights=None):
    outputs, sums = network(x)
    loss = {"type": loss} if isinstance(loss, str) else loss
    if loss["type"] == "crossEntropy":
        return F.cross_entropy(sums, answers, class_weights)
    targets = answers
    if not answers.is_floating_point():
        width = sums.shape[1]
        targets = (answers[:, None] if width == 1 else F.one_hot(answers, width)).to(sums.dtype)
    weight = None if class_weights is None else class_weights[answers, None]
    if loss["type"] == "binaryCrossEntropy":
        return F.binary_cross_entropy_with_logits(sums, targets, weight)
    if loss["type"] == "poisson":  # less its least value, so that a right answer costs 0
        return F.poisson_nll_loss(sums, targets) - (targets - targets.xlogy(targets)).mean()
    function = {"squaredError": F.mse_loss, "absoluteError": F.l1_loss, "huber": F.huber_loss}
    each = function[loss["type"]](outputs[-1], targets, reduction="none", **renamed(loss))
    return (each if weight is None else each * weight).mean()


class MuonWithAdam(torch.optim.Optimizer):
    """PyTorch's Muon for the hidden matrices, and its AdamW for the rest."""

    def __init__(self, settings, network):
        rate, decay = settings["learningRate"], settings.get("weightDecay", 0)
        tables = [m.weight for m in network.modules() if isinstance(m, nn.Embedding)]
        output = [p for p in network.layers[-1].parameters() if p.dim() > 1]
        hidden = [p for p in network.weights() if not any(p is each for each in tables + output)]
        vectors = [p for p in network.parameters() if p.dim() == 1]
        self.muon = torch.optim.Muon(hidden, rate, decay, settings.get("momentum", 0.95))
        groups = [
            {"params": tables, "lr": rate * settings.get("embeddingFactor", 1.2)},
            {"params": output, "lr": rate * settings.get("outputFactor", 0.24)},
            {"params": vectors, "lr": rate * settings.get("vectorFactor", 0.24), "weight_decay": 0},
        ]
        epsilon = settings.get("epsilon", 1e-8)
        self.adam = torch.optim.AdamW(groups, betas=(0.9, 0.95), eps=epsilon, weight_decay=decay)
        super().__init__(self.muon.param_groups + self.adam.param_groups, {})

    def step(self):
        # It iterates in bfloat16, for the sake of graphics cards.
        with patch.object(torch.Tensor, "bfloat16", lambda x: x.clone()):
            self.muon.step()
        self.adam.step()


def optimizer_for(recipe, network):
    """`l2` is PyTorch's `weight_decay`, which AdamW gives another meaning."""
    name = recipe["optimizer"]["type"]
    if name == "muon":
        return MuonWithAdam(recipe["optimizer"], network)
    settings = renamed(recipe["optimizer"])
    if "beta1" in settings:
        settings["betas"] = settings.pop("beta1"), settings.pop("beta2")
    if name == "nesterov":
        settings["nesterov"] = True
    if name != "adamw":
        settings["weight_decay"] = recipe.get("l2", 0)
    others = [parameter for parameter in network.parameters() if parameter.dim() == 1]
    groups = [{"params": network.weights()}, {"params": others, "weight_decay": 0}]
    kinds = {"rmsprop": torch.optim.RMSprop, "adam": torch.optim.Adam, "adamw": torch.optim.AdamW}
    return kinds.get(name, torch.optim.SGD)(groups, **settings)


def scheduler_for(recipe, optimizer, steps_per_epoch):
    """A scheduler that moves once a step, where the recipe counts in epochs."""
    schedule = recipe.get("schedule", {"type": "constant"})
    warmup = round(schedule.get("warmup", 0) * steps_per_epoch)
    if schedule["type"] == "step":
        every = round(schedule["every"] * steps_per_epoch)
        main = lr_scheduler.StepLR(optimizer, every, schedule["factor"])
    elif schedule["type"] == "cosine":
        floor = schedule.get("floor", 0) * recipe["optimizer"]["learningRate"]
        steps = recipe["epochs"] * steps_per_epoch - warmup
        main = lr_scheduler.CosineAnnealingLR(optimizer, steps, floor)
    elif schedule["type"] == "linear":
        steps = recipe["epochs"] * steps_per_epoch
        held = round(schedule["hold"] * steps) - warmup
        floor, falling = schedule.get("floor", 0), steps - warmup - held
        main = lr_scheduler.LambdaLR(
            optimizer, lambda step: 1 - (1 - floor) * max(step - held, 0) / falling
        )
    else:
        main = lr_scheduler.ConstantLR(optimizer, 1)
    if not warmup:
        return main
    rise = lr_scheduler.LinearLR(optimizer, 1 / warmup, total_iters=warmup - 1)
    return lr_scheduler.SequentialLR(optimizer, [rise, main], [warmup])
