// A project as one file: a zip of its description, its data and its checkpoints.
// docs/project-file.md describes the format.
import { strFromU8, strToU8, zipSync } from "fflate";
import type { History } from "../../engine/index.ts";
import { unzip } from "../../engine/readers/zip.ts";
import { baseName, projectEntry } from "./files.ts";
import type { KeptRun, Project } from "./project.ts";
import { isObject, valueAt } from "./recipe.ts";

const format = "netling-project";
const version = 1;
/** Browsers give no single buffer much larger. */
const mostBytes = 2 ** 31 - 2 ** 26;

/** A project with all that storage holds for it. */
export interface Bundle {
  project: Project;
  files?: File[];
  checkpoint?: Uint8Array;
  runs: { run: KeptRun; checkpoint: Uint8Array }[];
}

/** A bundle in JSON. Its `data` and each `checkpoint` name an entry of the zip. */
interface Listing {
  project: Project;
  data?: string;
  files?: { name: string; type: string; size: number }[];
  checkpoint?: string;
  runs: (Omit<KeptRun, "history"> & {
    history: Record<string, (number | null)[]>;
    checkpoint: string;
  })[];
}

function checkSize(size: number) {
  if (size > mostBytes) throw new Error("A project file cannot hold more than 2 GB.");
}

function mapValues<From, To>(object: object, change: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
}

export async function writeProjectFile(bundles: Bundle[]): Promise<Uint8Array> {
  const entries: Record<string, Uint8Array> = {};
  const projects: Listing[] = [];
  let total = 0;
  for (const [index, { project, files, checkpoint, runs }] of bundles.entries()) {
    const add = (name: string, bytes: Uint8Array) => {
      total += bytes.length;
      checkSize(total);
      entries[`${index + 1}/${name}`] = bytes;
      return `${index + 1}/${name}`;
    };
    // Files share one entry, as a folder may have more pictures than a zip has room for entries.
    const joined = new Blob(files);
    checkSize(joined.size);
    const name = files?.length === 1 ? baseName(files[0] as File) : "files.bin";
    projects.push({
      project,
      data: files && add(`data/${name}`, new Uint8Array(await joined.arrayBuffer())),
      files: files?.map(({ name, type, size }) => ({ name, type, size })),
      checkpoint: checkpoint && add("checkpoint.safetensors", checkpoint),
      runs: runs.map(({ run, checkpoint }, at) => ({
        ...run,
        history: mapValues(run.history, (curve: Float64Array) => Array.from(curve)),
        checkpoint: add(`runs/${at + 1}.safetensors`, checkpoint),
      })),
    });
  }
  const description = strToU8(JSON.stringify({ format, version, projects }));
  return zipSync({ [projectEntry]: [description, { level: 6 }], ...entries }, { level: 0 });
}

function damaged(cause: string): Error {
  return new Error(`The project file is damaged: ${cause}. Copy or save it again.`);
}

/** Throws unless `value` has every part of `shape`. In a shape, a list's item stands for all. */
function check(value: unknown, shape: unknown, place: string) {
  const optional = typeof shape === "string" && shape.endsWith("?");
  if (optional && value === undefined) return;
  const kindOf = (it: unknown) => (Array.isArray(it) ? "list" : it === null ? "null" : typeof it);
  const wanted = typeof shape === "string" ? shape.replace("?", "") : kindOf(shape);
  if (kindOf(value) !== wanted) throw damaged(`its "${place}" is missing or of the wrong kind`);
  if (Array.isArray(shape)) {
    for (const item of value as unknown[]) check(item, shape[0], place);
  } else if (isObject(shape)) {
    for (const [key, inner] of Object.entries(shape)) check(valueAt(value, [key]), inner, key);
  }
}

const sources = {
  preset: { preset: "string", generation: "object" },
  files: { files: "string", read: "object", address: "string?" },
  model: { files: "string" },
  link: { read: "object", address: "string?" },
};

const listingShape = {
  project: {
    name: "string",
    source: { kind: "string" },
    chosen: "object",
    resolved: "object?",
    refused: "object?",
    setAside: "list?",
    form: "object?",
    prompt: "string?",
    typed: "string?",
    base: "string?",
    results: "list?",
    camera: "object?",
  },
  runs: [
    {
      number: "number",
      report: { recipe: "object", rows: "object", train: "object", headline: "string" },
      history: { epoch: "list", loss: "list", validationLoss: "list", score: "list" },
    },
  ],
};

function bundleOf(listing: Listing, entry: (name: string) => Uint8Array): Bundle {
  const { project, data, files, checkpoint, runs } = listing;
  const source = valueAt(sources, [project.source.kind]);
  if (!source) throw damaged("its data is of no known kind");
  check(project.source, source, "source");
  if (project.setAside) check(project.setAside, [{ layers: "list" }], "setAside");
  if (project.camera) check(project.camera, { classes: ["string"] }, "camera");
  if (data) check(files, [{ name: "string", type: "string", size: "number" }], "files");
  const joined = data ? new Blob([entry(data) as BlobPart]) : undefined;
  let end = 0;
  const cut = files?.map(({ name, type, size }) => {
    end += size;
    return new File([joined?.slice(end - size, end) ?? ""], name, { type });
  });
  if (end !== (joined?.size ?? 0)) throw damaged("its data is not of the size that it states");
  const curveOf = (values: (number | null)[]) => Float64Array.from(values, (n) => n ?? Number.NaN);
  return {
    project,
    files: cut,
    checkpoint: checkpoint ? entry(checkpoint) : undefined,
    runs: runs.map(({ checkpoint, history, ...run }) => ({
      run: { ...run, history: mapValues(history, curveOf) as unknown as History },
      checkpoint: entry(checkpoint),
    })),
  };
}

function parsed(json: Uint8Array) {
  try {
    return JSON.parse(strFromU8(json));
  } catch {
    throw damaged("its description is not JSON");
  }
}

/** The first bundle is the project that was saved. Others hold other versions of its data. */
export async function readProjectFile(file: File): Promise<[Bundle, ...Bundle[]]> {
  checkSize(file.size);
  const archive = new Uint8Array(await file.arrayBuffer());
  const asUnicode = async (text: Uint8Array) => ({ text, encoding: "utf-8" });
  const unpacked = await unzip(archive, checkSize, asUnicode).catch(() => {
    throw damaged("it is cut short, or some of its bytes have changed");
  });
  const entries = new Map(unpacked.map(({ name, bytes }) => [name, bytes]));
  const entry = (name: string) => {
    const bytes = entries.get(name);
    if (!bytes) throw damaged(`it lacks "${name}"`);
    return bytes;
  };
  const description = parsed(entry(projectEntry));
  if (description?.format !== format) throw damaged("it does not state its format");
  if (description.version > version) {
    throw new Error(
      `The project file is of version ${description.version}, and this Netling reads up to ` +
        `version ${version}. Open it in a newer Netling.`,
    );
  }
  check(description, { version: "number", projects: [listingShape] }, "description");
  const [first, ...others] = (description.projects as Listing[]).map((it) => bundleOf(it, entry));
  if (!first) throw damaged("it holds no project");
  return [first, ...others];
}
