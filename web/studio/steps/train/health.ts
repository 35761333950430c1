import { css, html } from "lit";
import { define } from "../../../elements/shared/define.ts";
import { histogram } from "../../../elements/shared/histogram.ts";
import { layerAt, layerNumber } from "../../../elements/shared/layers.ts";
import { MemberView } from "../../../elements/shared/member-view.ts";
import { needRun, type Source } from "../../../elements/shared/source.ts";
import { formatNumber, formatPercent } from "../../../engine/display/format.ts";
import { titleOf } from "../../../engine/display/names.ts";
import type { LayerStatistics } from "../../../engine/index.ts";
import { layersOf } from "../../state/recipe.ts";

/** Each layer's weights as a histogram, and how fast they are changing. */
@define("studio-health")
export class Health extends MemberView<LayerStatistics[]> {
  static override styles = [
    MemberView.styles,
    css`
      .layers { display: grid; grid-template-columns: repeat(auto-fill, minmax(190px, 1fr)); gap: 16px 28px; }
      .histogram { height: 64px; margin-top: 6px; border-bottom: 1px solid var(--n-border); }
      .line { display: flex; justify-content: space-between; gap: 8px; font-variant-numeric: tabular-nums; }
    `,
  ];

  protected readonly defaultHeading = "Weights by layer";
  protected override readonly rest = { fullSpeed: 500, paced: 250 };

  protected request(source: Source) {
    return needRun(source).statistics({ member: this.memberOf(source) });
  }

  protected content(statistics: LayerStatistics[], { recipe }: Source) {
    const layers = layersOf(recipe);
    return html`<div class="layers">
        ${statistics.map(({ min, max, histogram: counts, updateRatio, dead, ...place }) => {
          const [low, high] = [formatNumber(min, 2), formatNumber(max, 2)];
          return html`<div>
            <p>Layer ${layerNumber(place)} <span class="muted">${titleOf(layerAt(layers, place)?.type)}</span></p>
            ${histogram(counts, `Weights from ${low} to ${high}`)}
            <p class="line note"><span>${low}</span><span>${high}</span></p>
            <p class="line"><span class="muted">Update ÷ weight</span>${formatNumber(updateRatio, 2)}</p>
            <p class="line"><span class="muted">Dead neurons</span>${formatPercent(dead, 0)}</p>
          </div>`;
        })}
      </div>
      <p class="note">An update near 0.001 of the weights is usual. Far more is erratic, and far less is slow.</p>`;
  }
}
