// The networks that a user has shaped. When a choice replaces one, it is set aside and not lost.
import { type Data, plan, type Recipe } from "../../engine/index.ts";
import { dataSettings, differences, pick, same, without } from "./recipe.ts";
import { withFittingOutput } from "./target.ts";

/** The oldest go first. */
const mostSetAside = 10;

const isAlike = (a: Recipe, b: Recipe) => differences(a, b).length === 0;

/** The list with `own` at its head, and only there. */
export function withSetAside(list: Recipe[], own: Recipe): Recipe[] {
  return [own, ...list.filter((other) => !isAlike(other, own))].slice(0, mostSetAside);
}

/** Whether a recipe states a network that is none of these. */
export function isOwn(recipe: Recipe, ...others: Recipe[]): boolean {
  const network = (it: Recipe) => without(it, [...dataSettings, "seed"]);
  return Boolean(recipe.layers) && !others.some((it) => isAlike(network(it), network(recipe)));
}

/** What a network is made for. One for another base, or that writes or rebuilds, is of no other use. */
function purposeOf({ task, base = "none" }: Recipe) {
  return [task === "language" || task === "reconstruction" ? task : "answers", base];
}

/** An earlier network, with what has been chosen about the data since, where it can take that. */
export async function broughtBack(own: Recipe, chosen: Recipe, data: Data): Promise<Recipe> {
  const now = pick(chosen, dataSettings);
  if (isAlike(pick(own, dataSettings), now) || !same(purposeOf(own), purposeOf(chosen))) return own;
  const before = await plan(data, own).catch(() => undefined);
  return withFittingOutput({ ...without(own, dataSettings), ...now }, data, before);
}
