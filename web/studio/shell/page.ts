import { css, html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { tokens } from "../../elements/shared/theme.ts";
import { progressBar } from "../../elements/shared/widgets.ts";
import { joinSite } from "../../site/register.ts";
import { seekSetting } from "../shared/advice.ts";
import { divergence } from "../shared/divergence.ts";
import { StudioElement } from "../shared/element.ts";
import { icon } from "../shared/icons.ts";
import { iconButton } from "../shared/parts.ts";
import { readingFields } from "../shared/reading.ts";
import { pageStyles } from "../shared/styles.ts";
import { droppedFiles } from "../state/files.ts";
import { openFiles, openText } from "../state/intake.ts";
import { asAddress } from "../state/link.ts";
import { Studio } from "../state/studio.ts";
import "./header.ts";
import { evictionNotice, notices } from "./notices.ts";
import "./rail.ts";
import type { Rail } from "./rail.ts";
import { stepView } from "./steps.ts";

/** The whole studio. */
@customElement("netling-studio")
export class Page extends StudioElement {
  static override styles = [
    tokens,
    pageStyles,
    css`
      :host {
        --tint: color-mix(in srgb, var(--n-accent) 10%, var(--n-background));
        --shadow: 0 12px 40px rgb(10 14 22 / 0.2);
        --header: 56px;
        --gutter: 14px;
        --rail: 252px;
        display: grid;
        grid-template: "header header" var(--header) "rail main" 1fr / var(--rail) minmax(0, 1fr);
        min-height: 100dvh;
        background: var(--n-surface);
        color: var(--n-text);
        font: 14px/1.45 var(--n-font);
      }
      studio-header { position: sticky; z-index: 3; top: 0; grid-area: header; }
      studio-rail { position: sticky; top: var(--header); grid-area: rail; height: calc(100dvh - var(--header)); }
      main { grid-area: main; width: 100%; max-width: 1680px; margin: 0 auto; padding: var(--gutter); outline: none; }
      .skip { position: fixed; z-index: 9; top: 10px; left: 10px; }
      .skip:not(:focus) { translate: 0 -60px; }
      .messages { position: sticky; z-index: 2; top: calc(var(--header) + 8px); }
      .messages > *, main > .message { margin-bottom: 12px; }
      .message { display: flex; align-items: center; gap: 10px; padding: 6px 6px 6px 14px; min-height: 42px; border: 1px solid color-mix(in srgb, currentColor 12%, transparent); border-radius: 10px; background: var(--tint); }
      .message.bad { background: color-mix(in srgb, var(--n-danger) 10%, var(--n-background)); }
      .message.bad > .icon { color: var(--n-danger); }
      .message p { flex: 1; overflow-wrap: anywhere; }
      .message div { flex: 1; min-width: 0; }
      .message div p { min-width: min(100%, 200px); }

      /* Quick loads finish before this shows, so that the page does not flicker. */
      .loading { position: fixed; z-index: 5; top: 40%; left: calc(50% + var(--rail) / 2); width: min(360px, 100vw - 24px); translate: -50% -50%; box-shadow: var(--shadow); animation: appear 0.15s 0.25s backwards; }
      .working { position: fixed; z-index: 5; bottom: 20px; left: calc(50% + var(--rail) / 2); padding: 8px 16px; border-radius: 99px; translate: -50%; background: var(--n-text); color: var(--n-background); animation: appear 0.15s 0.4s backwards; }
      .loading .spread { flex-wrap: nowrap; }
      [aria-busy="true"] { opacity: 0.35; transition: opacity 0.15s 0.25s; }
      @keyframes appear { from { opacity: 0; } }
      .dropping { position: fixed; z-index: 8; inset: 10px; align-content: center; border: 2px dashed var(--n-accent); border-radius: 16px; background: color-mix(in srgb, var(--n-background) 94%, transparent); pointer-events: none; }

      @media (prefers-color-scheme: dark) {
        :host { background: color-mix(in srgb, var(--n-background) 70%, black); }
      }
      @media (max-width: 1100px) {
        :host { --gutter: 10px; --header: 100px; --rail: 0px; grid-template: "header" auto "rail" auto "main" 1fr / minmax(0, 1fr); }
        studio-header { position: relative; }
        .messages { top: 8px; }
        studio-rail { position: static; height: auto; }
        studio-rail:not(.open) { display: none; }
      }
    `,
  ];

  override studio = new Studio();
  @state() private dropping = false;
  /** On a narrow screen the rail is folded away until it is asked for. */
  @state() private railOpen = false;
  #place?: string;

  protected override firstUpdated() {
    const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");
    // Files are taken before they reach a view, which would take them too but reads no folders.
    addEventListener(
      "dragover",
      (event) => {
        if (!hasFiles(event)) return;
        event.stopPropagation();
        event.preventDefault();
        this.dropping = true;
      },
      true,
    );
    addEventListener("dragleave", (event) => {
      if (!event.relatedTarget) this.dropping = false;
    });
    addEventListener(
      "drop",
      (event) => {
        this.dropping = false;
        if (!event.dataTransfer || !hasFiles(event)) return;
        event.stopPropagation();
        event.preventDefault();
        droppedFiles(event.dataTransfer).then(
          (files) => openFiles(this.studio, files, this.studio.score),
          (error) => this.studio.fail(error),
        );
      },
      true,
    );
    addEventListener("paste", (event) => this.#paste(event));
    this.studio.addEventListener("edit-pasted", async () => {
      this.railOpen = true; // A dialog inside a folded rail would not show.
      await this.updateComplete;
      this.renderRoot.querySelector<Rail>("studio-rail")?.paste();
    });
    this.addEventListener("seek-setting", (event) =>
      seekSetting(this, (event as CustomEvent).detail),
    );
    void joinSite("./").then(() => this.studio.start());
  }

  /** A table, a text, a file or its address, pasted anywhere but in a field, is opened. */
  #paste(event: ClipboardEvent) {
    const [target] = event.composedPath();
    if (target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement) return;
    const text = event.clipboardData?.getData("text/plain") ?? "";
    const files = Array.from(event.clipboardData?.files ?? []);
    // Spreadsheets copy a picture of the cells beside their text.
    if (/[\r\n]|^\[\s*\{|^.{1000}/.test(text.trim()) || asAddress(text.trim()))
      void openText(this.studio, text);
    else if (files.length) {
      const isPicture = files.every(({ type }) => type.startsWith("image/"));
      void openFiles(this.studio, files, isPicture ? this.studio.score : undefined);
    }
  }

  protected override willUpdate() {
    const { bench, loading } = this.studio;
    if (loading) this.railOpen = false;
    document.title = bench ? `${bench.project.name} · Netling` : "Netling studio";
  }

  /** A new step starts at its top, and takes the focus if what had it is gone. */
  protected override updated() {
    const { step, bench, switches } = this.studio;
    const place = `${step} ${switches}`;
    if (bench && this.#place && place !== this.#place) {
      scrollTo(0, 0);
      if (document.activeElement === document.body) this.#focusStep();
    }
    if (bench) this.#place = place;
  }

  #focusStep() {
    this.renderRoot.querySelector("main")?.focus({ preventScroll: true });
  }

  #messages() {
    const { message } = this.studio;
    const act = () => {
      this.studio.say();
      message?.action?.run();
    };
    return html`<div class="messages" aria-live="polite">
      ${divergence(this.studio)}
      ${notices(this.studio)}
      ${
        message &&
        html`<div class="message ${message.error ? "bad" : ""}" role=${message.error ? "alert" : nothing}>
          ${icon(message.error ? "alert" : "check")}
          <div class="row">
            <p>${message.text}</p>
            ${message.action && html`<button class="small" @click=${act}>${message.action.label}</button>`}
          </div>
          ${iconButton("close", "Dismiss", () => this.studio.say())}
        </div>`
      }
      ${message?.reading && html`<div class="card stack"><strong>Try reading it another way</strong>${readingFields(message.reading.read, message.reading.retry)}</div>`}
    </div>`;
  }

  #loading() {
    const { loading } = this.studio;
    if (!loading)
      return this.studio.bench?.busy && !this.studio.bench.features
        ? html`<p class="working" role="status">Preparing the rows…</p>`
        : nothing;
    return html`<div class="loading card stack" role="status">
      <div class="spread">
        <h2 class="visually-hidden">Loading</h2>
        <strong class="clip" title=${loading.name}>Reading ${loading.name}…</strong>
        <button class="small" @click=${loading.cancel}>Cancel</button>
      </div>
      ${progressBar("Share read", loading.share ?? 0)}
    </div>`;
  }

  override render() {
    const { studio } = this;
    return html`
      <button class="skip" @click=${this.#focusStep}>
        Skip to the open step
      </button>
      <studio-header
        .studio=${studio}
        .railOpen=${this.railOpen}
        @toggle-rail=${() => {
          this.railOpen = !this.railOpen;
        }}
      ></studio-header>
      <studio-rail class=${this.railOpen ? "open" : ""} .studio=${studio}></studio-rail>
      <main tabindex="-1">
        ${this.#messages()}
        ${evictionNotice(studio)}
        <div aria-busy=${Boolean(studio.loading)}>${stepView(studio)}</div>
        ${this.#loading()}
      </main>
      <div class="dropping blank" ?hidden=${!this.dropping}>
        ${icon("upload")}
        <h2>${studio.score ? "Drop it to score it" : "Drop it anywhere"}</h2>
        <p>It is read in this tab, and nothing is uploaded.</p>
      </div>
    `;
  }
}
