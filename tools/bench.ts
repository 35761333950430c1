import { availableParallelism, cpus } from "node:os";
import { Argument, Command, Option } from "@commander-js/extra-typings";
import { benchBases } from "../tests/bench/bases.ts";
import { benchDefaults } from "../tests/bench/defaults.ts";
import { benchExplanations } from "../tests/bench/explanations.ts";
import { benchFeatures, interfaces } from "../tests/bench/features/index.ts";
import { sizes } from "../tests/bench/features/inputs.ts";
import { benchFigures, figures } from "../tests/bench/figures.ts";
import { benchFrom } from "../tests/bench/from.ts";
import { benchLanguage } from "../tests/bench/language.ts";
import { benchPhotos } from "../tests/bench/photos.ts";
import { benchPictures } from "../tests/bench/pictures.ts";
import { benchQuality, efforts } from "../tests/bench/quality.ts";
import { benchRows } from "../tests/bench/rows.ts";
import { benchSequences } from "../tests/bench/sequences.ts";
import { openStage } from "../tests/bench/stage.ts";
import { benchStudio } from "../tests/bench/studio.ts";
import { textWorkloads } from "../tests/bench/text-workloads.ts";
import { benchTraining, peers } from "../tests/bench/training.ts";
import { randomWorkloads, workloads } from "../tests/bench/workloads.ts";
import { main as build } from "./build.ts";

const keys = <T extends object>(table: T) => Object.keys(table) as (keyof T & string)[];

const allWorkloads = [...workloads, ...textWorkloads];

const command = new Command("npm run bench --")
  .description("Times Netling's training beside its peers, with and without isolation headers.")
  .addArgument(new Argument("[workloads...]").choices(allWorkloads.map(({ name }) => name)))
  .addOption(new Option("--peers <names...>", "only these peers").choices(keys(peers)))
  .option("--alone", "no peers")
  .option("--native", "add native Netling and native PyTorch")
  .option("--random <count>", "random networks in place of the workloads, worst first", Number)
  .option("--seed <n>", "of the random networks", Number, 1)
  .option("--match <text>", "only the random networks, features or tables whose name has this", "")
  .addOption(new Option("--figures [names...]", "figures that have no peer").choices(keys(figures)))
  .addOption(
    new Option("--features [interfaces...]", "time each feature").choices(keys(interfaces)),
  )
  .addOption(new Option("--sizes <sizes...>", "of the features' inputs").choices(keys(sizes)))
  .option("--defaults [tables]", "how often the defaults judge made-up tables right", Number)
  .option("--quality <folder>", "test errors and times on the tables that its suite.json lists")
  .addOption(new Option("--efforts <efforts...>", "only these efforts").choices(efforts))
  .option("--seeds <count>", "runs of each table or set of pictures", Number, 3)
  .option("--sequences [rows]", "scores and times on made-up sequences, with stated layers", Number)
  .option(
    "--explain <folder>",
    "time of explanations, and coverage of intervals, on tables as for --quality",
  )
  .option("--language <texts...>", "loss and time of each effort, beside nanoGPT's recipe")
  .option("--yardstick <steps>", "how many of that recipe's steps to time", Number, 2000)
  .option("--photos <path>", "test accuracy of each base, on a folder or zip with train and test")
  .option("--from <folder>", "what going on from a model keeps and gains, on the same tables")
  .option("--rows", "the time to answer one row, beside brain.js")
  .option("--pictures <paths...>", "each effort from scratch, on zips or folders of IDX files")
  .option("--bases [folder]", "time of each base beside ONNX Runtime, also on that folder's files")
  .option("--batch <pictures>", "in each call, for --bases", Number, 1)
  .option("--studio", "how well the studio answers while it works")
  .option("--firefox", "in Firefox, not Chromium")
  .option("--plain", "with the plain-SIMD binary")
  .option("--floats", "give Netling MNIST as floats, not as its files")
  .option("--threads <n>", "only this many threads (default: one, and one a core)", Number)
  .option("--seconds <s>", "the least length of a timed run", Number, 1)
  .option("--rounds <n>", "timed runs, of which the fastest counts", Number, 3);

/** `npm run bench` */
export async function main(args: string[]): Promise<void> {
  const options = command.parse(args, { from: "user" }).opts();
  const named = command.args;
  const chosen = options.random
    ? randomWorkloads(options.random, options.seed).filter((w) => w.name.includes(options.match))
    : allWorkloads.filter(({ name }) => named.length === 0 || named.includes(name));
  const contest = {
    seconds: options.seconds,
    rounds: options.rounds,
    plain: options.plain === true,
    floats: options.floats === true,
    native: options.native === true,
    threads: options.threads ? [options.threads] : [...new Set([1, availableParallelism()])],
    peers:
      options.alone ||
      options.figures ||
      options.features ||
      options.language ||
      options.pictures ||
      options.bases
        ? []
        : (options.peers ?? keys(peers)),
  };

  await build();
  if (options.defaults) {
    return benchDefaults(options.defaults === true ? 20 : options.defaults, options.match);
  }
  if (options.quality) {
    return benchQuality(options.quality, {
      match: options.match,
      efforts: options.efforts ?? efforts,
      seeds: options.seeds,
      alone: options.alone === true,
    });
  }
  if (options.explain) return benchExplanations(options.explain, options.match);
  if (options.sequences) {
    return benchSequences(options.sequences === true ? 2000 : options.sequences, options.match);
  }
  if (options.photos) {
    const { match, seeds } = options;
    return benchPhotos(options.photos, { match, seeds, efforts: options.efforts ?? ["standard"] });
  }
  if (options.from) return benchFrom(options.from, options.match);
  if (options.studio) return benchStudio();
  const stage = await openStage(options.firefox ? "firefox" : "chromium", contest.peers.length > 0);
  console.log(`${stage.browser}, ${availableParallelism()} cores of ${cpus()[0]?.model}`);
  try {
    if (options.language) {
      await benchLanguage(stage, options.language, {
        efforts: options.efforts ?? efforts,
        threads: options.threads ?? 1,
        yardstickSteps: options.alone ? 0 : options.yardstick,
      });
    } else if (options.rows) {
      await benchRows(stage);
    } else if (options.pictures) {
      await benchPictures(stage, options.pictures, {
        efforts: options.efforts ?? efforts,
        threads: options.threads ?? 1,
        seeds: options.seeds,
        alone: options.alone === true,
      });
    } else if (options.bases) {
      const { match, batch: pictures, bases } = options;
      const published = bases === true ? undefined : bases;
      await benchBases(stage, { ...contest, match, pictures, published });
    } else if (options.figures) {
      const names = options.figures === true ? keys(figures) : options.figures;
      const taken = workloads.filter((each) => chosen.includes(each));
      await benchFigures(stage, names, taken, contest);
    } else if (options.features) {
      const names = options.features === true ? keys(interfaces) : options.features;
      const job = { match: options.match, threads: Math.max(...contest.threads) };
      await benchFeatures(stage, names, options.sizes ?? keys(sizes), job);
    } else {
      await benchTraining(stage, chosen, contest, options.random !== undefined);
    }
  } finally {
    await stage.close();
  }
}
