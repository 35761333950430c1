"""Exports each base from its publisher's own library, for `npm run bench -- --bases FOLDER`.

python tests/bench/peers/bases.py FOLDER      (needs timm, transformers and onnx)
"""

import sys
from pathlib import Path

import timm
import torch
from transformers import Dinov2Model

SIDE = 224


class Dinov2Tokens(torch.nn.Module):
    """With its table of positions already resized, which would otherwise be done in each call."""

    def __init__(self):
        super().__init__()
        self.network = Dinov2Model.from_pretrained("facebook/dinov2-small")
        embeddings = self.network.embeddings
        tokens = torch.zeros(1, 1 + (SIDE // 14) ** 2, 384)
        positions = embeddings.interpolate_pos_encoding(tokens, SIDE, SIDE)
        embeddings.interpolate_pos_encoding = lambda *_: positions

    def forward(self, pictures):
        return self.network(pictures).last_hidden_state


@torch.no_grad()
def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    small = "hf-hub:timm/mobilenetv3_large_100.ra_in1k"
    for alias, network in [
        ("small", timm.create_model(small, pretrained=True, num_classes=0)),
        ("large", Dinov2Tokens()),
    ]:
        torch.onnx.export(
            network.eval(),
            torch.zeros(1, 3, SIDE, SIDE),
            folder / f"{alias}.onnx",
            input_names=["input"],
            dynamic_axes={"input": {0: "pictures"}},
            dynamo=False,
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
