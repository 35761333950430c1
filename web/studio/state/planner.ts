import { createRun, type Data, type Plan, type Recipe, type Run } from "../../engine/index.ts";
import { type Loaded, planWithTest } from "./load.ts";
import { pinned } from "./recipe.ts";

/** Asks the engine what it makes of recipes on one project's data. */
export class Planner {
  /** Of the last recipe that the engine accepted. */
  plan?: Plan;
  /** The separate test set of that plan. */
  test?: Data;

  /** Of that recipe before any network was decided. */
  efforts?: Plan["efforts"];

  constructor(private readonly loaded: Loaded) {}

  /**
   * Plans `recipe`. Where that leaves a choice of networks, it takes that of `decided`, if a run has
   * made the choice. A recipe that is refused leaves the last plan in place.
   */
  async update(recipe: Recipe, decided?: Recipe): Promise<void> {
    const { data, test } = this.loaded;
    const planOf = (stated: Recipe) => planWithTest(data as Data, stated, test);
    const open = await planOf(recipe);
    const planned = open.plan.provisional && decided ? await planOf(pinned(recipe, decided)) : open;
    ({ plan: this.plan, test: this.test } = planned);
    this.efforts = open.plan.efforts;
  }

  createRun(recipe: Recipe | undefined, resume?: Uint8Array): Promise<Run> {
    return createRun(this.loaded.data as Data, recipe, { test: this.test, resume });
  }
}
