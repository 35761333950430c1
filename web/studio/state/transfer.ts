// Saving the open project to a file, and adding such a file to the user's work.
import type { Library } from "./library.ts";
import { asAddress } from "./link.ts";
import { dataKey, isSameRun, newId, type Project, type Source } from "./project.ts";
import type { Bundle } from "./project-file.ts";
import type { Studio } from "./studio.ts";
import type { Workbench } from "./workbench.ts";

async function gather(library: Library, project: Project, checkpoint?: Uint8Array) {
  const { source } = project;
  const files = "files" in source ? await library.files(source.files) : undefined;
  const bundle: Bundle = { project, files, checkpoint, runs: [] };
  for (const run of await library.runsOn(dataKey(project))) {
    const checkpoint = await library.checkpoint(run.id);
    if (checkpoint) bundle.runs.push({ run, checkpoint });
  }
  return bundle;
}

/** All of the open project as a file, with the other versions of its data whose runs it lists. */
export async function exportProject(library: Library, bench: Workbench): Promise<Uint8Array> {
  const { writeProjectFile } = await import("./project-file.ts");
  await bench.settle();
  const bundles = [await gather(library, { ...bench.project }, bench.keeper.checkpoint)];
  for (const other of library.versions(bench.project).slice(1)) {
    bundles.push(await gather(library, other, await library.checkpoint(other.id)));
  }
  return writeProjectFile(bundles);
}

/** A source under new keys, so that it replaces nothing in storage. */
function renewed(source: Source, family: string): Source {
  if (source.kind === "preset") return source;
  if (source.kind === "model") return { ...source, files: newId() };
  const address = asAddress(source.address ?? "")?.href;
  return source.kind === "link"
    ? { ...source, address }
    : { ...source, address, files: newId(), family };
}

/** An example's runs join those that are here already, so they may need other numbers. */
async function addRuns(library: Library, { project, runs }: Bundle) {
  const data = dataKey(project);
  const here = await library.runsOn(data);
  let number = Math.max(0, ...here.map((run) => run.number));
  for (const { run, checkpoint } of runs) {
    const added = { ...run, id: newId(), data, number: here.length ? number + 1 : run.number };
    if (here.some((kept) => isSameRun(kept, added))) continue;
    number++;
    await library.addRun(added, checkpoint);
  }
}

export async function importProject(studio: Studio, file: File) {
  const { library } = studio;
  const { readProjectFile } = await import("./project-file.ts");
  const [first, ...others] = await readProjectFile(file);
  const family = newId();
  for (const { project } of [first, ...others]) {
    const source = renewed(project.source, family);
    const name = source.kind === "preset" ? `${project.name} (from a file)` : project.name;
    Object.assign(project, { id: newId(), name, source, revision: 0 });
  }
  const { project, files, checkpoint } = first;
  const prepare = async () => {
    for (const other of others) await library.add(other.project, other.files, other.checkpoint);
    for (const bundle of [first, ...others]) await addRuns(library, bundle);
  };
  const given = files && (async () => files);
  await studio.open(project, { files: given, checkpoint, prepare, changed: true });
}
