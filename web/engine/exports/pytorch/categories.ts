// The Python that finds a cell's category as core/data/categories.cpp does.

import type { Spellings } from "../../../../bindings/core.d.ts";

export const categoryFinder = ({ yes, no }: Spellings) => String.raw`ANSWERS = [
    ${JSON.stringify(yes)},
    ${JSON.stringify(no)},
]
# Unless it is told otherwise, pandas turns these into NaN.
PANDAS_MISSING = {"None", "NA", "N/A", "n/a", "NULL", "null", "NaN", "nan", "#N/A", "<NA>"}


def category_key(text, match_case):
    """What two spellings of one category have in common."""
    text = without_zero_fraction(text)
    if match_case:
        return text
    text = text.removesuffix(".") if len(text.encode()) > 2 else text
    text = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    return re.sub(r"[\x00- ]+", " ", text)


def category_keys(text, match_case):
    """Ever looser keys: the text, its key with its length, its key, and its number."""
    key = category_key(text, match_case)
    keys = [("text", text), (len(text), key), ("key", key)]
    is_plain = len(text) <= 15 and re.fullmatch(r"-?([0-9]+\.?[0-9]*|\.[0-9]+)", text)
    return [*keys, ("number", float(text))] if is_plain else keys


def category_texts(column, cells):
    """Each cell's text, or None. Categories that were numbers or dates are spelt by their values."""
    texts = [None if is_missing(text, column) else text for text in map(text_of, cells)]
    if column["cells"] == "category":
        return texts
    may_be_values = [cell if re.search("[0-9]|.-$|^-.", text_of(cell)) else None for cell in cells]
    for at, value in enumerate(read_values(column, may_be_values)):
        if math.isnan(value):
            continue
        if column["cells"] == "date":
            moment = datetime(1970, 1, 1) + timedelta(seconds=round(86400 * value))
            texts[at] = f"{moment.isoformat()}Z".removesuffix("T00:00:00Z")
        else:
            texts[at] = str(int(value)) if value.is_integer() else f"{value:.15g}"
    return texts


def check_category(column, cell, same_number):
    """Refuses what pandas may have made of one of the column's categories."""
    advice = "Read the file with dtype=str and keep_default_na=False"
    if cell is not None and not isinstance(cell, str) and not text_of(cell):
        if lost := PANDAS_MISSING.intersection(column["categories"]):
            refuse(column, cell, f"which may have been {min(lost)!r}. {advice}")
    if is_number(cell) and len(same_number) > 1:
        refuse(column, cell, f"which may have been any of {same_number}. {advice}")


def find_slots(column, cells, match_case):
    slot_of, by_number = {}, {}
    for category, slot in zip(column["categories"], column["slots"]):
        for kind, key in category_keys(category, match_case):
            slot_of.setdefault((kind, key), slot)
            if kind == "number":
                by_number.setdefault(key, []).append(category)
    keys = [category_key(category, False) for category in column["categories"]]
    meanings = [ways for key in keys for ways in ANSWERS if key in ways]
    if not match_case and len(keys) == len(meanings) <= 2:
        for ways, slot in zip(meanings, column["slots"]):
            slot_of = {("answer", way): slot for way in ways} | slot_of

    def find(cell, text):
        check_category(column, cell, by_number.get(cell, []) if is_number(cell) else [])
        if text is None:
            return column["missingSlot"]
        keys = category_keys(text, match_case)
        # A spreadsheet takes the zeros from 007 and 1.10, and never adds any.
        if len(keys) > 3 and not column["isVersion1"]:
            keys = keys if f"{keys[3][1]:.15g}" == without_zero_fraction(text) else keys[:3]
        for key in [*keys, ("answer", category_key(text, False))]:
            if key in slot_of:
                return slot_of[key]
        if column["isVersion1"] and len(keys) == 3 and (read_number(text) or read_date(text, 1969)):
            refuse(column, cell, "which is not written as its categories are")
        return column["otherSlot"]

    return [find(cell, text) for cell, text in zip(cells, category_texts(column, cells))]`;
