// TensorFlow.js through its core operations, which are faster than `model.fit`.
import type * as Tf from "@tensorflow/tfjs";
import type * as Wasm from "@tensorflow/tfjs-backend-wasm";
import { initialWeights, peerSpeed, type Steps } from "../page/peer.ts";
import type { Effort } from "../timing.ts";
import type { Workload } from "../workloads.ts";
import { loadScript } from "./script.ts";

declare const tf: typeof Tf & { wasm: typeof Wasm };

function optimizerOf({ optimizer, learningRate, momentum }: Workload): Tf.Optimizer {
  if (optimizer === "sgd") return tf.train.sgd(learningRate);
  if (optimizer === "rmsprop") return tf.train.rmsprop(learningRate, 0.99);
  // It has no AdamW, so it gets Adam, which is less work.
  if (optimizer.startsWith("adam")) return tf.train.adam(learningRate);
  return tf.train.momentum(learningRate, momentum, optimizer === "nesterov");
}

function lossFunction(workload: Workload): (x: Tf.Tensor, targets: Tf.Tensor) => Tf.Scalar {
  const { convolutions, batch, outputs } = workload;
  const activate = {
    ...tf,
    leakyRelu: (x: Tf.Tensor) => tf.leakyRelu(x, 0.01),
    gelu: (x: Tf.Tensor) => x.mul(tf.sigmoid(x.mul(1.702))),
  }[workload.activation] as (x: Tf.Tensor) => Tf.Tensor;
  const layers = initialWeights(workload).map(({ inputs, outputs: units, weights }, layer) => {
    const kernel = convolutions[layer]?.kernel;
    const shape = kernel ? [kernel, kernel, inputs / kernel ** 2, units] : [inputs, units];
    return {
      weights: tf.variable(tf.tensor(weights, shape)),
      bias: tf.variable(tf.zeros([units])),
    };
  });

  return (input, targets) => {
    let x = input;
    for (const [layer, { weights, bias }] of layers.entries()) {
      const convolution = convolutions[layer];
      if (convolution) {
        const sums = tf.conv2d(
          x as Tf.Tensor4D,
          weights as Tf.Tensor4D,
          convolution.stride,
          "valid",
        );
        x = activate(sums.add(bias));
        if (convolution.pool) x = tf.maxPool(x as Tf.Tensor4D, 2, 2, "valid");
      } else {
        x = tf.matMul(x.rank === 2 ? x : x.reshape([batch, -1]), weights).add(bias);
        if (layer + 1 < layers.length) x = activate(x);
      }
    }
    if (outputs > 1)
      return tf
        .logSoftmax(x)
        .mul(targets)
        .sum()
        .mul(-1 / batch);
    return tf.softplus(x).sub(x.mul(targets)).mean();
  };
}

export async function startTfjs(backend: "wasm" | "cpu"): Promise<void> {
  await loadScript("peers/@tensorflow/tfjs/dist/tf.es2017.min.js");
  await loadScript("peers/@tensorflow/tfjs-backend-wasm/dist/tf-backend-wasm.es2017.min.js");
  tf.enableProdMode();
  tf.wasm.setThreadsCount(navigator.hardwareConcurrency);
  if (!(await tf.setBackend(backend))) throw new Error(`its ${backend} back end did not start`);
}

export function tfjsSteps(
  optimizer: Tf.Optimizer,
  lossOf: (x: Tf.Tensor, targets: Tf.Tensor) => Tf.Scalar,
  batches: { x: Tf.Tensor; y: Tf.Tensor }[],
): Steps {
  return (indexes) => {
    let loss: Tf.Scalar | null = null;
    for (const index of indexes) {
      const { x, y } = batches[index] as { x: Tf.Tensor; y: Tf.Tensor };
      loss?.dispose();
      loss = optimizer.minimize(() => lossOf(x, y), true);
    }
    return loss?.dataSync()[0] as number;
  };
}

export async function speed(workload: Workload, effort: Effort, backend: "wasm" | "cpu") {
  await startTfjs(backend);
  return peerSpeed(workload, effort, (batches) => {
    const tensors = batches.map(({ x, targets }) => ({
      x: tf.tensor(x, [workload.batch, ...workload.shape]),
      y: tf.tensor(targets, [workload.batch, workload.outputs]),
    }));
    return tfjsSteps(optimizerOf(workload), lossFunction(workload), tensors);
  });
}
