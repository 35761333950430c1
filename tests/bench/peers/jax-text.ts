// Language models in jax-js. Each use of a tensor but its last takes a `ref`.
import { nn, numpy as np, type Array as Tensor } from "@jax-js/jax";
import { causalMask, textParameters, textSpeed } from "../page/text-peer.ts";
import type { TextWorkload } from "../text-workloads.ts";
import type { Effort } from "../timing.ts";
import { jaxSteps, startJax } from "./jax.ts";

/** The sums for each next character. `next` gives each parameter in turn. */
type Network = (workload: TextWorkload, next: () => Tensor, oneHot: Tensor) => Tensor;
type Four = [Tensor, Tensor, Tensor, Tensor];

const linear = (x: Tensor, weights: Tensor) => np.matmul(x, weights.transpose());
const norm = (x: Tensor, scales: Tensor) => nn.standardize(x, -1).mul(scales);

function attend(workload: TextWorkload, qkv: Tensor): Tensor {
  const { windows, context, heads, width } = workload;
  const byHead = qkv.reshape([windows, context, 3 * heads, -1]).transpose([0, 2, 1, 3]);
  const [q, k, v] = np.split(byHead, 3, 1) as Four;
  const mask = np.array(causalMask(workload), { shape: [context, context] });
  const scores = np.matmul(q, k.transpose([0, 1, 3, 2])).mul((width / heads) ** -0.5);
  const mixed = np.matmul(nn.softmax(scores.add(mask)), v);
  return mixed.transpose([0, 2, 1, 3]).reshape([-1, width]);
}

const transformer: Network = (workload, next, oneHot) => {
  const { windows, width, blocks } = workload;
  const table = next();
  let x = np.matmul(oneHot, table.ref).reshape([windows, -1, width]).add(next());
  x = x.reshape([-1, width]);
  for (let block = 0; block < blocks; block++) {
    x = linear(attend(workload, linear(norm(x.ref, next()), next())), next()).add(x);
    x = linear(nn.gelu(linear(norm(x.ref, next()), next())), next()).add(x);
  }
  return linear(norm(x, next()), table);
};

const lstm: Network = ({ windows, context, units }, next, oneHot) => {
  const inputs = linear(np.matmul(oneHot, next()), next()).add(next());
  const recurrent = next();
  let [hidden, memory] = [np.zeros([windows, units]), np.zeros([windows, units])];
  const states = np.split(inputs, context).map((sums) => {
    const gates = np.split(sums.add(linear(hidden, recurrent.ref)), 4, 1);
    const [input, forget, fresh, output] = gates as Four;
    memory = nn
      .sigmoid(forget)
      .mul(memory)
      .add(nn.sigmoid(input).mul(np.tanh(fresh)));
    hidden = nn.sigmoid(output).mul(np.tanh(memory.ref));
    return hidden.ref;
  });
  for (const spent of [hidden, memory, recurrent]) spent.dispose();
  return linear(np.concatenate(states), next()).add(next());
};

export async function speed(workload: TextWorkload, effort: Effort) {
  await startJax();
  const rows = workload.windows * workload.context;
  const lossOf = (parameters: Tensor[], x: Tensor, targets: Tensor) => {
    const left = [...parameters];
    const sums = { transformer, lstm }[workload.name](workload, () => left.shift() as Tensor, x);
    return nn
      .logSoftmax(sums)
      .mul(targets)
      .sum()
      .mul(-1 / rows);
  };
  const parameters = textParameters(workload).map(({ values, shape }) =>
    np.array(values, { shape }),
  );
  const shape = [rows, workload.alphabet];
  return textSpeed(workload, effort, (batches) => {
    const tensors = batches.map(({ x, targets }) => ({
      x: np.array(x, { shape }),
      y: np.array(targets, { shape }),
    }));
    return jaxSteps(workload, parameters, lossOf, tensors);
  });
}
