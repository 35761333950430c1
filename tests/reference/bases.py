"""Stores what the publishers' own libraries make of the pretrained bases, in bases/.

    python tests/reference/bases.py      (needs timm and transformers)

NAME.safetensors is a tiny network of each family with random weights, as its publisher would save
it. features.safetensors has the features of those, and of the real networks from the Hugging Face
hub, for the picture below at several sizes.
"""

from pathlib import Path

import timm
import torch
from safetensors.torch import save_file
from timm.models._efficientnet_blocks import SqueezeExcite
from timm.models._efficientnet_builder import decode_arch_def
from timm.models.mobilenetv3 import MobileNetV3
from transformers import Dinov2Config, Dinov2Model

FOLDER = Path(__file__).parent / "bases"


def picture(side):
    """Slopes, edges and fine detail. tests/core/support/bases.h draws the same."""
    y, x, colour = torch.meshgrid(*map(torch.arange, (side, side, 3)), indexing="ij")
    levels = (x * (3 + colour) + y * (5 - colour) + x * y // 16 + (x // 9 + y // 7) % 2 * 64) % 256
    mean, deviation = torch.tensor([0.485, 0.456, 0.406]), torch.tensor([0.229, 0.224, 0.225])
    return ((levels.double() / 255 - mean) / deviation).permute(2, 0, 1)[None]


def mobilenet_features(network, x):
    return network.forward_head(network.forward_features(x), pre_logits=True)


def dinov2_features(network, x):
    tokens = network(x).last_hidden_state
    patches = tokens[:, 1:]
    return torch.cat([tokens[:, 0], patches.mean(1), patches.amax(1), patches.amin(1)], 1)


def randomised(network):
    """Away from 0 and 1, where leaving a tensor out would not show."""
    for name, tensor in network.state_dict().items():
        if tensor.dim() == 1 and not name.endswith(("bias", "mean")):
            tensor.uniform_(0.5, 1.5)
        elif tensor.dim() > 0:
            tensor.normal_(0, tensor[0].numel() ** -0.5 if tensor.dim() in (2, 4) else 0.5)
    return network


def tiny_mobilenet():
    blocks = [
        ["ds_r1_k3_s1_e1_c8_nre"],
        ["ir_r1_k3_s2_e2_c8_nre", "ir_r1_k5_s1_e2_c8_se0.25"],
        ["cn_r1_k1_s1_c16"],
    ]

    def excitation(channels, **_):
        return SqueezeExcite(channels, rd_channels=8, gate_layer="hard_sigmoid")

    return MobileNetV3(
        decode_arch_def(blocks),
        num_classes=2,
        stem_size=8,
        num_features=8,
        act_layer=torch.nn.Hardswish,
        se_layer=excitation,
    )


def tiny_dinov2():
    sizes = {"hidden_size": 8, "num_attention_heads": 2, "num_hidden_layers": 2}
    return Dinov2Model(Dinov2Config(image_size=6, patch_size=2, **sizes))


@torch.no_grad()
def main():
    torch.set_num_threads(1)
    torch.manual_seed(1)
    mobilenet, dinov2 = randomised(tiny_mobilenet()), randomised(tiny_dinov2())
    save_file(mobilenet.state_dict(), FOLDER / "mobilenet.safetensors")
    dinov2.save_pretrained(FOLDER)
    (FOLDER / "model.safetensors").replace(FOLDER / "dinov2.safetensors")
    (FOLDER / "config.json").unlink()

    small, large = "timm/mobilenetv3_large_100.ra_in1k", "facebook/dinov2-small"
    cases = [
        ("mobilenet", mobilenet, mobilenet_features, [8, 13]),
        ("dinov2", dinov2, dinov2_features, [4, 6, 10]),
        (
            small,
            timm.create_model(f"hf-hub:{small}", pretrained=True),
            mobilenet_features,
            [45, 224],
        ),
        (large, Dinov2Model.from_pretrained(large), dinov2_features, [42, 280]),
    ]
    features = {
        f"{name}/{side}": features_of(network.double().eval(), picture(side))[0].float()
        for name, network, features_of, sides in cases
        for side in sides
    }
    save_file(features, FOLDER / "features.safetensors")


if __name__ == "__main__":
    main()
