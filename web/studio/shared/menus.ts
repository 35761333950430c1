// Menus of usual values, which more than one step shows.
import { nothing } from "lit";
import { formatCount, formatPercent } from "../../engine/display/format.ts";
import { titleOf } from "../../engine/display/names.ts";
import { type Path, placeOf, valueAt } from "../state/recipe.ts";
import type { Studio } from "../state/studio.ts";
import type { Workbench } from "../state/workbench.ts";
import { field, menu, scale } from "./parts.ts";

const percent = (share: number) => formatPercent(share, 0);

/** Early stopping needs validation rows, so it goes with them and comes back with them. */
function stoppingFor({ chosen, recipe, project }: Workbench, share: unknown): [Path, unknown][] {
  if (share === 0) project.suspendedStopping = chosen.earlyStopping ?? recipe.earlyStopping;
  else if (recipe.split?.validation !== 0) return [];
  const { suspendedStopping } = project;
  return suspendedStopping ? [[["earlyStopping"], share !== 0 && suspendedStopping]] : [];
}

/** The share of the rows that one part of the split holds. */
export function splitShare(bench: Workbench, part: "validation" | "test") {
  const path = ["split", part];
  const shares = [0, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8];
  const choices = scale(shares, valueAt(bench.recipe, path), (share) =>
    share ? percent(share) : "None",
  );
  // Until a recipe has been accepted, its defaults are not known.
  if (valueAt(bench.recipe, path) === undefined) choices.unshift([undefined, "Automatic"]);
  if (part === "test" && bench.test) return nothing;
  const choose = (share: unknown) =>
    bench.edit([path, share], ...(part === "validation" ? stoppingFor(bench, share) : []));
  return field(
    titleOf(part),
    menu(choices, valueAt(bench.recipe, path), choose, { id: placeOf(path) }),
  );
}

/** The size and the noise of made-up data. */
export function generation(studio: Studio, { preset, project: { source } }: Workbench) {
  if (source.kind !== "preset" || !preset?.generated) return nothing;
  const { size = preset.size, noise = preset.noise } = source.generation;
  const change = (key: string) => (value: unknown) => studio.regenerate({ [key]: value });
  const sizes = scale([50, 100, 200, 500, 1000, 2000, 5000, 10_000, 50_000], size, formatCount);
  const noises = scale([0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.75, 1], noise, percent);
  return [
    field("Data size", menu(sizes, size, change("size"))),
    field("Noise", menu(noises, noise, change("noise"))),
  ];
}
