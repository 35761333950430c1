import { html, nothing } from "lit";
import { formatPercent, plural } from "../../engine/display/format.ts";
import { icon } from "../shared/icons.ts";
import { amountOf } from "../shared/source.ts";
import { downloadOffer } from "../shared/trainer-link.ts";
import { errorMessage } from "../shared/widgets.ts";
import { engineFiles } from "./open.ts";
import type { Session } from "./session.ts";

/** The button is about to go, so the focus moves to the frame, from which Tab goes on. */
function start(session: Session) {
  return ({ target }: { target: Element }) => {
    target.closest<HTMLElement>(".frame")?.focus({ preventScroll: true });
    void session.play();
  };
}

/** What stands in for the default views until there is data. */
export function offer(session: Session) {
  const { loading, dataPreset: preset } = session;
  let face = downloadOffer(session) ?? html`${icon("play")}Start`;
  if (loading.state === "loading") {
    face = html`Loading… ${loading.share ? formatPercent(loading.share, 0) : ""}`;
  }
  return html`<div class="empty offer">
    ${preset ? html`<strong>${preset.title}</strong><p>${preset.description}</p>` : nothing}
    <button class="primary" aria-disabled=${loading.state === "loading"} @click=${start(session)}>${face}</button>
  </div>`;
}

function tryAgain(press: (event: { target: Element }) => void) {
  return html`<p><button @click=${press}>${icon("replay")}Try again</button></p>`;
}

/** Why the trainer could not start or go on. */
export function failure(session: Session, hasControls: boolean) {
  // Controls show why their run has stopped.
  const message = session.error ?? (hasControls ? undefined : session.run?.progress.message);
  if (!message) return nothing;
  const canRetry = session.source ? session.run?.progress.state === "failed" : session.canRetry;
  return [errorMessage(message), canRetry ? tryAgain(start(session)) : nothing];
}

/** A slow server may still answer, so the wait goes on. The engine's download is not the trainer's to repeat. */
export function stillWaiting(file: string, startAgain: () => void) {
  const message = `Still waiting for ${file.slice(0, 200)}. Its server may not be answering, or the connection may be slow.`;
  return file === engineFiles
    ? errorMessage(`${message} If nothing comes, reload the page.`)
    : [errorMessage(message), tryAgain(startAgain)];
}

/** The data's name or credit, its size, and the report's notes. */
export function caption({ run, dataPreset, notes }: Session) {
  if (!run) return nothing;
  const name = dataPreset?.credit?.replace(/\.$/, "") ?? run.data.name;
  const line = `${name} · ${amountOf(run.data, run.test)}`;
  const details = html`<details><summary>${line} · ${plural(notes.length, "note")}</summary>
    <ul>${notes.map((note) => html`<li>${note}</li>`)}</ul></details>`;
  return html`<div part="caption" class="foot note">${notes.length > 0 ? details : line}</div>`;
}
