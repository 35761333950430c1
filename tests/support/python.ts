// One Python for a whole test file, since PyTorch takes seconds to load.

import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Model, Prediction } from "netling";
import { findPython } from "../../tools/setup/toolchain.ts";

export async function startPython() {
  const folder = mkdtempSync(join(tmpdir(), "netling-python-"));
  const child = spawn(await findPython(), [join(import.meta.dirname, "exported_script.py")], {
    cwd: folder,
    env: { ...process.env, PYTHONUTF8: "1", OMP_NUM_THREADS: "1" },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function ask(job: object) {
    child.stdin.write(`${JSON.stringify(job)}\n`);
    const { done, value } = await lines.next();
    if (done) throw new Error("Python ended with the error above.");
    return JSON.parse(value);
  }
  async function jobFor(model: Pick<Model, "save" | "toPyTorch">) {
    const path = join(folder, "model.safetensors");
    writeFileSync(path, await model.save());
    return { script: await model.toPyTorch(), path };
  }
  return {
    /** Where Python runs. */
    folder,
    /**
     * For each batch, what the model's script answers, or the message of its ValueError.
     * `expression` is the Python that makes a batch, `rows`, into the script's rows.
     */
    async predict(
      model: Pick<Model, "save" | "toPyTorch">,
      batches: unknown[],
      expression = "rows",
    ): Promise<(Prediction[] | string)[]> {
      return ask({ ...(await jobFor(model)), batches, expression });
    },
    /** The value of a Python expression, which may use the script's names and `network`. */
    async evaluate(model: Pick<Model, "save" | "toPyTorch">, expression: string): Promise<unknown> {
      return ask({ ...(await jobFor(model)), expression });
    },
    /** Has openpyxl write one. A cell is a value, or `[value, number format]`. */
    async writeWorkbook(name: string, grid: unknown[][]): Promise<string> {
      await ask({ workbook: name, grid });
      return join(folder, name);
    },
    stop() {
      child.stdin.end();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
