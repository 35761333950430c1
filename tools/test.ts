import { testConsumer } from "./checks/consumer.ts";
import { fuzz, testNative, testThreads, testWasm } from "./checks/core.ts";
import { checkDependencies } from "./checks/dependencies.ts";
import { checkFormat, checkTidy, checkTypes } from "./checks/style.ts";
import { testBuild } from "./checks/web.ts";
import { findHub } from "./setup/hub.ts";
import { Failure, run, step } from "./setup/process.ts";
import { toolchain } from "./setup/toolchain.ts";

const stages: Record<string, (args: string[]) => Promise<void>> = {
  format: () => checkFormat(),
  types: checkTypes,
  dependencies: checkDependencies,
  native: testNative,
  wasm: testWasm,
  web: (args) => testBuild("web", args),
  browser: (args) => testBuild("browser", args),
  package: (args) => testBuild("package", args),
  threads: testThreads,
  fuzz,
  cmake: testConsumer,
  tidy: checkTidy,
};

/** Stages with tests of the pretrained bases. */
const needWeights = ["native", "web", "browser"];

/** Stages that share no folder with the others, and never wait for anything but the processor. */
const fillers = ["cmake", "tidy"];

/** Starts those one after another, in the time that installs, links and browsers leave idle. */
function startFillers(): typeof stages {
  let last: Promise<unknown> = Promise.resolve();
  const started = fillers.map((name) => {
    const args = ["tools/main.js", "test", name];
    const done = last.then(() =>
      run(process.execPath, args, { output: "capture", yielding: true }),
    );
    last = done.catch(() => {});
    return [name, async () => void (await done)];
  });
  return Object.fromEntries(started);
}

/** `npm test`: every stage. `npm test -- STAGE… [ARGUMENT…]`: those, each given the arguments. */
export async function main(args: string[]): Promise<void> {
  const named = args.filter((arg) => Object.hasOwn(stages, arg));
  if (args.length > 0 && named.length === 0) {
    throw new Failure(`Name a stage first: ${Object.keys(stages).join(", ")}.`);
  }
  const rest = args.filter((arg) => !named.includes(arg));
  let chosen = Object.entries(stages).filter(([name]) => named.includes(name));
  if (named.length === 0) {
    await toolchain();
    chosen = Object.entries({ ...stages, ...startFillers() });
  }

  if (chosen.some(([name]) => needWeights.includes(name))) await findHub();

  const failed: string[] = [];
  for (const [name, stage] of chosen) {
    await step(`Testing: ${name}`, () => stage(rest)).catch((error) => {
      console.error(error instanceof Failure ? error.message : error);
      failed.push(name);
    });
  }
  console.log(`Stages: ${chosen.length - failed.length} passed, ${failed.length} failed`);
  if (failed.length > 0) throw new Failure(`To run them again: npm test -- ${failed.join(" ")}`);
}
