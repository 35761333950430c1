"""Writes pictures.json: what Pillow makes of a pattern, scaled in many ways.

Run it with Pillow installed. tests/core/data/pictures_test.cpp makes the same pattern.
"""

import json
from pathlib import Path

from PIL import Image, ImageOps

MODES = {1: "L", 3: "RGB", 4: "RGBA"}
# [height, width, channels], given and wanted.
SHAPES = [
    ([48, 64, 3], [7, 7, 3]),
    ([61, 37, 3], [5, 8, 3]),
    ([90, 301, 1], [6, 4, 1]),
    ([33, 20, 3], [6, 6, 1]),
    ([17, 29, 1], [4, 5, 3]),
    ([25, 30, 4], [5, 5, 3]),
    ([3, 2, 3], [7, 8, 3]),
    ([1, 1, 1], [2, 3, 1]),
    ([6, 9, 3], [6, 6, 3]),
]


def pattern(height, width, channels):
    """Blocks of black and white, on which the filter overshoots, among noise."""

    def byte(y, x, channel):
        block = (3 * y // height + 4 * x // width + channel) % 3
        return [0, 255, (31 * x * x + 17 * y * y + 5 * x * y + 90 * channel) % 256][block]

    data = bytes(
        byte(y, x, c) for y in range(height) for x in range(width) for c in range(channels)
    )
    image = Image.frombytes(MODES[channels], (width, height), data)
    if channels < 4:
        return image
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")


FITS = {
    "crop": ImageOps.fit,
    "pad": lambda image, size: ImageOps.pad(image, size, color="white"),
    "stretch": lambda image, size: image.resize(size),
}

cases = [
    {
        "from": given,
        "shape": wanted,
        "fit": fit,
        "bytes": scale(pattern(*given), (wanted[1], wanted[0]))
        .convert(MODES[wanted[2]])
        .tobytes()
        .hex(),
    }
    for given, wanted in SHAPES
    for fit, scale in FITS.items()
]
Path(__file__).with_name("pictures.json").write_text(json.dumps(cases) + "\n")
