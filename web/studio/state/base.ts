// A project's pretrained base. The engine downloads none by itself here: only `use` does.
import { faultOf, isCancellation } from "../../elements/shared/mistakes.ts";
import {
  type BaseInfo,
  type BaseSource,
  baseInfo,
  type Data,
  loadBase,
  type Recipe,
} from "../../engine/index.ts";
import { dataSettings, isObject, pick, same } from "./recipe.ts";

export type StatedBase = NonNullable<Recipe["base"]>;

/** Work that takes a while, and can be given up. */
export interface Wait {
  share: number;
  /** Why it has started again. */
  message?: string;
  cancel(): void;
}

export function takesBase(data?: Data): boolean {
  return data?.kind === "images" && [1, 3].includes(data.shape?.[2] ?? 0);
}

/** Smaller pictures, such as digits, are learned as well from scratch. */
export function arePhotos(data?: Data): boolean {
  return takesBase(data) && Math.max(...(data?.shape ?? [])) > 64;
}

export function statedBase({ base }: Recipe): StatedBase | undefined {
  return base === "none" ? undefined : base;
}

/** What it needs of the workbench. */
interface Edits {
  readonly chosen: Recipe;
  choose(chosen: Recipe): Promise<void>;
  startOver(change: (chosen: Recipe) => Recipe): Promise<void>;
  retry(): Promise<void>;
}

/** Gets bases when the user asks, and makes them the project's. */
export class BaseChoice {
  loading?: Wait;
  /** Why the last one could not be had. */
  failure?: string;

  readonly #infos = new Map<string, BaseInfo | undefined>();

  constructor(
    private readonly bench: Edits,
    private readonly changed: () => void,
  ) {}

  /** Nothing until the engine has answered, or if it refuses the base. */
  info(base: StatedBase): BaseInfo | undefined {
    const key = JSON.stringify(base);
    if (!this.#infos.has(key)) {
      this.#infos.set(key, undefined);
      void this.#ask(key);
    }
    return this.#infos.get(key);
  }

  async #ask(key: string) {
    this.#infos.set(key, await baseInfo(JSON.parse(key)).catch(() => undefined));
    this.changed();
  }

  /** The recipe's base, if it has to be fetched before anything can train. */
  get lacking(): BaseInfo | undefined {
    const stated = statedBase(this.bench.chosen);
    const info = stated && this.info(stated);
    return info && !info.isAtHand ? info : undefined;
  }

  async #load(source: BaseSource) {
    this.loading?.cancel();
    const controller = new AbortController();
    const loading: Wait = { share: 0, cancel: () => controller.abort() };
    const onProgress = (share: number, message = loading.message) => {
      Object.assign(loading, { share, message });
      this.changed();
    };
    this.loading = loading;
    this.failure = undefined;
    this.changed();
    try {
      const loaded = await loadBase(source, { onProgress, signal: controller.signal });
      await Promise.all([...this.#infos.keys()].map((key) => this.#ask(key)));
      return loaded;
    } catch (error) {
      if (!isCancellation(error)) this.failure = faultOf(error).message;
      return undefined;
    } finally {
      if (this.loading === loading) this.loading = undefined;
      this.changed();
    }
  }

  /** The layers and their training were for other inputs, so they are left to Netling again. */
  choose(base: StatedBase) {
    return this.bench.startOver((chosen) => ({
      ...pick(chosen, [...dataSettings.filter((key) => key !== "pictureSize"), "seed", "effort"]),
      base,
    }));
  }

  /** Downloads a base or takes its file, and trains on that from now on. */
  async use(source: "small" | "large" | File): Promise<void> {
    const stated = statedBase(this.bench.chosen);
    const wanted = stated && this.lacking && isObject(stated) ? stated.sha256 : undefined;
    const loaded = await this.#load(source);
    if (!loaded) return;
    // It may be the very one that the recipe has been waiting for.
    if (loaded.sha256 === wanted) await this.bench.retry();
    else await this.choose(source instanceof File ? loaded : source);
  }

  /** Downloads the base that the recipe names. */
  async fetchStated(): Promise<void> {
    const stated = statedBase(this.bench.chosen);
    const isFile = stated && this.info(stated)?.bytes === undefined;
    const loaded = stated && (await this.#load(stated));
    if (!loaded || !same(stated, this.bench.chosen.base)) return;
    // By its checksum it is found again, without asking its host.
    await (isFile ? this.bench.choose({ ...this.bench.chosen, base: loaded }) : this.bench.retry());
  }
}
