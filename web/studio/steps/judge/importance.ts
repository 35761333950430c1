import { html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { resultsOn } from "../../../elements/shared/derived.ts";
import { progressBar } from "../../../elements/shared/widgets.ts";
import { formatScore } from "../../../engine/display/format.ts";
import type { Run } from "../../../engine/index.ts";
import { advice } from "../../shared/advice.ts";
import { BenchElement } from "../../shared/element.ts";
import { bars, problem } from "../../shared/parts.ts";
import { importanceKind } from "../../state/results.ts";
import { needsValidation } from "./shared.ts";

const shownColumns = 15;
/** Up to this many validation rows times columns, it is measured without being asked for. */
const quickCells = 100_000;

/** Permutation importance. */
@customElement("studio-importance")
export class ColumnImportance extends BenchElement {
  #body(run: Run) {
    if (!run.rows.validation) return needsValidation(this.bench);
    if (run.progress.state === "running")
      return html`<p class="empty">Measured when training stops.</p>`;
    const results = resultsOn(run.data);
    const quick = run.rows.validation * run.signature.columns.length <= quickCells;
    const result = quick ? results.need(importanceKind, run) : results.find(importanceKind, run);
    if (!result) {
      return html`<p class="empty"><button @click=${() => results.start(importanceKind, run)}>Measure it</button></p>`;
    }
    const { value: columns, fault, job } = result;
    if (fault) return problem(advice(fault));
    if (!columns) {
      return html`<div class="empty stack">
        <p>Measuring…</p>
        ${quick ? nothing : html`${progressBar("Measured", job?.share ?? 0)}<p><button @click=${job?.stop}>Stop</button></p>`}
      </div>`;
    }
    // The largest has three digits, whatever the size of the loss.
    const largest = Math.max(1e-4, columns[0]?.mean ?? 0);
    const decimals = Math.max(0, 2 - Math.floor(Math.log10(largest)));
    const rest = columns.length - shownColumns;
    return html`${bars(
      columns.slice(0, shownColumns).map(({ column, mean, deviation }) => ({
        label: column,
        size: mean,
        text: `${formatScore(mean, decimals)} ± ${formatScore(deviation, decimals)}`,
      })),
    )}${rest > 0 ? html`<p class="note">The other ${rest} matter less.</p>` : nothing}`;
  }

  override render() {
    const { run } = this.bench;
    return html`<section class="card stack fill">
      <div>
        <h3>Which columns matter</h3>
        <p class="note">How much the validation loss rises when a column is shuffled.</p>
      </div>
      ${run && this.#body(run)}
    </section>`;
  }
}
