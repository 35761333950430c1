import { css, html, nothing } from "lit";
import { state } from "lit/decorators.js";
import { formatNumber } from "../../engine/display/format.ts";
import { rangeAround } from "../../engine/display/ticks.ts";
import type { Outcomes, Part } from "../../engine/index.ts";
import { canvasContext } from "../shared/colours.ts";
import { define } from "../shared/define.ts";
import { onElement } from "../shared/on-element.ts";
import { along, plot, plotStyles } from "../shared/plot.ts";
import { needTask, ResultsView } from "../shared/results.ts";
import { needRun, type Source } from "../shared/source.ts";
import { menu } from "../shared/widgets.ts";

const mostPoints = 1500;
const side = 680;

/**
 * Predicted against actual values, for a network that predicts numbers.
 *
 * @tag netling-fit
 * @csspart plot - The plot and its axes.
 * @cssprop --netling-plot-size - The plot's greatest width.
 */
@define("netling-fit")
export class Fit extends ResultsView<{ outcomes: Outcomes }> {
  static override styles = [
    ResultsView.styles,
    plotStyles,
    css`.plot { max-width: var(--netling-plot-size, 340px); }`,
  ];

  @state() private target?: string;

  protected readonly defaultHeading = "Predicted against actual";

  protected override check(source: Source): void {
    needTask(needRun(source), "regression");
  }

  protected async requestPart(source: Source, part: Part) {
    return { outcomes: await needRun(source).outcomes(part, { limit: mostPoints }) };
  }

  protected content({ outcomes, part }: { outcomes: Outcomes; part: Part }, source: Source) {
    const { targets } = source.signature;
    const index = Math.max(0, targets.indexOf(this.target ?? ""));
    const name = targets[index] ?? "value";
    const width = outcomes.actual.length / outcomes.rows.length;
    const column = (values: Float64Array) => values.filter((_, at) => at % width === index);
    const [actual, predicted] = [column(outcomes.actual), column(outcomes.predicted)];

    const range = rangeAround([...actual, ...predicted]);
    const draw = (canvas: HTMLCanvasElement) => {
      canvas.width = canvas.height = side;
      const context = canvasContext(canvas);
      const many = actual.length > 300;
      context.fillStyle = this.palette.css("accent", many ? 0.35 : 0.6);
      actual.forEach((value, at) => {
        context.beginPath();
        context.arc(
          along(range, value) * side,
          (1 - along(range, predicted[at] ?? 0)) * side,
          many ? 5 : 7.5,
          0,
          2 * Math.PI,
        );
        context.fill();
      });
    };
    const errors = actual.map((value, at) => Math.abs(value - (predicted[at] ?? 0))).sort();
    const description = `Predicted against actual ${name}. Half of the predictions are within ${formatNumber(errors[errors.length >> 1])}, and the worst is off by ${formatNumber(errors.at(-1))}.`;
    const sampled = actual.length < needRun(source).rows[part] ? actual.length : undefined;
    const choose = (target: string) => {
      this.target = target;
    };
    return html`${targets.length > 1 ? menu("Target", targets, name, choose) : nothing}
      ${plot(
        { ...range, label: `Actual ${name}` },
        { ...range, label: `Predicted ${name}` },
        html`<svg viewBox="0 0 1 1" aria-hidden="true"><path class="diagonal" d="M0 1 1 0"></path></svg>
          <canvas role="img" aria-label=${description} ${onElement(draw, [outcomes, index])}></canvas>`,
      )}
      ${this.caption(part, source, "Right answers lie on the line.", sampled)}`;
  }
}
