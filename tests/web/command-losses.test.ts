// The command loses nothing when it is stopped, or when its outputs fail.
import { spawn } from "node:child_process";
import { on, once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { loadModel, train } from "netling";
import { beforeAll, expect, test } from "vitest";
import { builtCommand, netlingIn, outcomeOf, temporaryFolder } from "../support/command.ts";
import { refusal, sampleRows, sideRecipe } from "../support/engine.ts";

const folder = temporaryFolder();
const netling = netlingIn(folder);
const read = (name: string) => readFileSync(join(folder, name));
const start = (...args: string[]) =>
  spawn(process.execPath, [builtCommand, ...args], { cwd: folder });

/** Runs a line of the shell, in which `netling` is the command. */
function shell(line: string) {
  const script = `netling() { "$0" "${builtCommand}" "$@"; }; ${line}`;
  const env = { ...process.env, TMPDIR: join(folder, "spare") };
  return outcomeOf(spawn("sh", ["-c", script, process.execPath], { cwd: folder, env }));
}

const sides = ["train", "points.json", "--recipe", "recipe.json"];

beforeAll(async () => {
  mkdirSync(join(folder, "spare"));
  writeFileSync(join(folder, "points.json"), JSON.stringify(sampleRows(200)));
  writeFileSync(join(folder, "many.json"), JSON.stringify(sampleRows(5000)));
  writeFileSync(
    join(folder, "recipe.json"),
    JSON.stringify({ ...sideRecipe, earlyStopping: false }),
  );
  await netling(...sides, "--out", "side.model");
});

/** Starts a training that has no end, and stops it once it shows progress. */
async function interrupt(signal: NodeJS.Signals, ...args: string[]) {
  const endless = ["train", "many.json", "--recipe", "recipe.json", "--epochs", "1000000"];
  const child = start(...endless, "--out", "side.model", ...args);
  for await (const [line] of on(child.stderr, "data")) if (/epoch/.test(line)) break;
  // Twice, as npx passes it on.
  child.kill(signal);
  child.kill(signal);
  const { status, stderr } = await outcomeOf(child);
  return { status, checkpoint: /--resume (.*)/.exec(stderr)?.[1] ?? stderr };
}

test("Ctrl-C saves a checkpoint, and replaces only the one that it went on from", async () => {
  const [model, before] = [read("side.model"), readdirSync(folder)];
  const [first, second] = ["side.checkpoint.safetensors", "side.checkpoint-2.safetensors"] as const;
  const epochsOf = async (name: string) => (await loadModel(read(name))).report.epochs;
  expect(await interrupt("SIGINT")).toEqual({ status: 130, checkpoint: first });
  expect(await interrupt("SIGTERM")).toEqual({ status: 143, checkpoint: second });
  const epochs = await epochsOf(first);
  expect(await interrupt("SIGINT", "--resume", first)).toEqual({ status: 130, checkpoint: first });
  expect(await epochsOf(first)).toBeGreaterThan(epochs);
  expect(readdirSync(folder).toSorted()).toEqual([...before, first, second].toSorted());
  expect(read("side.model")).toEqual(model);
});

test("--resume ends with the model of an unbroken run", async () => {
  const stop = new AbortController();
  let checkpoint: Promise<Uint8Array> | undefined;
  const recipe = { ...sideRecipe, earlyStopping: false as const, epochs: 3000 };
  const stopped = train(sampleRows(200), recipe, {
    signal: stop.signal,
    onStart(run) {
      checkpoint = Promise.resolve().then(() => run.checkpoint());
      checkpoint.finally(() => stop.abort());
    },
  });
  await refusal(stopped);
  writeFileSync(join(folder, "early.model"), (await checkpoint) as Uint8Array);
  await netling("train", "points.json", "--resume", "early.model", "--out", "resumed.model");
  const [resumed, unbroken] = [
    await loadModel(read("resumed.model")),
    await train(sampleRows(200), recipe),
  ];
  expect(await resumed.weights()).toEqual(await unbroken.weights());
});

test("during a refit, the checkpoint is that of the finished run", async () => {
  let take: (() => Promise<Uint8Array>) | undefined;
  let checkpoint: Promise<Uint8Array> | undefined;
  const model = await train(sampleRows(), sideRecipe, {
    refit: true,
    onStart(run) {
      take = run.checkpoint;
    },
    onProgress({ stage }) {
      if (stage === "refit") checkpoint ??= take?.();
    },
  });
  const resumed = await train(sampleRows(), {}, { refit: true, resume: await checkpoint });
  expect(await resumed.weights()).toEqual(await model.weights());
});

test("output that does not fit exits 1", async () => {
  const { status, stderr } = await shell(
    "ulimit -f 8; netling predict side.model many.json > cut.csv",
  );
  expect(stderr).toMatch(/^netling: Cannot write all of the output: file too large/m);
  expect(status).toBe(1);
});

test("a reader that starts late gets every line", async () => {
  // Its notes come just before its output, which is more than a pipe holds.
  writeFileSync(join(folder, "titled.csv"), `Points\n\na,b\n${"0.5,0.25\n".repeat(30_000)}`);
  const child = start("predict", "side.model", "titled.csv");
  await once(child.stderr, "readable");
  const { status, stdout } = await outcomeOf(child);
  expect({ status, lines: stdout.split("\n").length }).toEqual({ status: 0, lines: 30_002 });
});

test("training goes on when standard error is closed", async () => {
  const child = start(...sides, "--out", "quiet.model");
  child.stderr.destroy();
  const [stdout, [status]] = await Promise.all([text(child.stdout), once(child, "close")]);
  expect({ status, stdout }).toEqual({ status: 0, stdout: expect.stringMatching(/accuracy/i) });
  expect(read("quiet.model")).toEqual(read("side.model"));
});

test("when --out fails, the scores are printed and the model is kept elsewhere", async () => {
  const { status, stdout, stderr } = await shell(`netling ${sides.join(" ")} --out /dev/full`);
  expect({ status, stdout }).toEqual({ status: 1, stdout: expect.stringMatching(/accuracy/i) });
  const [, path = stderr] =
    /Cannot write \/dev\/full.*\nSaved the model as (.*)/.exec(stderr) ?? [];
  expect(readFileSync(path)).toEqual(read("side.model"));
});

test("a model that fits nowhere leaves no part of itself", async () => {
  const before = readdirSync(folder, { recursive: true });
  const { status } = await shell(`ulimit -f 1; netling ${sides.join(" ")} --out big.model`);
  expect(status).toBe(1);
  expect(readdirSync(folder, { recursive: true })).toEqual(before);
});
