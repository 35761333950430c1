// What a browser's decoder and Node's have in common.
import type { PictureFrame, PictureRows, PictureSize } from "../../../../bindings/types/data.ts";
import type { Picture, Pixels } from "../../protocol.ts";

/** A picture the right way up. Colour profiles are ignored, as each decoder applies its own way. */
export interface Decoded extends PictureRows {
  close?(): void;
}

export interface Opened {
  /** As its header states it, if the format is known. */
  size?: PictureSize;
  decode(frame?: PictureFrame): Promise<Decoded>;
}

export interface Decoder {
  open(content: Exclude<Picture["content"], Pixels>): Promise<Opened>;
}

/** Pixels that are in memory whole. */
export function inMemory(data: Uint8Array, { width, height }: PictureSize, channels: number) {
  const line = width * channels;
  const rows = (first: number, count: number) =>
    data.subarray(first * line, (first + count) * line);
  return { width, height, channels, rows } satisfies Decoded;
}

export function ofPixels(image: Pixels): Opened {
  return { decode: async () => inMemory(image.data, image, 4) };
}
