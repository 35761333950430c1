import type { Rows } from "./protocol.ts";

/** Frees the bitmaps of rows that were made for one call. A camera makes many a second. */
export function closeBitmaps(rows: Rows): void {
  if (typeof rows === "number" || rows.kind !== "pictures") return;
  for (const { content } of rows.pictures) (content as Partial<ImageBitmap>).close?.();
}
