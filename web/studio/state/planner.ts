import {
  createRun,
  type Data,
  type Plan,
  type Progress,
  type Recipe,
  type Run,
} from "../../engine/index.ts";
import type { Wait } from "./base.ts";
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

  /** While a run waits for its base to look at the pictures. */
  features?: Wait;

  constructor(
    private readonly loaded: Loaded,
    private readonly onFeatures: () => void,
  ) {}

  /**
   * Plans `recipe`. Where that leaves a choice of networks, it takes that of `decided`, if a run has
   * made the choice. A recipe that is refused leaves the last plan in place.
   */
  async update(recipe: Recipe, decided?: Recipe): Promise<void> {
    const planOf = (stated: Recipe) => planWithTest(this.loaded.data as Data, stated, this.loaded);
    const open = await planOf(recipe);
    const planned = open.plan.provisional && decided ? await planOf(pinned(recipe, decided)) : open;
    ({ plan: this.plan, test: this.test } = planned);
    this.efforts = open.plan.efforts;
  }

  async createRun(recipe: Recipe | undefined, resume?: Uint8Array): Promise<Run> {
    const controller = new AbortController();
    const wait: Wait = { share: 0, cancel: () => controller.abort() };
    const onProgress = ({ stageDone = 0 }: Progress) => {
      wait.share = stageDone;
      this.features = wait;
      this.onFeatures();
    };
    const options = {
      test: this.test,
      from: this.loaded.from,
      resume,
      onProgress,
      signal: controller.signal,
    };
    try {
      return await createRun(this.loaded.data as Data, recipe, options);
    } finally {
      if (this.features === wait) this.features = undefined;
    }
  }
}
