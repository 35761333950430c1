// Explanations and intervals, through the API and the command. tests/core/explanation has the maths.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createRun, type Explanation, loadModel, type Model, train } from "netling";
import { beforeAll, describe, expect, test } from "vitest";
import { Random } from "../../datasets/random.ts";
import { distDir, root } from "../../tools/setup/paths.ts";
import { netlingIn, temporaryFolder } from "../support/command.ts";
import { refusal, runScript } from "../support/engine.ts";
import { reviews } from "../support/reviews.ts";

/** The price rises by 30 with each unit of size and by 20 in town, and its noise grows with size. */
function houses(count: number, seed: number) {
  const random = new Random(seed);
  return Array.from({ length: count }, () => {
    const [size, age] = [1 + 4 * random.uniform(), 50 * random.uniform()];
    const place = random.pick(["town", "village", "farm"]);
    const noise = size ** 2 * (2 * random.uniform() - 1);
    return { size, age, place, price: 30 * size + (place === "town" ? 20 : 0) + noise };
  });
}

const total = ({ base, contributions }: Explanation) =>
  Object.values(contributions).reduce((sum, one) => sum + one, base);
const mean = (values: number[]) => values.reduce((sum, one) => sum + one) / values.length;

const rows = houses(800, 1);
const large = { size: 4.5, age: 20, place: "town" };
let model: Model;

beforeAll(async () => {
  const trained = await train(rows, { target: "price", effort: "quick", members: 3 });
  model = await loadModel(await trained.save());
});

describe("explain", () => {
  test("gives each column its share of the way from the typical answer", async () => {
    const [why] = (await model.explain([large])) as [Explanation];
    const [answer] = await model.predict([large]);
    expect(total(why)).toBeCloseTo(answer?.value ?? 0, 3);
    expect(Object.keys(why.contributions)).toEqual(["size", "age", "place"]);
    // The noise is up to 25, so the network finds the true effects to within a few units.
    const near = (value = 0, wanted = 0) => expect(Math.abs(value - wanted)).toBeLessThan(5);
    near(why.base, mean(rows.map(({ price }) => price)));
    near(why.contributions.size, 30 * 1.5);
    near(why.contributions.place, (20 * 2) / 3);
    near(why.contributions.age, 0);
  });

  test("names the words that mattered, for the class that is asked for", async () => {
    const reader = await train(reviews(400), {
      target: "liked",
      columns: { tip: "ignore" },
      effort: "quick",
    });
    const row = { guests: 2, shop: "Shop 1", review: "the soup was awful" };
    const [[yes], [no]] = [
      await reader.explain([row]),
      await reader.explain([row], { label: "no" }),
    ];
    expect([yes?.label, yes?.words?.review?.[0]?.word]).toEqual(["yes", "awful"]);
    expect(yes?.contributions.review).toBeLessThan(-0.2);
    expect(no?.contributions.review).toBeCloseTo(-(yes?.contributions.review ?? 0), 5);
    expect((await refusal(reader.explain([row], { label: "yse" }))).path).toBe("options.label");
    expect((await refusal(reader.predict([row], { interval: 0.9 }))).path).toBe("options.interval");
  });

  test("lets other calls in between, and can be cancelled", async () => {
    const controller = new AbortController();
    const shares: number[] = [];
    const onProgress = (share: number) => {
      if (shares.push(share) === 1) void model.predict([large]).then(() => controller.abort());
    };
    const error = await refusal(
      model.explain(houses(50_000, 2), { signal: controller.signal, onProgress }),
    );
    expect(error.code).toBe("aborted");
    expect(shares.at(-1)).toBeLessThan(0.1);
  });

  test("follows the answer along a number and over categories", async () => {
    const { values = [], answers } = await model.dependence("size");
    const rise = (answers[0]?.mean.at(-1) ?? 0) - (answers[0]?.mean[0] ?? 0);
    expect(rise / ((values.at(-1) ?? 0) - (values[0] ?? 0)) / 30).toBeCloseTo(1, 0.5);
    expect((await model.dependence("place")).categories).toEqual(["farm", "town", "village"]);
    expect((await refusal(model.dependence("sise"))).remedy).toContain("size");
  });
});

