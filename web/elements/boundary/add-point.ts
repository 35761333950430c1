import { createRun, loadData, type RowObject, type Run } from "../../engine/index.ts";
import { isDense, onlyAdds, parameterCount } from "../network/graph.ts";
import { settingsOf } from "../shared/source.ts";

/** Weights are copied one by one, so a larger network starts afresh. */
const mostCopied = 10_000;

async function copyWeights(from: Run, to: Run): Promise<void> {
  const count = parameterCount(from);
  const { members = 1 } = from.recipe;
  if (!isDense(from) || count * members > mostCopied || count !== parameterCount(to)) return;
  for (let member = 0; member < members; member++) {
    const neurons = (await from.neurons({ member })).flatMap((layer) => layer.neurons);
    await Promise.all(
      neurons
        .filter((neuron) => !onlyAdds(neuron))
        .flatMap(({ id, bias, incoming }) => [
          bias === undefined ? undefined : to.setBias(id, bias, { member }),
          ...incoming.map((wire) => to.setWeight(wire.from, id, wire.weight, { member })),
        ]),
    );
  }
}

/**
 * A new run on `rows`, going on from the weights of `run`. Its test set is `testRows` or, without
 * any, that of `run`, which the two then share. The caller disposes of the old run and data.
 */
export async function continueOn(run: Run, rows: RowObject[], testRows?: RowObject[]) {
  const options = { name: run.data.name };
  const data = await loadData(rows, options);
  let test = testRows ? undefined : run.test;
  try {
    if (testRows?.length) test = await loadData(testRows, options);
    const split = { ...settingsOf(run).split, test: 0 };
    // It goes on from where the settings stand now.
    const recipe = { ...run.recipe, split, earlierSettings: undefined };
    const next = await createRun(data, recipe, { test });
    await copyWeights(run, next);
    return next;
  } catch (error) {
    data.dispose();
    if (test !== run.test) test?.dispose();
    throw error;
  }
}

/**
 * The same with one more row. The test rows become a separate test set, so that they stay the same
 * and the new row is never one of them.
 */
export async function addPoint(run: Run, row: RowObject): Promise<Run> {
  const { data } = run;
  const testRows = run.test || run.rows.test === 0 ? [] : (await run.outcomes("test")).rows;
  const heldOut = new Set(testRows);
  const others = Array.from({ length: data.rows }, (_, index) => index).filter(
    (index) => !heldOut.has(index),
  );
  const test = heldOut.size > 0 ? await data.read(testRows) : undefined;
  return continueOn(run, [...(await data.read(others)), row], test);
}
