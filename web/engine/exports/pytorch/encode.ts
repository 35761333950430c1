// The Python that turns raw rows into a network's inputs, by the encoder in the model file.

import type { Spellings } from "../../../../bindings/core.d.ts";
import { bagEncoders } from "./bags.ts";
import { categoryFinder } from "./categories.ts";
import { cellReaders } from "./cells.ts";
import { workbookReader } from "./workbook.ts";

export const tableImports = `import math
import re
import sys
import unicodedata
from collections import namedtuple
from datetime import date, datetime, timedelta
from numbers import Real`;

const bagBranch = `if "width" in column:
            encoded, *bag = encode_bag(column, values, encoder["matchCase"])
            columns.append(encoded)
            bags += bag
        elif`;

export const encodeTable = (words: Spellings, hasBags: boolean) => `${cellReaders(words)}


${categoryFinder(words)}


${workbookReader}${hasBags ? `\n\n\n${bagEncoders(words)}` : ""}


def encode_category(column, cells, match_case):
    """One-hot. A slot of -1 leaves every input at 0."""
    width = max(column["missingSlot"], column["otherSlot"], *column["slots"]) + 1
    return torch.tensor(find_slots(column, cells, match_case))[:, None] == torch.arange(width)


def encode_number(column, cells):
    """The scaled value, then a sine and a cosine for each period, then whether it is missing."""
    given = torch.tensor(read_values(column, cells), dtype=torch.float64)
    missing = ~given.isfinite()
    number = given.masked_fill(missing, column["fill"])
    clipped = number.masked_fill(number < column.get("low", -math.inf), column["min"])
    clipped = clipped.masked_fill(number > column.get("high", math.inf), column["max"])
    inputs = [(clipped - column["center"]) / column["scale"]]
    for period in column["periods"]:
        angle = 2 * math.pi * number.float().double() / period  # rounded as in training
        inputs += [angle.sin(), angle.cos()]
    if column["flagMissing"]:
        inputs.append(missing)
    return torch.stack(inputs, dim=1)


def with_parts(row, lists):
    """The row with a column for each number of its lists: x[0], x[1] and so on."""
    row = dict(row)
    for name in lists.keys() & row.keys():
        cell = row[name].tolist() if hasattr(row[name], "tolist") else row[name]
        items = re.findall(r"""[^][(){},\\s'"]+""", re.sub(r"[\\w.]+[(]", "", str(cell)))
        if items in ([], ["None"], ["nan"]):
            items = [None] * lists[name]
        if len(items) != lists[name]:
            raise ValueError(f"The column {name!r} must have lists of {lists[name]} numbers.")
        words = {"true": 1, "false": 0, "null": None, "none": None}
        for at, item in enumerate(items):
            word = str(item).lower()
            row[f"{name}[{at}]"] = words[word] if word in words else float(word)
    return row


def encode(rows, encoder):
    """Takes a list of dicts by column name, such as csv.DictReader or read_workbook() gives.

    With pandas, read_csv(path, dtype=str, keep_default_na=False).to_dict("records") keeps each
    cell as it was written. A cell that cannot be read as Netling reads it raises a ValueError.
    """
    if "lists" in encoder:
        rows = [with_parts(row, encoder["lists"]) for row in rows]
    columns, inputs${hasBags ? ", bags = []," : " ="} [], []
    for stored in encoder["columns"]:
        column = {"cells": stored["type"], "isVersion1": "cells" not in stored, **stored}
        values = [row[column["name"]] for row in rows]
        ${hasBags ? bagBranch : "if"} column["type"] == "category":
            columns.append(encode_category(column, values, encoder["matchCase"]))
        else:
            columns.append(encode_number(column, values))
        if column.get("direct", True):
            inputs.append(columns[-1])
    for derived in encoder["derived"]:
        first, second = columns[derived["first"]][:, :1], columns[derived["second"]][:, :1]
        is_sine = derived["type"] == "sine"
        inputs.append(torch.sin(derived["frequency"] * first) if is_sine else first * second)
    return torch.cat([each.float() for each in inputs], dim=1)${hasBags ? ", *bags" : ""}`;

const scaleRows = `def scale(x, encoder):
    """The network's inputs. A row of pixels may be from 0 to 255, or from 0 to 1."""
    is_bytes, white = x.dtype == torch.uint8, encoder.get("white", 1)
    divisor = encoder.get("divisor", 1)
    x = x.float().reshape(-1, torch.Size(encoder["shape"]).numel())
    largest = x.amax(dim=1, keepdim=True)
    if white == 1 and is_bytes:
        x = torch.where(largest > 1, x / 255, x)
    elif white == 255 and not is_bytes:
        expects_divided = len(encoder["shape"]) > 1 and divisor == 255
        has_fractions = (x != x.floor()).any(dim=1, keepdim=True)
        x = torch.where((largest < 2) & (has_fractions | expects_divided), x * 255, x)
    return (x / divisor).reshape(-1, *encoder["shape"])`;

export const encodeImages = `${scaleRows}


def read_picture(picture, encoder):
    """A path or a Pillow image as pixels, scaled as Netling scales it."""
    import numpy
    from PIL import Image, ImageOps  # pip install pillow

    picture = picture if isinstance(picture, Image.Image) else Image.open(picture)
    picture = ImageOps.exif_transpose(picture).convert("RGBA")
    picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")
    frame = encoder.get("picture", {"shape": encoder["shape"], "fit": "stretch"})
    for height, width, channels in (frame["shape"], encoder["shape"]):
        if frame["fit"] == "crop":
            picture = ImageOps.fit(picture, (width, height))
        elif frame["fit"] == "pad":
            picture = ImageOps.pad(picture, (width, height), color="white")
        else:
            picture = picture.resize((width, height))
        picture = picture.convert("L" if channels == 1 else "RGB")
    return torch.from_numpy(numpy.array(picture)).reshape(encoder["shape"])


def encode(rows, encoder):
    """Takes a list of paths or Pillow images, or else [N, height, width, channels]: uint8 pixels,
    or floats from 0 to 1 or as in training."""
    is_picture = lambda row: isinstance(row, str) or hasattr(row, "__fspath__") or hasattr(row, "getexif")
    if isinstance(rows, (list, tuple)) and rows and is_picture(rows[0]):
        rows = torch.stack([read_picture(row, encoder) for row in rows])
    x = torch.as_tensor(rows)
    if x.dim() == 4 and list(x.shape[1:]) != encoder["shape"]:
        raise ValueError(f"Each image must be {encoder['shape']}, with its channels last.")
    return scale(x, encoder).permute(0, 3, 1, 2)`;

export const encodeArrays = `${scaleRows}


def encode(rows, encoder):
    """Takes rows with their numbers as in training."""
    return scale(torch.as_tensor(rows), encoder)`;
