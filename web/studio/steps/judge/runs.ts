import { css, html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import { classColour } from "../../../elements/shared/colours.ts";
import { formatNumber } from "../../../engine/display/format.ts";
import { measures } from "../../../engine/display/measures.ts";
import { BenchElement } from "../../shared/element.ts";
import { iconButton } from "../../shared/parts.ts";
import { pageStyles } from "../../shared/styles.ts";
import { byQuestion, differingSettings, questionOf, rowSets } from "../../state/compare.ts";
import type { KeptRun } from "../../state/project.ts";
import { keptAs, reportOf } from "../../state/results.ts";
import { cell, tableStyles } from "./shared.ts";

/** The newest runs are drawn until the user picks others. */
const drawnAtFirst = 5;

interface Column {
  name: string;
  values: unknown[];
  style?: string;
}

function scoreColumns(runs: KeptRun[], { report: { headline } }: KeptRun): Column[] {
  const { name, format } = measures[headline];
  const lowered = name.replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase());
  const column = (name: string, value: (report: KeptRun["report"]) => unknown) => ({
    name,
    values: runs.map(({ report }) => value(report)),
    style: "number",
  });
  const trainingLoss = column("Training loss", ({ train }) => formatNumber(train.loss));
  if (!runs.some(({ report }) => report.validation)) {
    const score = `Training ${lowered}`;
    return [column(score, ({ train }) => format(train[headline])), trainingLoss];
  }
  return [
    column(
      `Validation ${lowered}`,
      ({ validation }) => html`<strong>${format(validation?.[headline])}</strong>`,
    ),
    column("Validation loss", ({ validation }) => formatNumber(validation?.loss)),
    trainingLoss,
  ];
}

/** The kept runs: their curves over one another, and the settings in which they differ. */
@customElement("studio-runs")
export class Runs extends BenchElement {
  static override styles = [
    pageStyles,
    tableStyles,
    css`
      .setting span { display: block; width: max-content; max-width: min(260px, 50cqw); white-space: normal; overflow-wrap: anywhere; }
      h4 { margin: 4px 0 0; font-size: 13px; font-weight: 600; overflow-wrap: anywhere; }
      @container (min-width: 621px) { .scroll { max-height: 340px; } }
      @container (max-width: 620px) { .check { flex-wrap: wrap; gap: 2px 8px; } }
    `,
  ];

  readonly #picked = new Map<string, boolean>();

  async #goBack(run: KeptRun) {
    const { studio } = this;
    await studio.restore(run);
    if (studio.message?.error || studio.bench?.fault || studio.loading) return;
    studio.say({ text: `You are back at run ${run.number}, with its settings and its weights.` });
  }

  #row(run: KeptRun, colour: number, inUse: boolean, cells: unknown[]) {
    const { number } = run;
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
    return html`<tr aria-current=${inUse}>
      <th scope="row">
        <label class="check">
          <input type="checkbox" .checked=${colour >= 0} .style=${`accent-color:${classColour(colour)}`} @change=${pick} />
          Run ${number}
          ${run.finished ? nothing : html`<span class="badge">unfinished</span>`}
          ${run.report.edited ? html`<span class="badge">edited</span>` : nothing}
          ${inUse ? html`<span class="badge current">In use</span>` : nothing}
        </label>
      </th>
      <td class="actions"><div>
        <button class="small" aria-label="Go back to run ${number}" @click=${() => this.#goBack(run)}>Go back</button>
        ${iconButton("close", `Forget run ${number}`, forget)}
      </div></td>
      ${cells}
    </tr>`;
  }

  /** Runs that answer one question, and so have one kind of score. */
  #comparison(runs: KeptRun[], inUse?: KeptRun) {
    const drawn = runs
      .filter((run, index) => this.#picked.get(run.id) ?? index < drawnAtFirst)
      .reverse();
    const overlays = () =>
      drawn.map(({ number, history, report }) => ({
        name: `Run ${number}`,
        history,
        report,
        task: report.task,
      }));
    const sets = rowSets(runs);
    const columns: Column[] = [
      ...(sets ? [{ name: "Rows", values: sets }] : []),
      ...scoreColumns(runs, runs[0] as KeptRun),
      ...differingSettings(runs).map(({ name, values }) => ({
        name,
        values: values.map((text) => html`<span>${text}</span>`),
        style: "setting",
      })),
    ];
    return html`
      ${
        drawn.length
          ? html`<netling-curves plain heading="" .source=${undefined} .overlays=${guard([drawn.map((run) => run.id).join()], overlays)}></netling-curves>`
          : nothing
      }
      ${sets ? html`<p class="note"><strong>These runs were scored on different rows.</strong> Compare only those with the same letter under Rows.</p>` : nothing}
      <div class="scroll">
        <table>
          <thead><tr>
            <th>Drawn</th>
            <td></td>
            ${columns.map(({ name, style }) => html`<th class=${style ?? ""}>${name}</th>`)}
          </tr></thead>
          <tbody>
            ${repeat(
              runs,
              (run) => run.id,
              (run, index) =>
                this.#row(
                  run,
                  drawn.indexOf(run),
                  run === inUse,
                  columns.map(({ name, values, style }) => cell(name, values[index], style ?? "")),
                ),
            )}
          </tbody>
        </table>
      </div>`;
  }

  override render() {
    const { keeper, run, runner, project } = this.bench;
    const { shown } = runner;
    const report = reportOf(run);
    const kept = report && keptAs(report, keeper.runs, project);
    const inUse = kept?.report.threshold === report?.threshold ? kept : undefined;
    const state = run?.progress.state;
    const unkept = report && !inUse && (state === "paused" || state === "done");
    const questions = byQuestion(keeper.runs.toReversed());
    const asked = shown && questionOf({ ...shown, task: shown.signature.task });
    const named = [...questions.keys()].some((question) => question !== asked);
    return html`<section class="card stack">
      <div class="spread">
        <div>
          <h3>Compare runs</h3>
          <p class="note">${keeper.runs.every(({ report }) => report.validation) ? "On the validation rows." : "A run without validation rows is shown on its training rows, which flatter it. Cross-validation judges it fairly."}</p>
        </div>
        <button class="small" ?hidden=${!unkept} @click=${() => run && keeper.keep(run)}>
          ${state === "paused" ? "Keep this unfinished run" : "Keep this run as it is now"}
        </button>
      </div>
      ${repeat(
        questions,
        ([question]) => question,
        ([question, runs]) =>
          html`${named ? html`<h4>${question}</h4>` : nothing}${this.#comparison(runs, inUse)}`,
      )}
      ${questions.size ? nothing : html`<p class="empty">Each run that finishes is kept here.</p>`}
    </section>`;
  }
}
