import { html, nothing } from "lit";
import { formatNumber } from "../../engine/display/format.ts";
import type { Studio } from "../state/studio.ts";
import { advice } from "./advice.ts";
import { icon } from "./icons.ts";

/** Says that the run has diverged. On the Train step its controls do. */
export function divergence(studio: Studio) {
  const { bench, step } = studio;
  const message = bench?.project.diverged;
  if (!message || step === "train") return nothing;
  const rate = Number(((bench.recipe.optimizer?.learningRate ?? 0) / 10).toPrecision(3));
  const retrain = async () => {
    await bench.edit([["optimizer", "learningRate"], rate]);
    studio.train();
  };
  return html`<div class="message bad" role="alert">
    ${icon("alert")}
    <div class="row">
      <p>${advice(message)}</p>
      ${bench.project.divergedBy === "optimizer.learningRate" ? html`<button class="small" @click=${retrain}>Train at a rate of ${formatNumber(rate)}</button>` : nothing}
    </div>
  </div>`;
}
