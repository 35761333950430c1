import { existsSync, readdirSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { formatBytes, plural } from "../engine/display/format.ts";
import { isSameFile, packageDir, refuse, writeAtomically } from "./files.ts";
import { Refusal, say } from "./terminal.ts";

/** The file by which a folder is known as a copy. */
const marker = "licenses/netling.txt";

/** What a page with the tags may ask for, as paths inside the package. */
function embedFiles(mnist: boolean): string[] {
  const inside = (folder: string) =>
    readdirSync(join(packageDir, folder)).map((name) => join(folder, name));
  return [
    ...inside(".").filter((path) => path.endsWith(".js") && path !== "service-worker.js"),
    ...["engine", "data", "licenses"].flatMap(inside),
  ].filter((path) => mnist || !path.startsWith("data/mnist-"));
}

export async function copy(folder: string, { mnist = false }: { mnist?: boolean }): Promise<void> {
  if (isSameFile(folder, packageDir)) throw new Refusal(`${folder} is the package itself.`);
  const files = embedFiles(mnist);
  // An earlier copy is brought up to date; anybody else's files are left alone.
  const isEarlierCopy = existsSync(join(folder, marker));
  const taken = files.find((path) => existsSync(join(folder, path)));
  if (taken && !isEarlierCopy) {
    throw new Refusal(
      `${join(folder, taken)} exists and is not Netling's. Copy into a new folder.`,
    );
  }

  let bytes = 0;
  // The marker comes first, so that an interrupted copy is known as one.
  for (const path of new Set([marker, ...files])) {
    const target = join(folder, path);
    const contents = await readFile(join(packageDir, path));
    await mkdir(dirname(target), { recursive: true }).catch(refuse(`make the folder ${folder}`));
    await writeAtomically(target, contents);
    bytes += contents.length;
  }
  say(`Wrote ${plural(files.length, "file")} (${formatBytes(bytes)}) to ${folder}`);
  say(`Pages load ${join(folder, "elements.js")} with <script type="module" src="…"></script>`);
}
