import { html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { formatCount, formatNumber, plural } from "../../engine/display/format.ts";
import { partNames } from "../../engine/display/names.ts";
import type { Part, Scores, Task } from "../../engine/index.ts";
import { choice, NothingToShow } from "./mistakes.ts";
import { playback } from "./playback.ts";
import { isRun, isRunning, type Source } from "./source.ts";
import { View } from "./view.ts";
import { segmented } from "./widgets.ts";

const parts = ["train", "validation", "test"] as const;

function rowsOf(source: Source): Record<Part, number> {
  return isRun(source) ? source.rows : source.report.rows;
}

function partsOf(source: Source): Part[] {
  return parts.filter((part) => (isRun(source) ? source.rows[part] > 0 : source.report[part]));
}

/** A run's scores as they are now, or those that were saved with a model. */
export async function requestScores(source: Source, part: Part): Promise<Scores> {
  return isRun(source) ? source.scores(part) : (source.report[part] ?? source.report.train);
}

const predicted: Record<string, string> = {
  classification: "classes",
  regression: "numbers",
  multiLabel: "several labels",
  language: "the next character of a text",
  reconstruction: "its own inputs",
};

export function needTask(source: Source, task: Task, ...others: Task[]): void {
  const own = source.signature.task;
  if (own === task || others.includes(own)) return;
  throw new NothingToShow(
    `This view is for predicting ${predicted[task]}, and this network predicts ${predicted[own]}.`,
  );
}

/** For a view of rows with an answer each, which a text does not have. */
export function needAnswers({ signature }: Source): void {
  if (signature.task !== "language") return;
  throw new NothingToShow("This view is for rows with answers, and this network learns a text.");
}

/** A view of how a network does on one part of the data. */
export abstract class ResultsView<Shown> extends View<Shown & { part: Part; epoch?: number }> {
  /** `train`, `validation` or `test`. Without it, readers choose, starting from the last of these. */
  @property() rows?: string;

  @state() protected chosenPart?: Part;

  /** Each request runs the network over all the rows of a part. */
  protected override readonly rest = { fullSpeed: 2500, paced: 250 };
  protected override readonly requestInputs: readonly string[] = ["rows", "chosenPart"];

  #step = 0;
  /** An answer from before the run was replaced or went back. In training the next may be far off. */
  #superseded?: unknown;

  protected override sourceReplaced(): void {
    super.sourceReplaced();
    this.#superseded = this.shown;
  }

  /** @internal */
  override outdate(): void {
    const step = this.source && isRun(this.source) ? this.source.progress.step : 0;
    if (step < this.#step) this.#superseded = this.shown;
    this.#step = step;
    if (this.shown && this.shown === this.#superseded) this.requestUpdate();
    super.outdate();
  }

  /** Throws if this view does not suit the source, however far it has been trained. */
  protected check(_source: Source): void {}
  protected abstract requestPart(source: Source, part: Part): Promise<Shown>;

  protected async request(source: Source) {
    this.check(source);
    if (!isRun(source) && source.report.outdated) {
      throw new NothingToShow(
        "The saved scores are out of date: weights were edited since, and a model carries no rows to score again.",
      );
    }
    const present = partsOf(source);
    const wanted = this.rows
      ? choice("rows", this.rows, parts)
      : present.find((part) => part === this.chosenPart);
    const part = wanted ?? present.at(-1) ?? "train";
    if (!present.includes(part)) throw new NothingToShow(`The recipe keeps no ${part} rows.`);
    if (isRun(source) && source.progress.step === 0) {
      throw new NothingToShow("Train the network to see this.");
    }
    const epoch = isRun(source) && isRunning(source) ? source.progress.epoch : undefined;
    return { ...(await this.requestPart(source, part)), part, epoch };
  }

  /** Scoring a row takes at most half as long as training on it. */
  protected override foreseenCost(): number {
    const { source } = this;
    if (!source || !isRun(source) || playback(source).stepsPerSecond !== undefined) return 0;
    const rows = source.rows[this.shown?.part ?? partsOf(source).at(-1) ?? "train"];
    return (500 * rows) / (source.progress.examplesPerSecond || Number.MAX_SAFE_INTEGER);
  }

  protected override body(): unknown {
    const current = this.shown && this.shown !== this.#superseded;
    if (current || !this.source || !isRunning(this.source)) return super.body();
    this.check(this.source);
    throw new NothingToShow("Training…");
  }

  protected override tools(): unknown {
    const present = this.source ? partsOf(this.source) : [];
    if (this.rows || !this.shown || present.length < 2) return nothing;
    const options = present.map((part) => [part, partNames[part]] as const);
    return segmented("Rows", options, this.shown.part, (part) => {
      this.chosenPart = part;
    });
  }

  /** Says which rows these are, followed by `more`. */
  protected caption(part: Part, source: Source, more = "", sampled?: number) {
    const data = isRun(source) ? source.data : undefined;
    const noun = `${partNames[part].toLowerCase()} ${data?.kind === "images" ? "image" : "row"}`;
    const count = plural(rowsOf(source)[part], noun);
    const generated = data?.generated ? " of generated data" : "";
    const seen = part === "train" ? ", which the network has seen" : "";
    const epoch = this.shown?.epoch;
    const when = epoch === undefined ? "" : `, at epoch ${formatNumber(epoch)}`;
    const isText = source.signature.task === "language";
    const some = sampled ? `${isText ? "a sample" : formatCount(sampled)} of ` : "";
    const all = isText ? `the ${partNames[part].toLowerCase()} part of the text` : count;
    return html`<p class="note">On ${some}${all}${generated}${seen}${when}. ${more}</p>`;
  }
}
