// Runs the built package in a process whose memory and processor time the system caps.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import type * as netling from "netling";
import { distDir } from "../../tools/setup/paths.ts";

/** It runs in the other process, so it can use nothing from around it. */
export type Attempt = (api: typeof netling) => Promise<unknown>;

export interface Caps {
  /** What the process may take beyond an idle engine, JavaScript's heap and buffers included. */
  megabytes: number;
  /** The most that the core's own memory may grow to. */
  coreMegabytes: number;
  seconds: number;
}

const start = `
  import * as api from ${JSON.stringify(pathToFileURL(join(distDir, "netling.js")).href)};
  api.configureEngine({ threads: 1 });
  await api.loadData(new Blob(["a,b\\n1,2"]));`;

async function runNode(cwd: string, limits: string, flags: string[], script: string) {
  const node = [process.execPath, ...flags, "--input-type=module", "--eval", start + script];
  const args = ["-c", `${limits} && exec "$@"`, "sh", ...node];
  return (await promisify(execFile)("sh", args, { cwd })).stdout;
}

let idle: Promise<string> | undefined;

/** What Linux counts against `ulimit -d` for an idle engine. It differs between machines. */
async function idleKilobytes(cwd: string): Promise<number> {
  const status = `console.log(process.getBuiltinModule("fs").readFileSync("/proc/self/status", "utf8"))`;
  idle ??= runNode(cwd, "true", [], status);
  return Number((await idle).match(/VmData:\s*(\d+)/)?.[1]);
}

/** Makes the attempts in turn, in `cwd`, and gives `code: message` or `accepted` for each. */
export async function underCaps(cwd: string, caps: Caps, attempts: Attempt[]): Promise<string[]> {
  const kilobytes = (await idleKilobytes(cwd)) + 1024 * caps.megabytes;
  const printed = await runNode(
    cwd,
    `ulimit -c 0 && ulimit -d ${kilobytes} && ulimit -t ${caps.seconds}`,
    [`--wasm-max-mem-pages=${16 * caps.coreMegabytes}`],
    `const outcomes = [];
    for (const attempt of [${attempts.join(",")}]) {
      outcomes.push(await attempt(api).then(() => "accepted", (e) => e.code + ": " + e.message));
    }
    console.log(JSON.stringify(outcomes));`,
  );
  return JSON.parse(printed);
}
