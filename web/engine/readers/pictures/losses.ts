// Why some pictures could not be decoded, and what that does to the classes.
import { diskReason, node } from "../../host.ts";
import type { Picture } from "../../protocol.ts";
import { headBytes, pictureFormat } from "../formats/marks.ts";

/** A picture that was not read, with the core's refusal if it was past a limit. */
export interface Loss {
  picture: Picture;
  refusal?: Error;
}

/** These can be decoded here, so a file that fails is damaged. */
const supported = node ? /^(PNG|JPEG|GIF|WebP|AVIF|TIFF)$/ : /^(PNG|JPEG|GIF|WebP|BMP)$/;

async function headOf({ content }: Picture): Promise<Uint8Array> {
  if (content instanceof Uint8Array) return content;
  if (content instanceof Blob)
    return new Uint8Array(await content.slice(0, headBytes).arrayBuffer());
  if (typeof content !== "string" || !node) return new Uint8Array();
  const file = await node("fs").promises.open(content);
  return (await file.read({ buffer: new Uint8Array(headBytes) }).finally(() => file.close()))
    .buffer;
}

/** What follows "is" or "are". */
async function causeOf({ picture, refusal }: Loss): Promise<string> {
  if (refusal) return `too large. ${refusal.message}`;
  let head: Uint8Array;
  try {
    head = await headOf(picture);
  } catch (error) {
    return `not readable: ${node ? diskReason(error) : "moved or changed since being chosen"}.`;
  }
  const format = pictureFormat(head) ?? /\.(svg|p[bgpn]m)$/i.exec(picture.name)?.[1];
  if (!format || supported.test(format)) return "damaged.";
  const decoder = node ? "Netling under Node" : "this browser";
  return `in the ${format.toUpperCase()} format, which ${decoder} cannot decode. Convert to JPEG or PNG.`;
}

export async function lossesOf(read: Picture[], lost: Loss[]) {
  const byCause = new Map<string, { count: number; example: string }>();
  for (const loss of lost) {
    const cause = await causeOf(loss);
    const { count = 0, example = loss.picture.name || "a picture" } = byCause.get(cause) ?? {};
    byCause.set(cause, { count: count + 1, example });
  }
  const causes = Array.from(byCause, ([cause, { count, example }]) => {
    const which = count > 1 ? `${count} pictures, such as ${example}, are` : `${example} is`;
    return `${which} ${cause}`;
  });

  const kept = new Set(read.map(({ label }) => label));
  const labels = lost.map(({ picture }) => picture.label);
  const emptied = new Set(labels.filter((label) => label && !kept.has(label)));
  const names = Array.from(emptied, (label) => `"${label}"`).join(", ");
  if (names)
    causes.push(`That leaves no picture of the class${emptied.size > 1 ? "es" : ""} ${names}.`);
  return { causes, leavesTooFew: kept.size < (emptied.size > 0 ? 2 : 1) };
}
