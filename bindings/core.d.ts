// The functions that the C++ files here export. An `id` names an object that the module holds.
// Each function returns a Failure in place of throwing; web/engine/worker/binary.ts throws those.

import type { BaseRequest, BaseSettings, PictureIds } from "./types/base.ts";
import type {
  DataDescription,
  PictureFrame,
  PictureRows,
  PictureSize,
  ReadOptions,
  RowObject,
} from "./types/data.ts";
import type { ErrorDetails } from "./types/errors.ts";
import type { GraphNode } from "./types/graph.ts";
import type { Embeddings, Generation, NextCharacter, Pairs, Sampling } from "./types/language.ts";
import type { Signature, SurfaceRequest } from "./types/model.ts";
import type {
  LandscapeRequest,
  LayerSignals,
  LayerStatistics,
  NeuronLayer,
  Trace,
} from "./types/network.ts";
import type { Recipe } from "./types/recipe.ts";
import type {
  Calibration,
  Curves,
  Folds,
  History,
  Outcomes,
  Part,
  Plan,
  Report,
  Scores,
} from "./types/report.ts";
import type {
  Dependence,
  Explanation,
  Importance,
  NextStage,
  Overview,
  RunProgress,
  Search,
  TrialResult,
} from "./types/results.ts";
import type { LiveSettings } from "./types/run.ts";

export interface Failure {
  failure: ErrorDetails;
}

export interface Tensor {
  name: string;
  shape: number[];
  values: Float32Array;
}

export interface Predictions {
  classes: Int32Array;
  /** `[row][target]`, and `[row][label]`. Each is empty where the task has none. */
  values: Float64Array;
  probabilities: Float32Array;
  /** 1 for each picture that is unlike the training ones. Empty where a model cannot tell. */
  unfamiliar: Uint8Array;
  /** The name of each picture's file. Empty for other data. */
  files: string[];
  /** The ends of the intervals, if they were asked for: `[row][target]`. */
  low?: Float64Array;
  high?: Float64Array;
}

/** As in core/model/autoencoder.h. */
export interface Reconstructions {
  errors: Float64Array;
  codes: Float32Array;
  cells: Float64Array;
  oddest: Int32Array;
}

/** The questions that are answered a slice at a time, and what each gives a list of. */
export interface Inquiries {
  explain: Explanation;
  dependence: Dependence;
  /** On a run's validation rows. */
  importance: Importance;
  /** How far the answers move when a column is shuffled, which takes no data. */
  influence: Importance;
}

/** The words that the core reads specially: core/data/spellings.h. */
export type Spellings = Record<
  | "missing"
  | "placeholders"
  | "signs"
  | "flags"
  | "zones"
  | "yes"
  | "no"
  | "spaces"
  | "loneCharacters",
  string[]
>;

export interface CoreRunOptions {
  threads?: number;
  test?: number;
  from?: number;
  fold?: { index: number; count: number };
  watched?: boolean;
  validationOnly?: boolean;
}

export interface Core {
  // objects.cpp
  release(id: number): void;
  usage(): { memoryBytes: number; usedBytes: number; mostThreads: number };
  /** Starts the threads of runs on this many, which would otherwise wait for the first large step. */
  startThreads(threads: number): void;
  fileLimit(): number;

  // data.cpp
  isArrayFile(head: Uint8Array): boolean;
  checkTableSize(rows: number, columns: number): void;
  /** Refuses a table past the limits. False when it need not see the rest. */
  countRows(id: number, piece: Uint8Array, size: number, options: ReadOptions): boolean;
  addText(id: number, piece: Uint8Array, size: number): void;
  holdTable(id: number, options: ReadOptions, onProgress: (share: number) => void): boolean;
  /** `numbers` are the bytes of `[row][column]` doubles. */
  holdNumbers(id: number, names: string[], numbers: Uint8Array): void;
  holdArrays(
    id: number,
    examples: Uint8Array,
    labels: Uint8Array | undefined,
    names: { columns?: Uint8Array; classes?: Uint8Array },
  ): void;
  holdEncoded(
    id: number,
    x: Uint8Array,
    shape: number[],
    eachRow: { classes?: Uint8Array; values?: Uint8Array; lengths?: Uint8Array },
  ): void;
  addNotes(id: number, notes: string[]): void;
  nameData(id: number, name: string): void;
  describeData(id: number): DataDescription;
  readRows(id: number, rows: number[]): RowObject[];
  augmentPictures(pixels: Uint8Array, shape: number[], recipe: string): Uint8Array;
  readPictures(id: number, rows: number[], shape: number[] | undefined): Uint8Array;

