"""Trains a character GPT in native PyTorch on one thread, and prints the time and loss as JSON.

The settings are those that nanoGPT's README gives for a computer without a GPU: 4 blocks of width
128 with 4 heads, and 2,000 steps of 12 windows of 64 characters.

Arguments: a text file, and how many of the steps to take. The time is scaled to all of them.
"""

import json
import math
import sys
import time
from pathlib import Path

import torch
from torch import nn
from torch.nn import functional

STEPS, WARMUP, WINDOWS, CONTEXT = 2000, 100, 12, 64
BLOCKS, WIDTH, HEADS = 4, 128, 4


def linear(inputs, outputs, deviation=0.02):
    layer = nn.Linear(inputs, outputs, bias=False)
    nn.init.normal_(layer.weight, std=deviation)
    return layer


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        small = 0.02 / math.sqrt(2 * BLOCKS)
        self.norm = nn.LayerNorm(WIDTH, bias=False)
        self.qkv = linear(WIDTH, 3 * WIDTH)
        self.out = linear(WIDTH, WIDTH, small)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(WIDTH, bias=False),
            linear(WIDTH, 4 * WIDTH),
            nn.GELU(),
            linear(4 * WIDTH, WIDTH, small),
        )

    def forward(self, x):
        parts = self.qkv(self.norm(x)).unflatten(-1, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        mixed = functional.scaled_dot_product_attention(*parts, is_causal=True)
        x = x + self.out(mixed.transpose(1, 2).flatten(2))
        return x + self.feed_forward(x)


class Network(nn.Module):
    def __init__(self, alphabet):
        super().__init__()
        self.characters = nn.Parameter(0.02 * torch.randn(alphabet, WIDTH))
        self.positions = nn.Parameter(0.02 * torch.randn(CONTEXT, WIDTH))
        self.blocks = nn.Sequential(
            *(Block() for _ in range(BLOCKS)), nn.LayerNorm(WIDTH, bias=False)
        )

    def forward(self, windows):
        """The mean loss of predicting each character of each window but its first."""
        x = functional.embedding(windows[:, :-1], self.characters) + self.positions
        sums = self.blocks(x) @ self.characters.T
        return functional.cross_entropy(sums.flatten(0, 1), windows[:, 1:].flatten())


def rate(step):
    if step < WARMUP:
        return 1e-3 * (step + 1) / (WARMUP + 1)
    return 1e-4 + 9e-4 * (1 + math.cos(math.pi * (step - WARMUP) / (STEPS - WARMUP))) / 2


def train(network, text, steps):
    groups = [
        {"params": [one for one in network.parameters() if one.dim() > 1], "weight_decay": 0.1},
        {"params": [one for one in network.parameters() if one.dim() == 1], "weight_decay": 0},
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.99))
    windows = text.unfold(0, CONTEXT + 1, 1)
    for step in range(steps):
        for group in optimizer.param_groups:
            group["lr"] = rate(step)
        optimizer.zero_grad()
        network(windows[torch.randint(len(windows), (WINDOWS,))]).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimizer.step()


@torch.no_grad()
def score(network, text):
    windows = text.unfold(0, CONTEXT + 1, CONTEXT)
    return sum(network(some).item() * len(some) for some in windows.split(32)) / len(windows)


def main():
    torch.set_num_threads(1)
    torch.manual_seed(1)
    letters, steps = Path(sys.argv[1]).read_text(encoding="utf-8"), int(sys.argv[2])
    numbers = {letter: number for number, letter in enumerate(sorted(set(letters)))}
    text = torch.tensor([numbers[letter] for letter in letters])
    cut = int(0.9 * len(text))
    train(Network(len(numbers)), text[:cut], 3)  # PyTorch loads much of itself on first use.

    network = Network(len(numbers))
    wall, processor = time.perf_counter(), time.process_time()
    train(network, text[:cut], steps)
    result = {
        "seconds": (time.perf_counter() - wall) * STEPS / steps,
        "processorSeconds": (time.process_time() - processor) * STEPS / steps,
    }
    if steps == STEPS:
        result["loss"] = score(network, text[cut - 1 :])
    print(json.dumps(result))


if __name__ == "__main__":
    main()
