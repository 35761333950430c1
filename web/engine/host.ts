// What differs between a browser and Node, on the caller's thread and in a worker alike.
import { messageOf, NetlingError } from "./errors.ts";

/** Node's modules come through this, and never through `import`, so that bundlers see none. */
export const node = globalThis.process?.getBuiltinModule as
  | typeof process.getBuiltinModule
  | undefined;

/** An absolute address for an address relative to the page, or for a path under Node. */
export function addressOf(file: string | URL): string {
  if (file instanceof URL) return file.href;
  if (node && !/^(https?|file|data):/i.test(file)) return node("url").pathToFileURL(file).href;
  try {
    return new URL(file, globalThis.document?.baseURI ?? globalThis.location?.href).href;
  } catch {
    throw new NetlingError("bad-argument", `"${file.slice(0, 80)}" is not an address.`);
  }
}

/**
 * A browser starts workers only from the page's own origin. A script from elsewhere is started by
 * a blob that imports it; a script from here is not, as a strict policy bans blobs.
 */
export function workerAddress(script: string): string {
  if (node || new URL(script).origin === globalThis.origin) return script;
  // On an isolated page WebKit allows only a dynamic import, and messages may come before it ends.
  const source = `const early = [];
const hold = (event) => { event.stopImmediatePropagation(); early.push(event.data); };
addEventListener("message", hold);
import(${JSON.stringify(script)}).then(() => {
  removeEventListener("message", hold);
  for (const data of early) dispatchEvent(new MessageEvent("message", { data }));
}, (error) => reportError(error));`;
  return URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
}

export interface Download {
  chunks: AsyncIterable<Uint8Array>;
  /** The size that the server or the file system gives, or 0. */
  size: number;
}

/** Opens an address or a file on disk. Opening and reading fail with an error that names it. */
export async function open(address: string, signal?: AbortSignal): Promise<Download> {
  const onDisk = node && address.startsWith("file:");
  const failure = (why: string) =>
    onDisk
      ? new NetlingError("unreadable-file", `Cannot read ${pathOf(address)}: ${why}.`)
      : new NetlingError("download-failed", `Cannot download ${address.slice(0, 200)}: ${why}.`);
  const guarded = (chunks: AsyncIterable<Uint8Array>) =>
    failingWith(
      (error) => failure(onDisk ? diskReason(error) : "the download broke off. Try again"),
      chunks,
    );

  if (node && onDisk) {
    const { promises, createReadStream } = node("fs");
    const path = pathOf(address);
    const { size } = await promises.stat(path).catch((error) => {
      throw failure(diskReason(error));
    });
    return { size, chunks: guarded(createReadStream(path, { highWaterMark: 1 << 20, signal })) };
  }
  const response = await fetch(address, { signal }).catch(() => {
    throw failure("there was no answer, or the server does not let other sites read it (CORS)");
  });
  if (!response.ok) throw failure(`the server answered ${response.status}. Check the address`);
  const size = Number(response.headers.get("content-length"));
  return { size, chunks: guarded(chunksOf(response.body ?? new Blob().stream())) };
}

/** The same chunks, with an error of the caller's in place of any that reading them throws. */
export async function* failingWith(
  failure: (error: unknown) => Error,
  chunks: AsyncIterable<Uint8Array>,
) {
  try {
    yield* chunks;
  } catch (error) {
    throw failure(error);
  }
}

/** Safari cannot iterate over a stream by itself. */
export async function* chunksOf(stream: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    reader.cancel().catch(() => {});
  }
}

/** Under Node, the path that an address names, if a folder lies there. */
export async function folderAt(address: string): Promise<string | undefined> {
  if (!node || !address.startsWith("file:")) return;
  const path = pathOf(address);
  const found = await node("fs")
    .promises.stat(path)
    .catch(() => {});
  return found?.isDirectory() ? path : undefined;
}

function pathOf(address: string): string {
  return node?.("url").fileURLToPath(address) ?? address;
}

export function diskReason(error: unknown): string {
  const reasons: Record<string, string> = {
    ENOENT: "there is no such file",
    EISDIR: "it is a folder, not a file",
    EACCES: "permission was denied",
  };
  return reasons[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error);
}
