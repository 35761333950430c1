// Moves a row's cells into the core's memory. A number goes as it is. What any other value means is
// for the core to say: it reads the first row that has it, and its code is then remembered.

import type { Core } from "../../../../bindings/core.d.ts";
import type { Signature } from "../../../../bindings/types/model.ts";
import type { Row } from "../../types/data.ts";

type Memory = ReturnType<Core["localMemory"]>;
type Source = Record<string | number, unknown>;
/** Puts the code of a value that is no plain number into its cell, if it knows that code. */
type Recall = (at: number, value: unknown) => boolean;
type Mover = (source: Source, cells: Float64Array) => boolean;

/** A column's values beyond so many are read anew each time. */
const mostRemembered = 1000;
/** More than this make a function that engines no longer optimise. */
const mostUnrolled = 200;
const inputKeys = "input.";

function loopOver(keys: (string | number)[], takesNumber: Uint8Array, recall: Recall): Mover {
  return (source, cells) => {
    for (let at = 0; at < keys.length; at++) {
      const value = source[keys[at] as string];
      if (typeof value === "number" && takesNumber[at]) cells[at] = value;
      else if (!recall(at, value)) return false;
    }
    return true;
  };
}

let unrolledCount = 0;

/**
 * The loop with a line for each key. Read under a name that varies, each fraction would be put in a
 * new box. The names are arguments, and never part of the code. Nothing where code cannot be made.
 */
function unrolled(keys: string[], takesNumber: Uint8Array, recall: Recall): Mover | undefined {
  if (keys.length > mostUnrolled) return undefined;
  const lines = keys.map((_, at) => {
    const plain = takesNumber[at]
      ? `if (typeof value === "number") cells[${at}] = value; else`
      : "";
    return `value = source[key${at}]; ${plain} if (!recall(${at}, value)) return false;`;
  });
  // The count keeps the engine from sharing what it learns of two models with the same code.
  const code = `return (source, cells) => { let value; ${lines.join("\n")} return true; } // ${unrolledCount++}`;
  try {
    return new Function("recall", ...keys.map((_, at) => `key${at}`), code)(recall, ...keys);
  } catch {
    return undefined; // A content security policy forbids it.
  }
}

/** Where a model's columns are in a row, by the rules of core/data/encoding/plain_names.h. */
function layoutOf(names: string[]) {
  const parts = names.map((name) => /^(.*)\[(\d+)\]$|^column(\d+)$/.exec(name));
  const list = parts[0]?.[1];
  const isOneList = parts.every((part) => part && part[1] === list);
  const isUnderInput = names.length > 0 && names.every((name) => name.startsWith(inputKeys));
  return {
    /** The key under which a row may have all of them. */
    inner: isUnderInput ? "input" : isOneList ? list : undefined,
    isUnderInput,
    keys: isUnderInput ? names.map((name) => name.slice(inputKeys.length)) : names,
    places: parts.map((part, at) => (isOneList ? Number(part?.[2] ?? Number(part?.[3]) - 1) : at)),
  };
}

function isList(source: unknown): source is ArrayLike<unknown> {
  return Array.isArray(source) || ArrayBuffer.isView(source);
}

export class LocalCells {
  /** Where the core leaves its answer. */
  answer: Float64Array;
  #cells: Float64Array;
  readonly #takesNumber: Uint8Array;
  readonly #layout: ReturnType<typeof layoutOf>;
  readonly #inner?: string;
  readonly #codes: Map<unknown, number>[];
  readonly #fromList: Mover;
  #fromObject?: Mover;
  /** The length of the lists that the core has accepted. */
  #length = -1;
  /** How many of the row's keys were absent. */
  #absent = 0;

  constructor({ columns }: Signature, { cells, answer, takesNumber }: Memory) {
    this.#cells = cells;
    this.answer = answer;
    this.#takesNumber = takesNumber;
    this.#layout = layoutOf(columns.map(({ name }) => name));
    this.#inner = this.#layout.inner;
    this.#codes = columns.map(() => new Map());
    const places = columns.length > 0 ? this.#layout.places : [...cells.keys()];
    this.#fromList = loopOver(places, takesNumber, this.#recall);
  }

  readonly #recall: Recall = (at, value) => {
    const code = this.#codes[at]?.get(value);
    if (code === undefined) return false;
    this.#cells[at] = code;
    return value !== undefined || ++this.#absent < this.#cells.length;
  };

  #sourceOf(row: Row): unknown {
    return this.#inner === undefined || isList(row) ? row : ((row as Source)?.[this.#inner] ?? row);
  }

  /** Whether the cells now hold the row. */
  take(row: Row): boolean {
    const source = this.#sourceOf(row);
    const cells = this.#cells;
    if (cells.length === 0 || typeof source !== "object" || source === null) return false;
    this.#absent = 0;
    if (isList(source)) {
      return source.length === this.#length && this.#fromList(source as never, cells);
    }
    return this.#fromObject?.(source as Source, cells) ?? false;
  }

  /** After the core has read `row` into the cells. `memory` gives them where they are now. */
  remember(row: Row, memory: () => Memory): void {
    if (this.#cells.length === 0) ({ cells: this.#cells, answer: this.answer } = memory());
    const source = this.#sourceOf(row) as Source;
    const { keys, places, isUnderInput } = this.#layout;
    if (isList(source)) {
      this.#length = source.length;
    } else if (keys.length > 0 && keys.some((key) => key in Object(source))) {
      const parts = [keys, this.#takesNumber, this.#recall] as const;
      this.#fromObject ??= unrolled(...parts) ?? loopOver(...parts);
    } else {
      return;
    }
    for (const [at, codes] of this.#codes.entries()) {
      const value = source[(isList(source) ? places[at] : keys[at]) as string];
      const isPlain = typeof value === "number" && this.#takesNumber[at];
      // A key that is not there may be spelt another way, or be missing, which is refused.
      const isKnown = value === undefined ? isUnderInput : Object(value) !== value;
      if (isKnown && !isPlain && codes.size < mostRemembered)
        codes.set(value, this.#cells[at] as number);
    }
  }
}
