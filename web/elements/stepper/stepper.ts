import { html, nothing } from "lit";
import { state } from "lit/decorators.js";
import { formatCount, formatNumber, formatScore } from "../../engine/display/format.ts";
import type { Run, Trace } from "../../engine/index.ts";
import { diagram, diagramStyles } from "../network/diagram.ts";
import {
  type Graph,
  type GraphNeuron,
  isDense,
  parameterCount,
  requestGraph,
} from "../network/graph.ts";
import { define } from "../shared/define.ts";
import { icon } from "../shared/icons.ts";
import { NothingToShow } from "../shared/mistakes.ts";
import { hasEnded, playback } from "../shared/playback.ts";
import { firstLayerNames, isRun, needRun, type Source, settingsOf } from "../shared/source.ts";
import { View } from "../shared/view.ts";
import { segmented } from "../shared/widgets.ts";
import { type Attempt, mutationDiagram, mutationWorking } from "./mutations.ts";
import { explain, type Lesson, type Phase, type Step, stepsOf } from "./steps.ts";
import { stepperStyles } from "./styles.ts";
import { number } from "./working.ts";

/** A trace lists every connection, and past this size the page would stall on reading it. */
const mostParameters = 10_000;
const mostExamples = 100;
const mostAttempts = 6;

const phases: [Phase, string][] = [
  ["example", "Input"],
  ["forward", "Forward"],
  ["loss", "Loss"],
  ["backward", "Backward"],
  ["update", "Update"],
];

type Shown = Lesson | { graph: Graph; attempts: Attempt[] };

/** A number short enough for a neuron's circle. */
function brief(value = 0): string {
  const size = Math.abs(value);
  if (Number.isInteger(value) || size >= 100 || size < 0.001)
    return formatNumber(value, size < 0.001 ? 1 : 3).replace(/^(−?)0\./, "$1.");
  return size < 0.1
    ? formatScore(value, 3).replace("0.", ".")
    : formatScore(value, size >= 10 ? 1 : 2);
}

/**
 * Follows one example through the engine's trace of a training step: forward neuron by neuron,
 * the loss, backward by the chain rule, and the update. With `mutation`, it shows each change tried.
 *
 * @tag netling-stepper
 * @csspart diagram - The network.
 * @csspart working - The explanation of the current step.
 */
@define("netling-stepper")
export class Stepper extends View<Shown> {
  static override styles = [View.styles, diagramStyles, stepperStyles];

  @state() private position = 0;
  /** Counts through the training rows. */
  @state() private example = 0;

  protected readonly defaultHeading = "Step by step";
  protected override readonly rest = { fullSpeed: 1000, paced: 100 };
  protected override readonly requestInputs = ["example"];
  #rows?: { seed: number; rows: Uint32Array };
  #attempts: Attempt[] = [];
  /** The last update that the reader applied: its row, that row's loss before it, and its step. */
  #applied?: { row?: number; loss: number; step: number };

  protected override sourceReplaced(): void {
    super.sourceReplaced();
    this.#rows = undefined;
    this.#attempts = [];
    this.#applied = undefined;
    this.position = 0;
  }

