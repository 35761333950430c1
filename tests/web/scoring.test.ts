import { train } from "netling";
import { expect, test } from "vitest";

const numbers = Array.from({ length: 30 }, (_, row) => [Math.sin(row), Math.cos(3 * row)] as const);

test("a file that is scored keeps the rows that training would leave out", async () => {
  const rows = numbers.map(([a, b]) => ({ a, b, y: a + b }));
  const model = await train(rows, { target: "y", epochs: 1 });
  const file = new Blob(["name,a,b\n,kg,cm\nAnn,1,2\nBo,3,4\nCy,5,6\nTotal,9,12\n"]);
  expect(await model.predict(file)).toHaveLength(5);
  expect(new TextDecoder().decode((await model.score(file)).csv)).toMatch(/\n,kg,cm,.*\nTotal,/s);
});

test("a list of numbers may be an array, a typed array or text", async () => {
  const rows = numbers.map(([a, b]) => ({ input: [a, b], output: [Number(a > b)] }));
  const model = await train(rows, { target: "output", epochs: 1 });
  const expected = await model.predict([{ input: [0.5, -1] }]);
  expect(expected[0]?.label).toMatch(/^[01]$/);
  expect(await model.predict([{ input: Float32Array.of(0.5, -1) }])).toEqual(expected);
  expect(await model.predict(new Blob(["input\n[ 0.5 -1. ]\n"]))).toEqual(expected);
});

test("a model of encoded rows takes them as lists", async () => {
  const x = Float32Array.from(numbers.flat());
  const model = await train({ x, y: x.slice(0, 30), shape: [2] }, { epochs: 1 });
  const expected = await model.predict({ x: Float32Array.of(2000, 2005, 1, 0), shape: [2] });
  expect(await model.predict([[2000, 2005], Float32Array.of(1, 0)])).toEqual(expected);
});
