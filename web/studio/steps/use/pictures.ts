import { isClutter } from "../../../engine/readers/formats/choice.ts";
import { hasPictureName } from "../../../engine/readers/formats/marks.ts";

const largestZip = 512 * 2 ** 20;

export function isPicture(file: File): boolean {
  return (file.type.startsWith("image/") || hasPictureName(file.name)) && !isClutter(file.name);
}

async function unpacked(zip: File): Promise<File[]> {
  const checkSize = (size: number) => {
    if (size > largestZip) throw new RangeError();
  };
  checkSize(zip.size);
  const { unzip } = await import("../../../engine/readers/zip.ts");
  const archive = new Uint8Array(await zip.arrayBuffer());
  const entries = await unzip(archive, checkSize, async (text) => ({ text, encoding: "utf-8" }));
  return entries.map(({ name, bytes }) => new File([bytes as BlobPart], name));
}

/** The pictures among some files, or in one zip. Scoring says why a zip cannot be read. */
export async function picturesIn(files: File[]): Promise<File[]> {
  const [first] = files;
  const isZip = files.length === 1 && first && /\.zip$/i.test(first.name);
  return (isZip ? await unpacked(first).catch(() => []) : files).filter(isPicture);
}
