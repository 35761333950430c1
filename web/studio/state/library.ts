import { baseCacheName } from "../../engine/base-cache.ts";
import { dataKey, familyOf, type KeptRun, newId, type Project } from "./project.ts";
import { Storage, type StorageFault } from "./storage.ts";
import { Tab } from "./tab.ts";

/**
 * A file's bytes as they are now. A `File` only points to the disk, and a private window stores no
 * more than that pointer, which is dead once the file has been changed or moved.
 */
async function snapshot(file: File): Promise<File> {
  return new File([await file.arrayBuffer()], file.name, { type: file.type });
}

/** A copy of thousands of phone photos would take minutes, and fill the disk or the memory. */
function areTooLarge(files: File[]): boolean {
  return files.reduce((sum, { size }) => sum + size, 0) > 2 ** 30;
}

/** The user's projects, files and kept runs. What storage refuses stays in memory instead. */
export class Library {
  /** The most recently saved first. */
  projects: Project[] = [];
  fault?: StorageFault;
  /** The browser was asked to keep the stored work for good, and refused. */
  evictable = false;
  /** The browser has emptied the storage under this page. */
  cleared = false;
  /** The id of the copy that this tab made, so as not to overwrite another tab's work. */
  copy?: string;
  readonly tab = new Tab();

