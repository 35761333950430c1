import { html } from "lit";
import { formatNumber, plural } from "../../../engine/display/format.ts";
import { field, menu, scale } from "../../shared/parts.ts";
import { dataSettings, pick } from "../../state/recipe.ts";
import type { Workbench } from "../../state/workbench.ts";

const codeSizes = [1, 2, 3, 4, 8, 16, 32, 64];
const deviations = [0, 0.1, 0.2, 0.3, 0.5];

/** An autoencoder's own settings. Another size of code leaves the layers to Netling again. */
export function reconstructionFields(bench: Workbench) {
  const { recipe, plan } = bench;
  const hidden = plan?.layers.slice(0, -1).filter(({ shape }) => shape.length === 1) ?? [];
  const narrowest =
    hidden.length > 0 ? Math.min(...hidden.map(({ shape }) => shape[0] ?? 0)) : undefined;
  const size = recipe.codeSize ?? narrowest;
  const noise = recipe.inputNoise ?? 0;
  const resize = (codeSize: unknown) =>
    bench.startOver((chosen) => ({
      ...pick(chosen, [...dataSettings, "size", "seed", "effort", "inputNoise"]),
      codeSize: Number(codeSize),
    }));
  const sizes = scale(codeSizes, size, (count) => plural(count, "number"));
  const noises = scale(deviations, noise, (value) => (value ? formatNumber(value) : "None"));
  return html`${field("Code", menu(sizes, size, resize, { id: "codeSize" }))}
    ${field(
      "Noise on the inputs",
      menu(noises, noise, (value) => bench.edit([["inputNoise"], value]), { id: "inputNoise" }),
    )}`;
}
