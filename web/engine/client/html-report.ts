// Asks a model for what its HTML report shows. It is loaded with the first report.
import type { Overview } from "../../../bindings/types/results.ts";
import type { Contents } from "../exports/html/contents.ts";
import { toHtml } from "../exports/html.ts";
import type { Data } from "../types/data.ts";
import type { HtmlOptions, Model } from "../types/model.ts";
import type { HeldModel } from "../worker/predictor.ts";
import { checkOptions, wrongArgument, wrongOption } from "./arguments.ts";
import { inquire } from "./inquiry.ts";
import type { Session } from "./resource.ts";

/** The number columns that get a chart. A category's chart would name cells. */
const mostFollowed = 4;
const pictureSide = 64;

async function readMistakes(given: Data, overview: Overview | null) {
  if (typeof given?.read !== "function") throw wrongArgument(given, "a Data", "options.rows");
  if (!overview) return {};
  const { testRows, rows = 0, mistakes } = overview;
  const data = (testRows !== undefined && given.test) || given;
  if (data.rows !== (testRows ?? rows)) {
    throw wrongOption(
      "rows",
      `The model was judged on data of ${testRows ?? rows} rows, and this has ${data.rows}.`,
      `Give the ${testRows === undefined ? "data that it was trained on" : "test set"}.`,
    );
  }
  const indexes = mistakes.map(({ row }) => row);
  if (indexes.length === 0) return {};
  if (data.kind === "table") return { rows: await data.read(indexes) };
  if (data.kind !== "images") return {};
  const [height = 1, width = 1, channels = 1] = data.shape ?? [];
  const scale = Math.min(1, pictureSide / Math.max(height, width));
  const shape = [Math.ceil(height * scale), Math.ceil(width * scale), channels];
  return { pictures: await data.pictures(indexes, shape) };
}

export async function htmlReport(model: Model, session: Session<HeldModel>, options: HtmlOptions) {
  const { rows, cells = false, signal } = checkOptions(options, ["rows", "cells", "signal"]);
  if (typeof cells !== "boolean") throw wrongArgument(cells, "true or false", "options.cells");
  const { report, signature } = model;
  const { overview, notesWithoutCells, hasBackground } = await session((call) => call("forReport"));
  const mistakes = rows === undefined ? {} : await readMistakes(rows, overview);
  const influence = hasBackground ? await inquire(session, "influence", { signal }) : [];

  const numbers = new Set(
    signature.columns.flatMap(({ name, type }) => (type === "number" ? name : [])),
  );
  const dependences: Contents["dependences"] = [];
  for (const { column } of influence
    .filter(({ column }) => numbers.has(column))
    .slice(0, mostFollowed)) {
    dependences.push([column, await model.dependence(column)]);
  }
  // A language model's sample may recite its training text.
  const shown = cells ? report : { ...report, notes: notesWithoutCells, sample: undefined };
  return toHtml({ report: shown, signature, overview, influence, dependences, ...mistakes });
}
