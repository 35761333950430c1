import { html, nothing } from "lit";
import { formatNumber } from "../../engine/display/format.ts";
import { titleOf } from "../../engine/display/names.ts";
import type { Trace, TracedNeuron, TracedParameter } from "../../engine/index.ts";
import { type Graph, onlyAdds } from "../network/graph.ts";
import { layerAt } from "../shared/layers.ts";
import type { Settings } from "../shared/source.ts";
import { factor, line, number, numbers } from "./working.ts";

export type Phase = "example" | "forward" | "loss" | "backward" | "update";

export interface Step {
  phase: Phase;
  neuron?: TracedNeuron;
}

/** A trace of one row, with what its explanation needs. */
export interface Lesson {
  trace: Trace;
  graph: Graph;
  settings: Settings;
  /** The names of all inputs, and of the outputs that have one, by id. */
  names: Map<string, string>;
}

interface Explanation {
  title: string;
  text: unknown;
  working: unknown;
}

/** The example, each drawn neuron forwards, the loss, each again backwards, and the update. */
export function stepsOf({ trace, graph }: Lesson): Step[] {
  const layers = trace.layers.map(({ neurons }, depth) =>
    neurons.slice(0, graph[depth + 1]?.neurons.length),
  );
  return [
    { phase: "example" },
    ...layers.flat().map((neuron): Step => ({ phase: "forward", neuron })),
    { phase: "loss" },
    ...layers
      .reverse()
      .flat()
      .map((neuron): Step => ({ phase: "backward", neuron })),
    { phase: "update" },
  ];
}

/**
 * Whether a textbook formula gives the engine's number, to float32 rounding. Dropout, class weights
 * and a mean over several outputs each add a factor, and a formula is shown only when it is true.
 */
function agrees(formula: number, engine = Number.NaN): boolean {
  return Math.abs(formula - engine) <= 1e-6 + 1e-3 * Math.abs(engine);
}

function outputsOf({ trace }: Lesson): TracedNeuron[] {
  return trace.layers.at(-1)?.neurons ?? [];
}

function targetOf(neuron: TracedNeuron, lesson: Lesson): number | undefined {
  return lesson.trace.targets[0]?.[outputsOf(lesson).indexOf(neuron)];
}

function nameOf(id: string, { names }: Lesson): string {
  return names.get(id) ?? id;
}

function example(lesson: Lesson): Explanation {
  const inputs = lesson.trace.inputs[0] ?? [];
  return {
    title: "One example",
    text: "These are its inputs, as the network gets them, and the output that it should give. Follow them through, one neuron at a time.",
    working: [
      numbers(
        ["Input", "Value"],
        inputs.map((value, index) => [nameOf(`x${index + 1}`, lesson), value]),
      ),
      numbers(
        ["Output", "Target t"],
        outputsOf(lesson).map((neuron) => [nameOf(neuron.id, lesson), targetOf(neuron, lesson)]),
      ),
    ],
  };
}

function outputLine({ activation, sum, output }: TracedNeuron) {
  const argument = activation === "softmax" ? "all the sums" : number(sum[0]);
  return line("Output a", html`${activation}(${argument})`, output[0]);
}

function addition(neuron: TracedNeuron, lesson: Lesson): Explanation {
  return {
    title: `Forward through ${neuron.id}`,
    text: "A residual layer ends here. It adds what its layers gave to what they took, with no weights. The activation turns that sum into its output.",
    working: [
      numbers(
        ["From", "Input"],
        neuron.incoming.map(({ from, input }) => [nameOf(from, lesson), ...input]),
      ),
      line("Sum z", "", neuron.sum[0]),
      outputLine(neuron),
    ],
  };
}

/** Whether the layer just before a neuron's, in the same list, is a dropout. */
function followsDropout(neuron: TracedNeuron, { trace, settings }: Lesson): boolean {
  const { layer = 0, inner } = trace.layers.find(({ neurons }) => neurons.includes(neuron)) ?? {};
  const before = inner
    ? {
        layer,
        inner: inner.map((index, depth) => (depth === inner.length - 1 ? index - 1 : index)),
      }
    : { layer: layer - 1 };
  return layerAt(settings.layers, before)?.type === "dropout";
}

