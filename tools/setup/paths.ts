import { existsSync, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const buildDir = join(root, "build");
export const distDir = join(root, "dist");

/** Where the toolchain lives. Every checkout of one user shares it. */
export const cacheDir = resolve(
  process.env.NETLING_CACHE ||
    join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "netling"),
);

/** Every file at or below `path`, sorted, with `node_modules` left out. */
export function filesUnder(path: string): string[] {
  if (!existsSync(path)) return [];
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .filter((name) => name !== "node_modules")
    .sort()
    .flatMap((name) => filesUnder(join(path, name)));
}

/** The project's files in `folders` whose names match, as paths from its root. */
export function sourceFiles(folders: string[], pattern: RegExp): string[] {
  return folders
    .flatMap((folder) => filesUnder(join(root, folder)))
    .map((path) => relative(root, path))
    .filter((path) => pattern.test(path));
}

/** The first of these programs that is on the PATH. */
export function findProgram(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** A program that one of the locked npm packages installs. */
export function packageProgram(name: string): string {
  return join(root, "node_modules", ".bin", name);
}
