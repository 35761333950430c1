import { html, nothing } from "lit";
import { cameraIcon } from "../../../elements/shared/camera.ts";
import type { ReadOptions } from "../../../engine/index.ts";
import { type Choice, field, menu } from "../../shared/parts.ts";
import { settings } from "../../shared/setting.ts";
import { setCollecting } from "../../state/collection.ts";
import type { Studio } from "../../state/studio.ts";
import { readingLabels } from "../../state/vocabulary.ts";
import type { Workbench } from "../../state/workbench.ts";

const fits: Choice<ReadOptions["fit"]>[] = [
  ["crop", "Use the middle"],
  ["pad", "Add a white border"],
  ["stretch", "Stretch to 32 × 32"],
];

/** The way back to the camera, for pictures that came from one. */
export function collectButton(studio: Studio, { project }: Workbench) {
  if (!project.camera) return nothing;
  return html`<button @click=${() => setCollecting(studio, true)}>${cameraIcon}Add or remove pictures</button>`;
}

/** For pictures from the user's files. A base has a size of its own. */
export function scalingCard(studio: Studio, bench: Workbench) {
  const { project, data, recipe } = bench;
  if (project.source.kind !== "files" || !data?.fit) return nothing;
  const fit = menu(fits, data.fit, (fit) => studio.reread({ fit }), {
    id: "options.fit",
  });
  return html`<section class="card stack">
    <h3>How the pictures are scaled</h3>
    <div class="row">${field(readingLabels.fit, fit)}</div>
    ${settings(bench, studio.schema, [], (key) => key === "pictureSize" && key in recipe)}
  </section>`;
}
