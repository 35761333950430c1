import { css, html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { formatNumber } from "../../../elements/shared/format.ts";
import { measures } from "../../../elements/shared/measures.ts";
import { progressBar } from "../../../elements/shared/widgets.ts";
import type { Trial } from "../../../engine/index.ts";
import { BenchElement } from "../../shared/element.ts";
import { problem } from "../../shared/parts.ts";
import { pageStyles } from "../../shared/styles.ts";
import { outline } from "../../state/layers.ts";
import { same, valueAt } from "../../state/recipe.ts";
import { needsValidation } from "./shared.ts";

/** A search over learning rates and layer sizes. */
@customElement("studio-search")
export class SearchCard extends BenchElement {
  static override styles = [
    pageStyles,
    css`
      td { padding-block: 4px; height: 37px; }
      td:last-child { width: 1%; text-align: right; }
    `,
  ];

  #table(trials: Trial[], running: boolean) {
    const { bench } = this;
    const usual = bench.plan?.task === "regression" ? "r2" : "accuracy";
    const headline = bench.shownRun?.headline ?? usual;
    const use = ({ recipe }: Trial) => {
      bench.autoplay = true;
      void bench.choose(recipe);
    };
    return html`<div class="scroll"><table>
      <thead><tr>
        <th>Layers</th>
        <th class="number">Learning rate</th>
        <th class="number">Validation loss</th>
        <th class="number">${measures[headline].name}</th>
        <td></td>
      </tr></thead>
      <tbody>
        ${trials.map(
          (trial, index) => html`<tr>
            <td>${outline(trial.recipe)} ${index || running ? nothing : html`<span class="badge">best</span>`}</td>
            <td class="number">${formatNumber(valueAt(trial.recipe, ["optimizer", "learningRate"]) as number)}</td>
            <td class="number">${formatNumber(trial.validation.loss)}</td>
            <td class="number">${measures[headline].format(trial.validation[headline])}</td>
            <td>${
              same(trial.recipe, bench.plan?.recipe)
                ? html`<span class="note">In use</span>`
                : html`<button class="small" @click=${() => use(trial)}>Train this</button>`
            }</td>
          </tr>`,
        )}
      </tbody>
    </table></div>`;
  }

  override render() {
    const { bench } = this;
    const { search } = bench;
    const possible = Boolean(bench.plan?.rows.validation);
    return html`<section class="card stack">
      <div class="spread">
        <div>
          <h3>Look for better settings</h3>
          <p class="note">Tries other learning rates and layer sizes side by side, judged on the validation rows.</p>
        </div>
        <button ?hidden=${!possible} @click=${() => (search?.running ? search.cancel() : bench.startSearch())}>
          ${search?.running ? "Stop searching" : search ? "Search again" : "Search"}
        </button>
      </div>
      ${possible ? nothing : needsValidation(bench)}
      ${search?.running ? progressBar("Search", search.done / Math.max(1, search.total)) : nothing}
      ${problem(search?.fault)}
      ${search?.trials.length ? this.#table(search.trials, search.running) : nothing}
    </section>`;
  }
}
