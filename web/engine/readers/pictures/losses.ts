// Why some pictures could not be decoded, and what that does to the classes.
import type { Picture } from "../../protocol.ts";
import { headBytes, pictureFormat } from "../formats/marks.ts";

/** Every browser decodes these, so a file that fails is damaged. */
const everywhere = /^(PNG|JPEG|GIF|WebP|BMP)$/;

/** The format that this browser lacks, or none for a damaged file. */
async function lackingFormat({ name, bytes }: Picture): Promise<string | undefined> {
  const head = await new Blob([bytes.slice(0, headBytes) as BlobPart])
    .arrayBuffer()
    .catch(() => new ArrayBuffer(0));
  const format = pictureFormat(new Uint8Array(head)) ?? /\.(svg|p[bgpn]m)$/i.exec(name)?.[1];
  return format && !everywhere.test(format) ? format.toUpperCase() : undefined;
}

export async function lossesOf(read: Picture[], broken: Picture[]) {
  const byFormat = new Map<string | undefined, { count: number; example: string }>();
  for (const picture of broken) {
    const format = await lackingFormat(picture);
    const { count = 0, example = picture.name } = byFormat.get(format) ?? {};
    byFormat.set(format, { count: count + 1, example });
  }
  const causes = Array.from(byFormat, ([format, { count, example }]) => {
    const which = count > 1 ? `${count} pictures, such as ${example}, are` : `${example} is`;
    return format
      ? `${which} in the ${format} format, which this browser cannot decode. Convert to JPEG or PNG.`
      : `${which} damaged.`;
  });

  const kept = new Set(read.map(({ label }) => label));
  const emptied = new Set(broken.flatMap(({ label }) => (label && !kept.has(label) ? label : [])));
  const names = Array.from(emptied, (label) => `"${label}"`).join(", ");
  if (names)
    causes.push(`That leaves no picture of the class${emptied.size > 1 ? "es" : ""} ${names}.`);
  return { causes, leavesTooFew: kept.size < (emptied.size > 0 ? 2 : 1) };
}
