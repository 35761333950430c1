// The Python for the columns that give a bag of indices. It cuts a text into terms as
// core/data/text does.

import type { Spellings } from "../../../../bindings/core.d.ts";

/** The inside of a regular expression's [ ], from ranges such as `3A-40`. */
function characterClass(ranges: string[]): string {
  return ranges
    .join(" ")
    .replace(/\w+/g, (code) => `\\U${code.padStart(8, "0")}`)
    .replaceAll(" ", "");
}

export const bagEncoders = ({ spaces, loneCharacters }: Spellings) =>
  `SPACES = r"${characterClass(spaces)}"
LONE = r"${characterClass(loneCharacters)}"


def terms_of(text):
    """A text's words, its pairs of words, and its runs of three to five characters."""
    text = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text[:100_000]).casefold())
    words = re.findall(f"[{LONE}]|[^{LONE}{SPACES}]+", text)
    stretches = [f" {each} " for each in re.findall(f"[^{SPACES}]+", re.sub("[1-9]", "0", text))]
    runs = [
        each[at : at + length]
        for each in stretches
        for length in (3, 4, 5)
        for at in range(len(each) - length + 1)
    ]
    return {"words": words, "pairs": map(" ".join, zip(words, words[1:])), "runs": runs}


def encode_text(column, cells):
    """Its length and whether it is missing, then the indices of its terms and their weights."""
    terms = [(kind, term) for kind in ("words", "pairs", "runs") for term in column[kind]]
    index_of = {term: index for index, term in enumerate(terms)}
    texts = [None if is_missing(text, column) else text for text in map(text_of, cells)]
    bags = []
    for text in texts:
        found = {(kind, term) for kind, each in terms_of(text or "").items() for term in each}
        bags.append(sorted(index_of[term] for term in found if term in index_of))
    longest = max([1, *map(len, bags)])
    indices = torch.tensor([bag + [-1] * (longest - len(bag)) for bag in bags])
    weights = F.normalize(torch.tensor([*column["weights"], 0.0])[indices], dim=1)
    inputs = [(torch.log1p((indices >= 0).sum(dim=1)) - column["center"]) / column["scale"]]
    if column["flagMissing"]:
        inputs.append(torch.tensor([text is None for text in texts]))
    return torch.stack(inputs, dim=1), indices.clamp(min=0), weights


def encode_embedded(column, cells, match_case):
    """Whether a category is unknown or missing, then its index, and 1 for a weight if it has one."""
    width = max(column["missingSlot"], column["otherSlot"]) + 1
    column = {**column, "slots": range(width, width + len(column["categories"]))}
    slots = torch.tensor(find_slots(column, cells, match_case))[:, None]
    return slots == torch.arange(width), (slots - width).clamp(min=0), (slots >= width).float()


def encode_bag(column, cells, match_case):
    if column["type"] == "text":
        return encode_text(column, cells)
    return encode_embedded(column, cells, match_case)`;
