// Files that outlast the page or the process. Without them all still works, so nothing here fails.
import { baseCacheName } from "../../base-cache.ts";
import { node } from "../../host.ts";

interface Cache {
  has(name: string): Promise<boolean>;
  get(name: string): Promise<Blob | undefined>;
  put(name: string, contents: Blob): Promise<void>;
}

function diskCache(load: NonNullable<typeof node>): Cache {
  const { promises: files } = load("fs");
  const { join } = load("path");
  // core/netling.cpp looks in the same folder.
  const folder = () =>
    process.env.NETLING_BASES ||
    join(process.env.XDG_CACHE_HOME || join(load("os").homedir(), ".cache"), "netling", "bases");
  return {
    has: async (name) => (await files.stat(join(folder(), name))).isFile(),
    get: async (name) => new Blob([await files.readFile(join(folder(), name))]),
    async put(name, contents) {
      await files.mkdir(folder(), { recursive: true, mode: 0o700 });
      const draft = join(folder(), `${name}.${crypto.randomUUID()}.part`);
      try {
        await files.writeFile(draft, new Uint8Array(await contents.arrayBuffer()), { flag: "wx" });
        await files.rename(draft, join(folder(), name));
      } finally {
        await files.rm(draft, { force: true });
      }
    },
  };
}

function browserCache(): Cache {
  // A cache is keyed by addresses. These are never fetched.
  const keyOf = (name: string) => `https://netling.invalid/${name}`;
  const match = (name: string) => caches.match(keyOf(name), { cacheName: baseCacheName });
  return {
    has: async (name) => (await match(name)) !== undefined,
    get: async (name) => (await match(name))?.blob(),
    put: async (name, contents) =>
      (await caches.open(baseCacheName)).put(keyOf(name), new Response(contents)),
  };
}

const cache = node ? diskCache(node) : browserCache();

export const isCached = (name: string) => cache.has(name).catch(() => false);
export const readCached = (name: string) => cache.get(name).catch(() => undefined);
export const writeCached = (name: string, contents: Blob) =>
  cache.put(name, contents).catch(() => {});
