// Finds a base's weights, in memory, in the cache or at their address, and has a worker check them.
import type { BaseRequest, BaseSettings } from "../../../../bindings/types/base.ts";
import type { Recipe } from "../../../../bindings/types/recipe.ts";
import { NetlingError, refusal } from "../../errors.ts";
import { node } from "../../host.ts";
import type { Bytes } from "../../protocol.ts";
import type { BaseInfo, BaseOptions, BaseSource, LoadedBase } from "../../types/base.ts";
import { cancellable } from "../abort.ts";
import { checkOptions } from "../arguments.ts";
import { engineOptions, homeWorker } from "../engine.ts";
import { bytesOf } from "../origin.ts";
import { recipeText } from "../recipe.ts";
import { Resource } from "../resource.ts";
import { isCached, readCached, writeCached } from "./cache.ts";
import { addressFor, download, isOnDisk } from "./download.ts";

export interface OpenBase {
  resource: Resource<"base">;
  settings: LoadedBase;
  threads?: number;
  /** How many features a picture has, and how many pictures keep its threads busy. */
  size: number;
  batchSize: number;
  fileBytes: number;
  /** A model file only says which weights it holds, so nothing from one is kept for later visits. */
  isVerified: boolean;
}

export interface Opening extends BaseOptions {
  threads?: number;
  /** Files that may hold the weights, as a checkpoint does. */
  atHand?: Bytes[];
  /** Whether the caller has asked for this very download. */
  isAsked?: boolean;
}

const mostRemembered = 3;
/** The last files that were opened, by checksum, as the cache may have no room for them. */
const remembered = new Map<string, Bytes>();
/** The checksums of the files at addresses that were read. */
const checksums = new Map<string, string>();
let latest: OpenBase | undefined;
/** Bases open one at a time, so that two runs do not download the same. */
let earlierOpenings: Promise<unknown> = Promise.resolve();

const cacheName = (sha256: string) => `${sha256}.safetensors`;
const blobOf = (bytes: Bytes) => (bytes instanceof Blob ? bytes : new Blob([bytes as BlobPart]));

/** Nothing if the recipe has no base. With `data`, that must be pictures. */
export async function requestIn(recipe: string, data?: number) {
  return (await homeWorker()).ask((service) => service.baseOfRecipe(recipe, data));
}

async function hold(bytes: Bytes, wanted: BaseSettings, threads?: number): Promise<OpenBase> {
  let values = { bytes, settings: wanted, threads, isChecked: false };
  const resource = new Resource("base", async () => values);
  const description = await resource.on(await homeWorker());
  const settings = description.settings as LoadedBase;
  values = { ...values, settings, isChecked: true };
  remembered.delete(settings.sha256);
  remembered.set(settings.sha256, bytes);
  for (const old of [...remembered.keys()].slice(0, -mostRemembered)) remembered.delete(old);
  latest = { ...description, settings, resource, threads, fileBytes: blobOf(bytes).size };
  return latest;
}

async function holdAndKeep(bytes: Bytes, wanted: BaseSettings, threads?: number) {
  const base = await hold(bytes, wanted, threads);
  if (base.isVerified) await writeCached(cacheName(base.settings.sha256), blobOf(bytes));
  return base;
}

/** The same for as long as the address gives the same file. */
async function identityOf(address: string): Promise<string> {
  if (!node || !isOnDisk(address)) return address;
  const { promises } = node("fs");
  const found = await promises.stat(new URL(address)).catch(() => undefined);
  return `${address} ${found?.mtimeMs} ${found?.size}`;
}

async function checksumFor(request: BaseRequest): Promise<string | undefined> {
  const address = addressFor(request);
  return request.settings.sha256 ?? (address && checksums.get(await identityOf(address)));
}

