// Classes of pictures that the user collects with a camera. They are a project's files, in a folder
// for each class. While they are being collected, the project has no data.
import { dataKey, newId, newProject, type Project } from "./project.ts";
import type { Studio } from "./studio.ts";
import { withFittingOutput } from "./target.ts";
import type { Workbench } from "./workbench.ts";

export interface PictureClass {
  name: string;
  /** In the order of taking. */
  pictures: File[];
}

export const longestClassName = 60;

/** A typed name as a folder can have it: without slashes, and not hidden. */
export function folderName(typed: string): string {
  return typed
    .replace(/[/\\]/g, " ")
    .replace(/^[\s.~_]+/, "")
    .replace(/\s+/g, " ")
    .slice(0, longestClassName)
    .trim();
}

export function isNameTaken(classes: PictureClass[], name: string): boolean {
  return classes.some((other) => other.name.toLowerCase() === name.toLowerCase());
}

export function newClass(classes: PictureClass[]): PictureClass {
  let number = classes.length + 1;
  while (isNameTaken(classes, `Class ${number}`)) number++;
  return { name: `Class ${number}`, pictures: [] };
}

export function canTrainOn(classes: PictureClass[]): boolean {
  return classes.filter(({ pictures }) => pictures.length > 0).length > 1;
}

function filesOf(classes: PictureClass[]): File[] {
  return classes.flatMap(({ name, pictures }) =>
    pictures.map((picture, at) => {
      const ending = /\.\w+$/.exec(picture.name)?.[0] ?? "";
      const path = `${name}/${String(at + 1).padStart(5, "0")}${ending}`;
      return new File([picture], path, { type: picture.type });
    }),
  );
}

export async function readClasses({ library }: Studio, { source, camera }: Project) {
  const files = ("files" in source && (await library.files(source.files))) || [];
  const classOf = ({ name }: File) => name.slice(0, name.indexOf("/"));
  const names = new Set([...(camera?.classes ?? []), ...files.map(classOf)]);
  return Array.from(names, (name): PictureClass => {
    return { name, pictures: files.filter((file) => classOf(file) === name) };
  });
}

/** Opens a new project with two empty classes. */
export function beginCollection(studio: Studio) {
  const project = newProject("Camera", { kind: "files", files: newId(), read: {} }, {});
  project.camera = { classes: ["Class 1", "Class 2"], collecting: true };
  return studio.open(project, { files: async () => [], changed: true, step: "data" });
}

/** Opens the project again, to change its pictures or to train on them. */
export async function setCollecting(studio: Studio, collecting: boolean) {
  const { bench } = studio;
  if (!bench?.project.camera) return;
  await bench.settle();
  const camera = { ...bench.project.camera, collecting };
  const forgotten = { resolved: undefined, refused: undefined, results: undefined };
  await studio.open(
    { ...bench.project, ...forgotten, camera },
    {
      changed: true,
      step: "data",
      async prepare(project, data) {
        if (data) project.chosen = await withFittingOutput(project.chosen, data);
      },
    },
  );
}

/**
 * Stores the classes as they are once `ready`. Pictures that runs were trained on stay with those
 * runs, as an earlier version of the project.
 */
export function saveClasses(
  { library }: Studio,
  { project, keeper }: Workbench,
  classes: PictureClass[],
  ready?: Promise<unknown>,
) {
  return keeper.replaceFiles(async () => {
    await ready;
    if ((await library.runsOn(dataKey(project))).length > 0) {
      const camera = { classes: project.camera?.classes ?? [], collecting: false };
      const name = `${project.name}, earlier`;
      await library.add({ ...structuredClone(project), id: newId(), name, revision: 0, camera });
    }
    project.camera = { classes: classes.map(({ name }) => name), collecting: true };
    return filesOf(classes);
  });
}
