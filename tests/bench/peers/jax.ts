// jax-js on its wasm device. The whole step, update included, is one jitted function.
import {
  defaultDevice,
  init,
  jit,
  lax,
  nn,
  numpy as np,
  type Array as Tensor,
  valueAndGrad,
} from "@jax-js/jax";
import { initialWeights, peerSpeed, type Steps } from "../page/peer.ts";
import type { Effort } from "../timing.ts";
import type { Workload } from "../workloads.ts";

type Convolve = (x: Tensor, weights: Tensor, stride: number) => Tensor;

const builtIn: Convolve = (x, weights, stride) => lax.conv(x, weights, [stride, stride], "VALID");

/** A convolution written out as a matrix product over patches, which its matrix kernel runs faster. */
const overPatches: Convolve = (x, weights, stride) => {
  if (stride > 1) return builtIn(x, weights, stride);
  const [rows = 0, , height = 0] = x.shape;
  const [filters = 0, channels = 0, kernel = 0] = weights.shape;
  const side = height - kernel + 1;
  const shifted = Array.from({ length: kernel * kernel }, (_, i) => {
    const [top, left] = [Math.floor(i / kernel), i % kernel];
    return x.ref.slice([], [], [top, top + side], [left, left + side]);
  });
  x.dispose();
  const size = channels * kernel * kernel;
  const patches = np.stack(shifted, 2).reshape([rows, size, -1]).transpose([0, 2, 1]);
  const sums = np.matmul(patches.reshape([-1, size]), weights.reshape([filters, size]).transpose());
  return sums.reshape([rows, side, side, filters]).transpose([0, 3, 1, 2]);
};

function lossOf(
  workload: Workload,
  convolve: Convolve,
  parameters: Tensor[],
  input: Tensor,
  targets: Tensor,
): Tensor {
  const { convolutions, batch, outputs } = workload;
  const activate = { ...nn, tanh: np.tanh }[workload.activation] as (x: Tensor) => Tensor;
  let x = input;
  for (let layer = 0; 2 * layer < parameters.length; layer++) {
    const [weights, biases] = parameters.slice(2 * layer) as [Tensor, Tensor];
    const convolution = convolutions[layer];
    if (convolution) {
      x = activate(convolve(x, weights, convolution.stride).add(biases));
      if (convolution.pool) x = lax.reduceWindow(x, np.max, [2, 2], [2, 2]);
    } else {
      // Weights are `[outputs, inputs]`, which is the faster of the two layouts.
      x = np.matmul(x.reshape([batch, -1]), weights.transpose()).add(biases);
      if (2 * layer + 2 < parameters.length) x = activate(x);
    }
  }
  if (outputs > 1)
    return nn
      .logSoftmax(x)
      .mul(targets)
      .sum()
      .mul(-1 / batch);
  return nn
    .softplus(x.ref)
    .sub(x.mul(targets))
    .sum()
    .mul(1 / batch);
}

type Rule = Pick<Workload, "optimizer" | "learningRate"> & { momentum?: number };

