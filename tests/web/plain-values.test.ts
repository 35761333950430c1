import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createRun, loadModel, train } from "netling";
import { expect, test } from "vitest";
import { distDir, root } from "../../tools/setup/paths.ts";
import { refusal, runScript } from "../support/engine.ts";

const inputs = [
  [0, 0],
  [0, 1],
  [1, 0],
  [1, 1],
];
const answers = [0, 1, 1, 0];
const xor = inputs.map((input, at) => ({ input, output: [answers[at] as number] }));

test.each([
  ["input and output", xor],
  ["a number as output", xor.map(({ input, output }) => ({ input, output: output[0] }))],
  ["bare lists", xor.map(({ input, output }) => [...input, ...output])],
  ["x and y", { x: inputs, y: answers }],
  ["one-hot outputs", xor.map(({ input, output: [on = 0] }) => ({ input, output: [1 - on, on] }))],
])("four rows of XOR as %s are learnt without a recipe", async (_, rows) => {
  for (const seed of [1, 2, 3]) {
    const model = await train(rows, { seed });
    expect(model.report.notes.join()).not.toContain("Left out");
    const said = await model.predict(inputs);
    expect(said.map(({ label }) => Number(label))).toEqual(answers);
    for (const { label = "", probabilities } of said)
      expect(probabilities?.[label]).toBeGreaterThan(0.9);
  }
});

test("a lone row, in any form, gets the one answer that it gets in a list", async () => {
  const model = await loadModel(await (await train(xor)).save());
  const [expected] = await model.predict([{ input: [0, 1] }]);
  for (const row of [{ input: [0, 1] }, [0, 1], Float32Array.of(0, 1), xor[1] ?? []]) {
    expect(await model.predict(row)).toEqual(expected);
  }
  expect(await model.predict({ x: [[0, 1]] })).toEqual([expected]);
  expect((await refusal(model.predict([0, 1, 1, 1]))).message).toMatch(
    /4 values, but the model reads 2/,
  );
});

test("a row is not taken for a source because of its columns' names", async () => {
  const rows = [1, 2, 3, 4].map((at) => ({
    x: at,
    images: at % 2,
    text: at > 2 ? "a" : "b",
    y: 2.5 * at,
  }));
  const model = await train(rows, { target: "y", epochs: 1 });
  const [expected] = await model.predict([{ x: 1, images: 1, text: "a" }]);
  expect(await model.predict({ x: 1, images: 1, text: "a" })).toEqual(expected);
  expect(await model.predict([1, 1, "a"])).toEqual(expected);
});

test("a list's values keep their places, whether they are words or missing", async () => {
  const rows = [1, 2, 3, 4, 5, 6].map((at) => ({ a: "xy"[at % 2], b: "pqr"[at % 3], y: 2.5 * at }));
  const model = await train(rows, { target: "y", epochs: 1 });
  const lists = [
    ["x", "p"],
    [null, "q"],
    ["y", null],
    [null, null],
    [null, "q", 5],
  ];
  for (const list of lists) {
    expect(await model.predict(list)).toEqual(await model.predict({ a: list[0], b: list[1] }));
  }
  expect(
    await model.predict([
      ["b", "a"],
      ["p", "x"],
    ]),
  ).toEqual(await model.predict([["x", "p"]]));
});

test("a key that an input or an output object lacks is 0", async () => {
  const rows = [
    { input: { r: 0.1, g: 0.7 }, output: { dark: 1 } },
    { input: { r: 0.2, b: 0.2 }, output: { light: 1 } },
    { input: { r: 0.5, g: 0.5, b: 1 }, output: { light: 1 } },
  ] as Record<string, Record<string, number>>[];
  const run = await createRun(rows);
  await run.start();
  await run.settled();
  expect(run.signature.task).toBe("multiLabel");
  expect((await run.predict({ r: 0.1, g: 0.7 })).labels).toEqual(["output.dark"]);
  const whole = await run.predict({ input: { r: 0.2, g: 0, b: 0.2 } });
  expect((await run.predict([{ r: 0.2, b: 0.2 }, { g: 1 }]))[0]).toEqual(whole);
  expect((await refusal(run.predict({ red: 1 }))).code).toBe("unknown-column");
  const [loss] = await run.learn(rows[1] ?? {});
  expect(loss).toBeLessThan(0.1);
});

test("a row may have none of the words that a model has counted", async () => {
  const rows = [..."abcdef"].map((word, at) => ({ input: { [word]: 1 }, output: "xy"[at % 2] }));
  const model = await train(rows, { epochs: 1 });
  const expected = await model.predict({ a: 0 });
  for (const row of [{ unknown: 1 }, { input: { unknown: 1 } }, { input: {} }]) {
    expect(await model.predict(row)).toEqual(expected);
  }
  expect((await refusal(model.score(new Blob(["size,price\n1,2\n"])))).code).toBe("unknown-column");
});

test("each value of a list is a column, whether it is a number, a word or true", async () => {
  const rows = [1, 2, 3, 4].map((at) => ({
    a: 1.5 * at,
    b: at > 2 ? "up" : "a, b",
    c: at % 2,
    y: "pq"[at % 2],
  }));
  const named = await train(rows, { target: "y", epochs: 3 });
  const listed = await train(
    rows.map(({ a, b, c, y }) => ({ input: [a, b, c === 1], output: [y] })),
    { epochs: 3 },
  );
  const expected = await named.predict({ a: 2, b: "a, b", c: 1 });
  expect(await listed.predict([2, "a, b", true])).toEqual(expected);
  expect(await listed.predict({ input: [2, "a, b", true] })).toEqual(expected);
});

test.each([
  [{ input: [1], output: [0] }, /"input" must hold lists of numbers, all of one length, but row 5/],
  [{ input: [1, "a", 2], output: [0] }, /"input" must hold lists of one length, but row 5/],
  [{ input: [1, 1], output: ["red", "dark"] }, /write several labels as \{ red: 1, dark: 1 \}/],
])("a list that fits no columns is refused: %j", async (row, message) => {
  expect((await refusal(train([...xor, row]))).message).toMatch(message);
});

test("the examples of docs/brain-js.md run, and print what they say", async () => {
  const page = readFileSync(join(root, "docs/brain-js.md"), "utf8");
  const program = [...page.matchAll(/^```js\n(.*?)^```$/gms)].map(([, code]) => code).join("\n");
  const promised = [...program.matchAll(/console\.log\(.*\); \/\/ (.*)/g)].map(([, said]) => said);
  const printed = await runScript(program, { cwd: join(distDir, "data") });
  expect(printed.trim().split("\n")).toEqual(promised);
});