  // pictures.cpp
  checkPictureSize(size: PictureSize): void;
  chooseFrame(sample: PictureSize[], count: number, fit: string): PictureFrame;
  beginPictures(id: number, frame: PictureFrame, count: number, mayBeGrey: boolean): void;
  addPicture(id: number, place: number, picture: PictureRows): void;
  /** `names` are those of the pictures that were added. */
  holdPictures(id: number, names: { labels: string[]; files: string[] }): void;

  // bases.cpp
  /** Refuses a base for `data` that holds no pictures. */
  baseOfRecipe(recipe: string, data: number | undefined): BaseRequest | undefined;
  baseOfModel(file: Uint8Array): BaseRequest | undefined;
  holdBase(
    id: number,
    file: Uint8Array,
    settings: BaseSettings,
    threads: number,
    isChecked: boolean,
  ): void;
  describeBase(id: number): {
    settings: BaseSettings;
    isVerified: boolean;
    size: number;
    batchSize: number;
  };
  missingFeatures(id: number, pictures: PictureIds): { rows: Uint32Array; frame: PictureFrame };
  framedPictures(id: number, pictures: PictureIds, rows: number[]): Uint8Array;
  extractFeatures(id: number, pixels: Uint8Array, frame: PictureFrame): Float32Array;
  keepFeatures(id: number, pictures: PictureIds, rows: number[], features: Uint8Array): void;
  /** Computes a few of the features that a model needs of `data`. True while there are more. */
  advanceFeatures(model: number, data: number): boolean;

  // model.cpp
  holdModel(id: number, file: Uint8Array, threads: number): void;
  recipe(id: number): Recipe;
  signature(id: number): Signature;
  modelReport(id: number): Report;
  summary(id: number): string;
  save(id: number): Uint8Array;
  graph(id: number): GraphNode[];
  spellings(): Spellings;
  tensors(id: number, member: number): Tensor[];
  neurons(id: number, member: number): NeuronLayer[];
  predict(id: number, data: number): Predictions;
  predictIntervals(id: number, data: number, level: number): Predictions;
  score(
    id: number,
    data: number,
    interval: number | false | undefined,
  ): { csv: Uint8Array; notes: string[] };
  convolutions(id: number, data: number, member: number): Tensor[];
  activations(id: number, data: number, member: number): Tensor[];
  surface(
    id: number,
    request: SurfaceRequest,
  ): { values: Float32Array; inputs: Float32Array; layers: Tensor[] };
  setWeight(id: number, from: string, to: string, weight: number, member: number): void;
  setBias(id: number, neuron: string, bias: number, member: number): void;

  // language.cpp
  /** Holds a writer under `id`, with a copy of the weights of that model or run. */
  beginText(id: number, model: number, prompt: string, options: Generation): void;
  moreText(id: number, seconds: number): { piece: string; more: boolean };
  nextCharacter(id: number, prompt: string, options: Sampling): NextCharacter[];
  /** Each of the `layers` is `[head][query][key]`. */
  attention(id: number, text: string): { characters: string[]; layers: Tensor[] };
  embeddings(id: number): Embeddings;
  pairs(data: number): Pairs;

