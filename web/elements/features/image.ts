import type { EncodedRows } from "../../engine/index.ts";
import { asBytes, asInput, drawings } from "../pad/drawing.ts";
import { NothingToShow } from "../shared/mistakes.ts";
import { imageShape, isRun, type Source } from "../shared/source.ts";

export interface ShownImage {
  pixels: Uint8Array;
  /** Absent for the reader's drawing. */
  label?: string;
  input: EncodedRows;
}

/** The image to follow through a network: the reader's drawing, or else the data's at `index`. */
export async function imageFor(source: Source, index: number): Promise<ShownImage> {
  const { inputShape } = source.signature;
  if (!imageShape(inputShape)) {
    throw new NothingToShow("This view needs a network that reads images.");
  }
  const drawing = drawings.get(source);
  if (drawing) return { pixels: asBytes(drawing), input: asInput(drawing.slice(), source) };
  const data = isRun(source) ? (source.test ?? source.data) : undefined;
  if (data?.kind !== "images") throw new NothingToShow("Draw on the pad to see this.");
  const { pixels, labels } = await data.pictures([index % data.rows], inputShape);
  const image = Float32Array.from(pixels, (value) => value / 255);
  return { pixels, label: labels[0] ?? "", input: asInput(image, source) };
}
