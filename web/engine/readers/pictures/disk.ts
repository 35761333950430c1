// The files of a folder on disk, under Node.
import { NetlingError } from "../../errors.ts";
import { diskReason, node } from "../../host.ts";
import type { NamedBytes } from "../../protocol.ts";
import { isClutter } from "../formats/choice.ts";
import { hasPictureName } from "../formats/marks.ts";

/**
 * Every file under a folder, named from the folder on, as a browser names them. Nothing is read
 * yet. Links are followed, except to a folder that they lie in.
 */
export async function listFolder(top: string): Promise<NamedBytes[]> {
  if (!node) return [];
  const { promises: disk, openAsBlob } = node("fs");
  const { basename, join } = node("path");
  const files: NamedBytes[] = [];

  async function list(folder: string, prefix: string, above: string[]): Promise<void> {
    const real = await disk.realpath(folder);
    if (above.includes(real)) return;
    const entries = await disk.readdir(folder, { withFileTypes: true });
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const [path, name] = [join(folder, entry.name), `${prefix}/${entry.name}`];
      if (isClutter(entry.name)) continue;
      const kind = entry.isSymbolicLink() ? await disk.stat(path).catch(() => {}) : entry;
      if (kind?.isDirectory()) await list(path, name, [...above, real]);
      else if (kind?.isFile()) {
        const bytes = hasPictureName(name) ? new Uint8Array() : await openAsBlob(path);
        files.push({ name, bytes, path });
      }
    }
  }

  // A hidden folder that was asked for is no clutter.
  await list(top, basename(top).replace(/^\.+/, ""), []).catch((error) => {
    throw new NetlingError("unreadable-file", `${diskReason(error)} (${error.path ?? top}).`);
  });
  return files;
}