function forward(neuron: TracedNeuron, lesson: Lesson): Explanation {
  if (onlyAdds(neuron)) return addition(neuron, lesson);
  const radial = neuron.combine === "squaredDistance";
  const terms = neuron.incoming.map(
    ({ from, input, weight, weightedInput }): [string, ...number[]] => [
      nameOf(from, lesson),
      ...input,
      weight.before,
      ...weightedInput,
    ],
  );
  const [sum] = neuron.sum;
  const dropped = followsDropout(neuron, lesson);
  return {
    title: `Forward through ${neuron.id}`,
    text: [
      radial
        ? "The neuron adds up how far each input is from its weight, squared, and its bias. The activation turns that sum into its output."
        : "The neuron multiplies each input by its weight, and adds them up with its bias. The activation turns that sum into its output.",
      dropped ? " Dropout first sets some inputs to 0 at random, and scales up the rest." : "",
    ],
    working: [
      numbers(
        ["From", "Input", "Weight", radial ? "(Input − weight)²" : "Product"],
        [...terms, ["Bias", undefined, undefined, neuron.bias.before]],
      ),
      line("Sum z", "", sum),
      outputLine(neuron),
    ],
  };
}

function loss(lesson: Lesson): Explanation {
  const outputs = outputsOf(lesson);
  const pairs = outputs.map((neuron) => ({
    a: neuron.output[0] ?? 0,
    t: targetOf(neuron, lesson) ?? 0,
  }));
  const { a = 0, t = 0 } = pairs.find(({ t }) => t === 1) ?? pairs[0] ?? {};
  const formulas: [value: number, how: unknown][] = [
    [-Math.log(a), html`−ln a = −ln ${number(a)}`],
    [-Math.log(1 - a), html`−ln(1 − a) = −ln(1 − ${number(a)})`],
    [(a - t) ** 2, html`(a − t)² = (${number(a)} − ${factor(t)})²`],
    [Math.abs(a - t), html`|a − t| = |${number(a)} − ${factor(t)}|`],
    [
      pairs.reduce((sum, pair) => sum + (pair.a - pair.t) ** 2, 0) / pairs.length,
      "the mean of (a − t)²",
    ],
  ];
  const name = titleOf(lesson.settings.loss).toLowerCase();
  const suitable = name.includes("entropy")
    ? formulas.slice(t === 1 ? 0 : 1, 2)
    : formulas.slice(2);
  const how = suitable.find(([value]) => agrees(value, lesson.trace.loss))?.[1];
  return {
    title: "The loss",
    text: `One number says how far the output is from the target: here the ${name} loss. Next we go backwards, to find how each weight changes it.`,
    working: [
      numbers(
        ["Output", "Output a", "Target t"],
        outputs.map((neuron) => [
          nameOf(neuron.id, lesson),
          neuron.output[0],
          targetOf(neuron, lesson),
        ]),
      ),
      line("Loss L", how ?? "", lesson.trace.loss),
    ],
  };
}

/** ∂L/∂a of a hidden neuron: what comes back along each of its outgoing connections. */
function blame(neuron: TracedNeuron, lesson: Lesson) {
  const terms = lesson.trace.layers
    .flatMap((layer) => layer.neurons)
    .flatMap(({ id, combine, incoming, sumGradient: [delta = 0] }) =>
      incoming
        .filter(({ from }) => from === neuron.id)
        .map(({ weight, input: [input = 0] }): [string, number, number, number] => {
          const slope = combine === "squaredDistance" ? 2 * (input - weight.before) : weight.before;
          return [nameOf(id, lesson), delta, slope, delta * slope];
        }),
    );
  const gradient = neuron.outputGradient?.[0];
  const plain = agrees(
    terms.reduce((sum, term) => sum + term[3], 0),
    gradient,
  );
  const radial = lesson.trace.layers.some(({ neurons }) =>
    neurons.some(({ combine }) => combine === "squaredDistance"),
  );
  return [
    numbers(["Back from", "Its δ", radial ? "∂z/∂a" : "Weight", "Product"], terms),
    line(
      "∂L/∂a",
      plain ? (terms.length > 1 ? "the sum of these" : "") : "their sum, through dropout",
      gradient,
    ),
  ];
}

