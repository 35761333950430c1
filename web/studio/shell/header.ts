import { css, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { amountOf } from "../../elements/shared/source.ts";
import { lessons } from "../../lessons/contents.ts";
import logo from "../icon.svg";
import { StudioElement } from "../shared/element.ts";
import { icon } from "../shared/icons.ts";
import { pageStyles } from "../shared/styles.ts";
import { type Step, steps } from "../state/studio.ts";
import { saveProject } from "./notices.ts";

const titles: Record<Step, string> = {
  data: "Data",
  network: "Network",
  train: "Train",
  judge: "Judge",
  use: "Use",
};

/** The name of what is open, the five steps and the lessons. It fires `toggle-rail`. */
@customElement("studio-header")
export class Header extends StudioElement {
  static override styles = [
    pageStyles,
    css`
      header {
        display: grid;
        grid-template: "brand title steps tools" / 236px minmax(0, 1fr) auto minmax(max-content, 1fr);
        align-items: center;
        column-gap: 16px;
        height: 100%;
        padding: 0 var(--gutter) 0 16px;
        border-bottom: 1px solid var(--n-border);
        background: var(--n-background);
      }
      .brand { display: flex; grid-area: brand; align-items: center; gap: 9px; font-size: 17px; font-weight: 650; letter-spacing: -0.02em; }
      .title { display: flex; grid-area: title; align-items: center; gap: 8px; min-width: 0; }
      .title div { min-width: 0; line-height: 1.25; }
      h1 { font-size: 15px; font-weight: 600; }
      .change { display: none; flex: none; margin-left: auto; }
      nav { display: flex; grid-area: steps; align-self: stretch; }
      nav a { display: flex; align-items: center; justify-content: center; gap: 8px; margin-bottom: -1px; padding: 0 16px; border-bottom: 2px solid transparent; color: var(--n-muted); font-weight: 500; text-decoration: none; outline-offset: -6px; }
      nav a:hover { color: var(--n-text); }
      nav b { display: grid; place-content: center; width: 20px; height: 20px; border-radius: 50%; background: var(--n-surface); font-size: 11.5px; font-weight: 600; }
      nav a[aria-current] { border-color: var(--n-accent); color: var(--n-text); }
      nav a[aria-current] b { background: var(--n-accent); color: var(--n-background); }
      .tools { display: flex; grid-area: tools; justify-self: end; gap: 8px; }
      details { position: relative; }
      details > summary, details[open] > summary { margin: 0; color: var(--n-text); list-style: none; }
      summary::-webkit-details-marker { display: none; }
      ol { position: absolute; top: calc(100% + 6px); right: 0; width: 330px; max-height: calc(100dvh - 70px); padding: 6px; overflow: auto; border: 1px solid var(--n-border); border-radius: 12px; background: var(--n-background); box-shadow: var(--shadow); }
      li a { display: grid; padding: 8px 10px; border-radius: 8px; color: inherit; font-weight: 500; text-decoration: none; }
      li a:hover { background: var(--n-surface); }
      li .note { font-weight: 400; }
      @media (max-width: 1300px) {
        nav a { padding: 0 9px; }
        .tools .icon { display: none; }
      }
      @media (max-width: 1100px) {
        header { grid-template: "brand title tools" 55px "steps steps steps" 44px / auto minmax(0, 1fr) auto; padding: 0 12px; }
        .change { display: inline-flex; }
        nav a { flex: 1; padding: 0; }
      }
      @media (max-width: 600px) {
        header { grid-template: "brand tools" 52px "title title" auto "steps steps" 44px / minmax(0, 1fr) auto; }
        nav b { display: none; }
        .tools :is(button, summary) { padding: 0 9px; }
      }
    `,
  ];

  @property({ attribute: false }) railOpen = false;

  #about() {
    const { data, model } = this.studio.bench ?? {};
    if (!data) return model ? "Saved model" : nothing;
    const size = amountOf(data);
    return data.generated ? `${size} · generated` : size;
  }

  #closeLessons(event: FocusEvent | KeyboardEvent) {
    const details = event.currentTarget as HTMLDetailsElement;
    if (event instanceof KeyboardEvent && event.key === "Escape") {
      details.open = false;
      details.querySelector("summary")?.focus();
    } else if (event instanceof FocusEvent && !details.matches(":hover")) {
      if (!details.contains(event.relatedTarget as Node)) details.open = false;
    }
  }

  override render() {
    const { bench, step } = this.studio;
    return html`<header>
      <div class="brand"><img src=${logo} alt="" draggable="false" width="26" height="26" />Netling</div>
      <div class="title">
        <div>
          <h1 class="clip" title=${bench?.project.name ?? nothing}>${bench?.project.name ?? "Studio"}</h1>
          <p class="note clip" title=${this.#about()}>${this.#about()}</p>
        </div>
        <button class="change" aria-expanded=${this.railOpen} @click=${() => this.dispatchEvent(new Event("toggle-rail"))}>
          Other data ${icon(this.railOpen ? "up" : "down")}
        </button>
      </div>
      <nav aria-label="Steps">
        ${steps.map(
          (name, index) =>
            html`<a href="#${name}" aria-current=${name === step ? "step" : nothing}>
              <b aria-hidden="true">${index + 1}</b>${titles[name]}
            </a>`,
        )}
      </nav>
      <div class="tools">
        <button title="One file with the data, the recipe and every run. Drop it here to open it again."
          ?disabled=${!bench} @click=${() => saveProject(this.studio)}>${icon("download")} Save project</button>
        <details @keydown=${this.#closeLessons} @focusout=${this.#closeLessons}>
          <summary class="button">${icon("lesson")} Lessons</summary>
          <ol>
            <li><a href="lessons/index.html">The whole course<span class="note">Short lessons, whose networks train in the page.</span></a></li>
            ${lessons.map(
              ({ name, title, line }) =>
                html`<li><a href="lessons/${name}.html">${title}<span class="note">${line}</span></a></li>`,
            )}
          </ol>
        </details>
      </div>
    </header>`;
  }
}
