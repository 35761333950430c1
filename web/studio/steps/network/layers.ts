import { css, html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { allLayers } from "../../../elements/shared/layers.ts";
import { type Schema, starter, variants } from "../../../elements/shared/schema.ts";
import { formatShape, plural } from "../../../engine/display/format.ts";
import { titleOf } from "../../../engine/display/names.ts";
import type { LayerSize, Plan, Recipe } from "../../../engine/index.ts";
import { BenchElement } from "../../shared/element.ts";
import { icon } from "../../shared/icons.ts";
import { field, iconButton, listOf } from "../../shared/parts.ts";
import { control, settingStyles, settings, settingsIn } from "../../shared/setting.ts";
import { pageStyles } from "../../shared/styles.ts";
import { isFaultWithin } from "../../state/faults.ts";
import {
  canKeepShape,
  canRead,
  keepingShape,
  refitted,
  withAnotherLayer,
} from "../../state/layers.ts";
import { faultAt } from "../../state/messages.ts";
import { type Layer, layersOf, type Path, placeOf } from "../../state/recipe.ts";

/** The recipe's layers, or those within one of them. */
interface List {
  path: Path;
  /** What its layers' numbers start with: "2." within the second layer. */
  prefix: string;
  layers: Layer[];
  /** As they were last planned. */
  sizes: LayerSize[];
  /** Within a residual layer: the shape that they take, and must give. */
  keeps?: number[];
}

function sizeOf(shape: number[]): string {
  return shape.length === 1 ? plural(shape[0] ?? 0, "number") : formatShape(shape);
}

/** What the first layer reads. */
function firstShape(plan?: Plan): number[] {
  return plan?.base ? [plan.base.features] : (plan?.inputShape ?? []);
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
      .inner-layers { margin-top: 4px; }
      .inner-layers li { grid-template-columns: minmax(0, 1fr); padding-bottom: 8px; }
      .inner-layers .mark, .inner-layers li::before { display: none; }
      .inner-layers + .add { margin-bottom: 4px; }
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

  async #set({ path, layers: before }: List, layers: Layer[], focus?: string) {
    await this.bench.edit([path, refitted(layers, before)]);
    await this.updateComplete;
    // The button that was pressed has moved with its layer, or gone with it.
    const adding = `[data-list="${placeOf(path)}"] button`;
    const find = (selector: string) => this.renderRoot.querySelector<HTMLElement>(selector);
    if (focus !== undefined) ((focus && find(focus)) || find(adding))?.focus();
  }

  /**
   * Puts a new layer where it can work: one for images or sequences after the last of those, and
   * others before the output. Within a residual layer it goes last, and keeps the shape.
   */
  #add(list: List, schema: Schema) {
    const { layers, sizes, keeps } = list;
    const layer = starter(schema) as Layer;
    if (keeps) return this.#set(list, [...layers, keepingShape(layer, keeps)]);
    if (layer.type === "dense") return this.#set(list, withAnotherLayer(layers));
    const at =
      schema.images || schema.sequences ? sizes.findIndex(({ shape }) => shape.length === 1) : -1;
    const takes = sizes.at(-2)?.shape ?? firstShape(this.bench.plan);
    return this.#set(
      list,
      layers.toSpliced(at, 0, layer.layers ? keepingShape(layer, takes) : layer),
    );
  }

  #adding(list: List, label: string) {
    const { keeps } = list;
    const input = keeps ?? firstShape(this.bench.plan);
    const kinds = [...this.#kinds].filter(
      ([type, schema]) => canRead(schema, input) && (!keeps || canKeepShape(type, keeps)),
    );
    return html`<div class="row add" role="group" aria-label=${label} data-list=${placeOf(list.path)}>
      ${kinds.map(
        ([type, schema]) =>
          html`<button class="small" title=${schema.description ?? nothing} @click=${() => this.#add(list, schema)}>
            ${icon("plus")}${titleOf(type)}
          </button>`,
      )}
    </div>`;
  }

  /** The layers that a residual layer holds. */
  #inner(outer: List, index: number): unknown {
    const size = outer.sizes[index];
    const list = {
      path: [...outer.path, index, "layers"],
      prefix: `${outer.prefix}${index + 1}.`,
      layers: layersOf(outer.layers[index] as Recipe),
      sizes: size?.layers ?? [],
      keeps: size?.shape ?? [],
    };
    return html`<ol class="inner-layers">${list.layers.map((_, at) => this.#layer(list, at))}</ol>
      ${this.#adding(list, `Add within layer ${outer.prefix}${index + 1}`)}`;
  }

  #layer(list: List, index: number) {
    const { bench } = this;
    const { layers } = list;
    const layer = layers[index] as Layer;
    const path = [...list.path, index];
    const number = `${list.prefix}${index + 1}`;
    const schema = this.#kinds.get(layer.type);
    const planned = bench.fault ? undefined : list.sizes[index];
    const usual = settingsIn(schema).filter(([, inner]) => !inner.advanced);
    const fields = usual.filter(([, inner]) => !inner.items?.$ref);
    const fault =
      faultAt(bench.fault, path) ??
      usual.map(([key]) => faultAt(bench.fault, [...path, key])).find(Boolean);
    const last = index === layers.length - 1;
    const move = (by: number, name: string) => {
      const moved = layers.toSpliced(index, 1).toSpliced(index + by, 0, layer);
      void this.#set(
        list,
        moved,
        `[aria-label="Move layer ${list.prefix}${index + by + 1} ${name}"]:enabled`,
      );
    };
    return html`<li>
      <span class="mark" aria-hidden="true">${number}</span>
      <div class="layer ${isFaultWithin(bench.fault, path) ? "faulty" : ""}" role="group" aria-label="Layer ${number}">
        <div class="spread">
          <strong>${list.keeps ? html`<span class="muted">${number}</span> ` : nothing}${titleOf(layer.type)} ${last && !list.keeps ? html`<span class="badge">output</span>` : nothing}</strong>
          <span class="note size">
            ${planned && sizeOf(planned.shape)}${planned?.parameters ? ` · ${plural(planned.parameters, "parameter")}` : nothing}
          </span>
          <div class="tools">
            ${iconButton("up", `Move layer ${number} up`, () => move(-1, "up"), index === 0)}
            ${iconButton("down", `Move layer ${number} down`, () => move(1, "down"), last)}
            ${iconButton("close", `Remove layer ${number}`, () => this.#set(list, layers.toSpliced(index, 1), ""), layers.length === 1)}
          </div>
        </div>
        ${
          fields.length
            ? html`<div class="fields">
                ${fields.map(([key, inner]) => html`<div title=${inner.description ?? nothing}>${field(titleOf(key), control(bench, inner, [...path, key]))}</div>`)}
              </div>`
            : nothing
        }
        ${fault ? html`<p class="fault" role="alert">${fault}</p>` : nothing}
        ${this.#isFirstOfItsKind(layer) ? html`<p class="note">${schema?.description}</p>` : nothing}
        ${fields.length < usual.length ? this.#inner(list, index) : nothing}
        ${settings(bench, schema, path, (_, inner) => Boolean(inner.advanced))}
      </div>
    </li>`;
  }

  #isFirstOfItsKind(layer: Layer): boolean {
    return allLayers(layersOf(this.bench.recipe)).find(({ type }) => type === layer.type) === layer;
  }

  override render() {
    const { plan, recipe, fault, from } = this.bench;
    const list = {
      path: ["layers"],
      prefix: "",
      layers: layersOf(recipe),
      sizes: plan?.layers ?? [],
    };
    const kind =
      (["table", "text", "images"] as const)[(plan?.inputShape.length ?? 1) - 1] ?? "table";
    const { members = 1 } = plan?.recipe ?? {};
    const inLayers = list.sizes.reduce((sum, layer) => sum + layer.parameters, 0);
    const embedded =
      plan && !fault
        ? Math.round(plan.parameters / members) - inLayers - (plan.base?.unfrozen ?? 0)
        : 0;
    const whole = members > 1 ? `in all ${members} networks` : "in all";
    return html`<section class="card stack">
      <div class="spread">
        <h3 id="layers" tabindex="-1">Layers</h3>
        <span class="note">${plan && !fault ? `${plural(plan.parameters, "parameter")} ${whole}` : nothing}</span>
      </div>
      <fieldset ?disabled=${Boolean(from)}><ol>
        <li>
          <span class="mark">${icon(kind)}</span>
          <div class="layer inputs">
            <div class="spread"><strong>Inputs</strong><span class="note size">${plan && sizeOf(plan.inputShape)}${embedded > 0 ? ` · ${plural(embedded, "parameter")} in embeddings` : nothing}</span></div>
            ${plan?.base ? html`<p class="note">The base <code>${plan.base.name}</code> turns each picture into ${plural(plan.base.features, "feature")}.</p>` : nothing}
            ${plan?.inputNames.length ? html`<p class="note">${listOf(plan.inputNames)}</p>` : nothing}
          </div>
        </li>
        ${list.layers.map((_, index) => this.#layer(list, index))}
      </ol></fieldset>
      ${from ? nothing : this.#adding(list, "Add a layer")}
    </section>`;
  }
}
