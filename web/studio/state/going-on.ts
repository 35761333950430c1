// An opened model and new data become a project that trains that model further.
import type { ReadOptions } from "../../engine/index.ts";
import { assignRoles, nameOf } from "./files.ts";
import { dataFiles } from "./load.ts";
import { dataKey, newId, newProject } from "./project.ts";
import { isForText } from "./recipe.ts";
import type { Studio } from "./studio.ts";
import type { Workbench } from "./workbench.ts";

export async function goOn(studio: Studio, { project, model }: Workbench, files: File[]) {
  const saved = await studio.library.files(dataKey(project));
  if (!saved || !model)
    return studio.fail("The browser does not hold the model any more. Open it again.");
  const { recipe, signature } = model;
  const read: ReadOptions = signature.picture ? { fit: signature.picture.fit } : {};
  if (isForText(recipe)) read.kind = "text";
  const name = `${nameOf(assignRoles(files))}, going on from ${project.name}`;
  const next = newProject(name, { kind: "files", files: newId(), read, goesOn: true }, {});
  await studio.open(next, { files: async () => [...saved, ...files], changed: true, step: "data" });
}

/** Opens the same data as a project of its own, with only the model's target. */
export async function startAfresh(studio: Studio, { project, from }: Workbench) {
  const { source } = project;
  const stored = await studio.library.files(dataKey(project));
  if (!stored || source.kind !== "files") return;
  const files = dataFiles(source, stored);
  const { target, task } = from?.recipe ?? {};
  const afresh = { kind: "files", files: newId(), read: source.read } as const;
  const next = newProject(nameOf(assignRoles(files)), afresh, { target, task });
  await studio.open(next, { files: async () => files, changed: true, step: "data" });
}
