import { join } from "node:path";
import * as netling from "netling";
import { createRun, crossValidate, type Recipe, train } from "netling";
import { expect, test } from "vitest";
import { isJudgedRight, kindsOfTable } from "../support/kinds-of-table.ts";

const folder = process.env.NETLING_REFERENCE_DATA;

/** Five-fold scores of scikit-learn 1.9's defaults, on imputed, scaled and one-hot columns. */
const tables: { file: string; recipe: Recipe; linear: number; mlp: number; margin: number }[] = [
  {
    file: "Churn_Modelling",
    recipe: { target: "Exited" },
    linear: 0.811,
    mlp: 0.857,
    margin: 0.01,
  },
  { file: "penguins", recipe: { target: "species" }, linear: 0.988, mlp: 0.994, margin: 0.02 },
  { file: "iris", recipe: { target: "species" }, linear: 0.96, mlp: 0.947, margin: 0.02 },
  { file: "titanic", recipe: { target: "Survived" }, linear: 0.791, mlp: 0.815, margin: 0.02 },
  { file: "auto-mpg", recipe: { target: "mpg" }, linear: 0.81, mlp: 0.877, margin: 0.02 },
  {
    file: "winequality-red",
    recipe: { target: "quality", task: "regression" },
    linear: 0.341,
    mlp: 0.372,
    margin: 0.01,
  },
];

test.skipIf(!folder)(
  "with only a target, real tables score as scikit-learn's best do",
  async () => {
    let lead = 0;
    for (const { file, recipe, linear, mlp, margin } of tables) {
      const { mean } = await crossValidate(join(folder ?? "", `${file}.csv`), recipe, { folds: 5 });
      const score = mean.accuracy ?? mean.r2 ?? Number.NaN;
      expect(score, file).toBeGreaterThan(Math.max(linear, mlp) - margin);
      lead += score - mlp;
    }
    expect(lead).toBeGreaterThan(0);
  },
);

test("with only a target, a rare event is found", async () => {
  // About 4% of the points lie in a small disc. One label in a hundred outside it is wrong.
  const rows = Array.from({ length: 3000 }, (_, index) => {
    const [a, b] = [Math.sin(index * 12.9898), Math.cos(index * 78.233)];
    return { a, b, fault: Math.hypot(a - 0.3, b) < 0.35 || index % 101 === 0 ? "yes" : "no" };
  });
  const { report } = await train(rows, { target: "fault" });
  expect(report.headline).toBe("averagePrecision");
  expect((await createRun(rows, report.recipe)).headline).toBe("averagePrecision");
  expect(report.test?.recall).toBeGreaterThan(0.6);
  expect(report.test?.precision).toBeGreaterThan(0.8);
});

test.each(kindsOfTable)("made-up tables are judged right. $name", async (kind) => {
  for (const seed of [1, 2])
    expect(await isJudgedRight(netling, kind, seed), `seed ${seed}`).toBe(true);
});
