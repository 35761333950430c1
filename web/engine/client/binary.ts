// Which binary to run, and why.
import { binaryFiles } from "../assets.ts";
import { NetlingError } from "../errors.ts";
import { node } from "../host.ts";
import type { BinaryFiles } from "../protocol.ts";
import type { EngineOptions } from "../types/run.ts";

export interface Binary {
  simd: "plain" | "relaxed";
  /** More than 1 only in a threaded binary. */
  threads: number;
  reason: string;
}

/** Past this, a step's threads spend more time waiting for one another than they save. */
const usefulThreads = 8;

export function cores(): number {
  return node?.("os").availableParallelism() ?? navigator.hardwareConcurrency ?? 1;
}

/** Whether a function that applies one instruction to three zero vectors is valid here. */
function supports(instruction: number[]): boolean {
  const zero = [0x41, 0, 0xfd, 0x11]; // i32.const 0, i32x4.splat
  const body = [0, ...zero, ...zero, ...zero, ...instruction, 0x0b];
  const header = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
  const oneVectorFunction = [1, 5, 1, 0x60, 0, 1, 0x7b, 3, 2, 1, 0];
  const code = [10, body.length + 2, 1, body.length, ...body];
  return WebAssembly.validate(new Uint8Array([...header, ...oneVectorFunction, ...code]));
}
const bitSelect = [0xfd, 0x52];
const relaxedMultiplyAdd = [0xfd, 0x85, 0x02];

/** Why threads cannot be used, or nothing when they can. */
function obstacleToThreads(options: EngineOptions): string | undefined {
  if (options.threads === 1) return "one was asked for";
  if ((options.threads ?? cores()) < 2) return "there is one core";
  if (!node && !globalThis.crossOriginIsolated) return "the page lacks the isolation headers";
  // WebKitGTK calls itself isolated, and still has no shared memory.
  if (typeof SharedArrayBuffer === "undefined") return "the browser has no shared memory";
  return undefined;
}

/** The best binary for this browser. */
export function chooseBinary(
  options: EngineOptions,
  noThreads = obstacleToThreads(options),
): Binary {
  if (typeof WebAssembly === "undefined" || !supports(bitSelect)) {
    throw new NetlingError(
      "unsupported",
      "Netling needs WebAssembly with SIMD: Chrome 111, Firefox 115, Safari 16.4 or newer.",
    );
  }
  const noRelaxed =
    options.simd === "plain"
      ? "it was asked for"
      : !supports(relaxedMultiplyAdd) &&
        `${node ? "this Node" : "the browser"} has no relaxed SIMD`;
  const threads = noThreads ? 1 : (options.threads ?? Math.min(cores(), usefulThreads));
  const simdReason = noRelaxed ? `Plain SIMD, as ${noRelaxed}` : "Relaxed SIMD";
  const threadReason = noThreads ? `one thread, as ${noThreads}` : "threads";
  return {
    simd: noRelaxed ? "plain" : "relaxed",
    threads,
    reason: `${simdReason}; ${threadReason}.`,
  };
}

/** The binary for when the threaded one has failed, with this message. */
export function withoutThreads(options: EngineOptions, failure: string): Binary {
  return chooseBinary(options, `the threaded binary failed: ${failure}`);
}

export function filesOf({ simd, threads }: Binary): BinaryFiles {
  return { ...binaryFiles()[threads > 1 ? (`${simd}-threads` as const) : simd], threads };
}

/** The lean binary that gives the same bits as `binary`, and the full ones that can follow it. */
export function leanFilesOf(binary: Binary) {
  const { simd, threads } = binary;
  const full = [...new Set([threads, 1])].map((threads) => filesOf({ ...binary, threads }));
  // It has no threads, but its runs keep their number for the full binary.
  return { ...binaryFiles()[`${simd}-lean`], threads, full };
}
