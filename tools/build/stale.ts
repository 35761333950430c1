import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { buildDir, filesUnder, root } from "../setup/paths.ts";

function fingerprint(paths: string[]): string {
  const hash = createHash("sha256");
  for (const file of paths.flatMap((path) => filesUnder(resolve(root, path)))) {
    const { size, mtimeMs } = statSync(file);
    hash.update(`${file} ${size} ${mtimeMs}\n`);
  }
  return hash.digest("hex");
}

/** Does `work` unless `output` exists and no input has changed since. */
export async function whenStale(
  output: string,
  inputs: string[],
  work: () => Promise<unknown>,
): Promise<void> {
  const stamp = join(buildDir, "stamps", output.replaceAll("/", "-"));
  const now = fingerprint([...inputs, "package-lock.json", "tools/build"]);
  const current = existsSync(stamp) && readFileSync(stamp, "utf8") === now;
  if (current && existsSync(join(root, output))) return;
  rmSync(stamp, { force: true });
  await work();
  mkdirSync(dirname(stamp), { recursive: true });
  writeFileSync(stamp, now);
}
