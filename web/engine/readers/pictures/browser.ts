// Decodes with the browser's own codecs.
import { imageDimensionsFromData } from "image-dimensions";
import type { PictureFrame } from "../../../../bindings/types/data.ts";
import { pngMark, startsWith } from "../../bytes.ts";
import type { Bytes } from "../../protocol.ts";
import { type Decoded, type Decoder, inMemory } from "./decoder.ts";
import { withoutProfile } from "./profiles.ts";

/** A JPEG's size comes after its metadata, which may hold a preview and a depth map. */
const headerBytes = 1 << 20;

/**
 * Making a Blob takes three times as long as decoding a small picture. ImageDecoder needs none,
 * but only for a lossless format does it give the same pixels.
 */
async function decodePng(data: Uint8Array, colorSpaceConversion: ColorSpaceConversion) {
  const decoder = new ImageDecoder({ data, type: "image/png", colorSpaceConversion });
  try {
    const { image } = await decoder.decode();
    return await createImageBitmap(image).finally(() => image.close());
  } finally {
    decoder.close();
  }
}

function bitmapOf(bytes: Bytes, colorSpaceConversion: ColorSpaceConversion) {
  if (bytes instanceof Blob) return createImageBitmap(bytes, { colorSpaceConversion });
  return typeof ImageDecoder !== "undefined" && startsWith(bytes, pngMark)
    ? decodePng(bytes, colorSpaceConversion)
    : createImageBitmap(new Blob([bytes as BlobPart]), { colorSpaceConversion });
}

async function headOf(bytes: Bytes) {
  return bytes instanceof Blob
    ? new Uint8Array(await bytes.slice(0, headerBytes).arrayBuffer())
    : bytes.subarray(0, headerBytes);
}

function statedSize(head: Uint8Array) {
  try {
    return imageDimensionsFromData(head);
  } catch {
    return undefined; // The decoder judges whether it is damaged.
  }
}

export function browserDecoder(): Decoder {
  const context = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error("the browser gave no canvas to draw them on.");

  /** What `draw` puts on white, as red, green, blue and opacity. */
  const paint = (width: number, height: number, draw: () => void) => {
    const { canvas } = context;
    if (canvas.width !== width || canvas.height < height) Object.assign(canvas, { width, height });
    context.imageSmoothingQuality = "high";
    context.fillStyle = "white";
    context.fillRect(0, 0, width, height);
    draw();
    return new Uint8Array(context.getImageData(0, 0, width, height).data.buffer);
  };

  /** A canvas for all of a photo would take as much memory again, and Safari has none so large. */
  const inStrips = (bitmap: ImageBitmap): Decoded => {
    const { width, height } = bitmap;
    const rows = (first: number, count: number) =>
      paint(width, count, () => context.drawImage(bitmap, 0, -first));
    return { width, height, channels: 4, rows };
  };

  /** The models that stretch learnt from the browser's own scaling, so they go on getting that. */
  const stretched = (bitmap: ImageBitmap, { shape: [height = 0, width = 0] }: PictureFrame) => {
    const pixels = paint(width, height, () => context.drawImage(bitmap, 0, 0, width, height));
    return inMemory(pixels, { width, height }, 4);
  };

  return {
    async open(content) {
      if (typeof content === "string") throw new Error("Only Node reads paths.");
      const decoded = (bitmap: ImageBitmap, frame?: PictureFrame) =>
        frame?.fit === "stretch" ? stretched(bitmap, frame) : inStrips(bitmap);
      if (content instanceof ImageBitmap) {
        return { size: content, decode: async (frame) => decoded(content, frame) };
      }
      const head = await headOf(content);
      return {
        size: statedSize(head),
        async decode(frame) {
          const bitmap = await (frame?.fit === "stretch"
            ? bitmapOf(content, "default")
            : bitmapOf(await withoutProfile(content, head), "none"));
          return { ...decoded(bitmap, frame), close: () => bitmap.close() };
        },
      };
    },
  };
}
