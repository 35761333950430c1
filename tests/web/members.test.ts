// One member of an ensemble, as the API shows it.

import { createRun, type Recipe, train } from "netling";
import { expect, test } from "vitest";
import { refusal, sampleRows, sideRecipe } from "../support/engine.ts";

const recipe: Recipe = { ...sideRecipe, members: 3, epochs: 4, temperature: 1 };
const members = [0, 1, 2];

test("each member has its own weights and outputs, whose mean is the answer", async () => {
  const model = await train(sampleRows(), recipe);
  const weights = await Promise.all(members.map((member) => model.weights({ member })));
  expect(new Set(weights.map(([first]) => first?.weights[0])).size).toBe(3);
  expect(await model.weights()).toEqual(weights[0]);

  const row = sampleRows(3).slice(2);
  let mean = 0;
  for (const member of members) {
    mean += Number((await model.activations(row, { member })).at(-1)?.values[0]) / 3;
  }
  const [answer] = await model.predict(row);
  expect(answer?.probabilities?.[model.signature.labels[1] as string]).toBeCloseTo(mean, 6);
});

test("an edit changes one member, of a model or of a run", async () => {
  const run = await createRun(sampleRows(), recipe);
  for (const source of [await run.model(), run]) {
    const first = await source.weights();
    await source.setWeight("h1.2", "y1", 0.75, { member: 2 });
    await source.setBias("y1", -2, { member: 2 });
    const output = (await source.neurons({ member: 2 })).at(-1)?.neurons[0];
    expect([output?.incoming[1]?.weight, output?.bias]).toEqual([0.75, -2]);
    expect(await source.weights()).toEqual(first);
  }
  const [, statistics] = await run.statistics({ member: 2 });
  const [, last] = await run.weights({ member: 2 });
  expect(statistics?.max).toBe(Math.max(...(last?.weights ?? [])));

  const [x, y] = [
    { column: "a", min: 0, max: 1 },
    { column: "b", min: 0, max: 1 },
  ];
  const { layers } = await run.surface({ x, y, size: 2, neurons: true, member: 2 });
  const corner = await run.activations([{ a: 0, b: 0 }], { member: 2 });
  expect(layers?.[1]?.values[0]).toBe(corner[1]?.values[0]);
  run.dispose();
});

test("a member that is not there is refused", async () => {
  const run = await createRun(sampleRows(), recipe);
  for (const member of [3, -1, 0.5, "1" as never]) {
    for (const ask of [run.weights({ member }), run.statistics({ member })].map(refusal)) {
      expect(await ask).toMatchObject({ code: "bad-argument", path: "options.member" });
    }
  }
  run.dispose();
});
