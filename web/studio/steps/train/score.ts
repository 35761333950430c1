import { css, html, nothing } from "lit";
import { define } from "../../../elements/shared/define.ts";
import { needRun, type Source } from "../../../elements/shared/source.ts";
import { View } from "../../../elements/shared/view.ts";
import { measures } from "../../../engine/display/measures.ts";
import type { Run } from "../../../engine/index.ts";

interface Shown {
  headline: Run["headline"];
  value?: number;
}

/** The score that the model would have on the validation rows if training stopped now. */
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
    if (!progress.step || !rows.validation) return undefined;
    // Weights that overflow have no score, and the controls say why.
    const scores = await run.scores("validation").catch(() => undefined);
    return scores && { headline, value: scores[headline] };
  }

  protected override body() {
    return this.content(this.shown);
  }

  protected content(shown?: Shown) {
    if (!shown) return nothing;
    const { name, format } = measures[shown.headline];
    return html`<p><span class="note">${name} on validation ${this.source?.signature.alphabet ? "text" : "rows"}</span> <strong>${format(shown.value)}</strong></p>`;
  }
}