function backward(neuron: TracedNeuron, lesson: Lesson): Explanation {
  const [a = 0] = neuron.output;
  const [delta] = neuron.sumGradient;
  const t = targetOf(neuron, lesson);
  const [gradient, slope] = [neuron.outputGradient?.[0], neuron.slope?.[0]];
  const difference = t === undefined ? nothing : html`${number(a)} − ${factor(t)}`;

  let text =
    "The chain rule: take what comes back from the next layer, and multiply it by the slope of the activation.";
  const working: unknown[] = [];
  if (t === undefined) {
    working.push(blame(neuron, lesson));
  } else if (gradient === undefined) {
    text =
      "With cross-entropy, the slopes of the loss and of the activation cancel, and leave output minus target.";
  } else {
    text =
      "The chain rule: the slope of the loss at this output, times the slope of the activation.";
    working.push(
      line("∂L/∂a", agrees(2 * (a - t), gradient) ? html`2 × (${difference})` : "", gradient),
    );
  }
  if (gradient === undefined) {
    working.push(
      line(
        "δ = ∂L/∂z",
        agrees(a - (t ?? 0), delta) ? html`a − t = ${difference}` : "a − t, weighted",
        delta,
      ),
    );
  } else if (slope === undefined) {
    working.push(line("δ = ∂L/∂z", `through ${neuron.activation}`, delta));
  } else {
    const how = {
      sigmoid: html`${number(a)} × (1 − ${number(a)})`,
      tanh: html`1 − ${factor(a)}²`,
    }[neuron.activation];
    working.push(
      line(
        "∂a/∂z",
        how ?? html`the slope of ${neuron.activation} at ${number(neuron.sum[0])}`,
        slope,
      ),
      line("δ = ∂L/∂z", html`${factor(gradient)} × ${factor(slope)}`, delta),
    );
  }

  const title = `Backward through ${neuron.id}`;
  if (onlyAdds(neuron))
    return { title, text: `${text} That δ goes back whole along both paths.`, working };

  const radial = neuron.combine === "squaredDistance";
  const gradients = neuron.incoming.map(
    ({ from, weight, input: [input = 0] }): [string, ...(number | undefined)[]] => [
      `From ${nameOf(from, lesson)}`,
      delta,
      radial ? 2 * (weight.before - input) : input,
      weight.gradient,
    ],
  );
  working.push(
    numbers(
      ["Weight", "δ", radial ? "∂z/∂w" : "Input", "∂L/∂w"],
      [...gradients, ["Bias", delta, 1, neuron.bias.gradient]],
    ),
  );
  return {
    title,
    text: `${text} Each weight's gradient follows from that δ.`,
    working,
  };
}

function update(lesson: Lesson): Explanation {
  const { learningRate } = lesson.trace;
  const drawn = new Set(lesson.graph.flatMap((layer) => layer.neurons.map(({ id }) => id)));
  const parameters = lesson.trace.layers
    .flatMap((layer) => layer.neurons)
    .filter((neuron) => drawn.has(neuron.id) && !onlyAdds(neuron))
    .flatMap(({ id, incoming, bias }): [string, TracedParameter][] => [
      ...incoming
        .filter(({ from }) => drawn.has(from))
        .map(({ from, weight }): [string, TracedParameter] => [
          `${nameOf(from, lesson)} → ${id}`,
          weight,
        ]),
      [`Bias of ${id}`, bias],
    ]);
  const { optimizer, batchSize, l1, l2 } = lesson.settings;
  const plain =
    optimizer.type === "sgd" &&
    !l1 &&
    !l2 &&
    parameters.every(([, { before, gradient, after }]) =>
      agrees(before - learningRate * gradient, after),
    );
  const rate = formatNumber(learningRate);
  const rule = plain
    ? `Every weight takes a step against its gradient: after = before − ${rate} × gradient, where ${rate} is the learning rate.`
    : `The ${optimizer.type} optimiser turns each gradient into a step, using the learning rate of ${rate}, any penalties, and what it remembers of earlier steps.`;
  const batch =
    batchSize === 1 ? "" : " In training, the gradients are first averaged over a batch of rows.";
  return {
    title: "The update",
    text: rule + batch,
    working: numbers(
      ["Weight", "Before", "Gradient", "After"],
      parameters.map(([name, { before, gradient, after }]) => [name, before, gradient, after]),
    ),
  };
}

export function explain({ phase, neuron }: Step, lesson: Lesson): Explanation {
  if (neuron) return (phase === "forward" ? forward : backward)(neuron, lesson);
  return (phase === "example" ? example : phase === "loss" ? loss : update)(lesson);
}
