// Runs in the page: a base in Netling and in ONNX Runtime, each timed around its public call.
import { configureEngine, train } from "netling";
import type * as Onnx from "onnxruntime-web";
import { timed } from "../timing.ts";

export interface Contest {
  /** The addresses of the base's weights, of ONNX Runtime and of the publisher's network for it. */
  weights: string;
  runtime: string;
  published?: string;
  threads: number;
}

/** Of the pictures that both bases read. */
const side = 224;

type Runner = (pictures: number) => () => Promise<unknown>;
const runners = new Map<string, Runner>();

function noise(count: number): Float32Array {
  return Float32Array.from({ length: count }, (_, at) => Math.abs(Math.sin(at * at)));
}

/** Gives the names of those that can then be timed, with Netling's first. */
export async function prepare({ weights, runtime, published, threads }: Contest) {
  configureEngine({ threads });
  const shape = [side, side, 3];
  const pixels = (pictures: number) => noise(pictures * side * side * 3);
  const model = await train(
    { x: pixels(2), shape, y: Int32Array.of(0, 1) },
    { base: weights, split: { validation: 0, test: 0 } },
  );
  runners.set("Netling", (pictures) => {
    const x = pixels(pictures);
    return () => model.predict({ x, shape });
  });

  const { env, InferenceSession, Tensor }: typeof Onnx = await import(runtime);
  env.wasm.numThreads = threads;
  const add = async (name: string, file: Uint8Array, axes: number[]) => {
    const session = await InferenceSession.create(file, { executionProviders: ["wasm"] });
    runners.set(name, (pictures) => {
      const input = new Tensor(pixels(pictures), [pictures, ...axes]);
      return () => session.run({ input });
    });
  };
  await add("exported", await model.toOnnx(), shape);
  if (published) {
    const file = await (await fetch(published)).arrayBuffer();
    await add("published", new Uint8Array(file), [3, side, side]);
  }
  return [...runners.keys()];
}

/** The seconds of each call, of as many as fill `seconds`. */
export async function time(name: string, pictures: number, seconds: number): Promise<number[]> {
  const call = (runners.get(name) as Runner)(pictures);
  const calls: number[] = [];
  for (let spent = 0; spent < seconds; spent += calls.at(-1) as number) {
    calls.push((await timed(call)).seconds);
  }
  return calls;
}
