"""Trains the cases of network_cases.py in PyTorch, and stores what it saw in networks/.

    python tests/reference/networks.py [TOPIC…]      (needs torch and safetensors)

The values are worked out in float64, from inputs and weights that float32 holds exactly. Each case
is also run in float32, and must then stay well within the tests' tolerance. So the tolerance is
known to leave room for rounding, and no case sits on a kink, where rounding would decide.
"""

import copy
import json
import sys
import zlib
from pathlib import Path

import torch
from network_cases import TOPICS
from network_twin import Network, mean_loss, optimizer_for, scheduler_for
from safetensors.torch import save_file
from sequence_twin import SequenceNetwork

ROUNDING = 2e-6  # of 1 + |value|; a fifth of the tolerance in tests/core/support/pytorch.cpp


def state(network, prefix):
    kept = {name: value for name, value in network.state_dict().items() if value.dim() > 0}
    return {prefix + name: value.clone() for name, value in kept.items()}


def observe(case, network, x, answers, dtype):
    """Everything that the tests compare, by name."""
    recipe = case.recipe()
    network = copy.deepcopy(network).to(dtype).eval()
    x = x.to(dtype)
    answers = answers if case.classes else answers.to(dtype)
    class_weights = case.class_weights and torch.tensor(case.class_weights, dtype=dtype)

    seen = {f"activations.{name}": each[:2] for name, each in network.activations(x).items()}
    seen["outputs"] = network(x)[0][-1]
    seen["loss"] = mean_loss(recipe["loss"], network, x, answers).reshape(1)
    if not case.steps:
        return seen

    batches = torch.arange(case.rows).split(recipe["batchSize"])
    optimizer = optimizer_for(recipe, network)
    scheduler = scheduler_for(recipe, optimizer, len(batches))
    losses, rates = [], []
    network.train()
    for step in range(case.steps):
        rows = batches[step % len(batches)]
        optimizer.zero_grad()
        loss = mean_loss(recipe["loss"], network, x[rows], answers[rows], class_weights)
        loss.backward()
        if step == 0:
            seen |= {f"gradients.{name}": p.grad.clone() for name, p in network.named_parameters()}
        if "clipNorm" in recipe:
            torch.nn.utils.clip_grad_norm_(network.parameters(), recipe["clipNorm"])
        if "l1" in recipe:
            (recipe["l1"] * sum(weight.abs().sum() for weight in network.weights())).backward()
        losses.append(loss.item())
        rates.append(scheduler.get_last_lr()[0])
        optimizer.step()
        scheduler.step()
    seen["losses"] = torch.tensor(losses, dtype=dtype)
    seen["rates"] = torch.tensor(rates, dtype=dtype)
    seen["trained_outputs"] = network.eval()(x)[0][-1]
    return seen | state(network, "trained.")


def as_sequences(case, inputs):
    """The first row has all its steps, the second has one, and the others have any number."""
    rows, steps, _ = inputs.shape
    if case.choices:
        inputs = torch.randint(case.choices, inputs.shape).float()
    lengths = torch.cat([torch.tensor([steps, 1]), torch.randint(1, steps + 1, (rows - 2,))])
    inputs[torch.arange(steps) >= lengths[:, None]] = torch.nan
    return inputs


def values_of(name, case):
    torch.manual_seed(zlib.crc32(name.encode()))
    inputs = torch.randn(case.rows, *case.shape) * case.scale
    inputs[torch.rand_like(inputs) < case.zeros] = 0
    x = inputs.permute(0, 3, 1, 2) if inputs.dim() == 4 else inputs
    if inputs.dim() == 3:
        inputs = x = as_sequences(case, inputs)
        network = SequenceNetwork(case.layers, x, case.choices)
    else:
        network = Network(case.layers, x)
    if case.classes:
        answers = torch.randint(case.classes, (case.rows,))
    else:
        answers = torch.randn(network(x)[1].shape)
    if case.recipe()["loss"] == "poisson":
        answers = answers.relu()

    exact = observe(case, network, x, answers, torch.float64)
    for key, rounded in observe(case, network, x, answers, torch.float32).items():
        error = ((rounded - exact[key]).abs() / (1 + exact[key].abs())).max()
        assert error < ROUNDING, f"{name}: float32 alone moves {key} by {error:.1e}"
    given = {"inputs": inputs, "classes" if case.classes else "targets": answers}
    if case.choices:
        given["choices"] = torch.tensor([case.choices])
    if case.class_weights:
        given["class_weights"] = torch.tensor(case.class_weights)
    return given | state(network, "start.") | exact


def main():
    torch.set_num_threads(1)
    for topic in sys.argv[1:] or TOPICS:
        cases = TOPICS[topic]
        tensors = {
            f"{name}/{key}": value.detach().float().contiguous()
            for name, case in cases.items()
            for key, value in values_of(name, case).items()
        }
        recipes = json.dumps({name: case.recipe() for name, case in cases.items()})
        path = Path(__file__).parent / "networks" / f"{topic}.safetensors"
        save_file(tensors, path, {"recipes": recipes})


if __name__ == "__main__":
    main()
