import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadModel, train } from "netling";
import { describe, expect, test } from "vitest";
import { storedCases, storedFolder } from "../support/stored-models.ts";

describe.each(Object.entries(storedCases))("version 2 of %s", (name, { data, ask }) => {
  const read = (ending: string) => readFileSync(join(storedFolder, `${name}.${ending}`));
  // Builds differ in the last bits of a sum, and some steps of training make that a little more.
  const expected = JSON.parse(read("json").toString(), (_, value) =>
    typeof value === "number" ? expect.closeTo(value, Math.abs(value) > 5 ? 2 : 3) : value,
  );

  test("the model answers as it did, also when saved again", async () => {
    const model = await loadModel(read("safetensors"));
    expect(await ask(model)).toEqual(expected);
    expect(await ask(await loadModel(await model.save()))).toEqual(expected);
    expect(await model.toHtml()).toContain("<svg");
  });

  test("the checkpoint resumes to that model", async () => {
    const model = await train(data, {}, { resume: read("checkpoint.safetensors") });
    expect(await ask(model)).toEqual(expected);
  });
});
