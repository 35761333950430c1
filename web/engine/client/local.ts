// A model on the caller's thread. The core encodes, predicts and decodes; this file only moves a
// row's cells into its memory, and shows the answer that it leaves there.

import type { Core } from "../../../bindings/core.d.ts";
import type { Signature } from "../../../bindings/types/model.ts";
import { compile } from "../compile.ts";
import { NetlingError } from "../errors.ts";
import type { Row } from "../types/data.ts";
import type { LocalModel, Prediction } from "../types/model.ts";
import { coreThrough, instantiate, throwing } from "../worker/binary.ts";
import { wrongArgument } from "./arguments.ts";
import { rebuiltRows } from "./autoencoder.ts";
import { filesOf } from "./binary.ts";
import { engineInfo } from "./engine.ts";
import { LocalAnswer } from "./local/answer.ts";
import { LocalCells } from "./local/cells.ts";
import { isLoneRow, rowsJson } from "./origin.ts";
import { newId } from "./resource.ts";

/** One instance of the core serves all of a thread's local models. */
interface Instance {
  core: Core;
  /** Answers the row in a slot's cells, and returns whether it could. */
  predict(slot: number): boolean;
  forgotten: FinalizationRegistry<Held>;
}

/** What the core holds for one model. A slot of −1 is none. */
interface Held {
  id: number;
  slot: number;
}

const instances = new Map<string, Promise<Instance>>();

function release(core: Core, { id, slot }: Held): void {
  if (slot >= 0) core.endLocal(slot);
  core.release(id);
}

async function start(wasm: string, glue: string): Promise<Instance> {
  const exports = await instantiate({ module: await compile(wasm), glue, threads: 1 });
  const core = coreThrough(throwing(exports));
  return {
    core,
    predict: exports._predict_local as Instance["predict"],
    forgotten: new FinalizationRegistry((held) => release(core, held)),
  };
}

/** With the engine's kind of SIMD, so that it gives the same bits. */
async function instance(): Promise<Instance> {
  const { wasm, glue } = filesOf({ ...(await engineInfo()), threads: 1 });
  let started = instances.get(wasm);
  if (!started) {
    started = start(wasm, glue);
    instances.set(wasm, started);
    started.catch(() => instances.delete(wasm));
  }
  return started;
}

class Local {
  readonly #instance: Instance;
  readonly #predict: Instance["predict"];
  readonly #held: Held;
  readonly #modelColumns: string[];
  readonly #answer: LocalAnswer;
  readonly #signature: Signature;
  #cells?: LocalCells;
  #isDisposed = false;

  constructor(instance: Instance, held: Held, signature: Signature) {
    this.#instance = instance;
    this.#predict = instance.predict;
    this.#held = held;
    this.#modelColumns = signature.columns.map(({ name }) => name);
    this.#signature = signature;
    this.#answer = new LocalAnswer(signature);
    if (held.slot >= 0)
      this.#cells = new LocalCells(signature, instance.core.localMemory(held.slot));
    instance.forgotten.register(this, held, this);
  }

  predict(row: Row): Prediction {
    const cells = this.#cells;
    if (cells?.take(row) && this.#predict(this.#held.slot)) return this.#answer.take(cells.answer);
    return this.#readWhole(row);
  }

  /** For a row with anything new in it. It is read, or refused, as `predict` would. */
  #readWhole(row: Row): Prediction {
    if (this.#isDisposed) {
      throw new NetlingError("disposed", "This model was disposed, and cannot be used.");
    }
    if (!isLoneRow(row)) throw wrongArgument(row, "one row: an object, or a list of its values");
    const { core } = this.#instance;
    const { id, slot } = this.#held;
    const data = newId();
    const text = rowsJson([row]);
    try {
      core.addText(data, text, text.length);
      core.holdTable(data, { modelColumns: this.#modelColumns } as object, () => {});
      if (this.#signature.code) {
        return rebuiltRows(core.reconstruct(id, data), this.#signature)[0] as Prediction;
      }
      const predictions = core.predict(id, data);
      if (this.#cells) {
        core.readLocal(slot, data);
        this.#cells.remember(row, () => core.localMemory(slot));
      }
      return this.#answer.takeWhole(predictions);
    } finally {
      core.release(data);
    }
  }

  dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    this.#cells = undefined;
    this.#instance.forgotten.unregister(this);
    release(this.#instance.core, this.#held);
  }
}

export async function openLocal(file: Uint8Array): Promise<LocalModel> {
  const own = await instance();
  const held = { id: newId(), slot: -1 };
  try {
    own.core.holdModel(held.id, file, 1);
    held.slot = own.core.beginLocal(held.id);
    const local = new Local(own, held, own.core.signature(held.id));
    return { predict: (row) => local.predict(row), dispose: () => local.dispose() };
  } catch (error) {
    release(own.core, held);
    throw error;
  }
}
