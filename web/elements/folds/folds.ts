import { css, html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { crossValidate, type Folds, type Recipe, type Run } from "../../engine/index.ts";
import { define, emit } from "../shared/define.ts";
import { formatCount } from "../shared/format.ts";
import { headlineOf, leadingMeasures, type MeasureKey, measures } from "../shared/measures.ts";
import { NothingToShow, numberFrom } from "../shared/mistakes.ts";
import { Panel } from "../shared/panel.ts";
import { along } from "../shared/plot.ts";
import { isRun } from "../shared/source.ts";
import { figure, progressBar } from "../shared/widgets.ts";
import { statedRecipe } from "../trainer/open.ts";

/** One score's mean and deviation, with a dot for each fold. */
function spread(folds: Folds, key: MeasureKey) {
  const { name, format } = measures[key];
  const values = folds.each.flatMap((scores) => scores[key] ?? []);
  const [mean = 0, deviation = 0] = [folds.mean[key], folds.deviation[key]];
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const reach = Math.max(most - mean, mean - least, deviation) * 1.25 || 1;
  const left = (value: number) =>
    `left:${100 * along({ min: mean - reach, max: mean + reach }, value)}%`;
  return html`<div class="spread" part="score">
    ${figure(name, html`${format(mean)} <small>± ${format(deviation)}</small>`)}
    <div class="strip" role="img" aria-label="${name} of each fold: ${values.map((value) => format(value)).join(", ")}">
      <i class="band" .style=${`${left(mean - deviation)};width:${(100 * deviation) / reach}%`}></i>
      <i class="mean"></i>
      ${values.map((value, fold) => html`<i class="dot" title="Fold ${fold + 1}: ${format(value)}" .style=${`${left(value)};top:${9 + (fold % 3) * 5}px`}></i>`)}
      ${[...new Set([least, most])].map((value) => html`<span .style=${left(value)}>${format(value)}</span>`)}
    </div>
  </div>`;
}

/**
 * Cross-validates the run's recipe when the reader asks, and shows how much the scores vary.
 *
 * @tag netling-folds
 * @fires netling-folds - Cross-validation has ended. `detail` has `mean`, `deviation` and `each`.
 * @csspart score - Each score with its folds.
 */
@define("netling-folds")
export class FoldsView extends Panel {
  static override styles = [
    Panel.styles,
    css`
      .spread { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 20px; }
      .figure { flex: 0 0 170px; }
      small { color: var(--n-muted); font-size: 14px; font-weight: 400; }
      .strip { position: relative; flex: 1 1 220px; height: 46px; background: linear-gradient(var(--n-border) 0 0) 0 14px / 100% 1px no-repeat; }
      .strip > * { position: absolute; }
      .band { height: 28px; border-radius: 4px; background: var(--n-accent); opacity: 0.12; }
      .mean { left: 50%; height: 28px; border-left: 2px solid var(--n-text); translate: -1px; }
      .dot { width: 10px; height: 10px; border: 1px solid var(--n-background); border-radius: 50%; background: var(--n-accent); translate: -50% -50%; }
      .strip span { bottom: 0; color: var(--n-muted); font-size: 11.5px; translate: -50%; }
      .empty { justify-items: center; gap: 10px; }
      .empty p { max-width: 40em; }
      [role="progressbar"] { width: 220px; }
    `,
  ];

  /** The number of folds. */
  @property() k: string | number = 10;
  /** Scores that a script already has, to show in place of the button. */
  @property({ attribute: false }) folds?: Folds;

  /** The recipe to cross-validate, in place of the run's. */
  @property({ attribute: false }) recipe?: Recipe;

  @state() private own?: Folds;
  @state() private share?: number;

  protected readonly defaultHeading = "Cross-validation";
  #job?: AbortController;

  protected override sourceReplaced(): void {
    this.#job?.abort();
    this.own = undefined;
  }

  /**
   * A network that the engine chose was chosen on rows that the folds then test on. From the
   * recipe as the author stated it, each fold chooses its own.
   */
  #recipeFor(run: Run): Recipe {
    const setup = this.trainer?.session.setup;
    const stated = setup && statedRecipe(setup);
    return (
      this.recipe ?? (stated && !stated.layers ? { ...stated, seed: run.recipe.seed } : run.recipe)
    );
  }

  async #start(run: Run, folds: number): Promise<void> {
    this.#job = new AbortController();
    const { signal } = this.#job;
    const onProgress = (share: number) => {
      if (!signal.aborted && this.onScreen) this.share = share;
    };
    this.share = 0;
    try {
      this.own = await crossValidate(run.data, this.#recipeFor(run), { folds, signal, onProgress });
      emit(this, "netling-folds", this.own);
    } finally {
      this.#job.abort();
      this.share = undefined;
    }
  }

  #button(run: Run, label: string, style = "") {
    const k = numberFrom("k", this.k, 2);
    const press = () =>
      this.share === undefined ? this.act(() => this.#start(run, k)) : this.#job?.abort();
    return html`<button class=${style} @click=${press}>${this.share === undefined ? label : "Cancel"}</button>`;
  }

  protected override tools() {
    return this.own && this.source && isRun(this.source)
      ? this.#button(this.source, "Run again")
      : nothing;
  }

  protected body() {
    const { source } = this;
    const report = source && !isRun(source) ? source.report : undefined;
    const folds = this.folds ?? this.own ?? report?.folds;
    const progress =
      this.share === undefined ? nothing : progressBar("Cross-validation", this.share);
    if (folds) {
      const generated =
        source && isRun(source) && source.data.generated ? " of generated data" : "";
      return html`${progress}${leadingMeasures(folds.mean, source && headlineOf(source)).map((key) => spread(folds, key))}
        <p class="note" role="status">Each dot is one of ${formatCount(folds.each.length)} folds${generated}, scored by a network that
          never saw it. The line is their mean, and the band one standard deviation.</p>`;
    }
    if (!source) return this.absent();
    if (!isRun(source)) throw new NothingToShow("This model was saved without cross-validation.");
    return html`<div class="empty">
      <p>One split can be lucky. This cuts the rows into ${this.k} parts, trains a fresh network without each in turn, and scores it on that part.</p>
      ${progress}${this.#button(source, `Run ${this.k} folds`, this.share === undefined ? "primary" : "")}
    </div>`;
  }
}
