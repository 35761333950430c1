// The Python that reads number and date cells as core/data/reading does. It reads the forms that
// it knows to mean the same there, and raises for any other, so it never answers differently.

import type { Spellings } from "../../../../bindings/core.d.ts";
import { clockUnit, stopwatchUnit, twoFieldUnit } from "../stored.ts";

function constants({ missing, placeholders, signs, flags, zones }: Spellings): string {
  const usualSigns = signs.flatMap((ways) =>
    ways.split("=").map((way) => [way, ways.split("=")[0]]),
  );
  const hours = zones.map((zone) => [
    zone.replace(/[^A-Z]/g, ""),
    Number(zone.replace(/[A-Z]/g, "")),
  ]);
  const inOrder = [...flags.join("")].map((letter) => `${letter}?`).join("");
  return `MISSING = ${JSON.stringify(missing)}
PLACEHOLDERS = ${JSON.stringify(placeholders)}  # among numbers and dates
SIGNS = ${JSON.stringify(Object.fromEntries(usualSigns))}
ZONES = ${JSON.stringify(Object.fromEntries(hours))}
FLAGS = "(?=[a-z]{1,3}(?![a-z]))${inOrder}"`;
}

const numbers = String.raw`SIGN = "|".join(map(re.escape, SIGNS))
FOOTNOTE = rf"(?: *\[[A-Za-z0-9 ]*]| *\((?:a|{FLAGS})\)|(?<=[0-9%])[¹²³⁴⁵⁶⁷⁸⁹])?(?: *[*†‡§]+)?"
NUMBER = re.compile(
    rf"(?P<limit>[<>]=?|[≤≥])? *(?P<before>[-−+( ]*(?P<first>{SIGN})?[-−+( ]*)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,'’ ]*[0-9])?(?:[eE][-+]?[0-9]+)?)(?P<whole>[.,]-)?"
    rf"(?P<after>[-−) ]*(?P<last>{SIGN})?[-−) ]*)(?P<flag>CR|Cr|DR|Dr|(?<= ){FLAGS})?"
)
Number = namedtuple("Number", "by_mark sign flag is_qualified", defaults=["", "", False])


def read_digits(digits, decimal):
    """Their value with that decimal mark, or None."""
    between = "[" + ("." if decimal == "," else ",") + "'’ ]"
    whole = rf"[1-9][0-9]{{0,2}}(?:{between}[0-9]{{2,3}})*{between}[0-9]{{3}}|[0-9]*"
    if not re.fullmatch(rf"(?:{whole})(?:[{decimal}][0-9]+)?(?:[eE][-+]?[0-9]+)?", digits):
        return None
    number = float(re.sub(between, "", digits).replace(",", "."))
    return number if number <= 1e100 else None


def read_number(text):
    """Such as 1 234, (5), -$143.09, 12.3 p or <0.5."""
    if dash := re.fullmatch(rf"({SIGN}) *-|- *({SIGN})", text):
        sign = SIGNS[dash[1] or dash[2]]
        return Number({".": 0.0, ",": 0.0}, sign, "", True) if sign != "%" else None
    found = NUMBER.fullmatch(text)
    if not found or (found["limit"] and found["flag"] in ("CR", "Cr", "DR", "Dr")):
        return None
    around, flag = found["before"] + found["after"], found["flag"] or ""
    minuses, brackets = len(re.findall("[-−]", around)), around.count("(")
    if brackets != around.count(")") or brackets > 1 or minuses + around.count("+") > 1:
        return None
    factor = -1 if minuses or brackets or flag in ("DR", "Dr") else 1
    values = {mark: read_digits(found["digits"], mark) for mark in ".,"}
    by_mark = {mark: factor * value for mark, value in values.items() if value is not None}
    is_inside = brackets and not (text.startswith("(") and text.endswith(")"))
    is_qualified = bool(found["limit"] or flag or found["whole"] or is_inside)
    sign = SIGNS.get(found["last"] or found["first"], "")
    return Number(by_mark, sign, flag.upper(), is_qualified) if by_mark else None


def read_measure(text, unit):
    """The same with the column's unit after it, or left off, and perhaps a footnote mark."""
    plain = re.fullmatch(rf"(.+?){FOOTNOTE}", text, re.DOTALL)[1]
    if unit in ("${clockUnit}", "${stopwatchUnit}", "${twoFieldUnit}"):
        if (length := read_duration(plain, unit)) is not None:
            return Number({".": length, ",": length})
    if unit:
        singular = unit.removesuffix("s") if len(unit) > 2 else unit
        plural = "s?" if len(singular) > 1 else ""
        found = re.fullmatch(rf"([^A-Za-z]*[0-9]) *(?:{re.escape(singular)}{plural})?", plain)
        number = found and read_number(found[1])
    else:
        number = read_number(plain)
    return number and number._replace(is_qualified=number.is_qualified or plain != text)`;

