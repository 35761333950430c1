export type Contents = Uint8Array | string;

/** Hands the user a file. */
export function saveAs(name: string, contents: Contents) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([contents as BlobPart]));
  link.download = name;
  link.click();
  // Browsers read the address after the click returns, and give no sign when they have.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** A name without its extension, in characters that every file system takes. */
export function stem(name: string): string {
  const words = name.replace(/\.[a-z]\w*(\.gz)?(?=$| \()/i, "").match(/[\p{L}\p{M}\p{N}_]+/gu);
  return words?.join("-").toLowerCase() ?? "model";
}
