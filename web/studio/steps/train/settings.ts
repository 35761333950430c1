import { html } from "lit";
import { batchSizes, penalties, rates } from "../../../elements/controls/settings.ts";
import { namedValues, variants } from "../../../elements/shared/schema.ts";
import { formatCount, formatNumber, plural } from "../../../engine/display/format.ts";
import { titleOf } from "../../../engine/display/names.ts";
import { splitShare } from "../../shared/menus.ts";
import { type Choice, field, iconButton, menu, scale } from "../../shared/parts.ts";
import { hiddenLayers, withAnotherLayer, withoutLastLayer } from "../../state/layers.ts";
import { layersOf, type Path, placeOf, valueAt } from "../../state/recipe.ts";
import type { Studio } from "../../state/studio.ts";
import type { Workbench } from "../../state/workbench.ts";

const contexts = [4, 8, 16, 32, 64, 128, 256];

function settingMenu(bench: Workbench, label: string, path: Path, choices: Choice<unknown>[]) {
  const choose = (value: unknown) => bench.edit([path, value]);
  return field(label, menu(choices, valueAt(bench.recipe, path), choose, { id: placeOf(path) }));
}

/** One activation for all hidden layers. */
function activation({ schema }: Studio, bench: Workbench) {
  const hidden = layersOf(bench.recipe)
    .slice(0, -1)
    .flatMap(({ activation }, index) => (activation ? [{ activation, index }] : []));
  const used = new Set(hidden.map((layer) => layer.activation));
  const [current] = used.size === 1 ? used : [];
  const mutates = valueAt(bench.recipe, ["optimizer", "type"]) === "mutation";
  const dense = variants(schema.properties?.layers?.items).get("dense");
  const choices = namedValues(dense?.properties?.activation)
    .filter((name) => name === current || (name !== "softmax" && (name !== "step" || mutates)))
    .map((name): Choice<unknown> => [name, titleOf(name)]);
  if (!current) choices.unshift([undefined, used.size ? "Mixed" : "None"]);
  const choose = (name: unknown) =>
    name &&
    bench.edit(
      ...hidden.map(({ index }): [Path, unknown] => [["layers", index, "activation"], name]),
    );
  return field(
    "Activation",
    menu(choices, current, choose, { disabled: !used.size || Boolean(bench.from) }),
  );
}

/** The settings that are worth trying while watching. */
export function quickSettings(studio: Studio, bench: Workbench) {
  const value = (...path: Path) => valueAt(bench.recipe, path);
  const rate = ["optimizer", "learningRate"];
  const strength = (key: string) =>
    scale(penalties, value(key), (n) => (n ? formatNumber(n) : "None"));
  const batches = scale(batchSizes, value("batchSize"), formatCount);
  if (bench.writes) {
    return [
      settingMenu(bench, "Learning rate", rate, scale(rates, value(...rate), formatNumber)),
      settingMenu(bench, "Batch size", ["batchSize"], batches),
      settingMenu(bench, "Context", ["context"], scale(contexts, value("context"), formatCount)),
      splitShare(bench, "validation"),
    ];
  }
  return html`
    ${settingMenu(bench, "Learning rate", rate, scale(rates, value(...rate), formatNumber))}
    ${activation(studio, bench)}
    ${settingMenu(bench, "L1 penalty", ["l1"], strength("l1"))}
    ${settingMenu(bench, "L2 penalty", ["l2"], strength("l2"))}
    ${settingMenu(bench, "Batch size", ["batchSize"], [...batches, ["all", "All rows"]])}
    ${splitShare(bench, "validation")}
    ${splitShare(bench, "test")}`;
}

export function layerCount(bench: Workbench) {
  const layers = layersOf(bench.recipe);
  const count = hiddenLayers(layers).length;
  // Convolutions are hidden layers too, and these buttons leave them alone.
  const noun = bench.data?.kind === "images" ? "hidden dense layer" : "layer";
  return html`<div class="row stepper" role="group" aria-label="Hidden layers" title="Hidden layers">
    ${iconButton("minus", "Remove a hidden layer", () => bench.edit([["layers"], withoutLastLayer(layers)]), !count)}
    <span>${plural(count, noun)}</span>
    ${iconButton("plus", "Add a hidden layer", () => bench.edit([["layers"], withAnotherLayer(layers)]))}
  </div>`;
}
