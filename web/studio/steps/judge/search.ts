import { html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { resultsOn } from "../../../elements/shared/derived.ts";
import { progressBar } from "../../../elements/shared/widgets.ts";
import { formatNumber } from "../../../engine/display/format.ts";
import { measures } from "../../../engine/display/measures.ts";
import type { Run, Trial } from "../../../engine/index.ts";
import { advice } from "../../shared/advice.ts";
import { BenchElement } from "../../shared/element.ts";
import { problem } from "../../shared/parts.ts";
import { pageStyles } from "../../shared/styles.ts";
import { outline } from "../../state/layers.ts";
import { type Found, isInUse, searchFor, searchKind } from "../../state/search.ts";
import { cell, needsValidation, tableStyles } from "./shared.ts";

/** A search over learning rates and layer sizes. */
@customElement("studio-search")
export class SearchCard extends BenchElement {
  static override styles = [pageStyles, tableStyles];

  #table({ trials, complete }: Found, run: Run) {
    const { bench } = this;
    const { name, format } = measures[run.headline];
    const use = ({ recipe }: Trial) => {
      bench.runner.autoplay = true;
      void bench.choose(recipe);
    };
    return html`<div class="scroll"><table>
      <thead><tr>
        <th>Layers</th>
        <th class="number">Learning rate</th>
        <th class="number">Validation loss</th>
        <th class="number">${name}</th>
        <td></td>
      </tr></thead>
      <tbody>
        ${trials.map(
          (trial, index) => html`<tr>
            <td>${outline(trial.recipe)} ${index ? nothing : html`<span class="badge">${complete ? "best" : "best so far"}</span>`}</td>
            ${cell("Learning rate", formatNumber(trial.recipe.optimizer?.learningRate))}
            ${cell("Validation loss", formatNumber(trial.validation.loss))}
            ${cell(name, format(trial.validation[run.headline]))}
            <td class="actions"><div>${
              isInUse(trial, run)
                ? html`<span class="badge current">In use</span>`
                : html`<button class="small" @click=${() => use(trial)}>Train this</button>`
            }</div></td>
          </tr>`,
        )}
      </tbody>
    </table></div>`;
  }

  override render() {
    const { bench } = this;
    if (bench.from) return nothing; // A search tries other networks.
    const run = bench.runner.shown;
    const possible = Boolean(bench.plan?.rows.validation || bench.plan?.base);
    const { job, value, fault, outdated } = (run && searchFor(run)) ?? {};
    const press = () =>
      job ? job.stop() : bench.run && resultsOn(bench.run.data).start(searchKind, bench.run);
    return html`<section class="card stack">
      <div class="spread">
        <div>
          <h3>Look for better settings</h3>
          <p class="note">Tries other learning rates and layer sizes side by side, judged on the validation rows.</p>
        </div>
        <button ?hidden=${!possible} aria-disabled=${!job && !bench.run} @click=${press}>
          ${job ? "Stop searching" : value ? "Search again" : "Search"}
        </button>
      </div>
      ${possible ? nothing : needsValidation(bench)}
      ${job ? progressBar("Search", job.share) : nothing}
      ${problem(fault && advice(fault))}
      ${value && outdated ? html`<p class="note" role="status"><strong>Out of date.</strong> These scores are for the settings as they were when the search began. “Train this” goes back to those.</p>` : nothing}
      ${run && value ? this.#table(value, run) : nothing}
    </section>`;
  }
}
