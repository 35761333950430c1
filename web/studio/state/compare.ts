import { splitOf, withSplitSeed } from "../../elements/shared/basis.ts";
import { changesIn } from "../../elements/shared/changes.ts";
import { formatNumber } from "../../engine/display/format.ts";
import { titleOf } from "../../engine/display/names.ts";
import type { Report } from "../../engine/index.ts";
import { outline } from "./layers.ts";
import { type KeptRun, rowsKey } from "./project.ts";
import {
  differences,
  isObject,
  layersOf,
  type Path,
  placeOf,
  targetsOf,
  valueAt,
  withValue,
} from "./recipe.ts";

/** What a run predicts. Scores say nothing across two questions. */
export function questionOf({
  recipe,
  task,
  headline,
}: Pick<Report, "recipe" | "task" | "headline">) {
  if (task === "language") return `Writing like ${recipe.target ?? "the text"}`;
  if (task === "reconstruction") return "Rebuilding each row";
  const target = targetsOf(recipe).join(", ") || "the label";
  const rare = headline === "averagePrecision" ? ", of which one is rare" : "";
  return `Predicting ${target}, as ${task === "regression" ? "a number" : task === "multiLabel" ? "labels" : `classes${rare}`}`;
}

export function byQuestion(runs: KeptRun[]): Map<string, KeptRun[]> {
  const groups = new Map<string, KeptRun[]>();
  for (const run of runs) {
    const question = questionOf(run.report);
    groups.set(question, [...(groups.get(question) ?? []), run]);
  }
  return groups;
}

/** If the runs were not all scored on the same rows, a letter for each: A for the oldest's rows. */
export function rowSets(runs: KeptRun[]): string[] | undefined {
  const keys = runs.map((run) => splitOf(run.report) + rowsKey(run));
  const sets = [...new Set(keys.toReversed())];
  const letter = (set: number) =>
    String.fromCharCode(65 + (set % 26)) + (set < 26 ? "" : Math.floor(set / 26));
  return sets.length > 1 ? keys.map((key) => letter(sets.indexOf(key))) : undefined;
}

/** A recipe in which each setting that changed on the way gives its whole course. */
function withCourses({ recipe, epochs }: Report) {
  return changesIn(recipe, epochs).reduce(
    (whole, [key, course]) =>
      withValue(whole, key === "learningRate" ? ["optimizer", key] : [key], course),
    withValue(withSplitSeed(recipe), ["earlierSettings"], undefined),
  );
}

/** A run's settings, with its layers in the terms in which people compare them. */
function comparable({ report, generation }: KeptRun) {
  const { recipe } = report;
  const { size, noise, seed } = generation ?? {};
  const layers = layersOf(recipe);
  const activations = layers.slice(0, -1).flatMap(({ activation }) => activation ?? []);
  return {
    ...withCourses(report),
    layers: outline(recipe),
    activation: [...new Set(activations)].map(titleOf).join(", "),
    dataSize: size,
    noise,
    dataSeed: seed,
  };
}

/** Settings whose text is the user's own, or has been put in words already. */
const asWritten = new Set(["target", "positive", "base", "group", "time", "layers", "activation"]);

function describe(value: unknown, key: unknown): string {
  if (Array.isArray(value)) return value.map((item) => describe(item, key)).join(", ") || "None";
  if (isObject(value)) {
    const parts = Object.entries(value).map(([name, part]) => {
      if (name === "type" || name === "encode") return describe(part, name);
      return `${key === "classWeights" ? name : titleOf(name).toLowerCase()} ${describe(part, name)}`;
    });
    return parts.join(", ");
  }
  if (typeof value === "number") return formatNumber(value, 4);
  return typeof value === "string" && asWritten.has(String(key)) ? value : titleOf(value);
}

function valuesAt(all: object[], path: Path): string[] {
  // The last key of a column's whole setting is that column's name.
  const key = path[0] === "columns" && path.length === 2 ? "encode" : path.at(-1);
  return all.map((settings) => describe(valueAt(settings, path), key));
}

function nameOf(path: Path): string {
  const [first, second] = path;
  if (first === "columns") {
    return [`Column ${second}`, ...path.slice(2).map((key) => titleOf(key).toLowerCase())].join(
      ": ",
    );
  }
  if (first === "split" && second === "seed") return "Split seed";
  if (first === "split") return titleOf(second).replace(/^(Validation|Test)$/, "$1 share");
  if (first === "optimizer" && second !== "type") return titleOf(second);
  return path
    .filter((key) => key !== "type")
    .map((key, index) => (index ? titleOf(key).toLowerCase() : titleOf(key)))
    .join(" ");
}

/** Each setting in which some of the runs differ, with every run's value of it. */
export function differingSettings(runs: KeptRun[]) {
  const all = runs.map(comparable);
  const paths = all.flatMap((settings) => differences(all[0], settings));
  const settings = [...new Map(paths.map((path) => [placeOf(path), path])).values()]
    // An optimiser's own constants come and go with it, and say nothing that its name does not.
    .filter(
      (path) => path[0] !== "optimizer" || all.every((run) => valueAt(run, path) !== undefined),
    )
    .map((path) => ({
      name: nameOf(path),
      values: valuesAt(all, path),
    }));
  if (paths.some(([key]) => key === "layers" || key === "activation")) return settings;

  // Layers of the same outline can still differ within: in their initial weights, say.
  const layers = runs.map(({ report }) => ({ ...layersOf(report.recipe) }));
  const within = layers.flatMap((other) => differences(layers[0], other));
  for (const path of new Map(within.map((path) => [placeOf(path), path])).values()) {
    const name = `Layer ${Number(path[0]) + 1} ${nameOf(path.slice(1)).toLowerCase()}`;
    settings.push({ name, values: valuesAt(layers, path) });
  }
  return settings;
}
