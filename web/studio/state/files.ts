import type { FileSet } from "../../engine/protocol.ts";
import { chooseFiles, isClutter } from "../../engine/readers/formats/choice.ts";

/** The user's files, sorted by what each is for. */
export interface Roles {
  data: File | File[] | { images: File; labels: File };
  test?: File | { images: File; labels: File };
}

/** A larger file is data, and is not parsed on the page's thread. */
const largestRecipe = 1 << 20;

/** The file under a name that holds its path, which outlives storage as its own path does not. */
function atPath(file: File, path: string): File {
  return path === file.name ? file : new File([file], path, { type: file.type });
}

export function pickedFiles(list: FileList | null): File[] {
  return Array.from(list ?? [], (file) => atPath(file, file.webkitRelativePath || file.name));
}

async function filesUnder(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [atPath(file, entry.fullPath.slice(1))];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: File[] = [];
  for (;;) {
    // A reader gives at most a hundred entries at a time, and none when it is done.
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (!entries.length) return files;
    for (const child of await Promise.all(entries.map(filesUnder))) {
      for (const file of child) files.push(file);
    }
  }
}

/** Everything that was dropped, folders included. Call it before the drop event ends. */
export async function droppedFiles(transfer: DataTransfer): Promise<File[]> {
  const entries = Array.from(transfer.items, (item) => item.webkitGetAsEntry());
  if (!entries.some((entry) => entry?.isDirectory)) return Array.from(transfer.files);
  return (await Promise.all(entries.map((entry) => (entry ? filesUnder(entry) : [])))).flat();
}

function textAt(file: File, from: number, to: number): Promise<string> {
  return file
    .slice(from, to)
    .text()
    .catch(() => "");
}

/** The file, if it is alone and a model. That starts with an 8-byte length and then JSON. */
export async function modelIn([file, ...others]: File[]): Promise<File | undefined> {
  if (!file || others.length > 0) return undefined;
  const start = await textAt(file, 4, 10);
  return start === '\0\0\0\0{"' || /\.safetensors$/i.test(file.name) ? file : undefined;
}

/** Whether a safetensors file is Netling's own, which its header says before anything else. */
export async function isOwnModel(file: File): Promise<boolean> {
  return /"format":\s*"netling"/.test(await textAt(file, 8, largestRecipe));
}

export const projectEnding = ".netling";
/** The first entry of a project file, which is a zip. */
export const projectEntry = "netling-project.json";

/** The file, if it is alone and a saved project. A zip has its first entry's name at byte 30. */
export async function projectIn([file, ...others]: File[]): Promise<File | undefined> {
  if (!file || others.length > 0) return undefined;
  const name = await textAt(file, 30, 30 + projectEntry.length);
  return name === projectEntry || file.name.endsWith(projectEnding) ? file : undefined;
}

/** The file's text, if it is alone and a JSON object whose keys are mostly among `settings`. */
export async function recipeIn([file, ...others]: File[], settings: object = {}) {
  if (!file || others.length > 0 || file.size > largestRecipe) return undefined;
  try {
    const text = await file.text();
    const keys = Object.keys(JSON.parse(text));
    const known = keys.filter((key) => Object.hasOwn(settings, key));
    return 2 * known.length > keys.length ? text : undefined;
  } catch {
    return undefined;
  }
}

export function baseName(file: File): string {
  return file.name.slice(file.name.lastIndexOf("/") + 1);
}

/** What the engine will make of these files, as far as their names tell. It words any refusal. */
function choiceAmong(files: File[]) {
  try {
    return chooseFiles(files.filter(({ name }) => !isClutter(name)));
  } catch {
    return undefined;
  }
}

function sourceOf({ file, labels }: FileSet<File>) {
  return labels ? { images: file, labels } : file;
}

/** Tells data, labels and a test set apart. Pictures, and files beside others, stay one folder. */
export function assignRoles(files: File[]): Roles {
  if (!files.length) throw new Error("There are no files in that folder.");
  if (files.length === 1) return { data: files[0] as File };
  const choice = choiceAmong(files);
  if (!choice || "pictures" in choice || choice.notes.length > 0 || choice.data.names)
    return { data: files };
  return { data: sourceOf(choice.data), test: choice.test && sourceOf(choice.test) };
}

/** What to call a data set: its file's name, or its folder's. */
export function nameOf({ data }: Roles): string {
  if (!Array.isArray(data)) return baseName("images" in data ? data.images : data);
  const choice = choiceAmong(data);
  if (choice && "data" in choice) return baseName(choice.data.file);
  const folders = new Set(data.map((file) => file.name.split("/")[0]));
  return (folders.size === 1 && [...folders][0]) || (choice ? "Pictures" : "The selection");
}

/** Fetches a file that the user has asked for by its address. */
export async function download(address: URL, signal: AbortSignal): Promise<File> {
  const options: RequestInit = { signal, credentials: "omit", referrerPolicy: "no-referrer" };
  const response = await fetch(address, options).catch(() => {
    throw new Error(
      `${address.host} cannot be reached, or does not let other pages read its files. ` +
        "Download the file and drop it here.",
    );
  });
  if (!response.ok) throw new Error(`${address.href} answered with status ${response.status}.`);
  const contents = await response.blob().catch(() => {
    throw new Error("Its download broke off. Try again.");
  });
  return new File([contents], address.pathname.split("/").pop() || address.host);
}
