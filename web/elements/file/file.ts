import { css, html, nothing } from "lit";
import { state } from "lit/decorators.js";
import { define } from "../shared/define.ts";
import { plural } from "../shared/format.ts";
import { icon } from "../shared/icons.ts";
import { mistake } from "../shared/mistakes.ts";
import { Panel } from "../shared/panel.ts";
import type { TrainerSession } from "../shared/trainer-link.ts";
import { fitRecipe } from "./fit-recipe.ts";

/**
 * Lets the reader choose or drop a file, on which the trainer then uses as much of its recipe as
 * applies. A file that the network cannot learn from changes nothing.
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
    `,
  ];

  @state() private over = false;
  @state() private reading?: string;

  protected readonly defaultHeading = "Use your own file";

  async #use(session: TrainerSession, file?: File): Promise<void> {
    if (this.reading !== undefined) return;
    this.reading = file?.name ?? "the page's data";
    await this.act(() => session.useFile(file && { file, fitRecipe }));
    this.reading = undefined;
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
      status = `Using ${data.name}, with ${plural(data.rows, "row")}.`;

    const dragged = (event: DragEvent) => {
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
    </div>`;
  }
}
