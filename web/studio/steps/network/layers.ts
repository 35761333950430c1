import { css, html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { formatShape, plural } from "../../../elements/shared/format.ts";
import { titleOf } from "../../../elements/shared/names.ts";
import { BenchElement } from "../../shared/element.ts";
import { icon } from "../../shared/icons.ts";
import { field, iconButton, listOf } from "../../shared/parts.ts";
import { control, settingStyles, settings, settingsIn } from "../../shared/setting.ts";
import { pageStyles } from "../../shared/styles.ts";
import { refitted, withAnotherLayer } from "../../state/layers.ts";
import { faultAt } from "../../state/messages.ts";
import { type Layer, layersOf } from "../../state/recipe.ts";
import { type Schema, starter, variants } from "../../state/schema.ts";

function sizeOf(shape: number[]): string {
  return shape.length === 1 ? plural(shape[0] ?? 0, "number") : formatShape(shape);
}

/** The list of layers, from the inputs to the output. */
@customElement("studio-layers")
export class Layers extends BenchElement {
  static override styles = [
    pageStyles,
    settingStyles,
    css`
      li { position: relative; display: grid; grid-template-columns: 28px minmax(0, 1fr); column-gap: 12px; padding-bottom: 10px; }
      li:not(:last-child)::before { content: ""; position: absolute; top: 24px; bottom: -12px; left: 13px; width: 2px; background: var(--n-border); }
      .mark { z-index: 1; display: grid; place-content: center; height: 28px; margin-top: 9px; border-radius: 50%; background: var(--tint); color: var(--n-accent); font-size: 12.5px; font-weight: 600; }
      .layer { display: grid; grid-template-columns: minmax(0, 1fr); gap: 4px; padding: 8px 8px 6px 14px; border: 1px solid var(--n-border); border-radius: 10px; }
      .inputs { padding: 11px 14px; border-color: transparent; background: var(--n-surface); }
      .layer.faulty { border-color: var(--n-danger); }
      .size { margin-left: auto; font-variant-numeric: tabular-nums; }
      .spread, .tools { gap: 0 8px; }
      .tools { display: flex; gap: 0; }
      .fields { grid-template-columns: repeat(auto-fill, minmax(min(100%, 116px), 1fr)); gap: 8px; padding: 0 6px 4px 0; }
      .rare { padding-right: 6px; }
      .add { gap: 6px; }
      @media (max-width: 480px) {
        li { grid-template-columns: minmax(0, 1fr); }
        .mark, li::before { display: none; }
        .size { order: 1; width: 100%; }
      }
    `,
  ];

  get #kinds(): Map<string, Schema> {
    return variants(this.studio.schema.properties?.layers?.items);
  }

  async #set(layers: Layer[], focus?: string) {
    await this.bench.edit([["layers"], refitted(layers, layersOf(this.bench.recipe))]);
    await this.updateComplete;
    // The button that was pressed has moved with its layer, or gone with it.
    if (focus) this.renderRoot.querySelector<HTMLElement>(`${focus}, .add button`)?.focus();
  }

  /** Puts a new layer where it can work: one for images after the last image, others before the output. */
  #add(type: string, schema: Schema) {
    const layers = layersOf(this.bench.recipe);
    if (type === "dense") return this.#set(withAnotherLayer(layers));
    const flat = this.bench.plan?.layers.findIndex(({ shape }) => shape.length === 1) ?? -1;
    return this.#set(layers.toSpliced(schema.images ? flat : -1, 0, starter(schema) as Layer));
  }

  #layer(layer: Layer, index: number, layers: Layer[]) {
    const { bench } = this;
    const path = ["layers", index];
    const schema = this.#kinds.get(layer.type);
    const planned = bench.fault ? undefined : bench.plan?.layers[index];
    const usual = settingsIn(schema).filter(([, inner]) => !inner.advanced);
    const fault =
      faultAt(bench.fault, path) ??
      usual.map(([key]) => faultAt(bench.fault, [...path, key])).find(Boolean);
    const last = index === layers.length - 1;
    const move = (by: number, name: string) => {
      const moved = layers.toSpliced(index, 1).toSpliced(index + by, 0, layer);
      void this.#set(moved, `[aria-label="Move layer ${index + by + 1} ${name}"]:enabled`);
    };
    return html`<li>
      <span class="mark" aria-hidden="true">${index + 1}</span>
      <div class="layer ${faultAt(bench.fault, path, true) ? "faulty" : ""}" role="group" aria-label="Layer ${index + 1}">
        <div class="spread">
          <strong>${titleOf(layer.type)} ${last ? html`<span class="badge">output</span>` : nothing}</strong>
          <span class="note size">
            ${planned && sizeOf(planned.shape)}${planned?.parameters ? ` · ${plural(planned.parameters, "parameter")}` : nothing}
          </span>
          <div class="tools">
            ${iconButton("up", `Move layer ${index + 1} up`, () => move(-1, "up"), index === 0)}
            ${iconButton("down", `Move layer ${index + 1} down`, () => move(1, "down"), last)}
            ${iconButton("close", `Remove layer ${index + 1}`, () => this.#set(layers.toSpliced(index, 1), ".add button"), layers.length === 1)}
          </div>
        </div>
        ${
          usual.length
            ? html`<div class="fields">
                ${usual.map(([key, inner]) => html`<div title=${inner.description ?? nothing}>${field(titleOf(key), control(bench, inner, [...path, key]))}</div>`)}
              </div>`
            : nothing
        }
        ${fault ? html`<p class="fault" role="alert">${fault}</p>` : nothing}
        ${layers.findIndex(({ type }) => type === layer.type) === index ? html`<p class="note">${schema?.description}</p>` : nothing}
        ${settings(bench, schema, path, (_, inner) => Boolean(inner.advanced))}
      </div>
    </li>`;
  }

  override render() {
    const { plan, recipe, fault } = this.bench;
    const layers = layersOf(recipe);
    const images = (plan?.inputShape.length ?? 0) > 1;
    const kinds = [...this.#kinds].filter(([, schema]) => images || !schema.images);
    const parameters = plan?.layers.reduce((sum, layer) => sum + layer.parameters, 0);
    return html`<section class="card stack">
      <div class="spread">
        <h3 id="layers" tabindex="-1">Layers</h3>
        <span class="note">${parameters && !fault ? `${plural(parameters, "parameter")} in all` : nothing}</span>
      </div>
      <ol>
        <li>
          <span class="mark">${icon(images ? "images" : "table")}</span>
          <div class="layer inputs">
            <div class="spread"><strong>Inputs</strong><span class="note size">${plan && sizeOf(plan.inputShape)}</span></div>
            ${plan?.inputNames.length ? html`<p class="note">${listOf(plan.inputNames)}</p>` : nothing}
          </div>
        </li>
        ${layers.map((layer, index) => this.#layer(layer, index, layers))}
      </ol>
      <div class="row add" role="group" aria-label="Add a layer">
        ${kinds.map(
          ([type, schema]) =>
            html`<button class="small" title=${schema.description ?? nothing} @click=${() => this.#add(type, schema)}>
              ${icon("plus")}${titleOf(type)}
            </button>`,
        )}
      </div>
    </section>`;
  }
}
