import { createRun, type Data, type Plan, type Recipe, type Run } from "../../engine/index.ts";
import { type Loaded, planWithTest } from "./load.ts";
import { pinned } from "./recipe.ts";

/** Asks the engine what it makes of recipes on one project's data. */
export class Planner {
  /** Of the last recipe that the engine accepted. */
  plan?: Plan;
  /** The separate test set of that plan. */
  test?: Data;

  constructor(private readonly loaded: Loaded) {}

  /**
   * Plans `recipe`. Where that leaves a choice of networks, it takes that of `decided`, if a run has
   * made the choice. A recipe that is refused leaves the last plan in place.
   */
  async update(recipe: Recipe, decided?: Recipe): Promise<void> {
    const { data, test } = this.loaded;
    const planned = await planWithTest(data as Data, recipe, test);
    if (planned.plan.provisional && decided) return this.update(pinned(recipe, decided));
    ({ plan: this.plan, test: this.test } = planned);
  }

  createRun(recipe: Recipe | undefined, resume?: Uint8Array): Promise<Run> {
    return createRun(this.loaded.data as Data, recipe, { test: this.test, resume });
  }
}
