// Runs each exported script in PyTorch and stores its answers in exports/, for pytorch.test.ts.
//
//   npm run build && npx tsx tests/reference/exports.ts [PYTHON]    (needs torch and safetensors)
//
// A model is trained only when its file is absent, so delete the file of a case that you change.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { scriptCases } from "../support/exported-models.ts";

// By its path, because tsx would take the package's name for its sources.
const built = new URL("../../dist/netling.js", import.meta.url).href;
const { loadModel, train }: typeof import("netling") = await import(built);

const caller = `
import json, sys
job = json.load(sys.stdin.buffer)
script = {"__name__": "exported"}
exec(job["script"], script)
print(json.dumps(script["predict"](*script["load"](job["path"]), job["rows"])))`;

for (const [name, { data, recipe, rows }] of Object.entries(scriptCases)) {
  const base = fileURLToPath(new URL(`exports/${name}`, import.meta.url));
  const path = `${base}.safetensors`;
  if (!existsSync(path)) writeFileSync(path, await (await train(data, recipe)).save());
  const script = await (await loadModel(readFileSync(path))).toPyTorch();
  const input = JSON.stringify({ script, path, rows: Array.isArray(rows) ? rows : [...rows.x] });
  const said = execFileSync(process.argv[2] ?? "python", ["-c", caller], { input });
  const scriptHash = createHash("sha256").update(script).digest("hex");
  const predictions = JSON.parse(said.toString());
  writeFileSync(`${base}.json`, `${JSON.stringify({ scriptHash, predictions }, null, 1)}\n`);
}
