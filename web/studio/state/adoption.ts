// New data becomes a project, with the recipe of earlier work where one was written for it.
import type { Data } from "../../engine/index.ts";
import { loadSource, presetsFor, release, suits } from "./load.ts";
import { familyOf, newId, newProject, type Project, type Source } from "./project.ts";
import { namesIn, same } from "./recipe.ts";
import type { Message, Opening, Studio } from "./studio.ts";
import { withFittingOutput } from "./target.ts";
import type { Workbench } from "./workbench.ts";

type FileProject = Project & { source: Source & { kind: "files" } };

/** The project on a file of this name: the open one, or else the one that was worked on last. */
function namesake({ bench, library }: Studio, name: string): FileProject | undefined {
  const isNamed = (it: string) =>
    it.startsWith(name) && /^( \((\d+|copy)\))*$/.test(it.slice(name.length));
  return [bench?.project, ...library.projects].find(
    (project): project is FileProject =>
      project?.source.kind === "files" && !project.source.goesOn && isNamed(project.name),
  );
}

/** Whether data has most of a project's columns, and every one that the user made a choice for. */
function isVersionOf({ chosen, resolved = chosen }: Project, data: Data): boolean {
  const { columns } = namesIn(resolved);
  const present = new Set(data.columns.map(({ name }) => name));
  const shared = columns.filter((name) => present.has(name));
  return suits(chosen, data) && (data.kind !== "table" || 2 * shared.length > columns.length);
}

/** Whether other files are a version of a project's, when they are read with its options. */
async function readsAlike(project: FileProject, files: File[], signal: AbortSignal) {
  if (same(project.source.read, {})) return false;
  const loaded = await loadSource(project, files, { signal }).catch(() => undefined);
  if (loaded) release(loaded);
  return Boolean(loaded?.data && isVersionOf(project, loaded.data));
}

/** The open project, if its recipe was written for such data. */
function lender(bench: Workbench | undefined, data: Data): Project | undefined {
  // A network for images fits only its own shape and classes, so only a link or model offers one.
  if (!bench || bench.from || bench.preset?.kind === "toy" || (data.kind !== "table" && bench.data))
    return;
  const { project, chosen } = bench;
  return suits(project.resolved ?? chosen, data) ? { ...project, chosen } : undefined;
}

/** Makes `project` a new version of `earlier`. */
async function inherit(project: Project, earlier: Project, data: Data) {
  const { chosen, setAside, form, typed, base, suspendedStopping, suspendedColumns } = earlier;
  Object.assign(project, { chosen, setAside, form, typed, base });
  Object.assign(project, { suspendedStopping, suspendedColumns });
  Object.assign(project.source, { family: familyOf(earlier) });
  // Pictures name no columns, so their folder may have other classes now.
  if (data.kind !== "table" && data.kind !== "text")
    project.chosen = await withFittingOutput(chosen, data);
}

function carriedMessage(bench: Workbench, { name, chosen }: Project, isVersion: boolean): Message {
  return {
    text: isVersion
      ? `This is taken as a new version of “${name}”. It goes on with that recipe, and lists its runs.`
      : `This data fits the recipe of “${name}”, so that recipe is used.`,
    action: {
      label: "Use the defaults instead",
      run: () => bench.choose({ target: chosen.target }),
    },
  };
}

/** For data that starts with no recipe. `expected` is a project whose recipe it could not take. */
function afreshMessage(bench: Workbench, expected?: Project): Message | undefined {
  if (
    expected &&
    (expected.resolved || expected.chosen.target || expected.source.kind === "link")
  ) {
    const { name } = bench.project;
    return {
      text: `${name} lacks columns that the recipe of “${expected.name}” names, so it starts afresh.`,
    };
  }
  const [preset] = bench.data?.kind === "table" ? presetsFor(bench.data) : [];
  return (
    preset && {
      text: `This table has the columns of the ${preset.title} example.`,
      action: { label: "Use that recipe", run: () => bench.choose(preset.recipe) },
    }
  );
}

/**
 * Opens new data. It takes the first recipe that suits it, of these: that of an open link, model or
 * example, that of an earlier version of the file, and that of other open data.
 */
export async function adopt(studio: Studio, name: string, opening: Opening, address?: string) {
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
    if (!link && earlier && (await readsAlike(earlier, given, signal)))
      source.read = earlier.source.read;
    return given;
  };
  const prepare = async (project: Project, data?: Data) => {
    if (!data) return;
    await opening.prepare?.(project, data);
    const version = earlier && isVersionOf(earlier, data) ? earlier : undefined;
    const open = lender(from, data);
    carried = open?.source.kind === "files" ? (version ?? open) : (open ?? version);
    if (version) await inherit(project, version, data);
    if (open && carried === open) Object.assign(project, { chosen: open.chosen, typed: undefined });
  };
  const opened = async (bench: Workbench) => {
    opening.opened?.(bench);
    studio.say(
      carried
        ? carriedMessage(bench, carried, carried === earlier)
        : afreshMessage(bench, link ?? earlier),
    );
    if (link && carried?.id === link.id) await studio.library.remove(link);
  };
  const project = newProject(name, source, {});
  await studio.open(project, { ...opening, files, prepare, opened, changed: true, step: "data" });
}
