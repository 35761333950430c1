// The Python that encodes rows for a model that answers a class or a number for each sequence.

import { characterColumn, type Encoder } from "../stored.ts";

const encodeCharacters = `def encode(rows, encoder):
    """Takes a list of texts, or of dicts by column name such as csv.DictReader gives."""
    [column] = encoder["columns"]
    index_of = {chr(point): index for index, point in enumerate(column["codePoints"], 2)}
    texts = []
    for row in rows:
        cell = row[column["name"]] if hasattr(row, "keys") else row
        is_blank = cell is None or (isinstance(cell, float) and cell != cell)
        text = "" if is_blank else str(cell).strip(" \\t\\r\\n\\u00a0\\u202f\\ufeff")
        # 1 stands for an unknown character, and 0 for a text without any.
        texts.append(torch.tensor([index_of.get(each, 1) for each in text[: column["maxLength"]]] or [0]))
    x = nn.utils.rnn.pad_sequence(texts, batch_first=True)`;

const encodeSteps = `def encode(rows, encoder):
    """Takes rows of [steps, features] as in training. They may differ in length, or end in NaN."""
    most, features = encoder["shape"]
    centers, scales = (torch.tensor(encoder["steps"][key], dtype=torch.float64) for key in ("centers", "scales"))
    sequences = []
    for row in rows:
        steps = torch.as_tensor(row).float().reshape(-1, features)
        steps = steps[: (~steps.isnan()).any(dim=1).sum()]
        if not 1 <= len(steps) <= most or not steps.isfinite().all():
            raise ValueError(f"Each row must have 1 to {most} steps, with NaN only after the last.")
        sequences.append(((steps - centers) / scales).float())
    x = nn.utils.rnn.pad_sequence(sequences, batch_first=True)`;

/** The function `encode`, if the model reads such sequences. */
export function encodeSequences(encoder: Encoder, takesLengths: boolean): string | undefined {
  if (!encoder.steps && !characterColumn(encoder)) return undefined;
  const [start, rows] = encoder.steps ? [encodeSteps, "sequences"] : [encodeCharacters, "texts"];
  return `${start}\n    return x${takesLengths ? `, torch.tensor([len(each) for each in ${rows}])` : ""}`;
}
