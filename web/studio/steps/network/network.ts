import { css, html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { segmented } from "../../../elements/shared/widgets.ts";
import type { Recipe } from "../../../engine/index.ts";
import "../../shared/base.ts";
import { effortMenu } from "../../shared/effort.ts";
import { BenchElement } from "../../shared/element.ts";
import { icon } from "../../shared/icons.ts";
import { type Choice, heading, menu, refusal } from "../../shared/parts.ts";
import { settingStyles, settings } from "../../shared/setting.ts";
import { pageStyles } from "../../shared/styles.ts";
import { takesBase } from "../../state/base.ts";
import { isFaultWithin } from "../../state/faults.ts";
import { outline } from "../../state/layers.ts";
import { presetsFor } from "../../state/load.ts";
import { dataSettings, layersOf, pick } from "../../state/recipe.ts";
import type { Workbench } from "../../state/workbench.ts";
import "./json.ts";
import type { JsonEditor } from "./json.ts";
import "./layers.ts";

const editors = [
  ["form", "Form"],
  ["json", "JSON"],
] as const;

/** The settings of training that mean something for a text. */
const ofWriting = [
  "optimizer",
  "schedule",
  "batchSize",
  "windows",
  "epochs",
  "earlyStopping",
  "l1",
  "l2",
  "clipNorm",
  "seed",
];

const provisional = html`<p class="notice" role="status">
  <strong>This network is provisional.</strong> Training begins by trying a few networks on the
  training rows, and goes on with the best. Change a layer or the optimiser to train this one instead.
</p>`;

function ensemble(bench: Workbench) {
  const { members = 1 } = bench.plan?.recipe ?? {};
  if (members === 1 || bench.from) return nothing;
  return html`<div class="notice spread">
    <p><strong>This is an ensemble of ${members} networks.</strong> Each has these layers, and their answers are averaged.</p>
    <button class="small" @click=${() => bench.edit([["members"], 1])}>Train only one</button>
  </div>`;
}

/** The layers, and how they are trained. */
@customElement("studio-network")
export class Network extends BenchElement {
  static override styles = [
    pageStyles,
    settingStyles,
    css`
      .notice { padding: 10px 14px; border-radius: 10px; background: var(--tint); }
      #start { width: 12.5em; }
      .pair { align-items: start; }
      .training > .spread { margin-bottom: 12px; }
      .training > .rare { border-top: 1px solid var(--n-border); }
    `,
  ];

  @state() private editor: "form" | "json" = "form";

  protected override willUpdate() {
    const { recipe, project } = this.bench;
    if (!recipe.layers || project.typed !== undefined) this.editor = "json";
  }

  /** Whole recipes to start from: Netling's choice, any preset's that suits the data, and the user's. */
  #startingPoints() {
    const { bench } = this;
    const presets = new Set([bench.preset ?? [], bench.data ? presetsFor(bench.data) : []].flat());
    const own = bench.ownNetworks;
    const choices: Choice<Recipe | undefined>[] = [
      [undefined, "Start over from…"],
      [pick(bench.chosen, dataSettings), "Netling's defaults"],
      ...[...presets].map(({ recipe, title }): Choice<Recipe> => [recipe, `The ${title} example`]),
      ...own.map((recipe): Choice<Recipe> => [recipe, `Your network: ${outline(recipe)}`]),
    ];
    const start = (recipe: Recipe) =>
      own.includes(recipe) ? bench.bringBack(recipe) : bench.startOver(() => recipe);
    return menu(choices, undefined, (recipe) => recipe && start(recipe), {
      id: "start",
      label: "Start over from",
    });
  }

  override render() {
    const { bench, studio } = this;
    const elsewhere = [
      ...dataSettings,
      "augmentation",
      "codeSize",
      ...(bench.rebuilds ? ["members", "classWeights", "threshold", "temperature"] : []),
      "layers",
      "effort",
      "windows",
      "earlierSettings",
      "version",
    ];
    const { editor } = this;
    // What has been typed as JSON is applied before it goes out of sight.
    const applied = () => (this.renderRoot.querySelector("studio-json") as JsonEditor).apply();
    const choose = async (next: "form" | "json") => {
      if (await applied()) this.editor = next;
    };
    const train = async () => (await applied()) && studio.train();
    const inPlace =
      editor === "form" &&
      layersOf(bench.recipe).some((_, index) => isFaultWithin(bench.fault, ["layers", index]));
    return html`<div class="stack">
      ${heading(
        "Shape the network",
        "Good settings are filled in. Change any of them.",
        html`<button class="quiet" aria-disabled=${!bench.draft.canUndo} @click=${() => bench.undo()}>${icon("undo")}Undo</button>
          ${this.#startingPoints()}
          ${segmented("Editor", editors, editor, choose)}
          <button class="primary" ?disabled=${Boolean(bench.fault)} @click=${train}>${icon("play")}Train</button>`,
      )}
      ${inPlace ? nothing : refusal(bench)}
      ${bench.plan?.provisional ? provisional : nothing}
      ${ensemble(bench)}
      <studio-json ?hidden=${editor !== "json"} .studio=${studio}></studio-json>
      ${
        editor === "form"
          ? html`<div class="pair">
              <studio-layers .studio=${studio}></studio-layers>
              <section class="card training">
                <div class="spread"><h3>Training</h3>${effortMenu(studio, bench)}</div>
                ${settings(bench, studio.schema, [], (key) => (bench.writes ? ofWriting.includes(key) : !elsewhere.includes(key)))}
              </section>
            </div>
            ${takesBase(bench.data) && !bench.from && !bench.rebuilds ? html`<studio-base .studio=${studio}></studio-base>` : nothing}`
          : nothing
      }
    </div>`;
  }
}
