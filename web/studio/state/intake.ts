// What the user brings, by dropping, picking or pasting, becomes a project.
import { faultOf, messageOf } from "../../elements/shared/mistakes.ts";
import { loadBase, plan } from "../../engine/index.ts";
import { adopt } from "./adoption.ts";
import { takesBase } from "./base.ts";
import {
  assignRoles,
  download,
  isOwnModel,
  modelIn,
  nameOf,
  projectIn,
  recipeIn,
} from "./files.ts";
import { asAddress } from "./link.ts";
import { inWords } from "./messages.ts";
import { newId, newProject } from "./project.ts";
import type { Opening, Studio } from "./studio.ts";
import { importProject } from "./transfer.ts";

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
  if (model)
    return (await isOwnModel(model)) ? openModel(studio, model) : openWeights(studio, model);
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
    await plan(bench.data, text, { test: bench.test, from: bench.from });
  } catch (error) {
    return studio.fail(
      `That is a recipe, and “${name}” cannot use it. ${inWords(faultOf(error))} If it is for other data, open that first.`,
    );
  }
  await bench.startOver(() => JSON.parse(text));
  studio.go("network");
  studio.say({ text: `“${name}” now uses that recipe.` });
}

/** Takes the weights of a pretrained base: for the open pictures, or else for later. */
async function openWeights(studio: Studio, file: File) {
  const { bench } = studio;
  if (!bench || !takesBase(bench.data)) {
    const base = await loadBase(file).catch(() => undefined);
    if (!base) return openModel(studio, file);
    return studio.say({
      text: `That is the base ${base.name}. It is kept: now open your pictures.`,
    });
  }
  await bench.base.use(file);
  const { failure } = bench.base;
  if (failure) return studio.fail(`${file.name} is neither a Netling model nor a base. ${failure}`);
  studio.say({ text: `“${bench.project.name}” now has ${file.name} as its base.` });
}

export async function openModel(studio: Studio, file: File) {
  const project = newProject(file.name, { kind: "model", files: newId() }, {});
  await studio.open(project, { files: async () => [file], changed: true });
}

const pastedTable = "Pasted table";

/** Opens what was pasted: a table, a text, or the address of one. It is kept until it has opened. */
export async function openText(studio: Studio, text: string) {
  const { tab } = studio.library;
  tab.pasted = text;
  const opening: Opening = {
    remedy: { label: "Edit the text", run: () => studio.dispatchEvent(new Event("edit-pasted")) },
    prepare: (project, data) => {
      if (data?.kind === "text" && project.name === pastedTable) project.name = "Pasted text";
    },
    opened: () => {
      if (tab.pasted === text) tab.pasted = "";
    },
  };
  const address = asAddress(text.trim());
  if (address) return openAddress(studio, address, opening);
  return openFiles(studio, [new File([text], pastedTable)], undefined, opening);
}

export function openAddress(studio: Studio, address: URL, opening?: Opening) {
  const name = address.pathname.split("/").pop() || address.host;
  const files = async (signal: AbortSignal) => [await download(address, signal)];
  return adopt(studio, name, { ...opening, files }, address.href);
}
