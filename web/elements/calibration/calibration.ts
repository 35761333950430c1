import { css, html, nothing, svg } from "lit";
import { state } from "lit/decorators.js";
import { formatPercent, plural } from "../../engine/display/format.ts";
import type { Calibration, CalibrationBin, Part } from "../../engine/index.ts";
import { define } from "../shared/define.ts";
import { plot, plotStyles } from "../shared/plot.ts";
import { needTask, ResultsView } from "../shared/results.ts";
import { classNames, needRun, type Source } from "../shared/source.ts";
import { menu } from "../shared/widgets.ts";

function describe({ predicted, observed, rows }: CalibrationBin): string {
  return `Said ${formatPercent(predicted, 0)} for ${plural(rows, "example")}, and ${formatPercent(observed, 0)} came true.`;
}

/**
 * Whether probabilities mean what they say: of the answers given 80%, about 80% should come true.
 *
 * @tag netling-calibration
 * @csspart plot - The plot and its axes.
 * @cssprop --netling-plot-size - The plot's greatest width.
 */
@define("netling-calibration")
export class CalibrationView extends ResultsView<{ calibration: Calibration; index: number }> {
  static override styles = [
    ResultsView.styles,
    plotStyles,
    css`
      .plot { max-width: var(--netling-plot-size, 320px); }
      .area svg { overflow: visible; fill: none; }
      .range, .dot { stroke: var(--n-accent); stroke-linecap: round; }
      .range { stroke-width: 2; opacity: 0.4; }
    `,
  ];

  @state() private label?: string;

  protected readonly defaultHeading = "Calibration";
  protected override readonly requestInputs = ["rows", "chosenPart", "label"];

  protected override check(source: Source): void {
    needTask(needRun(source), "classification", "multiLabel");
  }

  protected async requestPart(source: Source, part: Part) {
    const { labels, task } = source.signature;
    const isPair = task === "classification" && labels.length === 2;
    const index = isPair ? 1 : labels.indexOf(this.label ?? "");
    return {
      calibration: await needRun(source).calibration(part, { label: labels[index] }),
      index,
    };
  }

  protected content(
    shown: { calibration: Calibration; index: number; part: Part },
    source: Source,
  ) {
    const { bins, error } = shown.calibration;
    const names = classNames(source);
    const isSeveral = source.signature.task === "multiLabel";
    const together = isSeveral ? "every label" : "the likeliest class";
    const subject = names[shown.index] ?? together;
    const choose = (name: string) => {
      this.label = source.signature.labels[names.indexOf(name)];
    };
    const most = Math.max(...bins.map(({ rows }) => rows));
    const marks = bins.map((bin) => {
      const { predicted, observed, low, high, rows } = bin;
      return svg`<path class="range" d="M${predicted} ${1 - low}V${1 - high}"></path>
        <path class="dot" stroke-width=${5 + 8 * Math.sqrt(rows / most)} d="M${predicted} ${1 - observed}h.0001"><title>${describe(bin)}</title></path>`;
    });
    const reading = `Probabilities that mean what they say lie on the line. These are ${formatPercent(error)} off on average. Each bar shows how far chance may move its dot.`;
    return html`${isSeveral || names.length > 2 ? menu("Probability of", [together, ...names], subject, choose) : nothing}
      ${plot(
        { label: `Probability of ${subject}`, min: 0, max: 1 },
        { label: "Share that came true", min: 0, max: 1 },
        html`<svg viewBox="0 0 1 1" role="img" aria-label=${bins.map(describe).join(" ")}>
          <path class="diagonal" d="M0 1 1 0"></path>${marks}
        </svg>`,
      )}
      ${this.caption(shown.part, source, reading)}`;
  }
}
