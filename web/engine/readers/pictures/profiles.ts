// Safari applies a colour profile even when told not to, so files reach a decoder without theirs.
import { pngMark, startsWith } from "../../bytes.ts";
import type { Bytes } from "../../protocol.ts";

/** A format whose file is a row of parts, each of which states its length. */
interface Layout {
  mark: string;
  firstPart: number;
  /** What is known of the part at `at`. Nothing once the pixels begin. */
  part(head: Uint8Array, view: DataView, at: number): { size: number; isProfile: boolean } | false;
}

const layouts: Layout[] = [
  {
    mark: "\xff\xd8",
    firstPart: 2,
    part: (head, view, at) =>
      head[at] === 0xff &&
      head[at + 1] !== 0xda && {
        size: 2 + view.getUint16(at + 2),
        isProfile: startsWith(head, "\xff\xe2??ICC_PROFILE", at),
      },
  },
  {
    mark: pngMark,
    firstPart: 8,
    part: (head, view, at) =>
      !startsWith(head, "IDAT", at + 4) && {
        size: 12 + view.getUint32(at),
        isProfile: ["iCCP", "cICP", "cHRM", "gAMA"].some((type) => startsWith(head, type, at + 4)),
      },
  },
];

/** The stretches of a JPEG or PNG file that describe its colours, as `[start, end]`. */
function profileParts(head: Uint8Array): [number, number][] {
  const layout = layouts.find(({ mark }) => startsWith(head, mark));
  const view = new DataView(head.buffer, head.byteOffset, head.length);
  const found: [number, number][] = [];
  for (let at = layout?.firstPart ?? 0; at + 8 <= head.length; ) {
    const part = layout?.part(head, view, at);
    if (!part) break;
    if (part.isProfile) found.push([at, at + part.size]);
    at += part.size;
  }
  return found;
}

/** `head` is the start of `file`. */
export async function withoutProfile(file: Bytes, head: Uint8Array): Promise<Bytes> {
  const edges = [0, ...profileParts(head).flat()];
  if (edges.length === 1) return file;
  const kept = edges.flatMap((start, at) => (at % 2 ? [] : [file.slice(start, edges[at + 1])]));
  // Firefox cannot decode a Blob that is made of slices.
  return new Uint8Array(await new Blob(kept as BlobPart[]).arrayBuffer());
}
