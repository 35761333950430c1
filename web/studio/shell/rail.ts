import { css, html, nothing } from "lit";
import { customElement, query, state } from "lit/decorators.js";
import { cameraIcon } from "../../elements/shared/camera.ts";
import type { Recipe } from "../../engine/index.ts";
import { StudioElement } from "../shared/element.ts";
import { icon } from "../shared/icons.ts";
import { fileButton, iconButton } from "../shared/parts.ts";
import { pageStyles } from "../shared/styles.ts";
import { statedBase } from "../state/base.ts";
import { beginCollection } from "../state/collection.ts";
import { openFiles, openText } from "../state/intake.ts";
import { galleryId, type Project, recipeOf } from "../state/project.ts";
import { isForText } from "../state/recipe.ts";
import { listStyles } from "./gallery.ts";

const shownProjects = 3;

/** What a project's files hold, as far as its recipe tells. */
function kindOf(recipe: Recipe) {
  if (isForText(recipe)) return "text";
  return recipe.pictureSize || statedBase(recipe) ? "images" : "table";
}

interface Question {
  title: string;
  text: string;
  verb: string;
  run: () => unknown;
}

/** Where data comes from: the user's files, their earlier work and the examples. */
@customElement("studio-rail")
export class Rail extends StudioElement {
  static override styles = [
    pageStyles,
    listStyles,
    css`
      aside { display: flex; flex-direction: column; gap: 14px; height: 100%; padding: 14px 12px 8px; overflow: hidden auto; border-right: 1px solid var(--n-border); background: var(--n-background); scrollbar-width: thin; }
      .drop { display: grid; justify-items: center; gap: 8px; padding: 12px 8px; border: 1.5px dashed color-mix(in srgb, var(--n-accent) 45%, var(--n-border)); border-radius: 12px; background: color-mix(in srgb, var(--n-accent) 4%, var(--n-background)); }
      .drop p { display: flex; align-items: center; gap: 7px; font-weight: 600; }
      .drop .icon { color: var(--n-accent); }
      .drop .row { display: grid; grid-template-columns: repeat(3, 1fr); gap: 6px; width: 100%; }
      .drop .camera { grid-column: 1 / -1; }
      li { display: flex; align-items: center; }
      footer { display: flex; align-items: center; gap: 6px; margin-top: auto; padding-left: 6px; }
      footer span { flex: 1; }
      @media (max-width: 1100px) { aside { border-right: 0; border-bottom: 1px solid var(--n-border); } }
    `,
  ];

  @state() private showAll = false;
  @state() private question?: Question;
  @query("#paste") private pasteDialog!: HTMLDialogElement;
  @query("#confirm") private confirmDialog!: HTMLDialogElement;

  async #ask(question: Question) {
    this.question = question;
    await this.updateComplete;
    this.confirmDialog.showModal();
  }

  /** Opens the place to paste into, with any text that has not been read yet. */
  paste() {
    const area = this.pasteDialog.querySelector("textarea") as HTMLTextAreaElement;
    area.value = this.studio.library.tab.pasted;
    this.pasteDialog.showModal();
  }

  #project(project: Project) {
    const { studio } = this;
    const open = project.id === studio.bench?.project.id;
    const icons = { preset: "network", files: "table", model: "network", link: "link" } as const;
    const kind = project.source.kind === "files" ? kindOf(recipeOf(project)) : undefined;
    const remove = () =>
      this.#ask({
        title: `Remove ${project.name}?`,
        text: "Its recipe and runs leave this browser, with the copy of its data. Your own files stay as they are.",
        verb: "Remove",
        run: () => studio.remove(project),
      });
    return html`<li>
      <button class="item" aria-current=${open} title=${project.name} @click=${() => open || studio.openSaved(project)}>
        ${project.camera ? cameraIcon : icon(kind ?? icons[project.source.kind])}<span class="clip">${project.name}</span>
      </button>
      ${iconButton("close", `Remove ${project.name}`, remove)}
    </li>`;
  }

  #work() {
    const all = this.studio.library.projects.filter(({ id }) => !id.startsWith(galleryId("")));
    if (!all.length) return nothing;
    const toggle = () => {
      this.showAll = !this.showAll;
    };
    return html`<section>
      <div class="spread">
        <h2>Your work</h2>
        <button class="quiet small" ?hidden=${all.length <= shownProjects} @click=${toggle}>
          ${this.showAll ? "Fewer" : `All ${all.length}`}
        </button>
      </div>
      <ul>${all.slice(0, this.showAll ? undefined : shownProjects).map((p) => this.#project(p))}</ul>
    </section>`;
  }

  #dialogs() {
    const { tab } = this.studio.library;
    const type = ({ target }: Event) => {
      tab.pasted = (target as HTMLTextAreaElement).value;
    };
    const submit = () => openText(this.studio, tab.pasted);
    const { question } = this;
    return html`
      <dialog id="paste" aria-labelledby="paste-title">
        <form class="stack" method="dialog" @submit=${submit}>
          <h3 id="paste-title">Paste a table or a text</h3>
          <label class="field">
            <span>Cells from a spreadsheet, CSV, JSON, a text to learn to write, or a file's web address</span>
            <textarea class="code" name="table" rows="10" wrap="off" spellcheck="false" required @input=${type}></textarea>
          </label>
          <div class="row">
            <button type="button" @click=${() => this.pasteDialog.close()}>Cancel</button>
            <button class="primary">Read it</button>
          </div>
        </form>
      </dialog>
      <dialog id="confirm" aria-labelledby="confirm-title">
        <form class="stack" method="dialog">
          <h3 id="confirm-title">${question?.title}</h3>
          <p class="muted">${question?.text}</p>
          <div class="row">
            <button>Cancel</button>
            <button class="danger" @click=${() => question?.run()}>${question?.verb}</button>
          </div>
        </form>
      </dialog>`;
  }

  override render() {
    const { studio } = this;
    const take = (files: File[]) => openFiles(studio, files);
    const erase = () =>
      this.#ask({
        title: "Erase everything?",
        text: "All data, recipes and runs that the studio keeps in this browser are erased for good. Your own files stay as they are.",
        verb: "Erase everything",
        run: () => studio.erase().catch((error) => studio.fail(error)),
      });
    return html`<aside aria-label="Data sets">
      <section class="drop">
        <p>${icon("upload")} Drop a table, pictures or text</p>
        <div class="row">
          ${fileButton("File", { name: "data", class: "small", multiple: true, take })}
          ${fileButton("Folder", { name: "folder", class: "small", folder: true, take })}
          <button class="small" @click=${this.paste}>Paste</button>
          <button class="small camera" @click=${() => beginCollection(studio)}>${cameraIcon}Use a camera</button>
        </div>
      </section>
      ${this.#work()}
      <studio-gallery .studio=${studio}></studio-gallery>
      <footer class="note">
        ${icon("lock")}<span>${studio.library.evictable ? "The browser may clear your work" : "Stays in this browser"}</span>
        <button class="quiet small" @click=${erase}>Erase…</button>
      </footer>
      ${this.#dialogs()}
    </aside>`;
  }
}
