// Pretrained bases. Their code is downloaded only by a page that uses one.
import { messageOf, NetlingError } from "../errors.ts";
import type { BaseInfo, BaseOptions, BaseSource, LoadedBase } from "../types/base.ts";
import type { Data } from "../types/data.ts";

function missingCode(error: unknown): never {
  throw new NetlingError("download-failed", `Cannot load the code for bases: ${messageOf(error)}`);
}

/** Whether work on this data may need a base. The core judges the recipe. */
export const mayUseBase = ({ shape }: Data, recipe: string, earlier?: unknown) =>
  shape?.length === 3 && (earlier !== undefined || recipe.includes('"base"'));

export const bases = () => import("./base/index.ts").catch(missingCode);

/** Downloads a base or takes its file, checks it and keeps it. Gives what a recipe's `base` takes. */
export async function loadBase(base: BaseSource, options?: BaseOptions): Promise<LoadedBase> {
  return (await bases()).loadBase(base, options);
}

/** Says what using a base would download, and from where. It asks no other host. */
export async function baseInfo(base: BaseSource): Promise<BaseInfo> {
  return (await bases()).baseInfo(base);
}
