// Results go to standard output; progress, notes and refusals go to standard error.
import { writeFileSync } from "node:fs";
import { Socket } from "node:net";
import { getSystemErrorMap } from "node:util";

/** The command cannot do what was asked. The message says why, and what to do. */
export class Refusal extends Error {}

/** Cells and column names come from anywhere, and must not be able to steer the terminal. */
function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "\uFFFD");
}

let statusShown = false;

function clearStatus(): void {
  if (statusShown) process.stderr.write("\r\x1b[K");
  statusShown = false;
}

/** Shows a line that the next output replaces. In a log it simply stays. */
export function showStatus(line: string): void {
  const { isTTY, columns } = process.stderr;
  clearStatus();
  process.stderr.write(isTTY ? line.slice(0, (columns || 80) - 1) : `${line}\n`);
  statusShown = isTTY;
}

export function say(text: string): void {
  clearStatus();
  process.stderr.write(`${printable(text)}\n`);
}

/** Says what failed. The command goes on with what it still can do, and then exits 1. */
export function fail(message: string): void {
  say(`netling: ${message}`);
  process.exitCode = 1;
}

/** "permission denied", for EACCES. */
export function reasonOf(error: NodeJS.ErrnoException): string {
  return getSystemErrorMap().get(error.errno ?? 0)?.[1] ?? error.message;
}

function outputFailed(error: NodeJS.ErrnoException): void {
  // A reader such as `head` may stop early, which is no fault.
  if (error.code !== "EPIPE") fail(`Cannot write all of the output: ${reasonOf(error)}.`);
}

/** Keeps a stream that fails from ending the command, whose work may still be saved. */
export function watchStreams(): void {
  process.stdout.on("error", outputFailed);
  process.stderr.on("error", () => {});
}

export function print(result: string | Uint8Array): void {
  clearStatus();
  const output = typeof result === "string" ? `${printable(result.trimEnd())}\n` : result;
  if (process.stdout instanceof Socket) {
    process.stdout.write(output); // A pipe or a terminal. Node stays up until it has taken all.
    return;
  }
  // Node's own stream for a file writes once, and does not notice that only a part fitted.
  try {
    writeFileSync(1, output);
  } catch (error) {
    outputFailed(error as NodeJS.ErrnoException);
  }
}

/** Prints part of a text, with nothing added. */
export function printPiece(text: string): void {
  print(new TextEncoder().encode(printable(text)));
}

export function printJson(value: unknown): void {
  print(new TextEncoder().encode(`${JSON.stringify(value, null, 2)}\n`));
}

/** Rows of cells as aligned text. */
export function aligned(rows: string[][]): string {
  const widths = rows.reduce<number[]>(
    (widest, row) => row.map((cell, i) => Math.max(widest[i] ?? 0, cell.length)),
    [],
  );
  const line = (row: string[]) => row.map((cell, i) => cell.padEnd(widths[i] ?? 0)).join("  ");
  return rows.map((row) => line(row).trimEnd()).join("\n");
}