/** From what is on this machine, if any of that is whole. */
async function openAtHand(wanted: BaseSettings & { sha256: string }, opening: Opening) {
  const { threads, atHand = [] } = opening;
  const { name = latest?.settings.name, sha256, unfreeze } = wanted;
  const was = latest?.settings;
  const isSame = was?.sha256 === sha256 && was.unfreeze === unfreeze && was.name === name;
  if (isSame && latest?.threads === threads) return latest;
  for (const find of [
    () => remembered.get(sha256),
    () => readCached(cacheName(sha256)),
    ...atHand.map((bytes) => () => bytes),
  ]) {
    const bytes = await find();
    try {
      if (bytes) return await hold(bytes, wanted, threads);
    } catch (error) {
      if (!(error instanceof NetlingError && error.code === "bad-model")) throw error;
    }
  }
  return undefined;
}

async function openFromAddress(request: BaseRequest, opening: Opening): Promise<OpenBase> {
  const { settings } = request;
  const { threads, isAsked, signal } = opening;
  const address = addressFor(request);
  if (!address) {
    const problem = `base: these weights for ${settings.name} are not the publisher's, and are not on this machine.`;
    throw refusal("unreadable-file", problem, "Give their file as the base.", "base");
  }
  if (!isOnDisk(address) && !isAsked && engineOptions().downloadBases === false) {
    const problem = "The base has not been downloaded yet.";
    throw refusal("download-failed", problem, "Load it first.", "base");
  }
  const identity = await identityOf(address);
  const base = isOnDisk(address)
    ? await hold((await bytesOf(address, "", { signal }).catch(notAFile)).bytes, settings, threads)
    : await download(request, opening, (bytes) => holdAndKeep(bytes, settings, threads));
  checksums.set(identity, base.settings.sha256);
  return base;
}

function notAFile(error: unknown): never {
  if (!(error instanceof NetlingError && error.code === "unreadable-file")) throw error;
  const remedy = "A base is small, large, none, or the address or path of its weights.";
  throw refusal(error.code, error.message, remedy, "base");
}

export function openBase(request: BaseRequest, opening: Opening): Promise<OpenBase> {
  const opened = earlierOpenings.then(async () => {
    const sha256 = await checksumFor(request);
    const found = sha256 && (await openAtHand({ ...request.settings, sha256 }, opening));
    return found || openFromAddress(request, opening);
  });
  earlierOpenings = opened.catch(() => {});
  return opened;
}

const isContents = (base: BaseSource): base is Blob | ArrayBuffer | Uint8Array =>
  base instanceof Blob || base instanceof ArrayBuffer || ArrayBuffer.isView(base);

async function requestFor(base: BaseSource): Promise<BaseRequest> {
  const request = await requestIn(
    recipeText({ base: base instanceof URL ? base.href : base } as Recipe),
  );
  if (request) return request;
  throw refusal("bad-argument", "That names no base.", 'Give "small", "large" or a file.');
}

export async function loadBase(base: BaseSource, options: BaseOptions = {}): Promise<LoadedBase> {
  checkOptions(options, ["onProgress", "signal"]);
  return cancellable(options.signal, async (signal, guard) => {
    const onProgress = guard(options.onProgress);
    const { settings } = isContents(base)
      ? await holdAndKeep((await bytesOf(base, "The base")).bytes, { unfreeze: 0 })
      : await openBase(await requestFor(base), { signal, onProgress, isAsked: true });
    onProgress(1);
    return { ...settings };
  });
}

export async function baseInfo(base: BaseSource): Promise<BaseInfo> {
  if (isContents(base)) return { isAtHand: true };
  const request = await requestFor(base);
  const address = addressFor(request);
  const sha256 = await checksumFor(request);
  const isKept = !!sha256 && (remembered.has(sha256) || (await isCached(cacheName(sha256))));
  return {
    name: request.settings.name,
    address,
    bytes: request.published?.bytes,
    isAtHand: isKept || (address !== undefined && isOnDisk(address)),
  };
}
