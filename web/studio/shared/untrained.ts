import { html } from "lit";
import type { Studio } from "../state/studio.ts";
import { advice } from "./advice.ts";
import { icon } from "./icons.ts";
import { blank } from "./parts.ts";

/** For a step that needs a trained network. */
export function untrained(studio: Studio, line: string) {
  if (studio.bench?.busy) return blank("network", "One moment", "The rows are being prepared.");
  const train = html`<button class="primary" @click=${() => studio.train()}>${icon("play")}Train it</button>`;
  return blank(
    "network",
    "This network has not learned yet",
    advice(studio.bench?.fault ?? line),
    train,
  );
}