/** PyTorch's update rules. `state` holds each one's running means; Adam's ends with β₁ᵗ and β₂ᵗ. */
function update(
  { optimizer, learningRate, momentum = 0 }: Rule,
  p: Tensor[],
  g: Tensor[],
  state: Tensor[],
) {
  const each = (f: (i: number) => Tensor) => p.map((_, i) => f(i));
  const at = (list: Tensor[], i: number) => list[i] as Tensor;
  const descend = (step: (i: number) => Tensor, decay = 1) =>
    each((i) => (decay === 1 ? at(p, i) : at(p, i).mul(decay)).sub(step(i).mul(learningRate)));
  const meanSquares = (offset: number, beta: number) =>
    each((i) =>
      at(state, offset + i)
        .mul(beta)
        .add(np.square(at(g, i).ref).mul(1 - beta)),
    );

  if (optimizer === "sgd") return [descend((i) => at(g, i)), []];
  if (optimizer === "momentum" || optimizer === "nesterov") {
    const v = each((i) => at(state, i).mul(momentum).add(at(g, i).ref));
    const ahead = (i: number) => at(v, i).ref.mul(momentum).add(at(g, i));
    return [descend(optimizer === "nesterov" ? ahead : (i) => at(v, i).ref), v];
  }
  if (optimizer === "rmsprop") {
    const v = meanSquares(0, 0.99);
    return [descend((i) => at(g, i).div(np.sqrt(at(v, i).ref).add(1e-8))), v];
  }
  const v = meanSquares(p.length, 0.999);
  const m = each((i) => at(state, i).mul(0.9).add(at(g, i).mul(0.1)));
  const powers = [0.9, 0.999].map((beta, i) => at(state, 2 * p.length + i).mul(beta));
  const unbiased = (mean: Tensor, i: number) => mean.ref.div(np.subtract(1, at(powers, i).ref));
  const step = (i: number) => unbiased(at(m, i), 0).div(np.sqrt(unbiased(at(v, i), 1)).add(1e-8));
  return [
    descend(step, optimizer === "adamw" ? 1 - 0.01 * learningRate : 1),
    [...m, ...v, ...powers],
  ];
}

function initialState({ optimizer }: Rule, parameters: Tensor[]): Tensor[] {
  const zeros = () => parameters.map((p) => np.array(new Float32Array(p.size), { shape: p.shape }));
  if (optimizer === "sgd") return [];
  return optimizer.startsWith("adam")
    ? [...zeros(), ...zeros(), np.array(1), np.array(1)]
    : zeros();
}

export async function startJax(): Promise<void> {
  await init("wasm");
  defaultDevice("wasm");
}

/** Steps of `rule` on these batches, from these parameters on. */
export function jaxSteps(
  rule: Rule,
  initial: Tensor[],
  lossAt: (parameters: Tensor[], x: Tensor, y: Tensor) => Tensor,
  batches: { x: Tensor; y: Tensor }[],
): Steps {
  let parameters = initial;
  let state = initialState(rule, parameters);
  const step = jit((p: Tensor[], s: Tensor[], x: Tensor, y: Tensor) => {
    const [loss, gradients] = valueAndGrad((q: Tensor[]) => lossAt(q, x, y))(p.map((t) => t.ref));
    return [loss, ...update(rule, p, gradients, s)];
  });
  return async (indexes) => {
    let loss = Number.NaN;
    for (const index of indexes) {
      const { x, y } = batches[index] as { x: Tensor; y: Tensor };
      const results = step(parameters, state, x.ref, y.ref) as [Tensor, Tensor[], Tensor[]];
      [, parameters, state] = results;
      // Reading the loss runs the whole step; left unread, steps pile up and grow slow. Only the
      // asynchronous read uses threads, and the other has less overhead.
      loss = crossOriginIsolated ? await results[0].jsAsync() : results[0].js();
    }
    return loss;
  };
}

export async function speed(workload: Workload, effort: Effort, variant?: "patches") {
  const convolve = variant === "patches" ? overPatches : builtIn;
  await startJax();
  const { batch, shape, convolutions, outputs } = workload;
  const parameters = initialWeights(workload).flatMap(
    ({ inputs, outputs: units, weights }, layer) => {
      const kernel = convolutions[layer]?.kernel;
      return [
        np.array(weights, {
          shape: kernel ? [units, inputs / kernel ** 2, kernel, kernel] : [units, inputs],
        }),
        np.array(new Float32Array(units), { shape: kernel ? [units, 1, 1] : [units] }),
      ];
    },
  );

  return peerSpeed(workload, effort, (batches) => {
    // Its convolutions take channels first. Random pixels mean the same in either order.
    const rowShape = [...shape].reverse();
    const tensors = batches.map(({ x, targets }) => ({
      x: np.array(x, { shape: [batch, ...rowShape] }),
      y: np.array(targets, { shape: [batch, outputs] }),
    }));
    return jaxSteps(workload, parameters, (...all) => lossOf(workload, convolve, ...all), tensors);
  });
}
