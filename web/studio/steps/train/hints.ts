import { css, html } from "lit";
import { define } from "../../../elements/shared/define.ts";
import { needRun, type Source } from "../../../elements/shared/source.ts";
import { View } from "../../../elements/shared/view.ts";
import { icon } from "../../shared/icons.ts";
import { findHints, type Hint } from "../../state/hints.ts";
import { valueAt } from "../../state/recipe.ts";

/** Says in plain words what is going wrong with a run. It takes no room while all is well. */
@define("studio-hints")
export class Hints extends View<Hint[]> {
  static override styles = [
    View.styles,
    css`
      .hint { display: flex; gap: 9px; margin-top: 8px; padding: 8px 12px; border-radius: var(--n-radius); background: color-mix(in srgb, var(--n-negative) 13%, var(--n-background)); font-size: 13px; }
      .icon { margin-top: 2px; }
    `,
  ];

  protected readonly defaultHeading = "";
  protected override readonly rest = { fullSpeed: 1000, paced: 700 };

  protected async request(source: Source): Promise<Hint[]> {
    const run = needRun(source);
    const { progress } = run;
    if (!progress.step) return [];
    const done = progress.state === "done";
    const costly = progress.state === "running" && !run.signature.columns.length;
    return findHints({
      progress,
      history: await run.history(),
      statistics: costly ? undefined : await run.statistics(),
      report: done ? await run.report() : undefined,
      stopsEarly: Boolean(valueAt(run.recipe, ["earlyStopping"])),
    });
  }

  protected override body() {
    return this.content(this.shown ?? []);
  }

  protected content(hints: Hint[]) {
    return html`<div role="status">
      ${hints
        .slice(0, 1)
        .map(
          ({ title, advice }) =>
            html`<p class="hint">${icon("alert")}<span><strong>${title}</strong> ${advice}</span></p>`,
        )}
    </div>`;
  }
}