const times = String.raw`AMOUNT = r"[0-9]+(?:[.,][0-9]+)?"
WORDS = {"d|days?": 86400, "h|hrs?|hours?": 3600, "m|mins?|minutes?": 60, "s|secs?|seconds?": 1}
MONTHS = "january february march april may june july august september october november december"
WEEKDAYS = "(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tue|wed|thu|fri|sat|sun"
ORDERS = ("dmy", "mdy", "ymd")


def read_time(text):
    """Seconds after midnight UTC, for 13:45, 1:45:30 pm or 13:45 GMT+1."""
    found = re.fullmatch(
        r"([01]?[0-9]|2[0-4]):([0-5][0-9])(?::([0-5][0-9]))?([.,][0-9]{1,9})?"
        r" *(?:([apAP])[mM](?![A-Za-z])|([ap])\. ?m\.)? *(.*)",
        text,
    )
    if not found:
        return None
    hour, minute, second, fraction, half, dotted_half, zone = found.groups("")
    half = (half or dotted_half).lower()
    hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
    offset = re.fullmatch(
        r"(?:UTC|GMT|(?=.[0-9]{2}))([-+])([0-9]{2}|[0-9](?![0-9]))(?::?([0-9]{2}))?"
        r"(?: [A-Z]{2,4}T| ?\(.*\)|\[.*])?",
        zone,
    )
    if offset:
        hours -= float(offset[1] + "1") * (int(offset[2]) + int(offset[3] or 0) / 60)
    elif zone in ZONES:
        hours -= ZONES[zone]
    elif zone not in ("", "Z", "UTC", "GMT"):
        return None
    return 3600 * hours + 60 * int(minute) + int(second or 0) + float("0." + fraction[1:])


def read_seconds(text):
    """Of 1:04:35, 58:12 (as minutes) or 1h 5m, without a sign."""
    fields = re.fullmatch(
        r"(?:([0-9]+) days?,? (?=.*:.*:)|[-−+]?)([0-9]+(?::[0-5][0-9]){1,2}(?:[.,][0-9]+)?)", text
    )
    if fields:
        parts = reversed(fields[2].replace(",", ".").split(":"))
        seconds = sum(float(part) * 60**place for place, part in enumerate(parts))
        return 86400 * int(fields[1] or 0) + seconds
    text = text[2:].lower() if text.startswith("PT") else re.sub("^[-−+]", "", text)
    each = "".join(rf"(?:({AMOUNT}) *(?:{ways})(?![A-Za-z])[,.]? *)?" for ways in WORDS)
    words = re.fullmatch(each, re.sub(r"(h *[0-9]+)$", r"\1m", text))
    if not words or not text:
        return None
    amounts = [float(amount.replace(",", ".")) for amount in words.groups("0")]
    return sum(amount * length for amount, length in zip(amounts, WORDS.values()))


def read_duration(text, unit):
    """In seconds for a stopwatch's column, and otherwise in the unit of the first field."""
    if unit == "${clockUnit}" and (seconds := read_time(text)) is not None:
        return seconds / 3600
    if (seconds := read_seconds(text)) is None:
        return None
    in_minutes = text.count(":") == 1 or (unit == "${twoFieldUnit}" and seconds < 6 * 3600)
    length = 1 if unit == "${stopwatchUnit}" else 60 if in_minutes else 3600
    return (-1 if text[0] in "-−" else 1) * seconds / length


def civil_days(year, month, day, first_year):
    """Days since 1970 from the fields as they are written, or None."""
    names = enumerate(MONTHS.split(), 1)
    months = [str(number) for number, name in names if name.startswith(month.lower())]
    written = "-".join([year, *(months or [month]), day])
    if not re.fullmatch(r"([1-9][0-9]{3}|[0-9]{2})(-[0-9]{1,2}){2}", written):
        return None
    full_year, month, day = map(int, written.split("-"))
    if len(year) == 2:
        full_year = first_year + (full_year - first_year) % 100
    try:
        return (date(full_year, month, day) - date(1970, 1, 1)).days
    except ValueError:
        return None


def read_date(text, first_year):
    """Days since 1970 for each order in which the text is a date."""
    text = re.sub(rf"(?i)^(?:{WEEKDAYS})[,. ]+", "", text)
    text = re.sub(r"^([A-Za-z]+ +[0-9]{1,2}) ([0-9]+:[^()[]*) ([0-9]{4})$", r"\1 \3 \2", text)
    day, clock = re.fullmatch(r"(?s)(.*?)(?:(?:T|[,: ]+|,? at )([0-9]{1,2}:.*))?", text).groups()
    seconds = read_time(clock) if clock else 0
    if whole := re.fullmatch(r"((?:19|20)[0-9]{2})([0-9]{2})([0-9]{2})", day):
        day = "-".join(whole.groups())
    field = r"([0-9]{1,4})(?:st|nd|rd|th)?|([A-Za-z]{3,})"
    between = r"[-/.][, ]*|[, ]+" if re.search("[A-Za-z]{3}", day) else "[-/.]"
    if seconds is None or not re.fullmatch(rf"(?:{field})(?:(?:{between})(?:{field})){{1,2}}", day):
        return {}
    fields = [digits or name for digits, name in re.findall(field, day)]
    if len(fields) == 2:
        year, month = fields if re.fullmatch("[0-9]{4}", fields[0]) else reversed(fields)
        is_month = re.fullmatch("[0-9]{4}[-/][0-9]{2}|[0-9]+[-/][0-9]{4}", day) or month.isalpha()
        has_year = len(year) == 4 or re.fullmatch("[A-Za-z]+[-/][0-9]{2}", day)
        ways = [(year, month, "1")] * 3 if is_month and has_year and not clock else []
    else:
        a, b, c = fields
        ways = [(c, b, a), (c, a, b), (a, b, c)]
        if len(a) == 4 and a.isdigit():
            ways = [ways[2]] * 3
        elif not (a + b).isdigit():
            ways = [ways[a.isalpha()]] * 3
    days = [civil_days(*way, first_year) for way in ways]
    return {order: each + seconds / 86400 for order, each in zip(ORDERS, days) if each is not None}`;

