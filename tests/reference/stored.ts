// Writes the files of each case of tests/support/stored-models.ts that has none yet: a checkpoint
// after three steps, the model that the run ends in, and that model's answers.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { built } from "../bench/defaults.ts";
import { storedCases, storedFolder } from "../support/stored-models.ts";

const { createRun } = await built();
for (const [name, { data, recipe, from, ask }] of Object.entries(storedCases)) {
  const start = join(storedFolder, name);
  if (existsSync(`${start}.json`)) continue;
  const options = from ? { from: readFileSync(join(storedFolder, `${from}.safetensors`)) } : {};
  const run = await createRun(data, { epochs: 4, ...recipe }, options);
  await run.step(3);
  writeFileSync(`${start}.checkpoint.safetensors`, await run.checkpoint());
  await run.start();
  await run.settled();
  const model = await run.model();
  writeFileSync(`${start}.safetensors`, await model.save());
  writeFileSync(`${start}.json`, `${JSON.stringify(await ask(model), null, 2)}\n`);
}
