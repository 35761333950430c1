import { css, html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { formatCount } from "../../engine/display/format.ts";
import type { Outcomes, Part } from "../../engine/index.ts";
import { define } from "../shared/define.ts";
import { type Example, exampleList, exampleStyles, readExamples } from "../shared/examples.ts";
import { canExplain, Explainer } from "../shared/explainer.ts";
import { explanationStyles } from "../shared/explanation.ts";
import { NothingToShow, numberFrom } from "../shared/mistakes.ts";
import { needAnswers, ResultsView } from "../shared/results.ts";
import { isPlanar, needRun, type Source } from "../shared/source.ts";
import { segmented } from "../shared/widgets.ts";

const mostShown = 200;
/** The worst mistakes are sought among at most this many rows, which the page can sort at once. */
const mostSearched = 20_000;

/** The places of the mistakes: by how unlikely the right class seemed, or by size. */
function worstFirst({ rows, actual, predicted, probabilities }: Outcomes): number[] {
  const classes = probabilities.length / rows.length;
  const width = actual.length / rows.length;
  const placesIn = (at: number) => Array.from({ length: width }, (_, each) => at * width + each);
  // Several labels have a probability for each answer, and the one furthest from the truth counts.
  const badness = Float64Array.from(rows, (_, at) => {
    if (classes > width) return -(probabilities[at * classes + (actual[at] ?? 0)] ?? 0);
    if (classes === 0) return Math.abs((actual[at * width] ?? 0) - (predicted[at * width] ?? 0));
    return Math.max(
      ...placesIn(at).map((place) => Math.abs((actual[place] ?? 0) - (probabilities[place] ?? 0))),
    );
  });
  return [...rows.keys()]
    .filter((at) => placesIn(at).some((place) => actual[place] !== predicted[place]))
    .sort((a, b) => (badness[b] ?? 0) - (badness[a] ?? 0));
}

/**
 * The network's answers for some rows or images, or its worst mistakes.
 *
 * @tag netling-predictions
 * @csspart examples - The table or gallery.
 * @csspart explanation - The chart of why the selected row got its answer.
 */
@define("netling-predictions")
export class Predictions extends ResultsView<{ examples: Example[] }> {
  static override styles = [
    ResultsView.styles,
    exampleStyles,
    explanationStyles,
    css`.explanation { max-width: 640px; }`,
  ];

  /** How many to show. By default 8 rows or 24 images. */
  @property() count?: string | number;
  /** Starts with the worst mistakes in place of an even sample. */
  @property({ type: Boolean }) mistakes = false;

  @state() private worst?: boolean;
  @state() private selected?: Example;

  readonly #explainer = new Explainer(this);

  protected readonly defaultHeading = "Predictions";
  protected override readonly requestInputs = ["rows", "chosenPart", "count", "mistakes", "worst"];

  protected override check(source: Source): void {
    needAnswers(needRun(source));
    if (!source.signature.code) return;
    throw new NothingToShow("An autoencoder's answers are shown by <netling-reconstructions>.");
  }

  protected async requestPart(source: Source, part: Part) {
    const run = needRun(source);
    const wanted = numberFrom("count", this.count ?? (run.data.kind === "images" ? 24 : 8), 1);
    const count = Math.min(mostShown, Math.floor(wanted));
    const worst = this.worst ?? this.mistakes;
    const outcomes = await run.outcomes(part, { limit: worst ? mostSearched : count });
    const picked = worst ? worstFirst(outcomes).slice(0, count) : [...outcomes.rows.keys()];
    const examples = await readExamples(run, part, outcomes, picked);
    // The worst mistake is explained unasked, except a toy's, which would need the whole engine.
    const kept = examples.find(({ index }) => index === this.selected?.index);
    this.#select(run, kept ?? (worst && !isPlanar(run) ? examples[0] : undefined));
    return { examples };
  }

  #select(source: Source, example?: Example) {
    if (!example || example.index !== this.selected?.index) this.#explainer.clear();
    this.selected = canExplain(source) && example?.row ? example : undefined;
    const { row, doubted } = this.selected ?? {};
    if (!row) return;
    const isNumber = source.signature.task === "regression";
    this.#explainer.ask(source, row, isNumber ? { target: doubted } : { label: doubted });
  }

  protected override tools() {
    if (!this.shown) return nothing;
    const options = [
      [false, "Sample"],
      [true, "Worst mistakes"],
    ] as const;
    const choose = (worst: boolean) => {
      this.worst = worst;
    };
    return html`${segmented("Examples", options, this.worst ?? this.mistakes, choose)}${super.tools()}`;
  }

  protected content({ examples, part }: { examples: Example[]; part: Part }, source: Source) {
    const run = needRun(source);
    const seen = (this.worst ?? this.mistakes) ? mostSearched : examples.length;
    const { selected } = this;
    const selection = canExplain(run)
      ? { current: selected, select: (example: Example) => this.#select(run, example) }
      : undefined;
    const hint =
      selection && examples[0]?.row ? "Select a row's number to see why it got its answer." : "";
    return html`${examples.length > 0 ? exampleList(examples, run, false, selection) : html`<p class="empty">The network makes no mistakes here.</p>`}
      ${this.caption(part, source, hint, seen < run.rows[part] ? seen : undefined)}
      ${selected ? html`<p role="status"><strong>Why row ${formatCount(selected.index + 1)} got its answer</strong></p>${this.#explainer.content}` : nothing}`;
  }
}