  readonly #changed: () => void;
  readonly #storage = new Storage((event) => {
    if (event === "cleared") this.cleared = true;
    else this.fault = event;
    this.#changed();
  });
  readonly #unsavedProjects = new Map<string, { project: Project; checkpoint?: Uint8Array }>();
  readonly #unsavedFiles = new Map<string, File[]>();
  readonly #unsavedRuns = new Map<string, { run: KeptRun; checkpoint: Uint8Array }>();
  /** The open project's files, to store again should the browser clear them. */
  #held?: { key: string; files: File[] };
  #asking?: Promise<void>;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  /** Reads the projects, which other tabs may have added to. */
  async refresh() {
    await this.tab.look();
    const stored = await this.#storage.projects();
    const unsaved = this.projects.filter(({ id }) => this.#unsavedProjects.has(id));
    this.projects = [...unsaved, ...stored.filter(({ id }) => !unsaved.some((p) => p.id === id))];
    this.#changed();
  }

  /** The project that this tab had open, or else the last that any tab worked on. */
  last(): { id?: string; project?: Project } {
    const id = this.tab.last ?? this.projects[0]?.id;
    return { id, project: this.projects.find((project) => project.id === id) };
  }

  /**
   * Saves the open project, and keeps the run that `finished` at its checkpoint. If another tab is
   * working on the project, it becomes a copy first.
   */
  async save(project: Project, checkpoint?: Uint8Array, finished?: KeptRun): Promise<void> {
    this.#asking ??= this.#askToPersist();
    const result = (await this.tab.owns())
      ? await this.#storage.saveProject(project, checkpoint, finished)
      : "taken";
    if (result === "taken") {
      Object.assign(project, { id: newId(), name: `${project.name} (copy)`, revision: 0 });
      await this.refresh(); // The list had this very object for the original.
      project.name = this.freeName(project);
      this.copy = project.id;
      await this.tab.claim(project.id);
      return this.save(project, checkpoint, finished);
    }
    if (!result && finished && checkpoint) await this.addRun(finished, checkpoint);
    if (this.cleared) await this.#restoreFiles();
    this.#noteSaved(Boolean(result), project, checkpoint);
    this.#list(project);
  }

  /** Stores a new project without opening it. */
  async add(project: Project, files?: File[], checkpoint?: Uint8Array) {
    project.name = this.freeName(project);
    if (files) await this.addFiles(dataKey(project), files);
    const result = await this.#storage.saveProject(project, checkpoint);
    this.#noteSaved(Boolean(result), project, checkpoint);
    this.#list(project);
  }

  #list(project: Project) {
    this.projects = [project, ...this.projects.filter(({ id }) => id !== project.id)];
    this.#changed();
  }

  /** A browser may put the question to the user, so nothing waits for the answer. */
  async #askToPersist() {
    this.evictable = !(await navigator.storage?.persist?.().catch(() => false));
    this.#changed();
  }

  async #restoreFiles() {
    const held = this.#held;
    if (held && !(await this.files(held.key))) await this.addFiles(held.key, held.files);
  }

  /** Makes a project the one that this tab has open. */
  async claim(project: Project, files?: File[]) {
    this.#held = files && { key: dataKey(project), files };
    if (files) this.#asking ??= this.#askToPersist();
    await this.tab.claim(project.id);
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
    await this.#removeIfUnused(dataKey(project));
  }

  async #removeIfUnused(data: string) {
    await this.refresh();
    if (!this.projects.some((other) => dataKey(other) === data)) {
      this.#unsavedFiles.delete(data);
      await this.#storage.delete("files", data);
      for (const { id } of await this.runsOn(data)) await this.#deleteRun(id);
    }
    await this.#saveTheRest();
  }

  /** Full storage may have room now for what it refused. If it has not, the fault comes back. */
  async #saveTheRest() {
    if (this.fault !== "full") return;
    this.fault = undefined;
    for (const [key, files] of [...this.#unsavedFiles]) await this.#saveFiles(key, files);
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

  /** Keeps the files as they are now, and gives what it keeps. */
  async addFiles(key: string, files: File[]): Promise<File[]> {
    if (areTooLarge(files)) return this.#saveFiles(key, files).then(() => files);
    const kept: File[] = [];
    // A few at a time: thousands of pictures at once would run out of file handles.
    for (let from = 0; from < files.length; from += 64) {
      const some = files.slice(from, from + 64);
      kept.push(...(await Promise.all(some.map((file) => snapshot(file).catch(() => file)))));
    }
    await this.#saveFiles(key, kept);
    return kept;
  }

  /** Under a new key, so that whatever shares the project's present files goes on having them. */
  async replaceFiles(project: Project, files: File[]) {
    const { source } = project;
    if (source.kind !== "files") return;
    let key = newId();
    const kept = await this.addFiles(key, files);
    const isShared = this.projects.some(
      (it) => it.id !== project.id && dataKey(it) === source.files,
    );
    // If storage refuses them, the project goes on pointing to those that it still has.
    if (!isShared && this.#unsavedFiles.delete(key)) {
      key = source.files;
      this.#unsavedFiles.set(key, kept);
    }
    this.#held = { key, files: kept };
    project.source = { ...source, files: key, family: familyOf(project) };
    await this.save(project);
    if (!this.#unsavedProjects.has(project.id)) await this.#removeIfUnused(source.files);
  }

  /** Whether a project's files are too large to be kept beyond this visit. */
  isTooLarge(project: Project): boolean {
    return areTooLarge(this.#unsavedFiles.get(dataKey(project)) ?? []);
  }

  async #saveFiles(key: string, files: File[]) {
    this.#unsavedFiles.set(key, files);
    if (areTooLarge(files)) return;
    if (await this.#storage.saveFiles(key, files)) this.#unsavedFiles.delete(key);
  }

  async files(key: string): Promise<File[] | undefined> {
    return this.#unsavedFiles.get(key) ?? (await this.#storage.files(key));
  }

  /** The project, and then one project on each other version of its file. */
  versions(project: Project): Project[] {
    const all = [project, ...this.projects.filter((it) => familyOf(it) === familyOf(project))];
    return all.filter((it, at) => all.findIndex((first) => dataKey(first) === dataKey(it)) === at);
  }

  /** The runs on every version of a project's data, the oldest first. */
  async runs(project: Project): Promise<KeptRun[]> {
    const runs = await Promise.all(this.versions(project).map((it) => this.runsOn(dataKey(it))));
    return runs.flat().sort((a, b) => a.number - b.number);
  }

  async runsOn(data: string): Promise<KeptRun[]> {
    const unsaved = Array.from(this.#unsavedRuns.values(), ({ run }) => run);
    const all = [
      ...(await this.#storage.runs(data)),
      ...unsaved.filter((run) => run.data === data),
    ];
    return all.sort((a, b) => a.number - b.number);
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
    this.tab.forget();
    await this.#storage.erase();
    await globalThis.caches?.delete(baseCacheName).catch(() => {});
  }
}
