// Language models in TensorFlow.js, through its core operations.
import type * as Tf from "@tensorflow/tfjs";
import { causalMask, textParameters, textSpeed } from "../page/text-peer.ts";
import type { TextWorkload } from "../text-workloads.ts";
import type { Effort } from "../timing.ts";
import { startTfjs, tfjsSteps } from "./tfjs.ts";

declare const tf: typeof Tf;
type Tensor = Tf.Tensor;

/** The sums for each next character. `next` gives each parameter in turn. */
type Network = (workload: TextWorkload, next: () => Tensor, oneHot: Tensor) => Tensor;
type Four = [Tensor, Tensor, Tensor, Tensor];

/** Its wasm back end has a fast product only for two matrices, neither of them transposed. */
const linear = (x: Tensor, weights: Tensor) => tf.matMul(x, weights.transpose());
const gelu = (x: Tensor) => x.mul(tf.sigmoid(x.mul(1.702)));

function norm(x: Tensor, scales: Tensor): Tensor {
  const centred = x.sub(x.mean(-1, true));
  return centred.mul(centred.square().mean(-1, true).add(1e-5).rsqrt()).mul(scales);
}

function attend(workload: TextWorkload, qkv: Tensor): Tensor {
  const { windows, context, heads, width } = workload;
  const byHead = qkv.reshape([windows, context, 3 * heads, -1]).transpose([0, 2, 1, 3]);
  const [q, k, v] = tf.split(byHead, 3, 1) as Four;
  const mask = tf.tensor(causalMask(workload), [context, context]);
  const scores = tf.matMul(q, k, false, true).mul((width / heads) ** -0.5);
  const mixed = tf.matMul(tf.softmax(scores.add(mask)), v);
  return mixed.transpose([0, 2, 1, 3]).reshape([-1, width]);
}

const transformer: Network = (workload, next, oneHot) => {
  const { windows, width, blocks } = workload;
  const table = next();
  let x = tf.matMul(oneHot, table).reshape([windows, -1, width]).add(next()).reshape([-1, width]);
  for (let block = 0; block < blocks; block++) {
    x = linear(attend(workload, linear(norm(x, next()), next())), next()).add(x);
    x = linear(gelu(linear(norm(x, next()), next())), next()).add(x);
  }
  return linear(norm(x, next()), table);
};

const lstm: Network = ({ windows, context, units }, next, oneHot) => {
  const inputs = linear(tf.matMul(oneHot, next()), next()).add(next());
  const recurrent = next().transpose();
  let [hidden, memory] = [tf.zeros([windows, units]), tf.zeros([windows, units])];
  const states = tf.split(inputs, context).map((sums) => {
    const gates = tf.split(sums.add(tf.matMul(hidden, recurrent)), 4, 1);
    const [input, forget, fresh, output] = gates as Four;
    memory = tf
      .sigmoid(forget)
      .mul(memory)
      .add(tf.sigmoid(input).mul(tf.tanh(fresh)));
    hidden = tf.sigmoid(output).mul(tf.tanh(memory));
    return hidden;
  });
  return linear(tf.concat(states), next()).add(next());
};

export async function speed(workload: TextWorkload, effort: Effort, backend: "wasm" | "cpu") {
  await startTfjs(backend);
  const rows = workload.windows * workload.context;
  const parameters = textParameters(workload).map(({ values, shape }) =>
    tf.variable(tf.tensor(values, shape)),
  );
  const lossOf = (x: Tensor, targets: Tensor): Tf.Scalar => {
    const left = [...parameters];
    const sums = { transformer, lstm }[workload.name](workload, () => left.shift() as Tensor, x);
    return tf
      .logSoftmax(sums)
      .mul(targets)
      .sum()
      .mul(-1 / rows);
  };
  const shape = [rows, workload.alphabet];
  return textSpeed(workload, effort, (batches) => {
    const tensors = batches.map(({ x, targets }) => ({
      x: tf.tensor(x, shape),
      y: tf.tensor(targets, shape),
    }));
    return tfjsSteps(tf.train.adam(workload.learningRate), lossOf, tensors);
  });
}
