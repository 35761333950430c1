import { css, html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { picture } from "../../../elements/shared/picture.ts";
import type { Data, Plan } from "../../../engine/index.ts";
import { BenchElement } from "../../shared/element.ts";
import { settingStyles, settings } from "../../shared/setting.ts";
import { pageStyles } from "../../shared/styles.ts";
import { isObject } from "../../state/recipe.ts";

const shownClasses = 3;
const versions = 7;

/** One picture as the network reads it, and then as seven training steps might. */
async function strip(data: Data, { inputShape, recipe }: Plan, row: number) {
  const plain = await data.pictures([row], inputShape);
  // Each strip has a seed of its own, so that they do not all lean the same way.
  const changes = { augmentation: recipe.augmentation, seed: row };
  const { pixels } = await data.pictures(new Array(versions).fill(row), inputShape, changes);
  const size = plain.pixels.length;
  const changed = Array.from({ length: versions }, (_, at) =>
    picture(pixels.subarray(at * size, (at + 1) * size), inputShape, `Image ${row + 1}, changed`),
  );
  return html`<li>${picture(plain.pixels, inputShape, `Image ${row + 1}`)}${changed}</li>`;
}

/** How training changes the pictures, with examples from the engine. */
@customElement("studio-augmentation")
export class Augmentation extends BenchElement {
  static override styles = [
    pageStyles,
    settingStyles,
    css`
      .both { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 380px), 1fr)); gap: 12px 32px; align-items: start; }
      li { display: grid; grid-template-columns: repeat(8, minmax(0, 1fr)); gap: 4px; margin-bottom: 4px; }
      li :first-child { outline: 2px solid var(--n-accent); }
    `,
  ];

  @state() private strips: unknown[] = [];
  #shown?: Plan;

  protected override willUpdate() {
    const { data, plan } = this.bench;
    if (!data || !plan || plan === this.#shown) return;
    this.#shown = plan;
    void this.#load(data, plan);
  }

  async #load(data: Data, plan: Plan) {
    const firsts = data.classes?.slice(0, shownClasses).flatMap(({ rows }) => rows.slice(0, 1));
    const rows = isObject(plan.recipe.augmentation) ? (firsts ?? [0]) : [];
    // It fails only when the data has been closed meanwhile.
    const strips = await Promise.all(rows.map((row) => strip(data, plan, row))).catch(() => []);
    if (plan === this.#shown) this.strips = strips;
  }

  override render() {
    const { studio, bench, strips } = this;
    return html`<section class="card stack">
      <h3>Changes in training</h3>
      <div class="both">
        <div>${settings(bench, studio.schema, [], (key) => key === "augmentation")}</div>
        ${
          strips.length
            ? html`<div><ul>${strips}</ul>
                <p class="note">Each row is one picture as the network reads it, and then as training might change it. Held-out and new pictures are not changed.</p>
              </div>`
            : nothing
        }
      </div>
    </section>`;
  }
}
