import { css, html, LitElement, nothing, type PropertyValues } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { picture } from "../../../elements/shared/picture.ts";
import { formatCount } from "../../../engine/display/format.ts";
import type { Data } from "../../../engine/index.ts";
import { pageStyles } from "../../shared/styles.ts";

const classesAtATime = 20;

/** The first few images of each class. */
@customElement("studio-thumbnails")
export class Thumbnails extends LitElement {
  static override styles = [
    pageStyles,
    css`
      ul { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 380px), 1fr)); gap: 12px 32px; }
      li div { display: grid; grid-template-columns: repeat(8, minmax(0, 1fr)); gap: 4px; margin-top: 4px; }
    `,
  ];

  @property({ attribute: false }) data!: Data;
  @state() private shown: { label: string; count: number; images: unknown[] }[] = [];

  protected override willUpdate(changed: PropertyValues) {
    if (changed.has("data")) void this.#load([]);
  }

  async #load(before: Thumbnails["shown"]) {
    const { data } = this;
    const classes = data.classes?.slice(before.length, before.length + classesAtATime) ?? [];
    const loading = classes.map(async ({ label, count, rows }) => {
      const wanted = rows.slice(0, 8);
      const { pixels, shape } = await data.pictures(wanted);
      const size = pixels.length / wanted.length;
      const images = wanted.map((row, index) =>
        picture(
          pixels.subarray(index * size, (index + 1) * size),
          shape,
          `Image ${row + 1}: ${label}`,
        ),
      );
      return { label, count, images };
    });
    // It fails only when the data has been closed meanwhile.
    const loaded = await Promise.all(loading).catch(() => []);
    if (data === this.data) this.shown = [...before, ...loaded];
  }

  override render() {
    const more = this.shown.length > 0 && this.shown.length < (this.data.classes?.length ?? 0);
    return html`<div class="stack">
      <ul>
        ${this.shown.map(
          ({ label, count, images }) => html`<li>
            <p class="clip" title=${label}><strong>${label}</strong> <span class="note">· ${formatCount(count)}</span></p>
            <div>${images}</div>
          </li>`,
        )}
      </ul>
      ${more ? html`<p><button @click=${() => this.#load(this.shown)}>More classes</button></p>` : nothing}
    </div>`;
  }
}
