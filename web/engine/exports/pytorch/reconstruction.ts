// The Python that gives an autoencoder's answers.
import type { Encoder } from "../stored.ts";

const cellsOf = `def cells_of(inputs, columns):
    """What one row of a network's inputs or outputs stands for, by column."""
    cells = {}
    for column, own in zip(columns, inputs.split([width_of(each) for each in columns])):
        if column["type"] != "category":
            cells[column["name"]] = column["center"] + column["scale"] * own[0].item()
            continue
        # The category without an input of its own, at slot -1, has what the others leave of 1.
        shares, slots = dict(enumerate(own.tolist())), column["slots"]
        if -1 in slots:
            shares[-1] = 1 - own.sum().item()
        slot = max(shares, key=shares.get, default=None)
        cells[column["name"]] = column["categories"][slots.index(slot)] if slot in slots else None
    return cells


def width_of(column):
    if column["type"] == "category":
        return max(*column["slots"], column["otherSlot"], column["missingSlot"]) + 1
    return 1 + 2 * len(column["periods"]) + column["flagMissing"]`;

const ofTable = `columns = encoder["columns"]
    # Wild numbers are compared as they are, or the oddest rows would look ordinary.
    unclipped = [{key: each[key] for key in each.keys() - {"low", "high"}} for each in columns]
    squares = (outputs.double() - encode(rows, {**encoder, "columns": unclipped})) ** 2
    parts = squares.split([width_of(each) for each in columns], dim=1)
    oddest = torch.stack([part.sum(dim=1) for part in parts]).argmax(dim=0)
    return [
        {
            "error": squares[at].mean().sqrt().item(),
            "code": codes[at].tolist(),
            "reconstruction": cells_of(outputs[at], columns),
            "oddest": columns[oddest[at]]["name"],
        }
        for at in range(len(outputs))
    ]`;

const ofArrays = `squares = (outputs - x.movedim(1, -1).flatten(1)) ** 2
    return [
        {
            "error": squares[at].mean().sqrt().item(),
            "code": codes[at].tolist(),
            "reconstruction": outputs[at].tolist(),
        }
        for at in range(len(outputs))
    ]`;

/** The function `predict`, after any that it needs. */
export function predictReconstructions({ columns }: Encoder): string[] {
  const predict = `@torch.no_grad()
def predict(network, metadata, rows):
    """Each row's error, code and reconstruction, as Netling gives them."""
    encoder = metadata["encoder"]
    x = encode(rows, encoder)
    codes = network.to_code(x)
    outputs = network.from_code(codes)
    ${columns.length > 0 ? ofTable : ofArrays}`;
  return columns.length > 0 ? [cellsOf, predict] : [predict];
}
