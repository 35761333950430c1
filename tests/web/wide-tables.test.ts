import { train } from "netling";
import { expect, test } from "vitest";
import { Random } from "../../datasets/random.ts";

const [rows, columns] = [500, 120];

/** The default model of random bits, whose target is `answer` of a row. */
function trainOnBits(answer: (bits: Float32Array) => number) {
  const random = new Random(3);
  const x = Float32Array.from({ length: rows * columns }, () => Number(random.chance(0.5)));
  const y = Float32Array.from({ length: rows }, (_, row) =>
    answer(x.subarray(row * columns, (row + 1) * columns)),
  );
  return train({ x, y, shape: [columns] }, { effort: "quick", task: "regression" });
}

test("two inputs that tell the target are found among a hundred that do not", async () => {
  const { recipe, report } = await trainOnBits(([a = 0, b = 0]) => a + 2 * b);
  expect(recipe.l1).toBeGreaterThan(0);
  expect(report.test?.r2).toBeGreaterThan(0.98);
});
