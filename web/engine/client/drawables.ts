// Pictures that a page already has: elements, bitmaps and pixels.
import { messageOf, refusal } from "../errors.ts";
import type { Picture, PictureSet } from "../protocol.ts";
import type { Drawable } from "../types/data.ts";

export function isDrawable(source: unknown): source is Drawable {
  // By name, so that those of other frames count too.
  return (
    /^\[object (HTML(Image|Canvas|Video)Element|ImageBitmap|OffscreenCanvas)/.test(
      Object.prototype.toString.call(source),
    ) ||
    ((source as ImageData | null)?.data instanceof Uint8ClampedArray && "width" in Object(source))
  );
}

/** What it shows now, or for an `img` once it has loaded. */
async function snapshot(source: Drawable | Blob): Promise<Picture> {
  if (source instanceof Blob) return { name: (source as File).name ?? "", content: source };
  if ("data" in source) {
    const { width, height, data } = source;
    return { name: "", content: { width, height, data: new Uint8Array(data) } };
  }
  try {
    if ("complete" in source && !source.complete) await source.decode();
    const bitmap = await createImageBitmap(source, { colorSpaceConversion: "none" });
    // One that the page may not read fails here, where that can be explained.
    return { name: "", content: structuredClone(bitmap, { transfer: [bitmap] }) };
  } catch (error) {
    throw refusal(
      "bad-data",
      `Cannot read the picture (${messageOf(error)}).`,
      "It must have loaded, and one from another site needs CORS and the attribute crossorigin.",
    );
  }
}

export async function drawnOrigin(sources: (Drawable | Blob)[]): Promise<PictureSet> {
  return { kind: "pictures", pictures: await Promise.all(sources.map(snapshot)) };
}
