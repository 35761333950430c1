// The offer to train an opened model further, and what a project that does so says of itself.
import { html, nothing } from "lit";
import { goOn, startAfresh } from "../state/going-on.ts";
import type { Studio } from "../state/studio.ts";
import type { Workbench } from "../state/workbench.ts";
import { fileButton } from "./parts.ts";

export function goOnButton(studio: Studio, bench: Workbench, style?: "primary") {
  return fileButton("Go on with new data", {
    name: "more",
    class: style,
    multiple: true,
    take: (files) => goOn(studio, bench, files),
  });
}

export function goOnCard(studio: Studio, bench: Workbench) {
  if (!bench.model) return nothing;
  return html`<section class="card spread">
    <div>
      <h3>Train it further</h3>
      <p class="note">It keeps what it has learned. Give it the new data alone or, better, the old with the new after it.</p>
    </div>
    ${goOnButton(studio, bench)}
  </section>`;
}

/** Shown at the steps that have settings which the model fixes. */
export function goingOnNotice(studio: Studio, bench: Workbench) {
  if (!bench.from || (studio.step !== "data" && studio.step !== "network")) return nothing;
  return html`<div class="card spread" style="margin-bottom: 12px">
    <p><strong>This goes on from a saved model.</strong> Its target, inputs and layers are fixed. The split and the training can change.</p>
    <button class="small" @click=${() => startAfresh(studio, bench)}>Train afresh instead</button>
  </div>`;
}
