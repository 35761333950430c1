import { randomUUID } from "node:crypto";
import {
  constants,
  existsSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { access, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { fail, Refusal, reasonOf } from "./terminal.ts";

/** The built package: the command runs as cli/netling.js inside it. */
export const packageDir = dirname(dirname(fileURLToPath(import.meta.url)));

/** A handler that turns a system error into "Cannot write x: permission denied." */
export function refuse(action: string): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    throw new Refusal(`Cannot ${action}: ${reasonOf(error)}.`);
  };
}

function statOf(path: string | undefined) {
  return path !== undefined && existsSync(path) ? statSync(path) : undefined;
}

export function isSameFile(a: string, b: string | undefined): boolean {
  const [first, second] = [statOf(a), statOf(b)];
  return first !== undefined && first.dev === second?.dev && first.ino === second.ino;
}

/** Refuses, before any work is done, an output that cannot be written or that is an input. */
export async function checkOutput(path: string, inputs: (string | undefined)[]): Promise<void> {
  if (inputs.some((input) => isSameFile(path, input))) {
    throw new Refusal(`${path} is also an input, and would be lost. Write to another file.`);
  }
  if (path === "" || path.endsWith("/") || statOf(path)?.isDirectory()) {
    throw new Refusal(`Cannot write "${path}": give the name of a file, not of a folder.`);
  }
  const writable = statOf(path) ? path : `${dirname(path)}/`;
  await access(writable, constants.W_OK).catch(refuse(`write ${path}`));
}

/** Refuses two options, given by their names, that would write one file. */
export function checkDistinct(outputs: Record<string, string | undefined>): void {
  const earlier = new Map<string, string>();
  for (const [option, path] of Object.entries(outputs)) {
    if (path === undefined) continue;
    const other = earlier.get(resolve(path));
    if (other)
      throw new Refusal(`--${other} and --${option} name the same file. Give each its own.`);
    earlier.set(resolve(path), option);
  }
}

/** Leaves the old file or the whole new one, whenever the program or the machine stops. */
export async function writeAtomically(path: string, contents: Uint8Array | string): Promise<void> {
  const existing = statOf(path);
  // A pipe or a device takes the bytes, and must not be replaced.
  if (existing && !existing.isFile())
    return writeFile(path, contents).catch(refuse(`write ${path}`));

  const target = existing ? realpathSync(path) : path;
  const temporary = join(dirname(target), `.netling-${randomUUID()}.tmp`);
  // All in one turn, so that Ctrl-C cannot leave the temporary file behind.
  try {
    writeFileSync(temporary, contents, { flush: true, mode: existing?.mode });
    renameSync(temporary, target);
  } catch (error) {
    if (existsSync(temporary)) rmSync(temporary);
    refuse(`write ${path}`)(error as NodeJS.ErrnoException);
  }
}

/**
 * Writes what took training to make. Where that fails, it says so and tries the system's folder for
 * temporary files. Gives the path that took the bytes, if one did.
 */
export async function writeOrRescue(path: string, bytes: Uint8Array): Promise<string | undefined> {
  const spare = join(tmpdir(), `netling-${randomUUID().slice(0, 8)}-${basename(path)}`);
  for (const place of [path, spare]) {
    try {
      await writeAtomically(place, bytes);
      return place;
    } catch (error) {
      fail((error as Error).message);
    }
  }
  return undefined;
}
