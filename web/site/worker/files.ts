// One version's files, in the browser's cache. Only a file with the right checksum is kept.

export interface Version {
  id: string;
  /** By each file's path in the site. */
  checksums: Record<string, string>;
}

export interface Place {
  /** The address of the site's folder, and of the service worker. */
  scope: string;
  script: string;
  /** Undefined where the browser stores nothing. */
  cache?: Cache;
}

/** Too large to fetch unasked. It is kept once it has been used. */
const onDemand = /^data\/mnist-/;

export class SiteFiles {
  readonly #paths: string[];

  constructor(
    readonly version: Version,
    private readonly place: Place,
  ) {
    this.#paths = Object.keys(version.checksums);
  }

  /** The file that an address names, if it is one of the site's. Some hosts leave out `.html`. */
  pathOf(address: string): string | undefined {
    if (!address.startsWith(this.place.scope)) return undefined;
    const path = address.slice(this.place.scope.length).replace(/[?#].*/, "");
    return [path, `${path}index.html`, `${path}.html`].find((each) => this.#paths.includes(each));
  }

  async get(path: string): Promise<Response> {
    try {
      return await this.#checked(path);
    } catch {
      // The host has another version, or changes files as it serves them.
      if (!path.endsWith(".html") && !(await this.#isOnHost())) return Response.error();
      return fetch(this.place.scope + path);
    }
  }

  /** Fails if the network does, or if the host has gone on to another version. */
  async keepAll(): Promise<void> {
    const keep = async (path: string) => {
      const response = await this.get(path);
      if (!response.ok) throw new Error(`${path} could not be fetched.`);
      void response.body?.cancel();
    };
    await Promise.all(this.#paths.filter((path) => !onDemand.test(path)).map(keep));
  }

  async dropAllElse(): Promise<void> {
    const { cache } = this.place;
    const own = new Set(this.#paths.map((path) => this.#keyOf(path)));
    const keys = (await cache?.keys()) ?? [];
    await Promise.all(keys.filter(({ url }) => !own.has(url)).map((key) => cache?.delete(key)));
  }

  /** Versions share the files that they have in common. */
  #keyOf(path: string): string {
    return `${this.place.scope}${path}?${this.version.checksums[path]}`;
  }

  async #checked(path: string): Promise<Response> {
    const { cache, scope } = this.place;
    const kept = await cache?.match(this.#keyOf(path), { ignoreVary: true });
    if (kept) return kept;
    const integrity = this.version.checksums[path];
    const response = await fetch(scope + path, { integrity, cache: "no-cache" });
    await cache?.put(this.#keyOf(path), response.clone()).catch(() => {}); // It may be full.
    return response;
  }

  async #isOnHost(): Promise<boolean> {
    const script = await fetch(this.place.script, { cache: "no-cache" });
    return (await script.text()).includes(this.version.id);
  }
}
