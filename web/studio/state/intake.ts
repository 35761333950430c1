// What the user brings, by dropping, picking or pasting, becomes a project.
import { messageOf } from "../../elements/shared/mistakes.ts";
import { type Data, plan } from "../../engine/index.ts";
import { assignRoles, download, modelIn, nameOf, projectIn, recipeIn } from "./files.ts";
import { asAddress } from "./link.ts";
import { loadSource, presetsFor, release, suits } from "./load.ts";
import { inWords } from "./messages.ts";
import { familyOf, newId, newProject, type Project, type Source } from "./project.ts";
import type { Opening, Studio } from "./studio.ts";
import { withFittingOutput } from "./target.ts";
import { importProject } from "./transfer.ts";
import type { Workbench } from "./workbench.ts";

/** Opens a saved project or model, a recipe or data. `score` takes the data instead, if it is given. */
export async function openFiles(
  studio: Studio,
  files: File[],
  score?: Studio["score"],
  opening?: Opening,
) {
  const saved = await projectIn(files);
  if (saved) {
    return importProject(studio, saved).catch((error) =>
      studio.fail(`${saved.name} could not be opened. ${messageOf(error)}`),
    );
  }
  const model = await modelIn(files);
  if (model) return openModel(studio, model);
  const recipe = await recipeIn(files, studio.schema.properties);
  if (recipe) return applyRecipe(studio, recipe);
  if (score) {
    await score(files);
    return;
  }
  try {
    await adopt(studio, nameOf(assignRoles(files)), { ...opening, files: async () => files });
  } catch (error) {
    studio.fail(error);
  }
}

async function applyRecipe(studio: Studio, text: string) {
  const { bench } = studio;
  if (!bench?.data)
    return studio.fail("That is a recipe. Open its data first, and then give it again.");
  const { name } = bench.project;
  try {
    await plan(bench.data, text, { test: bench.test });
  } catch (error) {
    return studio.fail(
      `That is a recipe, and “${name}” cannot use it. ${inWords(messageOf(error))} If it is for other data, open that first.`,
    );
  }
  await bench.choose(JSON.parse(text));
  studio.go("network");
  studio.say({ text: `“${name}” now uses that recipe.` });
}

export async function openModel(studio: Studio, file: File) {
  const project = newProject(file.name, { kind: "model", files: newId() }, {});
  await studio.open(project, { files: async () => [file], changed: true });
}

/** Opens pasted text: a table, or the address of one. The text is kept until it has opened. */
export async function openText(studio: Studio, text: string) {
  const { tab } = studio.library;
  tab.pasted = text;
  const opening: Opening = {
    remedy: { label: "Edit the text", run: () => studio.dispatchEvent(new Event("edit-pasted")) },
    opened: () => {
      if (tab.pasted === text) tab.pasted = "";
    },
  };
  const address = asAddress(text.trim());
  if (address) return openAddress(studio, address, opening);
  return openFiles(studio, [new File([text], "Pasted table")], undefined, opening);
}

export function openAddress(studio: Studio, address: URL, opening?: Opening) {
  const name = address.pathname.split("/").pop() || address.host;
  const files = async (signal: AbortSignal) => [await download(address, signal)];
  return adopt(studio, name, { ...opening, files }, address.href);
}

type FileProject = Project & { source: Source & { kind: "files" } };

/** The project on a file of this name: the open one, or else the one that was worked on last. */
function namesake({ bench, library }: Studio, name: string): FileProject | undefined {
  const isNamed = (it: string) =>
    it.startsWith(name) && /^( \((\d+|copy)\))*$/.test(it.slice(name.length));
  return [bench?.project, ...library.projects].find(
    (project): project is FileProject => project?.source.kind === "files" && isNamed(project.name),
  );
}

/** Whether a project's recipe suits other files, when those are read as its own are. */
async function readsAlike(project: Project, files: File[], signal: AbortSignal) {
  const loaded = await loadSource(project, files, { signal }).catch(() => undefined);
  if (loaded) release(loaded);
  return Boolean(loaded?.data && suits(project.resolved ?? project.chosen, loaded.data));
}

/** The open project, if it may offer its recipe to such data. */
function lender({ bench }: Studio, data: Data): Project | undefined {
  // A network for images fits only its own shape and classes, so only a link or model offers one.
  const particular = bench?.preset?.kind === "toy" || (data.kind !== "table" && bench?.data);
  return bench && !particular ? { ...bench.project, chosen: bench.chosen } : undefined;
}

/**
 * Opens new data. A new version of a file goes on with that file's recipe and lists its runs.
 * Other data takes the open recipe if that was written for such columns.
 */
async function adopt(studio: Studio, name: string, opening: Opening, address?: string) {
  const from = studio.bench;
  const earlier = namesake(studio, name);
  if (earlier && earlier === from?.project && !from.data) {
    await studio.open(earlier, opening); // It is the file that storage could not keep.
    return;
  }
  const link = from?.project.source.kind === "link" ? from.project : undefined;
  const read = link?.source.kind === "link" ? link.source.read : {};
  const source: FileProject["source"] = { kind: "files", files: newId(), read, address };
  let carried: Project | undefined;

  const files = async (signal: AbortSignal) => {
    const given = (await opening.files?.(signal)) ?? [];
    const special =
      !link && earlier && Object.values(earlier.source.read).some((v) => v !== undefined);
    if (special && (await readsAlike(earlier, given, signal))) source.read = earlier.source.read;
    return given;
  };
  const prepare = async (project: Project, data?: Data) => {
    if (!data) return;
    carried = [link ? undefined : earlier, lender(studio, data)].find(
      (offer) => offer && suits(offer.resolved ?? offer.chosen, data),
    );
    if (carried) project.chosen = carried.chosen;
    if (!earlier || carried !== earlier) return;
    // Pictures name no columns, so their folder may have other classes now.
    if (data.kind !== "table") project.chosen = await withFittingOutput(earlier.chosen, data);
    const { form, typed, base, suspendedStopping, suspendedColumns } = earlier;
    Object.assign(project, { form, typed, base, suspendedStopping, suspendedColumns });
    Object.assign(project.source, { family: familyOf(earlier) });
  };
  const opened = async (bench: Workbench) => {
    opening.opened?.(bench);
    studio.say(arrival(bench, carried, carried === earlier, Boolean(link)));
    if (link && carried) await studio.library.remove(link);
  };
  const project = newProject(name, source, {});
  await studio.open(project, { ...opening, files, prepare, opened, changed: true, step: "data" });
}

/** Says where new data's recipe came from, or offers one. */
function arrival(
  bench: Workbench,
  carried: Project | undefined,
  isVersion: boolean,
  link: boolean,
) {
  if (carried) {
    const { target } = carried.chosen;
    return {
      text: isVersion
        ? `This is taken as a new version of “${carried.name}”. It goes on with that recipe, and lists its runs.`
        : `This data fits the recipe of “${carried.name}”, so that recipe is used.`,
      action: { label: "Use the defaults instead", run: () => bench.choose({ target }) },
    };
  }
  if (link) {
    const { name } = bench.project;
    return { text: `${name} lacks columns that the link's recipe names, so it starts afresh.` };
  }
  const [preset] = bench.data?.kind === "table" ? presetsFor(bench.data) : [];
  return (
    preset && {
      text: `This table has the columns of the ${preset.title} example.`,
      action: { label: "Use that recipe", run: () => bench.choose(preset.recipe) },
    }
  );
}
