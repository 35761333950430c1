// One version's files, in the browser's cache. Only a file with the right checksum is kept.

/** Written in by tools/build/offline.ts. */
declare const SITE: { version: string; checksums: Record<string, string> };

/** Too large to fetch unasked. It is kept once it has been used. */
const onDemand = /^data\/mnist-/;

export class SiteFiles {
  readonly #scope: string;
  readonly #script: string;
  readonly #checksums = new Map(Object.entries(SITE.checksums));
  /** Undefined where the browser stores nothing. */
  readonly #cache: Promise<Cache | undefined>;

  constructor(scope: string, script: string) {
    this.#scope = scope;
    this.#script = script;
    this.#cache = caches.open(`netling-site ${scope}`).catch(() => undefined);
  }

  /** The file that an address names, if it is one of the site's. Some hosts leave out `.html`. */
  pathOf(address: string): string | undefined {
    if (!address.startsWith(this.#scope)) return undefined;
    const path = address.slice(this.#scope.length).replace(/[?#].*/, "");
    return [path, `${path}index.html`, `${path}.html`].find((each) => this.#checksums.has(each));
  }

  async get(path: string): Promise<Response> {
    try {
      return await this.#checked(path);
    } catch {
      // The host has another version, or changes files as it serves them.
      if (!path.endsWith(".html") && !(await this.#isCurrent())) return Response.error();
      return fetch(this.#scope + path);
    }
  }

  /** Fails if the network does, or if the host has gone on to another version. */
  async keepAll(): Promise<void> {
    const paths = [...this.#checksums.keys()].filter((path) => !onDemand.test(path));
    await Promise.all(
      paths.map(async (path) => {
        const response = await this.get(path);
        if (!response.ok) throw new Error(`${path} could not be fetched.`);
        void response.body?.cancel();
      }),
    );
  }

  async dropOtherVersions(): Promise<void> {
    const cache = await this.#cache;
    const own = new Set([...this.#checksums.keys()].map((path) => this.#keyOf(path)));
    const keys = (await cache?.keys()) ?? [];
    await Promise.all(keys.filter(({ url }) => !own.has(url)).map((key) => cache?.delete(key)));
  }

  /** Versions share the files that they have in common. */
  #keyOf(path: string): string {
    return `${this.#scope}${path}?${this.#checksums.get(path)}`;
  }

  async #checked(path: string): Promise<Response> {
    const cache = await this.#cache;
    const kept = await cache?.match(this.#keyOf(path), { ignoreVary: true });
    if (kept) return kept;
    const integrity = this.#checksums.get(path);
    const response = await fetch(this.#scope + path, { integrity, cache: "no-cache" });
    await cache?.put(this.#keyOf(path), response.clone()).catch(() => {}); // It may be full.
    return response;
  }

  async #isCurrent(): Promise<boolean> {
    const script = await fetch(this.#script, { cache: "no-cache" });
    return (await script.text()).includes(SITE.version);
  }
}
