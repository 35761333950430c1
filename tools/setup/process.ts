import { spawn } from "node:child_process";
import { availableParallelism, constants, setPriority } from "node:os";
import { basename } from "node:path";
import { root } from "./paths.ts";

/** A failure whose message says all there is to say, so it is shown without a stack. */
export class Failure extends Error {}

export interface RunOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** Where the program's output goes. Standard output is kept for results, not for progress. */
  output?: "stderr" | "inherit" | "capture";
  /** Leaves it, and what it starts, only the processor time that nothing else wants. */
  yielding?: boolean;
}

/** Runs a program without a shell. Resolves to its standard output when that is captured. */
export function run(program: string, args: string[], options: RunOptions = {}): Promise<string> {
  const { cwd = root, env, output = "stderr" } = options;
  const stream = ({ stderr: 2, inherit: "inherit", capture: "pipe" } as const)[output];
  const child = spawn(program, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: ["ignore", stream, stream],
  });
  if (options.yielding && child.pid) setPriority(child.pid, constants.priority.PRIORITY_LOW);
  const stdout: Buffer[] = [];
  const stderr: Buffer[] = [];
  child.stdout?.on("data", (chunk) => stdout.push(chunk));
  child.stderr?.on("data", (chunk) => stderr.push(chunk));
  return new Promise((resolve, reject) => {
    child.on("error", (error) => reject(new Failure(`Cannot run ${program}: ${error.message}`)));
    child.on("close", (status, signal) => {
      if (status === 0) return resolve(Buffer.concat(stdout).toString());
      const said = Buffer.concat([...stdout, ...stderr]);
      reject(new Failure(`${said}${basename(program)} failed (${signal ?? `status ${status}`}).`));
    });
  });
}

/** Says what starts, and how long it took. */
export async function step<T>(title: string, work: () => Promise<T>): Promise<T> {
  console.error(`▸ ${title}`);
  const start = performance.now();
  const result = await work();
  const seconds = (performance.now() - start) / 1000;
  if (seconds >= 2) console.error(`  ${title}: ${seconds.toFixed(0)} s`);
  return result;
}

/** Does `work` on every item, one per core at a time, and then reports every failure. */
export async function forEachInParallel<T>(
  items: readonly T[],
  work: (item: T) => Promise<unknown>,
): Promise<void> {
  const queue = items.values();
  const failures: string[] = [];
  const worker = async () => {
    for (const item of queue) await work(item).catch((error) => failures.push(error.message));
  };
  await Promise.all(Array.from({ length: availableParallelism() }, worker));
  if (failures.length > 0) throw new Failure(failures.join("\n"));
}
