import type { Predictions } from "../../../../bindings/core.d.ts";
import type { Signature } from "../../../../bindings/types/model.ts";
import type { Prediction } from "../../types/model.ts";

/**
 * Some of `numbers` by name. They are read where they lie, as storing one under a name that varies
 * would put it in a new box each time.
 */
function keyed(names: string[], numbers: Float64Array, first: number): Record<string, number> {
  const record = {};
  for (const [at, name] of names.entries()) {
    Object.defineProperty(record, name, { enumerable: true, get: () => numbers[first + at] });
  }
  // Node would print each as [Getter].
  return Object.defineProperty(record, Symbol.for("nodejs.util.inspect.custom"), {
    value: () => ({ ...record }),
  });
}

/** Without a prototype of its own, `{ value }` would share its layout, and box each number. */
const oneValue = {};

/** The one prediction that a local model gives, again and again. */
export class LocalAnswer {
  readonly #prediction: Prediction;
  /** The class, then each value, then each probability: as the core lays them out. */
  readonly #numbers: Float64Array;
  readonly #width: number;
  readonly #classes?: string[];
  readonly #isOneValue: boolean;

  constructor({ task, targets, labels }: Signature) {
    const width = Math.max(targets.length, labels.length, 1);
    const numbers = new Float64Array(1 + 2 * width);
    const values = keyed(targets, numbers, 1);
    const probabilities = keyed(labels, numbers, 1 + width);
    this.#numbers = numbers;
    this.#width = width;
    this.#isOneValue = labels.length === 0 && width === 1;
    if (task === "multiLabel") {
      this.#prediction = {
        get labels() {
          return labels.filter((_, at) => numbers[1 + at]);
        },
        values,
        probabilities,
      };
    } else if (labels.length > 0) {
      this.#classes = labels;
      this.#prediction = { label: "", probabilities };
    } else {
      this.#prediction = this.#isOneValue
        ? Object.assign(Object.create(oneValue), { value: Number.NaN })
        : { values };
    }
  }

  /** From the core's memory, which may move before the answer is read. */
  take(answer: Float64Array): Prediction {
    const numbers = this.#numbers;
    for (let at = 0; at < numbers.length; at++) numbers[at] = answer[at] as number;
    return this.#show();
  }

  takeWhole({ classes, values, probabilities }: Predictions): Prediction {
    this.#numbers.set(classes);
    this.#numbers.set(values, 1);
    this.#numbers.set(probabilities, 1 + this.#width);
    return this.#show();
  }

  #show(): Prediction {
    const prediction = this.#prediction;
    if (this.#classes) prediction.label = this.#classes[(this.#numbers[0] as number) | 0];
    else if (this.#isOneValue) prediction.value = this.#numbers[1];
    return prediction;
  }
}
