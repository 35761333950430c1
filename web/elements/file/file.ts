import { css, html, nothing } from "lit";
import { state } from "lit/decorators.js";
import { define } from "../shared/define.ts";
import { icon } from "../shared/icons.ts";
import { mistake } from "../shared/mistakes.ts";
import { Panel } from "../shared/panel.ts";
import { amountOf } from "../shared/source.ts";
import type { TrainerSession } from "../shared/trainer-link.ts";
import { fitRecipe } from "./fit-recipe.ts";

/**
 * Lets the reader choose or drop a file, on which the trainer then uses as much of its recipe as
 * applies. A file that the network cannot learn from changes nothing. A text can be pasted too.
 *
 * @tag netling-file
 * @csspart drop - The place to drop the file.
 */
@define("netling-file")
export class FilePicker extends Panel {
  static override styles = [
    Panel.styles,
    css`
      .drop { gap: 8px 14px; padding: 12px 14px; border: 1.5px dashed var(--n-border); border-radius: var(--n-radius); }
      .over { border-color: var(--n-accent); background: var(--n-surface); }
      .drop p { display: grid; flex: 1 1 220px; overflow-wrap: anywhere; }
      .drop textarea { flex: 1 0 100%; padding-block: 6px; resize: vertical; }
    `,
  ];

  @state() private over = false;
  @state() private reading?: string;
  @state() private pasted = "";

  protected get defaultHeading(): string {
    return this.#takesText ? "Use your own text" : "Use your own file";
  }

  get #takesText(): boolean {
    return this.trainer?.session.run?.data.kind === "text";
  }

  async #use(session: TrainerSession, file?: File): Promise<void> {
    if (this.reading !== undefined) return;
    this.reading = file?.name ?? "the page's data";
    const kind = this.#takesText ? "text" : undefined;
    await this.act(() => session.useFile(file && { file, kind, fitRecipe }));
    this.reading = undefined;
  }

  #pasting(session: TrainerSession) {
    const typed = ({ target }: { target: HTMLTextAreaElement }) => {
      this.pasted = target.value;
    };
    const train = async () => {
      if (!this.pasted.trim() || this.reading !== undefined) return;
      await this.#use(session, new File([this.pasted], "Pasted text"));
      if (!this.refusal) await this.trainer?.play();
    };
    return html`<textarea dir="auto" rows="3" aria-label="Your text" placeholder="Or paste it here: running text, or a list with one item a line"
        .value=${this.pasted} @input=${typed}></textarea>
      <button class="primary" ?hidden=${!this.pasted.trim()} @click=${train}>${icon("play")}Train on this text</button>`;
  }

  protected body() {
    const session = this.trainer?.session;
    if (this.source && !session?.run) {
      throw mistake("<netling-file> needs a <netling-trainer> that trains.");
    }
    if (!session) return this.absent();
    const data = session.run?.data;
    let status = "Drop a file here, or choose one.";
    if (this.reading !== undefined) status = `Reading ${this.reading}…`;
    else if (data && session.usesReadersFile)
      status = `Using ${data.name}, with ${amountOf(data)}.`;

    const dragged = (event: DragEvent) => {
      // Words that are dragged into the field are typed there.
      if (this.#takesText && !event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      this.over = event.type === "dragover";
      const file = event.type === "drop" && event.dataTransfer?.files[0];
      if (file) void this.#use(session, file);
    };
    const chosen = ({ target }: { target: HTMLInputElement }) => {
      const file = target.files?.[0];
      if (file) void this.#use(session, file);
      target.value = "";
    };
    return html`<div part="drop" class="row drop ${this.over ? "over" : ""}" @dragover=${dragged} @dragleave=${dragged} @drop=${dragged}>
      <p><span role="status">${status}</span><span class="note">It is read in your browser and never uploaded.</span></p>
      ${session.usesReadersFile ? html`<button class="quiet" @click=${() => this.#use(session)}>Back to the page's data</button>` : nothing}
      <button @click=${() => this.renderRoot.querySelector("input")?.click()}>${icon("file")}Choose a file</button>
      <input type="file" hidden @change=${chosen}>
      ${this.#takesText ? this.#pasting(session) : nothing}
    </div>`;
  }
}
