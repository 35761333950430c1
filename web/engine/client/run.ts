import type { Signature } from "../../../bindings/types/model.ts";
import type { Recipe } from "../../../bindings/types/recipe.ts";
import type { Folds, Part } from "../../../bindings/types/report.ts";
import type { LiveSettings, Progress } from "../../../bindings/types/run.ts";
import { NetlingError } from "../errors.ts";
import type { Bytes } from "../protocol.ts";
import type { Data, DataSource } from "../types/data.ts";
import type { Model } from "../types/model.ts";
import type { Run, RunOptions } from "../types/run.ts";
import type { HeldRun, RunArguments, RunDescription } from "../worker/run.ts";
import { cancellable } from "./abort.ts";
import { checkOptions, memberIn, wrongArgument } from "./arguments.ts";
import { bases, mayUseBase } from "./base.ts";
import type { Connection } from "./connection.ts";
import { idOn, suitsHelpers, withData, withRows } from "./data.ts";
import { homeWorker } from "./engine.ts";
import { inquire } from "./inquiry.ts";
import { languageQuestions } from "./language.ts";
import { lendMembers } from "./lending.ts";
import { modelOf } from "./model.ts";
import { fileOfModel, keep } from "./origin.ts";
import { autoencoders, questions } from "./predictor.ts";
import { recipeText } from "./recipe.ts";
import { type Caller, Resource, type Session } from "./resource.ts";

export type RunSetup = Omit<RunArguments, "data" | "test" | "from"> & {
  data: Data;
  test?: Data;
  from?: Promise<Bytes>;
};

/** The options that `createRun` and `train` share, as a run keeps them. */
export function commonSetup({ threads, resume, from }: RunOptions) {
  if (resume !== undefined && !ArrayBuffer.isView(resume)) {
    throw new NetlingError("bad-argument", "resume must be the bytes that checkpoint() gave.");
  }
  return { threads, resume: resume && keep(resume), from: fileOfModel(from) };
}

/** Seconds of training after which other workers are worth starting. */
const lendsAfter = 0.1;

/** A run as its caller sees it. The training itself is in worker/run.ts. */
export class RunHandle extends EventTarget implements Run {
  recipe!: Recipe;
  signature!: Signature;
  rows!: Record<Part, number>;
  headline!: Run["headline"];
  progress!: Progress;
  /** Data that was loaded for this run alone, and goes with it. */
  owned: Data[] = [];
  private worker!: Connection;
  /** Ends the lending of members, which lasts while the run is running by one recipe. */
  from?: Run["from"];
  private lending?: AbortController;
  private readonly resource: Resource<"run">;

  /** `watch` follows what a base needs before the run is made. */
  constructor(
    private setup: RunSetup,
    private watch?: Pick<RunOptions, "signal" | "onProgress">,
  ) {
    super();
    const build = async (worker: Connection) => {
      const values = {
        ...this.setup,
        from: await setup.from,
        data: await idOn(worker, setup.data),
        test: setup.test && (await idOn(worker, setup.test)),
      };
      const earlier = values.from ?? values.resume;
      if (!mayUseBase(setup.data, values.recipe, earlier)) return values;
      const preparing = { ...values, earlier, ...this.watch };
      return { ...values, recipe: await (await bases()).prepareBase(preparing, worker) };
    };
    this.resource = new Resource("run", build, (news: Partial<RunDescription>) => this.hear(news));
  }

  async open(worker: Connection): Promise<this> {
    this.hear(await this.resource.on(worker));
    this.watch = undefined;
    this.worker = worker;
    return this;
  }

  private hear(news: Partial<RunDescription>): void {
    Object.assign(this, news);
    const { state, seconds } = this.progress;
    if (state !== "running" || news.recipe) this.stopLending();
    else if (!this.lending && seconds > lendsAfter) this.startLending();
    this.dispatchEvent(new CustomEvent("progress", { detail: this.progress }));
  }

  private startLending(): void {
    const { members = 1 } = this.recipe;
    if (members === 1 || this.recipe.base || !suitsHelpers(this.setup.data)) return;
    this.lending = new AbortController();
    const { signal } = this.lending;
    const copyIn = async (helper: Connection, resume: Uint8Array) => {
      const copy = new RunHandle({ ...this.setup, recipe: "{}", resume, threads: 1 });
      signal.addEventListener("abort", () => copy.dispose());
      return (await copy.open(helper)).call;
    };
    const lender = { members, threads: this.setup.threads, call: this.call, copyIn };
    lendMembers(lender, signal).catch(() => {});
  }

  private stopLending(): void {
    this.lending?.abort();
    this.lending = undefined;
  }

  private readonly session: Session<HeldRun> = (work) => {
    const { worker } = this;
    return this.resource.session(work, worker).catch((error) => {
      if (worker.failure && worker === this.worker && this.progress.state !== "failed") {
        const { message, path, remedy } = worker.failure;
        this.hear({ progress: { ...this.progress, state: "failed", message, path, remedy } });
      }
      throw worker.failure ?? error;
    });
  };

  readonly call: Caller<HeldRun> = (method, ...values) =>
    this.session((call) => call(method, ...values));

  get data() {
    return this.setup.data;
  }

  get test() {
    return this.setup.test;
  }