const columns = String.raw`def is_number(cell):
    return isinstance(cell, Real) and not isinstance(cell, bool)


def text_of(cell):
    """A cell as it would stand in a file."""
    if cell is None or repr(cell) in ("<NA>", "NaT") or (is_number(cell) and not math.isfinite(cell)):
        return ""
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(abs(cell.total_seconds()), 60)
        return f"{'-' * (cell.days < 0)}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
    if isinstance(cell, bool):
        return str(cell).lower()
    text = str(cell).strip(" \t\r\n\u00a0\u202f\ufeff")
    return text.removesuffix(".0") if is_number(cell) else text


def without_zero_fraction(text):
    return re.sub(r"^(-?[0-9]+)\.0*$", r"\1", text)


def is_missing(text, column):
    marks = column.get("missing", MISSING)
    return not text or without_zero_fraction(text) in map(without_zero_fraction, marks)


def refuse(column, cell, reason):
    raise ValueError(f"The column {column['name']!r} has {cell!r}, {reason}.")


def read_all(column, cells, read):
    """What read() makes of each cell, and None for the missing ones."""
    readings = []
    for cell in cells:
        text = text_of(cell)
        is_placeholder = text in PLACEHOLDERS or re.fullmatch(": [a-z]{1,2}", text)
        if is_missing(text, column) or (is_placeholder and "missing" not in column):
            readings.append(None)
            continue
        is_short = len(text.encode()) <= (96 if column["cells"] == "date" else 64)
        readings.append(is_short and read(re.sub("[\u00a0\u202f]", " ", text), cell))
        if not readings[-1]:
            kind = column["cells"]
            refuse(column, cell, f"which is no {kind} like those of training. None is missing")
    return readings


def check_number(column, cell, number, signs):
    trained = column.get("sign", "")
    if column["isVersion1"]:
        if number.is_qualified:
            refuse(column, cell, "which this model was not trained to read. Give the number alone")
        return
    value = next(iter(number.by_mark.values()))
    low, high = column.get("min", 0), column.get("max", 0)
    largest = max(-low, high)
    was_fraction = number.sign == "%" and largest <= 1 < max(map(abs, number.by_mark.values()))
    if number.sign and (number.sign != trained if trained else len(signs) > 1 or was_fraction):
        refuse(column, cell, f"but its sign in training was {trained or 'none'}")
    # pandas gives a workbook's 20% as 0.2.
    if trained == "%" and is_number(cell) and value != 0:
        if abs(value) <= min(1, largest / 10) or (value < low and low <= 100 * value <= high):
            choices = f"'{100 * value:g}%' or '{value:g}%'"
            refuse(column, cell, f"where training had percentages. Give {choices}")


def read_numbers(column, cells):
    """By the training file's decimal mark, unless these cells prove the other."""

    def read(text, cell):
        return read_number(text) if is_number(cell) else read_measure(text, column.get("unit", ""))

    numbers = read_all(column, cells, read)
    present = [number for number in numbers if number]
    signs = {number.sign for number in present} - {""}
    fits = {mark: sum(mark in number.by_mark for number in present) for mark in ".,"}
    mark = column["decimal"] if fits["."] == fits[","] else max(fits, key=fits.get)
    if any(map(is_number, cells)):
        mark = "."
    credit = column.get("credit") or (1 if any(number.flag == "DR" for number in present) else -1)
    values = []
    for cell, number in zip(cells, numbers):
        if number:
            check_number(column, cell, number, signs)
            value = number.by_mark.get(mark, next(iter(number.by_mark.values())))
        values.append(value * (credit if number.flag == "CR" else 1) if number else math.nan)
    return values


def read_dates(column, cells):
    """By the training file's order, unless these cells prove another. A number is days."""

    def read(text, cell):
        is_days = is_number(cell) and not re.fullmatch("[0-9]{8}", text)
        return {"days": float(cell)} if is_days else read_date(text, column.get("firstYear", 1969))

    dates = read_all(column, cells, read)
    written = [each for each in dates if each and "days" not in each]
    dmy, mdy, ymd = (sum(order not in each for each in written) for order in ORDERS)
    order, fewest = column.get("dateOrder"), min(dmy, mdy)
    if ymd + len(written) // 10 < fewest or (order == "ymd" and ymd <= fewest):
        order = "ymd"
    elif dmy != mdy:
        order = "dmy" if dmy < mdy else "mdy"
    elif order == "ymd":
        order = None
    values = []
    for cell, each in zip(cells, dates):
        meanings = [*each.values()] if each else [math.nan]
        if each and order not in each and (len(set(meanings)) > 1 or (order and "days" not in each)):
            refuse(column, cell, "whose order is not clear. Write dates as 2020-01-31")
        values.append(each[order] if each and order in each else meanings[0])
    return values


def read_values(column, cells):
    """Numbers, or days since 1970, with NaN where a cell is missing."""
    return (read_dates if column["cells"] == "date" else read_numbers)(column, cells)`;

export const cellReaders = (words: Spellings) =>
  [`${constants(words)}\n${numbers}`, times, columns].join("\n\n\n");
