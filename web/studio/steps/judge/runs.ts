import { css, html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import { classColour } from "../../../elements/shared/colours.ts";
import { formatNumber } from "../../../elements/shared/format.ts";
import { measures } from "../../../elements/shared/measures.ts";
import { BenchElement } from "../../shared/element.ts";
import { iconButton } from "../../shared/parts.ts";
import { pageStyles } from "../../shared/styles.ts";
import { differingSettings } from "../../state/compare.ts";
import type { KeptRun } from "../../state/project.ts";

/** The newest runs are drawn until the user picks others. */
const drawnAtFirst = 5;

/** The kept runs: their curves over one another, and the settings in which they differ. */
@customElement("studio-runs")
export class Runs extends BenchElement {
  static override styles = [
    pageStyles,
    css`
      .scroll { max-height: 340px; }
      td, tbody th { padding-block: 4px; }
      td.clip { max-width: 260px; }
      .actions { width: 1%; }
      .actions div { display: flex; gap: 4px; }
    `,
  ];

  readonly #picked = new Map<string, boolean>();

  #row(run: KeptRun, colour: number, settings: string[]) {
    const { report, number } = run;
    const pick = ({ target }: Event) => {
      this.#picked.set(run.id, (target as HTMLInputElement).checked);
      this.requestUpdate();
    };
    const forget = async () => {
      const undo = await this.bench.keeper.remove(run);
      this.studio.say({
        text: `Run ${number} is forgotten.`,
        action: { label: "Undo", run: undo },
      });
    };
    return html`<tr>
      <th scope="row">
        <label class="check">
          <input type="checkbox" .checked=${colour >= 0} .style=${`accent-color:${classColour(colour)}`} @change=${pick} />
          Run ${number} ${run.finished ? nothing : html`<span class="badge">unfinished</span>`}
        </label>
      </th>
      ${settings.map((text) => html`<td class="clip" title=${text}>${text}</td>`)}
      <td class="number">${formatNumber(report.train.loss)}</td>
      <td class="number">${formatNumber(report.validation?.loss)}</td>
      <td class="number"><strong>${measures[report.headline].format(report.validation?.[report.headline])}</strong></td>
      <td class="actions"><div>
        <button class="small" aria-label="Go back to run ${number}" @click=${() => this.studio.restore(run)}>Go back</button>
        ${iconButton("close", `Forget run ${number}`, forget)}
      </div></td>
    </tr>`;
  }

  #comparison(runs: KeptRun[]) {
    const drawn = runs
      .filter((run, index) => this.#picked.get(run.id) ?? index < drawnAtFirst)
      .reverse();
    const overlays = () =>
      drawn.map(({ number, history, report }) => ({
        name: `Run ${number}`,
        history,
        task: report.task,
      }));
    const settings = differingSettings(runs);
    const headlines = new Set(runs.map(({ report }) => measures[report.headline].name));
    return html`
      ${
        drawn.length
          ? html`<netling-curves plain heading="" .source=${undefined} .overlays=${guard([drawn.map((run) => run.id).join()], overlays)}></netling-curves>`
          : nothing
      }
      <div class="scroll">
        <table>
          <thead><tr>
            <th>Drawn</th>
            ${settings.map(({ name }) => html`<th>${name}</th>`)}
            <th class="number">Training loss</th>
            <th class="number">Validation loss</th>
            <th class="number">Validation ${[...headlines].join(" or ").replace(/^A/, "a")}</th>
            <td></td>
          </tr></thead>
          <tbody>
            ${repeat(
              runs,
              (run) => run.id,
              (run, index) =>
                this.#row(
                  run,
                  drawn.indexOf(run),
                  settings.map(({ values }) => values[index] ?? ""),
                ),
            )}
          </tbody>
        </table>
      </div>`;
  }

  override render() {
    const { keeper, run } = this.bench;
    const runs = keeper.runs.toReversed();
    return html`<section class="card stack">
      <div class="spread">
        <div>
          <h3>Compare runs</h3>
          <p class="note">On the validation rows. A run without any is drawn by its training rows.</p>
        </div>
        <button class="small" ?hidden=${run?.progress.state !== "paused"} @click=${() => run && keeper.keep(run)}>
          Keep this unfinished run
        </button>
      </div>
      ${runs.length ? this.#comparison(runs) : html`<p class="empty">Each run that finishes is kept here.</p>`}
    </section>`;
  }
}
