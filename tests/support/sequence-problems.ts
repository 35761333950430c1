// Made-up problems whose answer lies in the order of a sequence.
import type { EncodedRows, Recipe } from "netling";
import { Random } from "../../datasets/random.ts";

type Layers = NonNullable<Recipe["layers"]>;
type TextRow = { text: string; answer: string | number };

export interface SequenceProblem {
  /** 0 for a number. */
  classes: number;
  make(rows: number, seed: number): EncodedRows | TextRow[];
}

function arrays(
  classes: number,
  shape: [steps: number, features: number],
  makeRow: (random: Random) => [steps: number[][], answer: number],
): SequenceProblem {
  return {
    classes,
    make(rows, seed) {
      const random = new Random(seed);
      const made = Array.from({ length: rows }, () => makeRow(random));
      const size = shape[0] * shape[1];
      const x = new Float32Array(rows * size);
      for (const [row, [steps]] of made.entries()) x.set(steps.flat(), row * size);
      const answers = made.map(([, answer]) => answer);
      const y = classes ? Int32Array.from(answers) : Float32Array.from(answers);
      return { x, y, shape, lengths: Int32Array.from(made, ([steps]) => steps.length) };
    },
  };
}

function texts(classes: number, makeRow: (random: Random) => TextRow): SequenceProblem {
  return {
    classes,
    make(rows, seed) {
      const random = new Random(seed);
      return Array.from({ length: rows }, () => makeRow(random));
    },
  };
}

const below = (random: Random, count: number) => Math.floor(random.uniform(0, count));

/** Two different places among `length`. */
function twoPlaces(random: Random, length: number): [number, number] {
  const first = below(random, length);
  return [first, (first + 1 + below(random, length - 1)) % length];
}

const letters = (random: Random, length: number, from: string) =>
  Array.from({ length }, () => random.pick([...from]));

export const sequenceProblems = {
  /** Which of two features has its one spike first. */
  order: arrays(2, [24, 2], (random) => {
    const length = 6 + below(random, 19);
    const places = twoPlaces(random, length);
    const step = (_: unknown, at: number) =>
      places.map((place) => random.normal(at === place ? 1 : 0, 0.1));
    return [Array.from({ length }, step), Number(places[0] < places[1])];
  }),
  /** The sum of the two numbers that are marked, as in Hochreiter and Schmidhuber's test. */
  adding: arrays(0, [40, 2], (random) => {
    const numbers = Array.from({ length: 40 }, () => random.uniform());
    const places = twoPlaces(random, numbers.length);
    const steps = numbers.map((number, at) => [number, Number(places.includes(at))]);
    return [steps, places.reduce((sum, at) => sum + (numbers[at] ?? 0), 0)];
  }),
  /** Which of three periods a noisy wave has, in a sensor's own units. */
  waves: arrays(3, [60, 2], (random) => {
    const [kind, phase] = [below(random, 3), random.uniform(0, 7)];
    const step = (_: unknown, at: number) => [
      random.normal(1013 + 2 * Math.sin(phase + at * (0.6 + 0.15 * kind)), 1),
      random.normal(0, 300),
    ];
    return [Array.from({ length: 25 + below(random, 36) }, step), kind];
  }),
  /** Whether a word has "abc" in it, or the same three letters in another order. */
  motif: texts(2, (random) => {
    const word = letters(random, 4 + below(random, 30), "adefgé日");
    const motif = random.chance(0.5) ? "abc" : random.pick(["acb", "bac", "cba"]);
    word.splice(below(random, word.length), 0, motif);
    return { text: word.join(""), answer: motif === "abc" ? "yes" : "no" };
  }),
  /** How deep its brackets go. */
  depth: texts(0, (random) => {
    let [text, depth, deepest] = ["", 0, 0];
    for (let left = 4 + below(random, 24); left > 0; left--) {
      const opens = depth === 0 || random.chance(0.5);
      text += opens ? "(" : ")";
      depth += opens ? 1 : -1;
      deepest = Math.max(deepest, depth);
    }
    return { text: text + ")".repeat(depth), answer: deepest };
  }),
} satisfies Record<string, SequenceProblem>;

/** The hidden layers of each kind of network, as someone might state them. */
export const sequenceNetworks = {
  rnn: [{ type: "rnn", units: 32 }],
  gru: [{ type: "gru", units: 32 }],
  lstm: [{ type: "lstm", units: 32 }],
  transformer: [{ type: "positions" }, { type: "transformer", heads: 4 }],
} satisfies Record<string, Layers>;

/** A recipe that states the layers, and leaves their training to the defaults. */
export function sequenceRecipe(isText: boolean, classes: number, hidden: Layers): Recipe {
  const widens = hidden[0]?.type === "positions" || hidden[0]?.type === "attention";
  const first: Layers = isText
    ? [{ type: "embedding", units: 32 }]
    : widens
      ? [{ type: "dense", units: 32 }]
      : [];
  const activation = classes === 0 ? "linear" : classes === 2 ? "sigmoid" : "softmax";
  return {
    ...(isText && { target: "answer" }),
    task: classes ? "classification" : "regression",
    layers: [...first, ...hidden, { type: "dense", units: classes > 2 ? classes : 1, activation }],
  };
}
