// Where a base's file is, and getting it from there.
import type { BaseRequest } from "../../../../bindings/types/base.ts";
import { messageOf, NetlingError, refusal } from "../../errors.ts";
import { addressOf, node } from "../../host.ts";
import type { Bytes } from "../../protocol.ts";
import type { BaseOptions } from "../../types/base.ts";
import { cancellable } from "../abort.ts";
import { engineOptions } from "../engine.ts";
import { bytesOf } from "../origin.ts";

/** Milliseconds before each attempt. */
const pauses = [0, 500, 2000];
/** Milliseconds. A download that has begun and then stands still for so long has broken off. */
const longestSilence = 30_000;

function hubAddress(): string {
  const named = node
    ? process.env.HF_ENDPOINT
    : globalThis.document?.querySelector<HTMLMetaElement>('meta[name="netling-hub"]')?.content;
  return addressOf(engineOptions().hub ?? (named || "https://huggingface.co")).replace(/\/+$/, "");
}

/** Nothing for weights that are known only by their checksum. */
export function addressFor({ settings, published }: BaseRequest, revision = "main") {
  if (settings.file !== undefined) return addressOf(settings.file);
  return published && `${hubAddress()}/${published.name}/resolve/${revision}/model.safetensors`;
}

export const isOnDisk = (address: string) => node !== undefined && address.startsWith("file:");

async function fetchOnce(address: string, { onProgress, signal }: BaseOptions): Promise<Bytes> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  return cancellable(signal, async (stopped, guard) => {
    const giveUp = guard(() => {
      throw refusal("download-failed", `Cannot download ${address}: the server stopped sending.`);
    });
    const heard = (share: number) => {
      clearTimeout(timer);
      timer = setTimeout(giveUp, longestSilence);
      onProgress?.(share);
    };
    return (await bytesOf(address, "The base", { onProgress: heard, signal: stopped })).bytes;
  }).finally(() => clearTimeout(timer));
}

/** Whether the same download may go better another time. */
function whyBroken(error: unknown, address: string): string | undefined {
  if (!(error instanceof NetlingError)) return undefined;
  if (error.code === "download-failed") return error.message.replace(/\. Try again\.$/, ".");
  if (error.path !== "base.sha256") return undefined;
  return `The file from ${new URL(address).host} is damaged: it does not match its checksum.`;
}

/** Downloads a base's file for `take`, which checks it. A broken download is said, and made again. */
export async function download<Value>(
  request: BaseRequest,
  options: BaseOptions,
  take: (bytes: Bytes) => Promise<Value>,
): Promise<Value> {
  const usual = addressFor(request) as string;
  let problem: string | undefined;
  let isOtherFile = false;
  for (const [attempt, pause] of pauses.entries()) {
    options.onProgress?.(0, problem && `${problem} Trying again.`);
    await new Promise((resume) => setTimeout(resume, pause));
    // The publisher may have replaced the file, and the commit that is known still has it.
    const isPinned = isOtherFile && attempt === pauses.length - 1;
    const address = isPinned ? (addressFor(request, request.published?.revision) as string) : usual;
    try {
      return await take(await fetchOnce(address, options));
    } catch (error) {
      const why = whyBroken(error, address);
      if (!why) throw error;
      isOtherFile = (error as NetlingError).path === "base.sha256";
      if (!isPinned) problem = why;
    }
  }
  const remedy = "Try again later, or download the file another way and give that as the base.";
  throw refusal("download-failed", messageOf(problem), remedy, "base");
}
