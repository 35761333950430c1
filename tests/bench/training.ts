// Training speed beside the peers.
import { prepareNative } from "./native.ts";
import type { Settings } from "./page/netling.ts";
import type { Stage } from "./stage.ts";
import { percent, printTable, rounded } from "./table.ts";
import { flopsPerCharacter, type TextWorkload } from "./text-workloads.ts";
import type { Speed } from "./timing.ts";
import { flopsPerExample, type Workload } from "./workloads.ts";

export const peers = {
  jax: { title: "jax-js", module: "jax", threaded: true },
  "jax-patches": { title: "jax-js on patches", module: "jax", variant: "patches", threaded: true },
  "tfjs-wasm": { title: "TensorFlow.js wasm", module: "tfjs", variant: "wasm", threaded: true },
  "tfjs-cpu": { title: "TensorFlow.js cpu", module: "tfjs", variant: "cpu", threaded: false },
  convnet: { title: "ConvNetJS", module: "convnet", threaded: false },
} as const;

/** The peers that train language models. TensorFlow.js cpu would take minutes for a few steps. */
const textModules: Partial<Record<keyof typeof peers, "jax-text" | "tfjs-text">> = {
  jax: "jax-text",
  "tfjs-wasm": "tfjs-text",
};

const isText = (workload: Workload | TextWorkload) => "alphabet" in workload;

/** The page's module in which a peer trains a workload, if it does. */
function moduleFor(name: keyof typeof peers, workload: Workload | TextWorkload) {
  if (isText(workload)) return textModules[name];
  return name === "jax-patches" && workload.convolutions.length === 0
    ? undefined
    : peers[name].module;
}

export interface Contest extends Omit<Settings, "threads"> {
  threads: number[];
  peers: (keyof typeof peers)[];
  native: boolean;
}

interface Result extends Speed {
  library: string;
  threads: number;
  isPeer: boolean;
}

/** Netling on one workload and number of threads, with what it is compared with. */
interface Standing {
  workload: Workload | TextWorkload;
  netling: Result;
  peer?: Result;
  ratio: number;
  shareOfLimit: number;
  results: Result[];
}

/** FLOP/s by number of threads, with the better of plain and relaxed SIMD. */
async function measureLimits(stage: Stage, counts: number[]): Promise<Map<number, number>> {
  const page = await stage.fresh("limit", 1);
  const limits = new Map<number, number>();
  for (const threads of counts) {
    const plain = await page.limit("limit-plain.wasm", threads);
    const relaxed = await page.limit("limit-relaxed.wasm", threads);
    limits.set(threads, Math.max(plain, relaxed));
    const both = `${rounded(relaxed / 1e9)} GFLOP/s relaxed, ${rounded(plain / 1e9)} plain`;
    console.log(`Multiply-add limit on ${threads} thread(s): ${both}`);
  }
  return limits;
}

async function compete(
  stage: Stage,
  workload: Workload | TextWorkload,
  contest: Contest,
  native: Awaited<ReturnType<typeof prepareNative>> | undefined,
): Promise<Result[]> {
  const results: Result[] = [];
  function record(library: string, threads: number, speed: Speed, isPeer = false, note = "") {
    results.push({ ...speed, library, threads, isPeer });
    const figures = `${rounded(speed.examplesPerSecond).padStart(11)}/s`;
    const loss = `loss ${rounded(speed.loss)} after ${rounded(speed.examples)} examples`;
    console.log(`  ${`${library} ×${threads}`.padEnd(22)}${figures}  ${loss}${note}`);
  }

  console.log(`\n${workload.name}`);
  for (const threads of contest.threads) {
    const settings = { ...contest, threads };
    const { engine, ...speed } = isText(workload)
      ? await (await stage.fresh("language", threads)).trainingSpeed(workload, settings)
      : await (await stage.fresh("netling", threads)).trainingSpeed(workload, settings);
    if (engine.threads !== threads) throw new Error(`No ${threads} threads: ${engine.reason}`);
    record("Netling", threads, speed, false, `, ${engine.simd} SIMD`);
  }
  for (const name of contest.peers) {
    const [peer, module] = [peers[name], moduleFor(name, workload)];
    if (!module) continue;
    // On an isolated page a peer takes every core.
    const most = peer.threaded ? Math.max(...contest.threads) : 1;
    for (const threads of new Set([1, most])) {
      const page = await stage.fresh(module, threads);
      await page.speed(workload, contest, "variant" in peer && peer.variant).then(
        (speed) => record(peer.title, threads, speed, true),
        (error) =>
          console.log(
            `  ${peer.title} ×${threads} cannot: ${error.message.replace(/^.*?Error: |\n.*/gs, "")}`,
          ),
      );
    }
  }
  if (isText(workload)) return results;
  for (const [library, speedOn] of Object.entries((await native?.(workload)) ?? {})) {
    for (const threads of contest.threads)
      record(library, threads, await speedOn(threads, contest));
  }
  return results;
}

