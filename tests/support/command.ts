import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { afterAll } from "vitest";
import { distDir } from "../../tools/setup/paths.ts";

export const builtCommand = join(distDir, "cli/netling.js");

/** A new folder outside the checkout, removed when the test file is done. */
export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "netling-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export interface Outcome {
  status: number;
  stdout: string;
  stderr: string;
}

export async function outcomeOf(child: ChildProcess): Promise<Outcome> {
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout as Readable),
    text(child.stderr as Readable),
    once(child, "close"),
  ]);
  return { status, stdout, stderr };
}

/** Runs the built command in `cwd`. */
export function netlingIn(cwd: string): (...args: string[]) => Promise<Outcome> {
  return (...args) => outcomeOf(spawn(process.execPath, [builtCommand, ...args], { cwd }));
}

/** Starts a command's server on a free port. */
export async function startStudio(command = builtCommand) {
  const server = spawn(process.execPath, [command, "--port", "0"]);
  const [line] = await once(server.stdout, "data");
  return { url: new URL(String(line).replace(/^.*?http/, "http")), stop: () => void server.kill() };
}
