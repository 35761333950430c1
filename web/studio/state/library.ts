import { dataKey, type KeptRun, newId, type Project } from "./project.ts";
import { Storage, type StorageFault } from "./storage.ts";

const tabKey = "netling-studio-project";

/** What this tab has open outlives a reload. Blocked storage throws, and then nothing does. */
function inTab<T>(job: (storage: globalThis.Storage) => T): T | undefined {
  try {
    return job(sessionStorage);
  } catch {
    return undefined;
  }
}

/** The user's projects, files and kept runs. What storage refuses stays in memory instead. */
export class Library {
  /** The most recently saved first. */
  projects: Project[] = [];
  fault?: StorageFault;

  readonly #changed: () => void;
  readonly #storage = new Storage((fault) => {
    this.fault = fault;
    this.#changed();
  });
  readonly #unsavedProjects = new Map<string, { project: Project; checkpoint?: Uint8Array }>();
  readonly #unsavedFiles = new Map<string, File[]>();
  readonly #unsavedRuns = new Map<string, { run: KeptRun; checkpoint: Uint8Array }>();
  /** Whether the open project is this tab's to write. */
  #owned = true;
  #release?: () => Promise<unknown>;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  /** Reads the projects, which other tabs may have added to. */
  async refresh() {
    const stored = await this.#storage.projects();
    const unsaved = this.projects.filter(({ id }) => this.#unsavedProjects.has(id));
    this.projects = [...unsaved, ...stored.filter(({ id }) => !unsaved.some((p) => p.id === id))];
    this.#changed();
  }

  /** The project that this tab had open, or else the last that any tab worked on. */
  last(): { id?: string; project?: Project } {
    const id = inTab((storage) => storage.getItem(tabKey)) ?? this.projects[0]?.id;
    return { id, project: this.projects.find((project) => project.id === id) };
  }

  /** Makes `id` this tab's open project. Its lock tells other tabs to save under another id. */
  async claim(id: string) {
    inTab((storage) => storage.setItem(tabKey, id));
    await this.#release?.();
    this.#release = undefined;
    this.#owned = await this.#lock(id);
  }

  /** False if another tab holds it. Without locks (plain HTTP), revisions alone keep tabs apart. */
  async #lock(id: string): Promise<boolean> {
    if (!navigator.locks) return true;
    return new Promise((resolve) => {
      const request = navigator.locks.request(`${tabKey}:${id}`, { ifAvailable: true }, (lock) => {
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

  /**
   * Saves the open project, and keeps the run that `finished` at its checkpoint. If another tab is
   * working on the project, it becomes a copy first.
   */
  async save(project: Project, checkpoint?: Uint8Array, finished?: KeptRun): Promise<void> {
    // The lock may have been that of a tab that has closed since, or of this tab's last page.
    this.#owned ||= await this.#lock(project.id);
    const result = this.#owned
      ? await this.#storage.saveProject(project, checkpoint, finished)
      : "taken";
    if (result === "taken") {
      Object.assign(project, { id: newId(), name: `${project.name} (copy)`, revision: 0 });
      project.name = this.freeName(project);
      await this.claim(project.id);
      return this.save(project, checkpoint, finished);
    }
    if (!result && finished && checkpoint) await this.addRun(finished, checkpoint);
    this.#noteSaved(Boolean(result), project, checkpoint);
    this.projects = [project, ...this.projects.filter(({ id }) => id !== project.id)];
    this.#changed();
  }

  #noteSaved(saved: boolean, project: Project, checkpoint?: Uint8Array) {
    if (saved) project.revision++;
    if (saved) this.#unsavedProjects.delete(project.id);
    else this.#unsavedProjects.set(project.id, { project, checkpoint });
  }

  /** Removes a project, and its files and runs unless another project shares them. */
  async remove(project: Project) {
    this.#unsavedProjects.delete(project.id);
    await this.#storage.delete("projects", project.id);
    await this.refresh();
    const data = dataKey(project);
    if (!this.projects.some((other) => dataKey(other) === data)) {
      this.#unsavedFiles.delete(data);
      await this.#storage.delete("files", data);
      for (const { id } of await this.runs(project)) await this.#deleteRun(id);
    }
    await this.#saveTheRest();
  }

  /** Full storage may have room now for what it refused. If it has not, the fault comes back. */
  async #saveTheRest() {
    if (this.fault !== "full") return;
    this.fault = undefined;
    for (const [key, files] of [...this.#unsavedFiles]) await this.addFiles(key, files);
    for (const { run, checkpoint } of [...this.#unsavedRuns.values()])
      await this.addRun(run, checkpoint);
    for (const { project, checkpoint } of [...this.#unsavedProjects.values()]) {
      const result = await this.#storage.saveProject(project, checkpoint);
      if (result === "saved") this.#noteSaved(true, project);
    }
    this.#changed();
  }

  /** Its name, with a number after it if it is new and another project has that name. */
  freeName({ id, name }: Project): string {
    if (this.projects.some((project) => project.id === id)) return name;
    const taken = new Set(this.projects.map((project) => project.name));
    let free = name;
    for (let number = 2; taken.has(free); number++) free = `${name} (${number})`;
    return free;
  }

  async addFiles(key: string, files: File[]) {
    this.#unsavedFiles.set(key, files);
    if (await this.#storage.saveFiles(key, files)) this.#unsavedFiles.delete(key);
  }

  async files(key: string): Promise<File[] | undefined> {
    return this.#unsavedFiles.get(key) ?? (await this.#storage.files(key));
  }

  async runs(project: Project): Promise<KeptRun[]> {
    const data = dataKey(project);
    const unsaved = Array.from(this.#unsavedRuns.values(), ({ run }) => run);
    return [...(await this.#storage.runs(data)), ...unsaved.filter((run) => run.data === data)];
  }

  async addRun(run: KeptRun, checkpoint: Uint8Array) {
    if (await this.#storage.saveRun(run, checkpoint)) this.#unsavedRuns.delete(run.id);
    else this.#unsavedRuns.set(run.id, { run, checkpoint });
  }

  async removeRun(id: string) {
    await this.#deleteRun(id);
    await this.#saveTheRest();
  }

  async #deleteRun(id: string) {
    if (!this.#unsavedRuns.delete(id)) await this.#storage.delete("runs", id);
  }

  /** Of a project or a kept run. */
  async checkpoint(id: string): Promise<Uint8Array | undefined> {
    const unsaved = this.#unsavedProjects.get(id) ?? this.#unsavedRuns.get(id);
    return unsaved ? unsaved.checkpoint : this.#storage.checkpoint(id);
  }

  async erase() {
    inTab((storage) => storage.clear());
    await this.#storage.erase();
  }
}
