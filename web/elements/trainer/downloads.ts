// A large download waits until the reader asks for it, once for all the trainers of a page.
import { baseInfo } from "../../engine/index.ts";
import { hasOwnData, presetOf } from "./open.ts";
import type { Setup } from "./setup.ts";

const largeBytes = 1_000_000;

const downloaded = new Set<string>();
/** Fires an event whose type is the key of each set of files that has arrived. */
const arrivals = new EventTarget();

function dataPreset(setup: Setup) {
  return hasOwnData(setup) ? undefined : presetOf(setup);
}

/** The same for set-ups that download the same files. */
function keyOf(setup: Setup): string {
  return JSON.stringify([
    setup.model,
    setup.data,
    setup.test,
    dataPreset(setup)?.dataName,
    setup.recipe.base,
  ]);
}

/** The size of what a set-up downloads, when that is large. */
export async function largeDownload(setup: Setup, signal: AbortSignal) {
  const sizeOf = async (file?: string) => {
    if (!file?.match(/^(?!data:|blob:)/)) return 0;
    // The download that follows reports any failure, with its cause.
    const response = await fetch(file, { method: "HEAD", signal }).catch(() => undefined);
    return response?.ok ? Number(response.headers.get("content-length")) : 0;
  };
  const sizeOfBase = async ({ base } = setup.recipe) => {
    const info = base && (await baseInfo(base).catch(() => undefined));
    return !info || info.isAtHand ? 0 : (info.bytes ?? sizeOf(info.address));
  };
  const files = [setup.model, setup.data, setup.test];
  const sizes = await Promise.all([...files.map(sizeOf), sizeOfBase()]);
  const bytes = sizes.reduce((sum, size) => sum + size, dataPreset(setup)?.downloadBytes ?? 0);
  return bytes > largeBytes ? bytes : undefined;
}

export function noteDownloaded(setup: Setup): void {
  downloaded.add(keyOf(setup));
  arrivals.dispatchEvent(new Event(keyOf(setup)));
}

/** Calls `then` once any trainer has put a set-up's files in the browser's cache. */
export function whenDownloaded(setup: Setup, signal: AbortSignal, then: () => void): void {
  if (downloaded.has(keyOf(setup))) then();
  else arrivals.addEventListener(keyOf(setup), then, { once: true, signal });
}
