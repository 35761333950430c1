// A model reads any number of pictures, by taking them in parts.
import type { PictureFrame } from "../../../../bindings/types/data.ts";
import { concatenate } from "../../bytes.ts";
import type { PictureSet } from "../../protocol.ts";

/** 2,000 photos of the size that a base reads. */
const bytesInPart = 300e6;

export function partsOf({ pictures }: PictureSet, frame?: PictureFrame): PictureSet[] {
  const each = frame?.shape.reduce((size, side) => size * side) ?? 1;
  const most = Math.ceil(bytesInPart / each);
  return Array.from({ length: Math.ceil(pictures.length / most) }, (_, part) => ({
    kind: "pictures",
    pictures: pictures.slice(part * most, (part + 1) * most),
  }));
}

function joinField(key: string, fields: unknown[]): unknown {
  const [first] = fields;
  if (key === "notes") return [...new Set(fields.flat())];
  if (key === "files") return fields.flat();
  if (!ArrayBuffer.isView(first)) return first;
  const parts = (fields as ArrayBufferView[]).map((view, part) => {
    const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
    return key === "csv" && part > 0 ? bytes.subarray(bytes.indexOf(0x0a) + 1) : bytes;
  });
  return Reflect.construct(first.constructor, [concatenate(parts).buffer]);
}

/**
 * Joins the predictions, or the scored files, of the parts. Typed arrays and `files` have an entry
 * for each row, and a `csv` starts with its header. All else is the same in every part.
 */
export function joinParts<Answer extends object>(parts: Answer[]): Answer {
  const fields = Object.keys(parts[0] ?? {}).map((key) => [
    key,
    joinField(
      key,
      parts.map((part) => Reflect.get(part, key)),
    ),
  ]);
  return Object.fromEntries(fields);
}
