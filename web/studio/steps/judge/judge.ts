import { css, html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { usualFolds } from "../../../elements/folds/kind.ts";
import { resultsOn } from "../../../elements/shared/derived.ts";
import { followedColumns } from "../../../elements/shared/explainer.ts";
import { isChoosing, isRunning } from "../../../elements/shared/source.ts";
import { segmented } from "../../../elements/shared/widgets.ts";
import { plural } from "../../../engine/display/format.ts";
import { partNames } from "../../../engine/display/names.ts";
import type { Part, Run } from "../../../engine/index.ts";
import { BenchElement } from "../../shared/element.ts";
import { icon } from "../../shared/icons.ts";
import { heading, menu, notesCard, scale } from "../../shared/parts.ts";
import { pageStyles } from "../../shared/styles.ts";
import { untrained } from "../../shared/untrained.ts";
import { importanceKind, reportOf } from "../../state/results.ts";
import "./importance.ts";
import "./runs.ts";
import "./search.ts";

const parts = (["test", "validation", "train"] as const).map(
  (part) => [part, partNames[part]] as const,
);

const meanings: Record<Part, string> = {
  test: "that played no part in training",
  validation: "that it did not learn from",
  train: "that it learned from, so they flatter it",
};

/** How good the network is, and what might be better. */
@customElement("studio-judge")
export class Judge extends BenchElement {
  static override styles = [pageStyles, css`.scores { align-content: stretch; }`];

  @state() private rows: Part = "test";

  /** A table with few rows or groups has no room for the usual number of folds. */
  #folds(run: Run) {
    const { project, keeper } = this.bench;
    const { folds = usualFolds } = project;
    const choose = (count: unknown) => {
      project.folds = Number(count);
      this.requestUpdate();
      void keeper.save();
    };
    const counts = scale([2, 3, 5, usualFolds], folds, (count) => plural(count, "fold"));
    return html`<netling-folds k=${folds} .source=${run}>
      <div slot="tools">${menu(counts, folds, choose, { label: "Number of folds" })}</div>
    </netling-folds>`;
  }

  #writing(run: Run) {
    const line = run.rows.validation
      ? "Its scores on text that it did not learn from, beside those of simply counting."
      : "Its scores on the text that it learned from, so they flatter it.";
    const { state } = run.progress;
    return html`
      ${heading("How good is it?", line, html`<a class="button primary" href="#use">Use it ${icon("next")}</a>`)}
      ${state === "done" || state === "diverged" ? nothing : html`<netling-controls show="play status" .source=${run}></netling-controls>`}
      <div class="cards">
        <netling-scores .source=${run}></netling-scores>
        <netling-samples .source=${run}></netling-samples>
      </div>
      ${state === "done" ? notesCard(reportOf(run)?.notes) : nothing}`;
  }

  /** It starts at the column that matters most, once that is known. */
  #dependence(run: Run) {
    const names = new Set(followedColumns(run).map(({ name }) => name));
    if (names.size === 0) return nothing;
    const ranked = resultsOn(run.data).find(importanceKind, run)?.value;
    const first = ranked?.find(({ column }) => names.has(column));
    return html`<netling-dependence .column=${first?.column} .source=${run}></netling-dependence>`;
  }

  #verdict(run: Run) {
    if (this.bench.writes) return this.#writing(run);
    const present = parts.filter(([part]) => run.rows[part] > 0);
    const [rows = "train"] = present.find(([part]) => part === this.rows) ?? present[0] ?? [];
    const table = run.data.kind === "table";
    const choose = (part: Part) => {
      this.rows = part;
    };
    const { state } = run.progress;
    return html`
      ${heading(
        "How good is it?",
        `Scores on ${plural(run.rows[rows], table ? "row" : "example")} ${meanings[rows]}.`,
        html`${present.length > 1 ? segmented("Rows", present, rows, choose) : nothing}
          <a class="button primary" href="#use">Use it ${icon("next")}</a>`,
      )}
      ${state === "done" || state === "diverged" ? nothing : html`<netling-controls show="play status" .source=${run}></netling-controls>`}
      ${run.signature.code ? this.#rebuilding(run, rows) : this.#answering(run, rows)}`;
  }

  #rebuilding(run: Run, rows: Part) {
    return html`<div class="cards">
        <netling-scores rows=${rows} .source=${run}></netling-scores>
        ${this.#folds(run)}
      </div>
      ${run.progress.state === "done" ? notesCard(reportOf(run)?.notes) : nothing}
      <netling-reconstructions oddest count=${run.data.kind === "table" ? 8 : 16} rows=${rows} .source=${run}></netling-reconstructions>
      ${run.signature.code?.size === 1 ? nothing : html`<netling-code-map rows=${rows} .source=${run}></netling-code-map>`}`;
  }

  #answering(run: Run, rows: Part) {
    const table = run.data.kind === "table";
    const { state } = run.progress;
    const importance =
      table && run.signature.columns.length > 1
        ? html`<studio-importance .studio=${this.studio}></studio-importance>`
        : nothing;
    const classes = run.signature.task === "classification";
    const roc = html`<netling-roc rows=${rows} .source=${run}></netling-roc>`;
    return html`<div class="cards">
        <div class="stack scores">
          <netling-scores rows=${rows} .source=${run}></netling-scores>
          ${classes ? nothing : importance}
        </div>
        ${
          classes
            ? html`<netling-confusion rows=${rows} .source=${run}></netling-confusion>`
            : run.signature.task === "multiLabel"
              ? roc
              : html`<netling-fit rows=${rows} .source=${run}></netling-fit>`
        }
      </div>
      ${state === "done" ? notesCard(reportOf(run)?.notes) : nothing}
      <netling-predictions mistakes heading="Its answers" count=${table ? 8 : 30} rows=${rows} .source=${run}></netling-predictions>
      <div class="cards">
        ${classes ? importance : nothing}
        ${this.#dependence(run)}
        ${classes ? roc : nothing}
        ${run.signature.labels.length > 0 ? html`<netling-calibration rows=${rows} .source=${run}></netling-calibration>` : nothing}
        ${this.#folds(run)}
      </div>`;
  }

  override render() {
    const { studio } = this;
    const { run } = this.bench;
    const started = run && (run.progress.step > 0 || (isRunning(run) && !isChoosing(run)));
    const waiting = this.bench.project.diverged
      ? nothing
      : untrained(
          studio,
          `Its scores and ${this.bench.writes ? "what it writes" : "its worst mistakes"} will show here.`,
        );
    return html`<div class="stack">
      ${started ? this.#verdict(run) : waiting}
      <studio-runs .studio=${studio}></studio-runs>
      ${this.bench.writes ? nothing : html`<studio-search .studio=${studio}></studio-search>`}
    </div>`;
  }
}