test("importance reports its progress, and can be cancelled", async () => {
  const random = new Random(1);
  const x = Float32Array.from({ length: 300 * 400 }, () => random.uniform());
  const wide = Array.from({ length: 300 }, (_, row) => ({
    ...x.slice(400 * row, 400 * row + 400),
  }));
  const run = await createRun(wide, { target: "0", effort: "quick", epochs: 1 });
  await run.step();
  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: () => controller.abort() };
  expect((await refusal(run.importance(options))).code).toBe("aborted");
  expect(await run.importance()).toHaveLength(399);
  run.dispose();
});

describe("intervals", () => {
  test("cover their share of new rows, and are wider where the errors are larger", async () => {
    const fresh = houses(2000, 3);
    for (const interval of [0.5, 0.9]) {
      const answers = await model.predict(fresh, { interval });
      const covered = fresh.map(({ price }, at) =>
        Number(price >= Number(answers[at]?.low) && price <= Number(answers[at]?.high)),
      );
      // Three deviations of a share among the 250 or so held-out rows.
      expect(Math.abs(mean(covered) - interval)).toBeLessThan(
        3 * Math.sqrt((interval * (1 - interval)) / 250),
      );
    }
    const [wide = 0, narrow = 0] = (
      await model.predict([large, { ...large, size: 1.2 }], { interval: 0.9 })
    ).map(({ low, high }) => Number(high) - Number(low));
    expect(wide).toBeGreaterThan(2 * narrow);
    expect(await model.summary()).toMatch(/90% intervals .* cover [\d.]+% of the test rows/);
  });

  test.each([0, 1, 90, 0.99999, "0.9"])("refuse the level %j", async (interval) => {
    const error = await refusal(model.predict([large], { interval: interval as number }));
    expect([error.code, error.path]).toEqual(["bad-argument", "options.interval"]);
  });
});

describe("the command", () => {
  const folder = temporaryFolder();
  const netling = netlingIn(folder);
  beforeAll(async () => {
    writeFileSync(join(folder, "model"), await model.save());
    writeFileSync(join(folder, "new.csv"), "note,size,age,place\n＝1+1,4.5,20,town\n");
  });

  test("scores with intervals, unless told not to", async () => {
    const lines = async (...more: string[]) =>
      (await netling("predict", "model", "new.csv", ...more)).stdout.split("\n");
    const [header, row = ""] = await lines("--interval", "0.8");
    const [answer] = await model.predict([large], { interval: 0.8 });
    expect(header).toBe("note,size,age,place,prediction,low,high");
    expect(row).toMatch(/^'＝1\+1,/);
    expect(Number(row.split(",")[5])).toBeCloseTo(Number(answer?.low), 4);
    expect((await lines())[0]).toBe(header);
    expect((await lines("--no-interval"))[0]).toMatch(/,prediction$/);
  });

  test("explains as the API does", async () => {
    const { stdout } = await netling("explain", "model", "new.csv", "--json");
    expect(JSON.parse(stdout)).toEqual(await model.explain([large]));
    expect((await netling("explain", "model", "new.csv")).stdout).toMatch(
      /^Row 1: price is .*\n {2}size +4.5 +\+4\d/,
    );
  });
});

test("the examples of docs/explaining.md run", async () => {
  const page = readFileSync(join(root, "docs/explaining.md"), "utf8");
  const program = [...page.matchAll(/^```js\n(.*?)^```$/gms)].map(([, code]) => code).join("\n");
  expect(await runScript(program, { cwd: join(distDir, "data") })).toMatch(
    /flipper_length_mm: -?\d/,
  );
});
