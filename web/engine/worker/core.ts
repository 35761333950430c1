// The compiled core of this worker: a full binary, or a lean one until something needs more.
import { compile } from "../compile.ts";
import { messageOf } from "../errors.ts";
import type { BinaryFiles, CompiledBinary, Setup } from "../protocol.ts";
import { type Call, coreThrough, importScript, instantiate, throwing } from "./binary.ts";
import { LeanBinary } from "./lean.ts";

export let setup: Setup;
/** Why the threaded binary did not take the lean one's place. */
export let threadsFailure: string | undefined;
let call: Call;
let lean: LeanBinary | undefined;
let moving: Promise<void> | undefined;
/** Milliseconds. Longer work gains from faster kernels, and would be slow to repeat. */
let longestLeanWork = 2000;

export const core = coreThrough((name, values) => call(name, values));

/** What `core` throws for a call that did nothing, and is to be made again after `wait`. */
export class Postponed {
  constructor(readonly wait: Promise<unknown>) {}
}

/** Does `work`, and does it again from its start whenever the core postpones one of its calls. */
export async function retrying<Value>(work: () => Value): Promise<Awaited<Value>> {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof Postponed)) throw error;
      await error.wait;
    }
  }
}

function callLean(binary: LeanBinary, name: string, values: unknown[]): unknown {
  if (name === "release") return binary.release(values[0] as number);
  // Only the call that stopped it waits for the download. The others go on in a new instance.
  if (binary.stopped) throw new Postponed(binary.start());
  const answer = binary.answer(name, values);
  if ("reason" in answer) {
    console.debug(`Netling's lean binary leaves ${name} to a full one: ${answer.reason}`);
    throw new Postponed(useFullCore());
  }
  if (name === "advance" && binary.journal.milliseconds > longestLeanWork) {
    longestLeanWork *= 2;
    useFullCore().catch(() => {});
  }
  return answer.value;
}

/** Starts the first of these that can be started. */
async function startFull([files, ...others]: BinaryFiles[]): Promise<[CompiledBinary, Call]> {
  const { wasm, glue, threads } = files as BinaryFiles;
  try {
    const [module] = await Promise.all([compile(wasm), importScript(glue)]);
    const binary = { module, glue, threads };
    return [binary, throwing(await instantiate(binary))];
  } catch (error) {
    if (others.length === 0) throw error;
    const started = await startFull(others);
    threadsFailure = messageOf(error);
    return started;
  }
}

async function moveFrom(from: LeanBinary): Promise<void> {
  try {
    const [binary, callFull] = await startFull(setup.full ?? []);
    from.journal.repeatIn(callFull);
    setup = { binary, readers: setup.readers };
    call = callFull;
    lean = undefined;
  } finally {
    moving = undefined;
  }
}

/** Puts a full binary in the lean one's place, with all that it held. A failure loses nothing. */
export async function useFullCore(): Promise<void> {
  if (lean) moving ??= moveFrom(lean);
  await moving;
}

export async function startCore(given: Setup): Promise<void> {
  setup = given;
  if (!given.full) {
    call = throwing(await instantiate(given.binary));
    return;
  }
  const binary = new LeanBinary(given.binary);
  await binary.start();
  lean = binary;
  call = (name, values) => callLean(binary, name, values);
}

/** How many threads work gets that asks for at most so many. */
export function threadsFor(asked = Infinity): number {
  return Math.min(asked, setup.binary.threads);
}

let lastOwnId = 0;

/** Lends `work` an id for an object that is needed only meanwhile. The page's ids are positive. */
export async function withOwnId<Value>(work: (id: number) => Value | Promise<Value>) {
  const id = --lastOwnId;
  try {
    return await work(id);
  } finally {
    core.release(id);
  }
}
