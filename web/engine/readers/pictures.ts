// Decodes pictures with the browser's own codecs, and brings them to one size.
import { pngMark, startsWith } from "../bytes.ts";
import type { NamedBytes, Picture } from "../protocol.ts";
import { lossesOf } from "./pictures/losses.ts";

export { sortPictures } from "./pictures/folders.ts";

/** Pictures of one size keep it up to `largestKept` a side; others become `usualSide` square. */
const largestKept = 64;
const usualSide = 32;
const decodedAtOnce = 8;

/** In the order that a file manager shows: `2.png` before `10.png`. */
export function byName(files: NamedBytes[]): NamedBytes[] {
  const { compare } = new Intl.Collator("en", { numeric: true });
  return files.toSorted((a, b) => compare(a.name, b.name));
}

interface Options {
  /** `[height, width, channels]`, when a model or the training pictures have fixed it. */
  shape?: number[];
  predicting?: boolean;
  onProgress(share: number): void;
  /** Sees the number of bytes before they are taken, and may throw. */
  checkPixels(size: number): void;
}

/**
 * Making a Blob takes three times as long as decoding a small picture. ImageDecoder needs none,
 * but only for a lossless format does it give the same pixels.
 */
async function decodePng(data: Uint8Array): Promise<ImageBitmap> {
  const decoder = new ImageDecoder({ data, type: "image/png" });
  try {
    const { image } = await decoder.decode();
    return await createImageBitmap(image).finally(() => image.close());
  } finally {
    decoder.close();
  }
}

function decode({ bytes }: NamedBytes): Promise<ImageBitmap | undefined> {
  const decoding =
    bytes instanceof Blob
      ? createImageBitmap(bytes)
      : typeof ImageDecoder !== "undefined" && startsWith(bytes, pngMark)
        ? decodePng(bytes)
        : createImageBitmap(new Blob([bytes as BlobPart]));
  return decoding.catch(() => undefined);
}

/** Judges the size from a spread of the pictures, so that each is decoded only about once. */
async function chooseSize(files: NamedBytes[]): Promise<number[]> {
  const stride = Math.ceil(files.length / 16);
  const sizes: number[][] = [];
  for (const file of files.filter((_, index) => index % stride === 0)) {
    const bitmap = await decode(file);
    if (bitmap) sizes.push([bitmap.height, bitmap.width]);
    bitmap?.close();
  }
  const [first] = sizes;
  const kept =
    first && Math.max(...first) <= largestKept && sizes.every((size) => `${size}` === `${first}`);
  return kept ? first : [usualSide, usualSide];
}

/** A function that stretches a picture to this size, and writes it as [row][column][red, green, blue]. */
function painter(width: number, height: number) {
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error("the browser gave no canvas to draw them on.");
  context.imageSmoothingQuality = "high";
  context.fillStyle = "white"; // What transparent parts become.
  return (bitmap: ImageBitmap, rgb: Uint8Array) => {
    context.fillRect(0, 0, width, height);
    context.drawImage(bitmap, 0, 0, width, height);
    const rgba = context.getImageData(0, 0, width, height).data;
    for (let i = 0, out = 0; i < rgba.length; i++) if (i % 4 !== 3) rgb[out++] = rgba[i] ?? 0;
  };
}

function isGrey(rgb: Uint8Array): boolean {
  for (let i = 0; i < rgb.length; i += 3) {
    if (rgb[i] !== rgb[i + 1] || rgb[i] !== rgb[i + 2]) return false;
  }
  return true;
}

/** Luma by ITU-R BT.601, as Pillow and torchvision have it. */
function toGrey(rgb: Uint8Array): Uint8Array {
  const grey = new Uint8Array(rgb.length / 3);
  for (let i = 0; i < grey.length; i++) {
    const red = rgb[3 * i] ?? 0;
    const green = rgb[3 * i + 1] ?? 0;
    const blue = rgb[3 * i + 2] ?? 0;
    grey[i] = Math.round(0.299 * red + 0.587 * green + 0.114 * blue);
  }
  return grey;
}

export async function decodePictures(files: Picture[], options: Options) {
  if (options.shape && options.shape.length !== 3) throw new Error("this model reads no images.");
  const [height = 0, width = 0, channels] = options.shape ?? (await chooseSize(files));
  const size = height * width * 3;
  options.checkPixels(files.length * size);

  const rgb = new Uint8Array(files.length * size);
  const paint = painter(width, height);
  const decoded = new Set<number>();
  let resized = 0;
  let done = 0;
  // Each bitmap is closed as soon as it comes, since a photograph's takes tens of megabytes.
  const queue = files.entries();
  async function decodeSome() {
    for (const [index, file] of queue) {
      const bitmap = await decode(file);
      options.onProgress(++done / files.length);
      if (!bitmap) continue;
      if (bitmap.width !== width || bitmap.height !== height) resized++;
      paint(bitmap, rgb.subarray(index * size));
      bitmap.close();
      decoded.add(index);
    }
  }
  await Promise.all(Array.from({ length: decodedAtOnce }, decodeSome));

  const read: Picture[] = [];
  const broken: Picture[] = [];
  for (const [index, file] of files.entries()) {
    rgb.copyWithin(read.length * size, index * size, (index + 1) * size);
    (decoded.has(index) ? read : broken).push(file);
  }
  const losses = await lossesOf(read, broken);
  // Leaving one out would shift the predictions of those after it.
  if (losses.leavesTooFew || (options.predicting && broken.length > 0)) {
    throw new Error(losses.causes.join(" "));
  }

  const colour = rgb.subarray(0, read.length * size);
  const grey = channels === undefined ? isGrey(colour) : channels === 1;
  const notes = [
    resized > 0 && `Resized ${resized} picture(s) to ${width} × ${height} pixels.`,
    broken.length > 0 && `Left out what could not be decoded: ${losses.causes.join(" ")}`,
  ];
  return {
    pixels: grey ? toGrey(colour) : colour,
    shape: [height, width, grey ? 1 : 3],
    names: {
      labels: read.some(({ label }) => label) ? read.map(({ label = "" }) => label) : [],
      files: read.map(({ name }) => name),
    },
    notes: notes.filter((note) => note !== false),
  };
}
