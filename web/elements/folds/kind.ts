import { crossValidate, type Folds, type Recipe, type Run } from "../../engine/index.ts";
import { digest } from "../shared/basis.ts";
import type { Kind } from "../shared/derived.ts";
import { origins } from "../shared/source.ts";

export const usualFolds = 10;

/**
 * A network that the engine chose was chosen on rows that the folds then test on. From the recipe
 * as it was stated, each fold chooses its own. Once a reader has changed how that network trains,
 * the folds have to train that very network.
 */
function recipeFor(run: Run): Recipe {
  const { stated, resolved } = origins.get(run) ?? {};
  const { seed, threshold, split } = run.recipe;
  const asBegun = { ...resolved, seed, threshold, split };
  if (!stated || stated.layers || digest(asBegun) !== digest(run.recipe)) return run.recipe;
  return { ...stated, seed, threshold, split: { ...stated.split, seed: split?.seed } };
}

/** Cross-validation of a run's recipe, or of another `recipe` on its data. */
export function foldsKind(folds = usualFolds, recipe?: Recipe): Kind<Folds> {
  return {
    name: recipe ? `${folds} folds of ${digest(recipe)}` : `${folds} folds`,
    dependsOn: recipe ? [] : ["split", "recipe", "threshold"],
    lasting: true,
    compute: (run, { signal, advance }) =>
      crossValidate(run.data, recipe ?? recipeFor(run), {
        folds,
        from: run.from,
        signal,
        onProgress: advance,
      }),
  };
}
