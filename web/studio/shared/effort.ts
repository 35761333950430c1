import { nothing } from "lit";
import { namedValues } from "../../elements/shared/schema.ts";
import { titleOf } from "../../engine/display/names.ts";
import type { Recipe } from "../../engine/index.ts";
import { roughly } from "../state/speed.ts";
import type { Studio } from "../state/studio.ts";
import type { Workbench } from "../state/workbench.ts";
import { type Choice, menu } from "./parts.ts";

type Effort = NonNullable<Recipe["effort"]>;

/** How much time to spend, with what each choice will take. Toys have their own networks. */
export function effortMenu(studio: Studio, bench: Workbench) {
  const { plan, preset, chosen } = bench;
  if (!plan || bench.from || preset?.kind === "toy") return nothing;
  const timed = (label: string, { work, members }: { work: number; members?: number }) =>
    `${label}: ${roughly(studio.speedOf(plan).secondsFor(work, members))}`;
  const efforts = namedValues(studio.schema.properties?.effort) as Effort[];
  const choices = efforts.map((effort): Choice<Effort | Recipe | undefined> => {
    const [label, size] = [`${titleOf(effort)} effort`, bench.efforts?.[effort]];
    return [effort, size ? timed(label, size) : label];
  });
  const [own] = bench.ownNetworks;
  if (chosen.layers) {
    choices.unshift([undefined, timed("This network", { ...plan, ...plan.recipe })]);
  } else if (own) {
    choices.unshift([own, "Your own network"]);
  }
  const current = chosen.layers ? undefined : (bench.recipe.effort ?? "standard");
  const choose = (choice?: Effort | Recipe) =>
    typeof choice === "string" ? bench.chooseEffort(choice) : choice && bench.bringBack(choice);
  return menu(choices, current, choose, { id: "effort", label: "Effort" });
}
