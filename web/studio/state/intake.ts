// What the user brings, by dropping, picking or pasting, becomes a project.
import { messageOf } from "../../elements/shared/mistakes.ts";
import { type Data, plan } from "../../engine/index.ts";
import { assignRoles, download, modelIn, nameOf, recipeIn } from "./files.ts";
import { asAddress } from "./link.ts";
import { presetsFor, suits } from "./load.ts";
import { inWords } from "./messages.ts";
import { newId, newProject, type Project } from "./project.ts";
import type { Opening, Studio } from "./studio.ts";
import type { Workbench } from "./workbench.ts";

/** Opens a saved model, a recipe or data. `score` takes the data instead, if it is given. */
export async function openFiles(studio: Studio, files: File[], score?: Studio["score"]) {
  const model = await modelIn(files);
  if (model) return openModel(studio, model);
  const recipe = await recipeIn(files, studio.schema.properties);
  if (recipe) return applyRecipe(studio, recipe);
  if (score) {
    await score(files);
    return;
  }
  try {
    const source = { kind: "files", files: newId(), read: {} } as const;
    await adopt(studio, newProject(nameOf(assignRoles(files)), source, {}), async () => files);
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

/** Opens pasted text: a table, or the address of one. */
export async function openText(studio: Studio, text: string) {
  const address = asAddress(text.trim());
  if (!address) return openFiles(studio, [new File([text], "Pasted table")]);
  const source = { kind: "files", files: newId(), read: {}, address: address.href } as const;
  const project = newProject(address.pathname.split("/").pop() || address.host, source, {});
  await adopt(studio, project, async (signal) => [await download(address, signal)]);
}

/** Opens new data. The open recipe comes along if it was written for such columns. */
async function adopt(studio: Studio, project: Project, files: Opening["files"]) {
  const from = studio.bench;
  if (
    from?.project.source.kind === "files" &&
    !from.data &&
    from.project.name.startsWith(project.name)
  ) {
    await studio.open(from.project, { files }); // It is the file that storage had no room for.
    return;
  }
  const link = from?.project.source.kind === "link" ? from.project.source : undefined;
  if (link && project.source.kind === "files") project.source.read = link.read;
  let carried = false;
  const prepare = (data: Data) => {
    // A network for images fits only its own shape and classes, so only a link or model offers one.
    if (!from || from.preset?.kind === "toy" || (data.kind !== "table" && from.data)) return;
    carried = suits(from.project.resolved ?? from.chosen, data);
    if (carried) project.chosen = from.chosen;
  };
  if (!(await studio.open(project, { files, prepare, changed: true, step: "data" }))) return;

  const bench = studio.bench as Workbench;
  const [preset] = bench.data?.kind === "table" ? presetsFor(bench.data) : [];
  if (from && carried) {
    const { target } = from.chosen;
    studio.say({
      text: `This data fits the recipe of “${from.project.name}”, so that recipe is used.`,
      action: { label: "Use the defaults instead", run: () => bench.choose({ target }) },
    });
    if (link) await studio.library.remove(from.project);
  } else if (link) {
    studio.say({
      text: `${project.name} lacks columns that the link's recipe names, so it starts afresh.`,
    });
  } else if (preset) {
    studio.say({
      text: `This table has the columns of the ${preset.title} example.`,
      action: { label: "Use that recipe", run: () => bench.choose(preset.recipe) },
    });
  }
}
