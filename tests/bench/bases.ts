// How long each base takes for a picture, beside onnxruntime-web's wasm back end.
import { dirname, join } from "node:path";
import { baseNames, findHub, weightsIn } from "../../tools/setup/hub.ts";
import { root } from "../../tools/setup/paths.ts";
import { Failure } from "../../tools/setup/process.ts";
import type { Stage } from "./stage.ts";
import { printTable, rounded } from "./table.ts";
import type { Effort } from "./timing.ts";

export interface BasesOptions extends Effort {
  match: string;
  threads: number[];
  /** In each call. */
  pictures: number;
  /** A folder that peers/bases.py has filled. */
  published?: string;
}

/** Seconds for a picture: in the fastest call, and of processor time in the best round. */
interface Times {
  wall: number;
  processor: number;
}

async function timeBase(
  stage: Stage,
  alias: string,
  weights: string,
  threads: number,
  { pictures, published, rounds, seconds }: BasesOptions,
): Promise<Times[]> {
  const page = await stage.fresh("bases", threads);
  const names = await page.prepare({
    weights: `/${stage.share(dirname(weights))}/model.safetensors`,
    runtime: `/${stage.share(join(root, "node_modules/onnxruntime-web/dist"))}/ort.wasm.min.mjs`,
    published: published && `/${stage.share(published)}/${alias}.onnx`,
    threads,
  });
  const contestants = names.map((name) => ({ name, wall: Infinity, processor: Infinity }));
  // They take turns, as the machine's speed drifts. The first round also warms the code up.
  for (let round = 0; round <= rounds; round++) {
    for (const best of contestants) {
      const before = await stage.processorSeconds();
      const calls = await page.time(best.name, pictures, seconds);
      const processor = ((await stage.processorSeconds()) - before) / calls.length;
      best.wall = Math.min(best.wall, Math.min(...calls) / pictures);
      best.processor = Math.min(best.processor, processor / pictures);
    }
  }
  return contestants;
}

export async function benchBases(stage: Stage, options: BasesOptions): Promise<void> {
  const hub = await findHub();
  if (!hub) throw new Failure("This benchmark needs the bases.");
  const cell = (times?: Times) =>
    times ? `${rounded(1000 * times.wall)} (${rounded(1000 * times.processor)})` : "–";

  const rows: string[][] = [];
  for (const [alias, name] of Object.entries(baseNames)) {
    for (const threads of alias.includes(options.match) ? options.threads : []) {
      console.error(`${alias}, ${threads} thread(s)`);
      const [own, ...peers] = await timeBase(stage, alias, weightsIn(hub, name), threads, options);
      const ratio = (key: keyof Times) =>
        (Math.min(...peers.map((peer) => peer[key])) / (own as Times)[key]).toFixed(2);
      const cells = [own, peers[0], peers[1]].map(cell);
      rows.push([alias, `${threads}`, ...cells, `${ratio("wall")} (${ratio("processor")})`]);
    }
  }
  printTable(
    `Milliseconds a picture, with ${options.pictures} in a call. Processor time is in brackets.`,
    [
      "Base",
      "Threads",
      "Netling",
      "Its export in ONNX Runtime",
      "The publisher's",
      "Times as fast",
    ],
    rows,
  );
}
