import { css, html, nothing } from "lit";
import { define } from "../../../elements/shared/define.ts";
import { isRunning, needRun, type Source } from "../../../elements/shared/source.ts";
import { View } from "../../../elements/shared/view.ts";
import { measures } from "../../../engine/display/measures.ts";
import { partNames } from "../../../engine/display/names.ts";
import type { Run } from "../../../engine/index.ts";

interface Shown {
  headline: Run["headline"];
  value?: number;
  part: "train" | "validation";
}

/** The score if training stopped now: on the validation rows, or without any on the training rows. */
@define("studio-score")
export class Score extends View<Shown | undefined> {
  static override styles = [
    View.styles,
    css`
      p { white-space: nowrap; font-variant-numeric: tabular-nums; }
    `,
  ];

  protected readonly defaultHeading = "";
  protected override readonly rest = { fullSpeed: 500, paced: 300 };

  protected async request(source: Source): Promise<Shown | undefined> {
    const run = needRun(source);
    const { headline, progress, rows } = run;
    const part = rows.validation ? "validation" : "train";
    // There may be very many training rows, so they wait until training stops.
    if (!progress.step || (part === "train" && isRunning(run))) return undefined;
    // Weights that overflow have no score, and the controls say why.
    const scores = await run.scores(part).catch(() => undefined);
    return scores && { headline, part, value: scores[headline] };
  }

  protected override body() {
    return this.content(this.shown);
  }

  protected content(shown?: Shown) {
    if (!shown) return nothing;
    const { name, format } = measures[shown.headline];
    return html`<p><span class="note">${name} on ${partNames[shown.part].toLowerCase()} ${this.source?.signature.alphabet ? "text" : "rows"}</span> <strong>${format(shown.value)}</strong></p>`;
  }
}