/** A library's best result on at most that many threads. */
function fastest(results: Result[], threads: number, wanted: (result: Result) => boolean) {
  return results
    .filter((result) => result.threads <= threads && wanted(result))
    .sort((a, b) => b.examplesPerSecond - a.examplesPerSecond)[0];
}

/** Under 1 when a network is neither twice as fast as every peer nor at 70% of the limit. */
function margin({ ratio, shareOfLimit }: Standing): number {
  return Math.max(ratio / 2 || 0, shareOfLimit / 0.7);
}

function printStandings(standings: Standing[], withNative: boolean): void {
  const natives = withNative ? ["Netling, native", "PyTorch, native"] : [];
  const head = ["Workload", "Threads", "Examples/s", "× one thread", "Fastest peer", "× peer"];
  printTable(
    "Training. The limit counts dense arithmetic, so skipping zeros can pass 100%.",
    [...head, "Of limit", "Loss", ...natives],
    standings.map(({ workload, netling, peer, ratio, shareOfLimit, results }) => {
      const speedOf = (library: string, threads: number) =>
        fastest(results, threads, (result) => result.library === library)?.examplesPerSecond;
      const gain = netling.examplesPerSecond / (speedOf("Netling", 1) ?? Number.NaN);
      return [
        workload.name,
        String(netling.threads),
        rounded(netling.examplesPerSecond),
        netling.threads > 1 ? rounded(gain) : "",
        peer ? `${rounded(peer.examplesPerSecond)} ${peer.library}` : "–",
        rounded(ratio),
        percent(shareOfLimit),
        rounded(netling.loss),
        ...natives.map((library) => rounded(speedOf(library, netling.threads))),
      ];
    }),
  );
}

export async function benchTraining(
  stage: Stage,
  workloads: (Workload | TextWorkload)[],
  contest: Contest,
  worstFirst: boolean,
): Promise<void> {
  const native = contest.native ? await prepareNative(stage.url) : undefined;
  const limits = await measureLimits(stage, contest.threads);
  const groups: Standing[][] = [];
  for (const workload of workloads) {
    const results = await compete(stage, workload, contest, native);
    const own = results.filter((result) => result.library === "Netling");
    groups.push(
      own.map((netling) => {
        const peer = fastest(results, netling.threads, (result) => result.isPeer);
        const flops =
          netling.examplesPerSecond *
          (isText(workload) ? flopsPerCharacter(workload) : flopsPerExample(workload));
        const ratio = netling.examplesPerSecond / (peer?.examplesPerSecond ?? Number.NaN);
        const shareOfLimit = flops / (limits.get(netling.threads) as number);
        return { workload, netling, peer, ratio, shareOfLimit, results };
      }),
    );
  }
  if (worstFirst) groups.sort(([a], [b]) => margin(a as Standing) - margin(b as Standing));
  printStandings(groups.flat(), contest.native);
}
