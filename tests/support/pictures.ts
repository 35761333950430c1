// Made-up photos, in any format that sharp writes.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import sharp from "sharp";

export interface Scene {
  /** Decides the background. */
  seed: number;
  /** The colour of the thing in the middle, which is what classes differ in. */
  colour?: string;
  width?: number;
  height?: number;
  /** Moves the camera, by this share of the picture. */
  shift?: number;
}

/** A disc in front of grey blocks. */
export function scene({ seed, colour = "red", width = 320, height = 240, shift = 0 }: Scene) {
  let state = seed * 7919 + 1;
  const random = (most: number) => {
    state = (state * 48271) % 2147483647;
    return Math.floor((state / 2147483647) * most);
  };
  const blocks = Array.from({ length: 60 }, () => {
    const grey = random(256);
    return `<rect x="${random(width) - width / 8}" y="${random(height) - height / 8}" width="${width / 4}" height="${height / 4}" fill="rgb(${grey},${grey},${grey})"/>`;
  });
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">
    <rect width="100%" height="100%" fill="grey"/>
    <g transform="translate(${shift * width})">${blocks.join("")}
    <circle cx="50%" cy="50%" r="${Math.min(width, height) / 5}" fill="${colour}"/></g></svg>`;
  return sharp(Buffer.from(svg)).removeAlpha();
}

/** JPEG files by their paths: `count` of the class red, and as many of blue. */
export async function discs(count: number, firstSeed = 0): Promise<Record<string, Buffer>> {
  const files = ["red", "blue"].flatMap((colour, kind) =>
    Array.from({ length: count }, async (_, at) => {
      const size = at % 2 ? { width: 240, height: 320 } : {};
      const image = scene({ seed: firstSeed + 2 * at + kind, colour, ...size });
      return [`${colour}/${at}.jpg`, await image.jpeg().toBuffer()] as const;
    }),
  );
  return Object.fromEntries(await Promise.all(files));
}

export function writeFiles(folder: string, files: Record<string, Uint8Array | string>): void {
  for (const [name, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), bytes);
  }
}

/** The start of what an iPhone saves. */
export const heic = Buffer.from("\0\0\0\x18ftypheic\0\0\0\0mif1heic", "latin1");

/** A JPEG whose header claims this size. */
export async function jpegStating(width: number, height: number): Promise<Buffer> {
  const file = await scene({ seed: 0, width: 16, height: 16 }).jpeg().toBuffer();
  const frame = file.indexOf(Uint8Array.of(0xff, 0xc0));
  file.writeUInt16BE(height, frame + 5);
  file.writeUInt16BE(width, frame + 7);
  return file;
}
