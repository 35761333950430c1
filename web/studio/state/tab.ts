// What belongs to this tab alone: the project that it has open, and text that is being pasted.

const projectKey = "netling-studio-project";
const pastedKey = "netling-studio-pasted";

/** What is kept here outlives a reload. Blocked or full storage throws, and then it does not. */
function inSession<T>(job: (storage: Storage) => T): T | undefined {
  try {
    return job(sessionStorage);
  } catch {
    return undefined;
  }
}

export class Tab {
  /** Whether another tab was working on the open project when this one last looked. */
  second = false;
  #id?: string;
  #owned = true;
  #release?: () => Promise<unknown>;
  #pasted = inSession((storage) => storage.getItem(pastedKey)) ?? "";

  /** The id of the project that was open here last. */
  get last(): string | undefined {
    return inSession((storage) => storage.getItem(projectKey)) ?? undefined;
  }

  /** Pasted text that has not been read yet, or could not be. */
  get pasted(): string {
    return this.#pasted;
  }

  set pasted(text: string) {
    this.#pasted = text;
    inSession((storage) => {
      storage.removeItem(pastedKey);
      if (text) storage.setItem(pastedKey, text);
    });
  }

  /** Makes `id` the open project. Its lock tells other tabs to save under another id. */
  async claim(id: string) {
    inSession((storage) => storage.setItem(projectKey, id));
    await this.#release?.();
    this.#release = undefined;
    this.#id = id;
    this.#owned = false;
    await this.owns();
  }

  /** Whether the open project is this tab's to write. Its last holder may have closed since. */
  async owns(): Promise<boolean> {
    this.#owned ||= await this.#lock();
    this.second = !this.#owned;
    return this.#owned;
  }

  /** Updates `second`. It takes no lock, as the first tab may only be reloading. */
  async look() {
    if (this.#owned || !navigator.locks) return;
    const { held = [] } = await navigator.locks.query();
    this.second = !this.#owned && held.some(({ name }) => name === this.#lockName);
  }

  get #lockName() {
    return `${projectKey}:${this.#id}`;
  }

  /** False if another tab holds it. Without locks (plain HTTP), revisions alone keep tabs apart. */
  async #lock(): Promise<boolean> {
    if (!navigator.locks) return true;
    return new Promise((resolve) => {
      const request = navigator.locks.request(this.#lockName, { ifAvailable: true }, (lock) => {
        resolve(Boolean(lock));
        if (!lock) return undefined;
        return new Promise<void>((letGo) => {
          this.#release = () => {
            letGo();
            return request;
          };
        });
      });
      request.catch(() => resolve(true));
    });
  }

  forget() {
    inSession((storage) => storage.clear());
  }
}