  async start(options: { stepsPerSecond?: number } = {}): Promise<void> {
    checkOptions(options, ["stepsPerSecond"]);
    this.stopLending(); // A paced run lends nothing, and may now be going on at full speed.
    const started = this.call("start", options.stepsPerSecond);
    // While this call is open, the run is not collected, Node stays up, and a crash is noticed.
    this.settled();
    return started;
  }

  async settled(): Promise<Progress> {
    await this.call("settled").catch(() => {}); // A failure is in the progress.
    return this.progress;
  }

  async replay(): Promise<void> {
    if (this.worker.failure) await this.revive();
    return this.call("replay");
  }

  async reseed(seed?: number, options: { keepSplit?: boolean } = {}): Promise<void> {
    checkOptions({ seed }, ["seed"]);
    const { keepSplit = false } = checkOptions(options, ["keepSplit"]);
    if (this.worker.failure) await this.revive();
    return this.call("reseed", seed, keepSplit);
  }

  private async revive(): Promise<void> {
    this.setup = { ...this.setup, recipe: recipeText(this.recipe), resume: undefined };
    await this.open(await homeWorker());
  }

  async model(options: { folds?: Folds } = {}): Promise<Model> {
    const { folds } = checkOptions(options, ["folds"]);
    if (folds !== undefined && !(folds?.mean && folds.deviation && Array.isArray(folds.each))) {
      throw wrongArgument(folds, "folds as crossValidate gives them");
    }
    const { file, description } = await this.call("model", folds);
    return modelOf(file, description);
  }

  dispose(): void {
    this.stopLending();
    this.resource.stopListening();
    if (this.worker) this.call("pause").catch(() => {});
    this.resource.dispose();
    if (this.progress?.state === "running") this.progress = { ...this.progress, state: "paused" };
    for (const data of this.owned) data.dispose();
    this.dispatchEvent(new Event("dispose"));
  }

  private readonly questions = questions(this.session);
  predict = this.questions.predict;
  explain = this.questions.explain;
  dependence = this.questions.dependence;
  decode = this.questions.decode;
  surface = this.questions.surface;
  activations = this.questions.activations;
  convolutions = this.questions.convolutions;
  weights = this.questions.weights;
  neurons = this.questions.neurons;
  private readonly language = languageQuestions(this.session);
  generate = this.language.generate;
  nextCharacter = this.language.nextCharacter;
  attention = this.language.attention;
  embeddings = this.language.embeddings;
  setWeight: Run["setWeight"] = async (from, to, weight, options) =>
    this.call("setWeight", from, to, weight, memberIn(options));
  setBias: Run["setBias"] = async (neuron, bias, options) =>
    this.call("setBias", neuron, bias, memberIn(options));
  pause = () => this.call("pause");
  step = (count = 1) => this.call("step", count);
  set = (settings: LiveSettings) => this.call("set", settings);
  learn: Run["learn"] = (source) =>
    this.session(async (call) =>
      Array.isArray(source) && source.length === 0
        ? []
        : [...(await withRows(source, {}, (rows) => call("learn", rows)))],
    );
  history = () => this.call("history");
  trace: Run["trace"] = async (options = {}) =>
    this.call("trace", checkOptions(options, ["rows", "apply"]));
  scores: Run["scores"] = async (part, options = {}) =>
    this.call("scores", `${part}`, checkOptions(options, ["threshold"]));
  outcomes: Run["outcomes"] = async (part, options = {}) =>
    this.call("outcomes", `${part}`, checkOptions(options, ["limit", "inputs"]));
  reconstructions: Run["reconstructions"] = (part, rows) =>
    this.session(async (call) => (await autoencoders()).shownRows(call, `${part}`, rows));
  curves: Run["curves"] = async (part, options = {}) =>
    this.call("curves", `${part}`, checkOptions(options, ["label"]));
  threshold = () => this.call("threshold");
  statistics: Run["statistics"] = async (options) => this.call("statistics", memberIn(options));
  signals: Run["signals"] = async (options) => this.call("signals", memberIn(options));
  landscape: Run["landscape"] = (request) => this.call("landscape", request);
  importance: Run["importance"] = async (options = {}) =>
    inquire(this.session, "importance", checkOptions(options, ["signal", "onProgress"]));
  calibration: Run["calibration"] = async (part, options = {}) =>
    this.call("calibration", `${part}`, checkOptions(options, ["label"]));
  report = () => this.call("report");
  checkpoint: Run["checkpoint"] = async (options = {}) =>
    this.call("checkpoint", checkOptions(options, ["withBase"]).withBase);
}

/** Prepares a run that can be started, paused, stepped, changed and inspected. */
export async function createRun(
  source: Data | DataSource,
  recipe: Recipe | string = {},
  options: RunOptions = {},
): Promise<Run> {
  checkOptions(options, ["test", "threads", "resume", "from", "onProgress", "signal"]);
  const setup = { ...commonSetup(options), recipe: recipeText(recipe), watched: true };
  return cancellable(options.signal, (signal, guard) =>
    withData(source, setup.recipe, { ...options, signal }, async (data, test, loaded) => {
      const watch = { signal, onProgress: guard(options.onProgress) };
      const run = await new RunHandle({ ...setup, data, test }, watch).open(await homeWorker());
      run.owned = loaded.splice(0);
      run.from = options.from;
      if (signal.aborted) run.dispose();
      return run;
    }),
  );
}