  /** @internal */
  override outdate(): void {
    // Changes are noted as they are reported, so that quick steps miss none.
    const { step = 0, mutation } = this.source && isRun(this.source) ? this.source.progress : {};
    const earlier = this.#attempts.filter((attempt) => attempt.step < step);
    if (step < (this.#applied?.step ?? 0)) this.#applied = undefined;
    const restarted = step < (this.#attempts[0]?.step ?? 0);
    this.#attempts =
      mutation && step > 0
        ? [{ ...mutation, step }, ...(restarted ? [] : earlier)].slice(0, mostAttempts)
        : [];
    super.outdate();
  }

  protected async request(source: Source): Promise<Shown> {
    const run = needRun(source);
    if (!isDense(run) || parameterCount(run) > mostParameters) {
      throw new NothingToShow(
        `The stepper is for dense networks of up to ${formatCount(mostParameters)} parameters.`,
      );
    }
    const settings = settingsOf(run);
    const graph = await requestGraph(run);
    if (settings.optimizer.type === "mutation") return { graph, attempts: this.#attempts };

    let known = this.#rows;
    if (known?.seed !== settings.seed) {
      known = {
        seed: settings.seed,
        rows: (await run.outcomes("train", { limit: mostExamples })).rows,
      };
      if (run === this.source) this.#rows = known;
    }
    // The last row comes first, because a truth table's first is all zeros, and shows nothing.
    const row = known.rows.at((this.example % known.rows.length) - 1) ?? 0;
    const trace = await run.trace({ rows: [row] });
    const names = new Map(firstLayerNames(run).map((name, index) => [`x${index + 1}`, name]));
    for (const { id, name } of graph.at(-1)?.neurons ?? [])
      if (name) names.set(id, `${id} (${name})`);
    return { trace, graph, settings, names };
  }

  protected override tools() {
    const { shown } = this;
    if (!shown || !("trace" in shown)) return nothing;
    const steps = stepsOf(shown);
    return segmented("Phase", phases, steps[this.position]?.phase, (phase) =>
      this.#go(steps.findIndex((step) => step.phase === phase)),
    );
  }

  /** The numbers would change under the reader's eyes if training went on. */
  #go(position: number): void {
    this.position = position;
    const run = this.source && needRun(this.source);
    if (run?.progress.state === "running") void this.act(() => playback(run).pause());
  }

  protected content(shown: Shown, source: Source) {
    const run = needRun(source);
    return "trace" in shown
      ? this.#backpropagation(shown, run)
      : this.#mutation(shown.graph, shown.attempts, run);
  }

  #mutation(graph: Graph, attempts: Attempt[], run: Run) {
    const attempt = async () => {
      await (hasEnded(run) ? run.replay() : playback(run).pause());
      await run.step();
    };
    return html`<div class="sides">
      <div class="left">${mutationDiagram(graph, attempts[0])}</div>
      <div class="right" part="working">
        <p><button class="primary" @click=${() => this.act(attempt)}>${hasEnded(run) ? "Start again with one change" : "Try one change"}</button></p>
        ${mutationWorking(graph, attempts, run.progress.state !== "running")}
      </div>
    </div>`;
  }

  #backpropagation(lesson: Lesson, run: Run) {
    const steps = stepsOf(lesson);
    const position = Math.min(this.position, steps.length - 1);
    const last = position === steps.length - 1;
    const { title, text, working } = explain(steps[position] ?? { phase: "example" }, lesson);
    const next = () =>
      last ? this.act(() => this.#apply(run, lesson.trace)) : this.#go(position + 1);
    const another = () => {
      this.example++;
      this.#go(position);
    };
    return html`<div class="sides">
      <div class="left">
        ${this.#diagram(lesson, steps, position)}
        <p class="legend"><span>Row ${formatCount((lesson.trace.rows[0] ?? 0) + 1)}</span><span class="key"><i></i>Output a</span><span class="key"><i class="gradient"></i>Gradient δ</span></p>
      </div>
      <div class="right" part="working">
        <div class="row moves">
          <button aria-label="Back" title="Back" aria-disabled=${position === 0} @click=${() => this.#go(Math.max(0, position - 1))}>${icon("back")}</button>
          <button class="primary" @click=${next}>${last ? (hasEnded(run) ? "Start over" : "Apply it") : html`Next${icon("next")}`}</button>
          <button class="quiet" @click=${another}>Another row</button>
          <span class="note">${position + 1}/${steps.length}</span>
        </div>
        ${position === 0 ? this.#outcome(lesson.trace, run) : nothing}
        <div aria-live=${run.progress.state === "running" ? "off" : "polite"}><p class="title">${title}</p><p class="muted">${text}</p></div>
        <div class="working">${working}</div>
      </div>
    </div>`;
  }

  /** Takes the step that was shown. It stays with the row, whose loss shows what the step did. */
  async #apply(run: Run, { rows, loss }: Trace): Promise<void> {
    this.#go(0);
    if (hasEnded(run)) return run.replay();
    await run.trace({ rows, apply: true });
    this.#applied = { row: rows[0], loss, step: run.progress.step };
    this.refresh();
  }

  #outcome({ rows, loss }: Trace, run: Run) {
    const applied = this.#applied;
    if (!applied || applied.row !== rows[0] || applied.step !== run.progress.step) return nothing;
    // Until the new trace arrives, the one that is shown is from before the update.
    if (applied.loss === loss) return nothing;
    return html`<p class="outcome" role="status">This row's loss was ${number(applied.loss)} before the update, and is now <b>${number(loss)}</b>.</p>`;
  }

  #diagram({ graph, trace }: Lesson, steps: Step[], position: number) {
    const { phase, neuron: current } = steps[position] ?? {};
    const face = ({ id }: GraphNeuron, { role }: { role: string }, index: number) => {
      if (role === "input")
        return html`<span class="neuron">${brief(trace.inputs[0]?.[index])}</span>`;
      const [forward = 0, backward = 0] = steps.flatMap((step, at) =>
        step.neuron?.id === id ? [at] : [],
      );
      const { output, sumGradient } = steps[forward]?.neuron ?? {};
      const reached = position >= backward ? "gradient" : position >= forward ? "" : "waiting";
      const text = reached === "waiting" ? id : brief((reached ? sumGradient : output)?.[0]);
      const lit = id === current?.id || (phase === "loss" && role === "output");
      const late = phase === "backward" || phase === "update";
      return html`<button class="neuron ${reached} ${lit ? "current" : ""}" title=${id} tabindex="-1"
        @click=${() => this.#go(late ? backward : forward)}>${text}</button>`;
    };
    return diagram(graph, {
      size: 46,
      neuron: face,
      highlight:
        current &&
        (({ from, to }) => to === current.id || (phase === "backward" && from === current.id)),
    });
  }
}
