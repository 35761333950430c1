import { faultOf } from "../../elements/shared/mistakes.ts";
import type { Schema } from "../../elements/shared/schema.ts";
import {
  configureEngine,
  type Data,
  type Plan,
  type PresetInfo,
  type ReadOptions,
  type Recipe,
  recipeSchema,
} from "../../engine/index.ts";
import { isAboutReading } from "./faults.ts";
import { Library } from "./library.ts";
import { isLink, readLink } from "./link.ts";
import { findPreset, loadSource, release } from "./load.ts";
import { inWords } from "./messages.ts";
import {
  dataKey,
  type Generation,
  galleryId,
  hasRows,
  type KeptRun,
  newProject,
  type Project,
  rowsOf,
} from "./project.ts";
import { same } from "./recipe.ts";
import { Speed } from "./speed.ts";
import { learnSettings } from "./vocabulary.ts";
import { Workbench } from "./workbench.ts";

export const steps = ["data", "network", "train", "judge", "use"] as const;
export type Step = (typeof steps)[number];

const firstPreset = "circle";

function showsRun(step: Step): boolean {
  return step !== "data" && step !== "network";
}

/** A message above the page, with one thing to do about it. */
export interface Message {
  text: string;
  error?: boolean;
  action?: { label: string; run: () => unknown };
  /** For a table that could not be read: how it was tried, and how to try another way. */
  reading?: { read: ReadOptions; retry: (change: ReadOptions) => unknown };
}

export interface Opening {
  /** Gives files that storage does not hold yet. */
  files?: (signal: AbortSignal) => Promise<File[]>;
  checkpoint?: Uint8Array;
  /** Whether the project differs from what is stored. */
  changed?: boolean;
  /** With `same`, the one that is open once it has loaded. */
  step?: Step | "same";
  /** Whether it is the open project again, whose recipe may be edited while it loads. */
  keepsEdits?: boolean;
  /** What is done once its data has loaded, such as changes that only the data can decide. */
  prepare?: (project: Project, data?: Data) => unknown;
  /** What is done once it is open, which may be after it was read another way. */
  opened?: (bench: Workbench) => unknown;
  /** What can be done if it does not open. */
  remedy?: Message["action"];
}

/** The page's state: which project is open, and at which step. It fires `change` and `edit-pasted`. */
export class Studio extends EventTarget {
  step: Step = "train";
  bench?: Workbench;
  loading?: { name: string; share?: number; cancel: () => void };
  message?: Message;
  /** The notices that the user has hidden. */
  readonly dismissed = new Set<string>();
  /** Counts the changes from one project to another. */
  switches = 0;
  /** Describes every setting of a recipe. It is there whenever a project is open. */
  schema: Schema = {};
  /** Set while the open step has its own use for a dropped file. */
  score?: (files: File[]) => unknown;

