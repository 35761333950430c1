// Small PNGs, as sets of digits and thumbnails have by the ten thousand. A script decodes one in a
// tenth of the time that it takes to hand it to the browser or to sharp.
import { decode } from "fast-png";
import { pngMark, startsWith } from "../../bytes.ts";
import { node } from "../../host.ts";
import type { Picture } from "../../protocol.ts";
import { turn } from "../../turns.ts";
import { inMemory, type Opened } from "./decoder.ts";

const most = { bytes: 1 << 15, pixels: 96 * 96 };

/** A file is read only if it is named as a PNG, or each JPEG would be read twice. */
async function bytesIfSmall(content: Picture["content"], name: string) {
  if (content instanceof Uint8Array) return content.length <= most.bytes && content;
  if (!/\.png$/i.test(name)) return false;
  if (content instanceof Blob)
    return content.size <= most.bytes && new Uint8Array(await content.arrayBuffer());
  if (!node || typeof content !== "string") return false;
  const disk = node("fs");
  return disk.statSync(content).size <= most.bytes && disk.readFileSync(content);
}

/** Opaque, upright, not interlaced, and with a byte for grey or for each of three colours. */
function isPlain(png: Uint8Array): boolean {
  const view = new DataView(png.buffer, png.byteOffset, png.length);
  if (view.getUint32(16) * view.getUint32(20) > most.pixels) return false;
  for (let at = 8; at < png.length; at += 12 + view.getUint32(at))
    if (["tRNS", "eXIf", "acTL"].some((type) => startsWith(png, type, at + 4))) return false;
  return startsWith(png, "\x08\0\0\0\0", 24) || startsWith(png, "\x08\x02\0\0\0", 24);
}

/** Gives nothing for any other picture, or for a damaged one, which the platform then judges. */
export async function openSmallPng(
  content: Picture["content"],
  name: string,
): Promise<Opened | undefined> {
  try {
    const bytes = await bytesIfSmall(content, name);
    if (!(bytes && startsWith(bytes, pngMark) && isPlain(bytes))) return;
    const image = decode(bytes, { checkCrc: true });
    await turn(); // Nothing else here lets a call in, such as one that cancels.
    return { decode: async () => inMemory(image.data as Uint8Array, image, image.channels) };
  } catch {
    return;
  }
}
