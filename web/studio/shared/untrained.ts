import { html } from "lit";
import { isChoosing, isRunning } from "../../elements/shared/source.ts";
import type { Studio } from "../state/studio.ts";
import { advice } from "./advice.ts";
import { icon } from "./icons.ts";
import { blank } from "./parts.ts";

/** For a step that needs a trained network. */
export function untrained(studio: Studio, line: string) {
  const run = studio.bench?.run;
  if (studio.bench?.busy) return blank("network", "One moment", "The rows are being prepared.");
  if (isRunning(run) && isChoosing(run)) {
    return blank(
      "network",
      "Choosing a network",
      "A few are being tried, and the best is trained.",
    );
  }
  const train = html`<button class="primary" @click=${() => studio.train()}>${icon("play")}Train it</button>`;
  return blank(
    "network",
    "This network has not learned yet",
    advice(studio.bench?.fault ?? line),
    train,
  );
}
