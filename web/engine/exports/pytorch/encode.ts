// The Python that turns raw rows into a network's inputs, by the encoder in the model file.

import type { Spellings } from "../../../../bindings/core.d.ts";
import { clockUnit } from "../stored.ts";

const pythonSet = (texts: string[]) => `{${texts.map((text) => JSON.stringify(text)).join(", ")}}`;

export const tableImports = `import math
import re
import sys
import unicodedata
from datetime import datetime, time, timezone`;

export const encodeTable = (words: Spellings) => `MISSING = ${pythonSet(["", ...words.missing])}
PLACEHOLDERS = ${pythonSet(words.placeholders)}  # among numbers and dates
ANSWERS = [
    ${pythonSet(words.yes)},
    ${pythonSet(words.no)},
]


def is_missing(value):
    return value is None or str(value).strip() in MISSING


def category_key(value, match_case):
    """What two spellings of one category have in common."""
    text = str(value).lower() if isinstance(value, bool) else str(value).strip()
    if len(text) <= 15 and re.fullmatch(r"-?(\\d+\\.?\\d*|\\.\\d+)", text):
        return float(text)
    if match_case:
        return text
    text = text.removesuffix(".") if len(text) > 2 else text
    return unicodedata.normalize("NFD", " ".join(text.lower().split()))


def encode_category(column, values, match_case):
    """One-hot. A slot of -1 leaves every input at 0."""
    keys = [category_key(each, match_case) for each in column["categories"]]
    slot_of = dict(zip(keys, column["slots"]))
    answers = [{category_key(way, False) for way in ways} for ways in ANSWERS]
    meanings = [ways for key in keys for ways in answers if key in ways]
    if not match_case and len(keys) == len(meanings) == 2:
        for ways, slot in zip(meanings, column["slots"]):
            slot_of = dict.fromkeys(ways, slot) | slot_of
    missing, other = column["missingSlot"], column["otherSlot"]
    slots = [
        missing if is_missing(value) else slot_of.get(category_key(value, match_case), other)
        for value in values
    ]
    width = max(missing, other, *column["slots"]) + 1
    return torch.tensor(slots)[:, None] == torch.arange(width)


def read_number(text, column):
    """As the training file wrote it: 1,250 kg becomes 1250, and the time 13:45 becomes 13.75."""
    unit, decimal = column.get("unit", ""), column["decimal"]
    clock = re.fullmatch(r"(\\d+):(\\d\\d)(?::([\\d.]+))?\\s*([ap]m)?", text.lower())
    if clock and unit == "${clockUnit}":
        hours = int(clock[1]) % 12 + 12 * (clock[4] == "pm") if clock[4] else int(clock[1])
        return hours + int(clock[2]) / 60 + float(clock[3] or 0) / 3600
    singular = unit.removesuffix("s") if len(unit) > 2 else unit
    if len(singular) > 1 and text.endswith(singular + "s"):
        text = text[:-1]
    text = text.removesuffix(singular)
    text, thousands = text.strip("$€£¥% "), "." if decimal == "," else ","
    if re.fullmatch(rf"-?[1-9]\\d?\\d?([{thousands}]\\d\\d\\d)+([{decimal}]\\d+)?", text):
        text = text.replace(thousands, "")
    return float(text.replace(decimal, "."))


def to_number(value, column):
    """A date becomes days since 1970."""
    if is_missing(value) or str(value).strip() in PLACEHOLDERS:
        return math.nan
    if column["type"] == "number":
        is_written = isinstance(value, (str, time))
        return read_number(str(value).strip(), column) if is_written else float(value)
    if re.fullmatch(r"\\d{8}(\\.0)?", str(value)):  # 20200131, which pandas reads as a number
        date = datetime.strptime(str(value)[:8], "%Y%m%d")
    elif isinstance(value, (int, float)):
        return float(value)
    else:
        date = datetime.fromisoformat(str(value).strip().replace("Z", "+00:00"))
    return date.replace(tzinfo=date.tzinfo or timezone.utc).timestamp() / 86400


def encode_number(column, values):
    """The scaled value, then a sine and a cosine for each period, then whether it is missing."""
    given = torch.tensor([to_number(value, column) for value in values], dtype=torch.float64)
    missing = ~given.isfinite()
    number = given.masked_fill(missing, column["fill"])
    tamed = number.masked_fill(number < column.get("low", -math.inf), column["min"])
    tamed = tamed.masked_fill(number > column.get("high", math.inf), column["max"])
    inputs = [(tamed - column["center"]) / column["scale"]]
    for period in column["periods"]:
        angle = 2 * math.pi * number.float().double() / period  # rounded as in training
        inputs += [angle.sin(), angle.cos()]
    if column["flagMissing"]:
        inputs.append(missing)
    return torch.stack(inputs, dim=1)


def encode(rows, encoder):
    """Takes a list of dicts by column name, such as pandas' to_dict("records")."""
    columns, inputs = [], []
    for column in encoder["columns"]:
        values = [row[column["name"]] for row in rows]
        if column["type"] == "category":
            columns.append(encode_category(column, values, encoder["matchCase"]))
        else:
            columns.append(encode_number(column, values))
        if column.get("direct", True):
            inputs.append(columns[-1])
    for derived in encoder["derived"]:
        first, second = columns[derived["first"]][:, :1], columns[derived["second"]][:, :1]
        is_sine = derived["type"] == "sine"
        inputs.append(torch.sin(derived["frequency"] * first) if is_sine else first * second)
    return torch.cat([each.float() for each in inputs], dim=1)`;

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


def encode(rows, encoder):
    """Takes [N, height, width, channels]: uint8 pixels, or floats from 0 to 1 or as in training."""
    x = torch.as_tensor(rows)
    if x.dim() == 4 and list(x.shape[1:]) != encoder["shape"]:
        raise ValueError(f"Each image must be {encoder['shape']}, with its channels last.")
    return scale(x, encoder).permute(0, 3, 1, 2)`;

export const encodeArrays = `${scaleRows}


def encode(rows, encoder):
    """Takes rows with their numbers as in training."""
    return scale(torch.as_tensor(rows), encoder)`;
