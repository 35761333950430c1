import { type DBSchema, deleteDB, type IDBPDatabase, type IDBPTransaction, openDB } from "idb";
import { formatVersion, type KeptRun, type Project } from "./project.ts";

const databaseName = "netling-studio";

interface Stores extends DBSchema {
  projects: { key: string; value: Project };
  files: { key: string; value: File[] };
  runs: { key: string; value: KeptRun; indexes: { data: string } };
  /** By the id of a project or of a kept run. */
  checkpoints: { key: string; value: Uint8Array };
}

type Writing = IDBPTransaction<Stores, ("projects" | "runs" | "checkpoints")[], "readwrite">;

function putRun(transaction: Writing, run: KeptRun, checkpoint: Uint8Array) {
  return Promise.all([
    transaction.objectStore("runs").put(run),
    transaction.objectStore("checkpoints").put(checkpoint, run.id),
  ]);
}

export type StorageFault = "blocked" | "full" | "newer" | "erased";

/** What a connection throws once the browser has closed it, or has lost its storage process. */
const connectionErrors = ["InvalidStateError", "UnknownError", "AbortError"];

/**
 * The browser's own storage. No call rejects: a failure goes to `onFault` and gives undefined, so
 * that the page works on without it.
 */
export class Storage {
  readonly #onFault: (fault: StorageFault | "cleared") => void;
  #database?: Promise<IDBPDatabase<Stores>>;
  #erased = false;
  #wasOpen = false;

  constructor(onFault: (fault: StorageFault | "cleared") => void) {
    this.#onFault = onFault;
  }

  async #open() {
    const database = await openDB<Stores>(databaseName, formatVersion, {
      upgrade: (database) => {
        if (this.#wasOpen) this.#onFault("cleared");
        database.createObjectStore("projects", { keyPath: "id" });
        database.createObjectStore("files");
        database.createObjectStore("runs", { keyPath: "id" }).createIndex("data", "data");
        database.createObjectStore("checkpoints");
      },
      // Another tab is erasing or upgrading the database. Saving again would undo that.
      blocking: (_current, next, event) => {
        (event.target as IDBDatabase).close();
        if (!this.#erased) this.#onFault(next === null ? "erased" : "newer");
        this.#erased = true;
      },
    });
    this.#wasOpen = true;
    return database;
  }

  /** A job that loses its connection is done once more on a new one. It had written nothing. */
  async #use<T>(
    job: (database: IDBPDatabase<Stores>) => Promise<T>,
    again = true,
  ): Promise<T | undefined> {
    if (this.#erased) return undefined;
    this.#database ??= this.#open();
    const connection = this.#database;
    try {
      return await job(await connection);
    } catch (error) {
      const { name } = error as DOMException;
      if (connectionErrors.includes(name)) {
        if (this.#database === connection) this.#database = undefined;
        connection.then((database) => database.close()).catch(() => {});
        if (again) return this.#use(job, false);
      }
      const known = { QuotaExceededError: "full", VersionError: "newer" } as const;
      this.#onFault(known[name as keyof typeof known] ?? "blocked");
      return undefined;
    }
  }

  /** The most recently saved first. */
  async projects(): Promise<Project[]> {
    const projects = await this.#use((database) => database.getAll("projects"));
    return (projects ?? []).sort((a, b) => b.saved - a.saved);
  }

  async runs(data: string): Promise<KeptRun[]> {
    return (await this.#use((database) => database.getAllFromIndex("runs", "data", data))) ?? [];
  }

  files(key: string) {
    return this.#use((database) => database.get("files", key));
  }

  checkpoint(id: string) {
    return this.#use((database) => database.get("checkpoints", id));
  }

  saveFiles(key: string, files: File[]) {
    return this.#use((database) => database.put("files", files, key));
  }

  /**
   * Saves the next revision of a project, together with its checkpoint or the lack of one, and with
   * the run that `finished` there: a page may end at any time, and must not leave one without the
   * other. It saves nothing if another tab has saved that revision first.
   */
  saveProject(project: Project, checkpoint?: Uint8Array, finished?: KeptRun) {
    // Copied at once, as an edit may come before storage answers and would not fit the checkpoint.
    const next = { ...project, revision: project.revision + 1, saved: Date.now() };
    return this.#use(async (database) => {
      const runs = finished ? (["runs"] as const) : [];
      const transaction = database.transaction(["projects", "checkpoints", ...runs], "readwrite");
      const projects = transaction.objectStore("projects");
      const checkpoints = transaction.objectStore("checkpoints");
      const stored = await projects.get(project.id);
      if (stored && stored.revision !== project.revision) return "taken";
      await Promise.all([
        projects.put(next),
        checkpoint ? checkpoints.put(checkpoint, project.id) : checkpoints.delete(project.id),
        finished && checkpoint && putRun(transaction, finished, checkpoint),
        transaction.done,
      ]);
      return "saved";
    });
  }

  saveRun(run: KeptRun, checkpoint: Uint8Array) {
    return this.#use((database) => {
      const transaction = database.transaction(["runs", "checkpoints"], "readwrite");
      return Promise.all([putRun(transaction, run, checkpoint), transaction.done]);
    });
  }

  /** Deletes a record, and the checkpoint that has its id. */
  delete(store: "projects" | "runs" | "files", id: string) {
    return this.#use((database) =>
      Promise.all([
        database.delete(store, id),
        store !== "files" && database.delete("checkpoints", id),
      ]),
    );
  }

  /** Erases everything, and stops this tab and all others from saving more. */
  async erase() {
    this.#erased = true;
    await deleteDB(databaseName);
  }
}