  // run.cpp
  holdRun(
    id: number,
    recipe: string,
    options: CoreRunOptions & { data: number },
    checkpoint: Uint8Array | undefined,
  ): void;
  advance(id: number, steps: number, seconds: number): boolean;
  trace(id: number, options: { rows?: number[]; apply?: boolean }): Trace;
  set(id: number, settings: LiveSettings): void;
  replay(id: number): void;
  reseed(id: number, seed: number | undefined, keepSplit: boolean): void;
  rows(id: number): Record<Part, number>;
  headline(id: number): Report["headline"];
  threshold(id: number): number;
  progress(id: number): RunProgress;
  statistics(id: number, member: number): LayerStatistics[];
  signals(id: number, member: number): LayerSignals[];
  landscape(id: number, request: LandscapeRequest): Float32Array;
  runReport(id: number): Report;
  checkpoint(id: number, withBase: boolean): Uint8Array;
  history(id: number): History;
  scores(id: number, part: Part, options: { threshold?: number }): Scores;
  curves(id: number, part: Part, options: { label?: string }): Curves;
  calibration(id: number, part: Part, options: { label?: string }): Calibration;
  outcomes(id: number, part: Part, options: { limit?: number; inputs?: boolean }): Outcomes;
  holdModelOf(modelId: number, id: number, folds: Folds | undefined): void;

  // autoencoder.cpp
  reconstruct(id: number, data: number): Reconstructions & { files: string[] };
  decode(id: number, codes: number[][]): Float64Array;
  showRows(
    id: number,
    part: Part,
    rows: number[],
  ): Reconstructions & { inputs: Float64Array; noisy: Float64Array };
  codes(id: number, part: Part, rows: Uint32Array): Float32Array;

  // inquiries.cpp
  /** Takes the weights of a model or run as they are now. Only `explain` reads `data`. */
  beginInquiry(
    inquiry: number,
    id: number,
    kind: keyof Inquiries,
    options: object,
    data: number,
  ): void;
  /** Gives the results that this slice finished. A `share` of 1 is the end. */
  advanceInquiry(inquiry: number, seconds: number): { results: unknown[]; share: number };
  endInquiry(inquiry: number): void;
  forReport(id: number): {
    overview: Overview | null;
    notesWithoutCells: string[];
    hasBackground: boolean;
  };

  // learning.cpp
  holdStartingPoint(id: number, file: Uint8Array): void;
  beginLearning(run: number, data: number): void;
  /** The loss on each row, once all are learnt. */
  learnSome(run: number, seconds: number): Float64Array | undefined;

  // local.cpp
  /** A slot for a model that is held, or -1 if its rows must be read whole. */
  beginLocal(model: number): number;
  endLocal(slot: number): void;
  /** `cells` and `answer` are views, which are emptied when the memory grows. */
  localMemory(slot: number): { cells: Float64Array; answer: Float64Array; takesNumber: Uint8Array };
  readLocal(slot: number, data: number): void;

  // loans.cpp
  /** Empty when there is no member to lend. */
  lend(id: number, workers: number): Uint8Array;
  trainLoan(id: number, loan: Uint8Array, seconds: number): Uint8Array;
  takeBack(id: number, loan: Uint8Array): void;
  recall(id: number): void;

  // recipes.cpp
  schema(): Record<string, unknown>;
  plan(data: number, recipe: string, options: CoreRunOptions): Plan;
  checkFolds(data: number, recipe: string, count: number, options: CoreRunOptions): void;
  foldScores(each: Scores[]): Folds;
  beginSearch(run: number): Search;
  trialResult(run: number): TrialResult;
  continueSearch(search: Search, results: TrialResult[]): Search;
  /** `hasFrom` is whether the folds will be given a model to go on from. */
  beginProcedure(
    run: number,
    recipe: string,
    folds: number | undefined,
    refit: boolean,
    hasFrom: boolean,
  ): void;
  /** `folds` are the test scores of each, after that stage. Null when the run has its result. */
  proceed(run: number, folds: Scores[]): NextStage | null;
  /** Holds that result, after which the run can only be released. */
  holdResult(modelId: number, run: number): void;
}