  readonly #changed = () => void this.dispatchEvent(new Event("change"));
  readonly #benchChanged = () => {
    const { plan, run, busy } = this.bench ?? {};
    // A toy is too small, and a base does most of its work before training.
    const tells = this.bench?.preset?.kind !== "toy" && !plan?.base;
    if (plan && run && !busy && tells) this.speedOf(plan).measure(plan, run.progress);
    this.#changed();
  };
  readonly #speeds = new Map<"list" | number, Speed>();
  readonly library = new Library(this.#changed);
  #switching: Promise<unknown> = Promise.resolve();
  /** The open project as it will be, while its data is being made again. */
  #reloading?: Project;

  /** Tables, running texts, lists and pictures each train at a speed of their own. */
  speedOf({ inputShape, recipe }: Plan): Speed {
    const kind = recipe.list ? "list" : inputShape.length;
    const speed = this.#speeds.get(kind) ?? new Speed(navigator.hardwareConcurrency ?? 1);
    this.#speeds.set(kind, speed);
    return speed;
  }

  /** Opens what the address asks for, or else the work that was open last. */
  async start() {
    // So no link, saved project or recipe can fetch a base without the user having asked.
    configureEngine({ downloadBases: false });
    addEventListener("hashchange", () => this.#navigate());
    document.addEventListener("visibilitychange", () => {
      void (document.hidden ? this.bench?.keeper.settle() : this.library.refresh());
    });
    addEventListener("focus", () => this.library.tab.look().then(this.#changed));
    await this.library.refresh();
    await this.#navigate();
    const { id, project } = this.library.last();
    const example = (name = "") => {
      const preset = findPreset(name);
      return preset && this.#asSaved(this.#fresh(preset));
    };
    for (const next of [project ?? example(id?.replace(galleryId(""), "")), example(firstPreset)]) {
      if (this.bench || this.loading) return; // The user may have been quicker, with a file.
      if (next) await this.open(next, { step: "same" }, this.message);
    }
  }

  async #navigate() {
    const { hash } = location;
    if (!isLink(hash)) return this.#show(steps.find((step) => hash === `#${step}`) ?? "train");
    history.replaceState(null, "", `#${this.step}`);
    try {
      const { source, recipe } = readLink(hash);
      const preset = source.kind === "preset" ? findPreset(source.preset) : undefined;
      const project = newProject(`${preset?.title ?? "Recipe"} (from a link)`, source, recipe);
      await this.open(project, { changed: true });
    } catch (error) {
      this.fail(error);
    }
  }

  #show(step: Step) {
    if (step !== this.step && !this.loading) this.message = undefined;
    this.step = step;
    void this.bench?.wantRun(showsRun(step));
    this.#changed();
  }

  go(step: Step) {
    if (step !== this.step) history.pushState(null, "", `#${step}`);
    this.#show(step);
  }

  /** Goes to the training step and starts the run. */
  train() {
    if (this.bench) this.bench.runner.autoplay = true;
    this.go("train");
  }

  say(message?: Message) {
    this.message = message;
    this.#changed();
  }

  #saySetAside(own: Recipe) {
    this.say({
      text: "Another network has taken the place of yours. Yours is kept under “Start over from…”, at the Network step.",
      action: { label: "Bring it back", run: () => this.bench?.bringBack(own) },
    });
  }

  dismiss(notice: string) {
    this.dismissed.add(notice);
    this.#changed();
  }

  fail(error: unknown) {
    this.say({ text: inWords(faultOf(error)), error: true });
  }

  /** Opens a project. Until its data has loaded, and if it does not, the open one is untouched. */
  async open(project: Project, opening: Opening = {}, message?: Message): Promise<boolean> {
    this.loading?.cancel();
    const controller = new AbortController();
    const { signal } = controller;
    const loading: Studio["loading"] = { name: project.name, cancel: () => controller.abort() };
    const onProgress = (share: number) => {
      loading.share = share;
      this.#changed();
    };
    this.loading = loading;
    this.say(message);
    try {
      if (!this.schema.properties) {
        this.schema = await recipeSchema();
        learnSettings(this.schema);
      }
      const key = "files" in project.source ? project.source.files : undefined;
      const added = await opening.files?.(signal);
      const files = added ?? (key ? await this.library.files(key) : undefined);
      const loaded = await loadSource(project, files, { onProgress, signal });
      if (signal.aborted) {
        release(loaded);
        return false;
      }
      await opening.prepare?.(project, loaded.data);
      project.name = this.library.freeName(project);
      if (loaded.model) project.chosen = loaded.model.recipe;
      const kept = key && added ? await this.library.addFiles(key, added) : files;
      const bench = new Workbench(project, loaded, this.library, {
        changed: this.#benchChanged,
        setAside: (own) => this.#saySetAside(own),
      });
      await this.#replace(bench, opening, kept);
      await opening.opened?.(bench);
      return true;
    } catch (error) {
      if (!signal.aborted) this.#failToOpen(error, project, opening);
      return false;
    } finally {
      if (this.loading === loading) this.loading = undefined;
      this.#changed();
    }
  }

  #failToOpen(error: unknown, project: Project, opening: Opening) {
    const { source } = project;
    const cause = faultOf(error);
    const read = source.kind === "files" && isAboutReading(cause) ? source.read : undefined;
    const retry = (change: ReadOptions) => {
      const next = { ...source, read: { ...read, ...change } };
      return this.open({ ...project, source: next } as Project, opening);
    };
    const reading = read && { read, retry };
    const text = `${project.name} could not be opened. ${inWords(cause)}`;
    this.say({ text, error: true, reading, action: opening.remedy });
  }

  #replace(bench: Workbench, { checkpoint, changed, step, keepsEdits }: Opening, files?: File[]) {
    const replace = async () => {
      const { project, chosen } = bench;
      const last = this.bench;
      const reopened = last?.project.id === project.id;
      if (reopened) bench.runner.takeOver(last.runner);
      await last?.close(reopened && changed);
      // Closing may have saved it once more, perhaps as a copy.
      const { id, name, revision } = reopened ? last.project : project;
      Object.assign(project, { id, name, revision });
      await this.library.claim(project, files);
      await bench.open(changed ? checkpoint : await this.library.checkpoint(project.id));
      const wanted = () =>
        step === "same" ? this.step : (step ?? (bench.model ? "use" : "train"));
      await bench.wantRun(showsRun(wanted()));
      this.bench = bench;
      if (!reopened) this.switches++;
      if (changed) void bench.keeper.save();
      const edited = keepsEdits && reopened && !last.fault && !same(last.chosen, chosen);
      const unusable = !bench.model && (!bench.plan || bench.fault);
      void (edited ? bench.choose(last.chosen) : bench.resumeRefused());
      this.go(unusable ? "data" : wanted());
    };
    this.#switching = this.#switching.then(replace, replace);
    return this.#switching;
  }

  #fresh({ name, title, recipe, generated, size, noise }: PresetInfo): Project {
    const generation = generated ? { size, noise, seed: 1 } : {};
    const source = { kind: "preset", preset: name, generation } as const;
    return newProject(title, source, recipe, galleryId(name));
  }

  #asSaved(project: Project): Project {
    return this.library.projects.find(({ id }) => id === project.id) ?? project;
  }

  /** Opens a project as it was last saved, which may have been in another tab. */
  async openSaved(project: Project) {
    if (this.bench?.project.id === project.id) return this.go(this.bench.model ? "use" : "train");
    await this.library.refresh();
    await this.open(this.#asSaved(project));
  }

  openPreset(preset: PresetInfo) {
    return this.openSaved(this.#fresh(preset));
  }

  /** Makes the open project's data again with other settings. */
  async #reload(change: object, more: { chosen?: Recipe; checkpoint?: Uint8Array } = {}) {
    if (!this.bench) return;
    const { project, plan, fault, chosen: draft } = this.bench;
    // A recipe that waits only for the file to be read another way is tried again.
    const { chosen = !plan || isAboutReading(fault) ? draft : project.chosen, checkpoint } = more;
    const next = {
      ...project,
      source: { ...project.source, ...change },
      chosen,
      resolved: undefined,
      refused: chosen === project.chosen ? project.refused : undefined,
    };
    this.#reloading = next;
    await this.open(next, { changed: true, step: "same", checkpoint, keepsEdits: !more.chosen });
    if (this.#reloading === next) this.#reloading = undefined;
  }

  /** Changes some of the settings by which the data is made up. */
  async regenerate(change: Generation) {
    const source = (this.#reloading ?? this.bench?.project)?.source;
    if (source?.kind !== "preset") return;
    await this.#reload({ generation: { ...source.generation, ...change } });
  }

  /** Changes some of the settings by which the file is read. */
  async reread(change: ReadOptions) {
    const source = (this.#reloading ?? this.bench?.project)?.source;
    if (source?.kind !== "files") return;
    // A table's recipe means nothing for a text, nor a text's for a table.
    const afresh = "kind" in change && change.kind !== this.bench?.data?.kind;
    if (afresh) this.bench?.setAside();
    await this.#reload({ read: { ...source.read, ...change } }, afresh ? { chosen: {} } : {});
  }

  /** Goes back to a kept run: its recipe, its weights, and its rows as they were made or read. */
  async restore(run: KeptRun) {
    const checkpoint = await this.library.checkpoint(run.id);
    const versions = this.bench ? this.library.versions(this.bench.project) : [];
    const project = versions.find((version) => dataKey(version) === run.data);
    if (!project) return; // Other data has been opened since.
    if (project !== versions[0] && !(await this.open(project, { step: "same" }))) return;
    const { generation, read = rowsOf(project).read, report } = run;
    if (this.#reloading || !hasRows(run, rowsOf(project))) {
      await this.#reload(generation ? { generation } : { read }, {
        chosen: report.recipe,
        checkpoint,
      });
    } else {
      await this.bench?.choose(report.recipe, checkpoint);
    }
  }

  async remove(project: Project) {
    const preset = findPreset(firstPreset);
    if (project.id === this.bench?.project.id && preset) await this.openPreset(preset);
    await this.library.remove(project);
    await this.bench?.keeper.load();
  }

  /** Erases all that the studio has stored, and starts again as on a first visit. */
  async erase() {
    await this.library.erase();
    history.replaceState(null, "", location.pathname);
    location.reload();
  }
}
