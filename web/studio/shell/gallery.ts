import { css, html, nothing, svg } from "lit";
import { customElement, state } from "lit/decorators.js";
import { classColour } from "../../elements/shared/colours.ts";
import { formatBytes } from "../../engine/display/format.ts";
import { loadPreset, type PresetInfo, presets } from "../../engine/index.ts";
import { StudioElement } from "../shared/element.ts";
import { icon } from "../shared/icons.ts";
import { generation } from "../shared/menus.ts";
import { pageStyles } from "../shared/styles.ts";
import { galleryId } from "../state/project.ts";

/** The headings and rows of the rail. */
export const listStyles = css`
  h2 { margin: 0 6px 4px; color: var(--n-muted); font-size: 12px; font-weight: 600; letter-spacing: 0; }
  button.item { flex: 1; justify-content: start; gap: 9px; width: 100%; min-width: 0; min-height: 32px; padding: 0 6px; border: 0; text-align: left; }
  .item .icon { color: var(--n-muted); }
  button[aria-current="true"], button[aria-current="true"] .icon { background: var(--tint); color: var(--n-accent); }
`;

const thumbnailPoints = 120;

/** A toy problem's own points, small: its first two inputs, coloured by its target. */
async function thumbnail({ name, recipe }: PresetInfo) {
  const { data } = await loadPreset(name, { size: thumbnailPoints });
  const rows = await data.read(Array.from({ length: data.rows }, (_, index) => index));
  data.dispose();
  const target = data.columns.find((column) => column.name === recipe.target);
  const [x, y = target] = data.columns.filter((column) => column !== target);
  if (!x || !y || !target) return nothing;
  const labels = [...new Set(rows.map((row) => row[target.name]))].sort();
  const few = rows.length < 10;
  const margin = few ? 11 : 5;
  const place = (value: unknown, { min = 0, max = 1 }) =>
    margin + ((48 - 2 * margin) * (Number(value) - min)) / (max - min);
  return rows.map((row) => {
    const value = row[target.name];
    const index =
      labels.length > 10 ? Number(Number(value) > (target.median ?? 0)) : labels.indexOf(value);
    return svg`<circle cx=${place(row[x.name], x)} cy=${48 - place(row[y.name], y)} r=${few ? 4 : 1.4} fill=${classColour(index)} />`;
  });
}

/** The presets. */
@customElement("studio-gallery")
export class Gallery extends StudioElement {
  static override styles = [
    pageStyles,
    listStyles,
    css`
      :host { display: grid; gap: 12px; }
      .toys { display: grid; grid-template-columns: repeat(auto-fill, minmax(72px, 1fr)); gap: 2px; }
      .toy { flex-direction: column; justify-content: start; gap: 3px; width: 100%; height: 100%; padding: 5px 0 4px; border: 0; border-radius: 10px; font-size: 12px; line-height: 1.15; }
      .toy svg { width: 56px; height: 56px; border: 1px solid var(--n-border); border-radius: 9px; background: var(--n-background); }
      .toy[aria-current="true"] svg { border-color: var(--n-accent); }
      .made { display: grid; grid-template-columns: 1fr 1fr; gap: 8px; margin: 4px 6px 0; }
      .made select { min-height: 30px; font-size: 13px; }
      .item .note { flex: none; margin-left: auto; font-size: 12px; font-weight: 400; }
    `,
  ];

  @state() private thumbnails: unknown[] = [];
  #drawing = false;

  /** Thumbnails wait for the first project, which needs the engine more. */
  protected override async updated() {
    if (this.#drawing || !this.studio.bench || this.studio.bench.busy) return;
    this.#drawing = true;
    const toys = presets.filter(({ kind }) => kind === "toy");
    this.thumbnails = await Promise.all(toys.map((toy) => thumbnail(toy).catch(() => nothing)));
  }

  #button(preset: PresetInfo, style: string, content: unknown) {
    return html`<li>
      <button
        class=${style}
        title=${preset.description}
        aria-current=${this.studio.bench?.project.id === galleryId(preset.name)}
        @click=${() => this.studio.openPreset(preset)}
      >${content}</button>
    </li>`;
  }

  override render() {
    const { bench } = this.studio;
    const toys = presets.filter(({ kind }) => kind === "toy");
    const others = presets.filter(({ kind }) => kind !== "toy");
    const aside = ({ downloadBytes = 0, generated }: PresetInfo) =>
      downloadBytes > 1e6 ? formatBytes(downloadBytes) : generated ? "generated" : "";
    return html`
      <section>
        <h2>Toy problems</h2>
        <ul class="toys">
          ${toys.map((preset, index) =>
            this.#button(
              preset,
              "toy",
              html`<svg viewBox="0 0 48 48" aria-hidden="true">${this.thumbnails[index]}</svg>${preset.title}`,
            ),
          )}
        </ul>
        ${bench?.preset?.kind === "toy" && bench.preset.generated ? html`<div class="made">${generation(this.studio, bench)}</div>` : nothing}
      </section>
      <section>
        <h2>Tables, images and texts</h2>
        <ul>
          ${others.map((preset) =>
            this.#button(
              preset,
              "item",
              html`${icon(preset.kind === "toy" ? "table" : preset.kind)}
                <span class="clip">${preset.title}</span><span class="note">${aside(preset)}</span>`,
            ),
          )}
        </ul>
      </section>`;
  }
}
