import type { Recipe } from "../../../bindings/types/recipe.ts";

/** What a recipe's `base` takes, or a weights file that is at hand. */
export type BaseSource = NonNullable<Recipe["base"]> | Blob | URL | ArrayBuffer | Uint8Array;

/** A base as a resolved recipe holds it. */
export interface LoadedBase {
  name: string;
  sha256: string;
  unfreeze: number;
}

export interface BaseOptions {
  /** Called with the share that is downloaded and, when a download starts again, with why. */
  onProgress?: (share: number, message?: string) => void;
  signal?: AbortSignal;
}

/** What using a base would take. */
export interface BaseInfo {
  /** The network's real name, if that is known without its file. */
  name?: string;
  /** Where its file comes from. There is none for a file that was only ever handed over. */
  address?: string;
  /** The size of that file, if it is the publisher's. */
  bytes?: number;
  /** Whether it can be used without a download. */
  isAtHand: boolean;
}
