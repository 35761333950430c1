import { html, nothing } from "lit";
import { state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { formatCount, formatNumber, formatPercent } from "../../engine/display/format.ts";
import type { Prediction } from "../../engine/index.ts";
import { answer } from "../shared/answer.ts";
import { Camera, viewfinderStyles } from "../shared/camera.ts";
import { define } from "../shared/define.ts";
import { icon } from "../shared/icons.ts";
import { isCancellation, messageOf, NothingToShow } from "../shared/mistakes.ts";
import { preview } from "../shared/preview.ts";
import { isRun, readsPictures, type Source } from "../shared/source.ts";
import { View } from "../shared/view.ts";
import { errorMessage } from "../shared/widgets.ts";
import { photoStyles } from "./styles.ts";

const picturesInPage = 12;
/** The least rest between two frames of the camera, in milliseconds. */
const frameRest = 80;

/** What came of one picture. */
interface Outcome {
  prediction?: Prediction;
  fault?: string;
}

function captionOf({ prediction, fault }: Outcome = {}): string {
  if (!prediction) return fault ? "Not readable" : "…";
  const { label, probabilities, error, value = error } = prediction;
  if (label === undefined) return value === undefined ? "" : formatNumber(value);
  return `${label} ${formatPercent(probabilities?.[label] ?? 0, 0)}`;
}

/**
 * Lets the reader try their own pictures or their camera, and shows the network's answer to each.
 * Nothing is uploaded, and the camera starts only on a click.
 *
 * @tag netling-photo
 * @csspart picture - The square that shows the picture or the camera.
 * @csspart answer - The answer.
 * @csspart examples - The pictures that were tried.
 */
@define("netling-photo")
export class Photo extends View<{ live?: Outcome }> {
  static override styles = [View.styles, viewfinderStyles, photoStyles];

  /** The latest first. */
  @state() private files: File[] = [];
  @state() private chosen?: File;
  @state() private page = 0;
  @state() private over = false;

  protected readonly defaultHeading = "Try a picture";
  protected override readonly rest = { fullSpeed: 500, paced: 100 };
  protected override readonly requestInputs = ["files", "page"];

  readonly #camera = new Camera(this, () => this.refresh());
  #nextFrame?: ReturnType<typeof setTimeout>;
  /** Each with the state of the source that gave it. */
  #outcomes = new WeakMap<File, Outcome & { basis: unknown[] }>();

  /** Shows these pictures with their answers, before the earlier ones. */
  add(files: File[]): void {
    if (files.length === 0) return;
    this.#camera.stop();
    this.files = [...new Set([...files, ...this.files])];
    this.chosen = files[0];
    this.page = 0;
  }

  protected override sourceReplaced(): void {
    super.sourceReplaced();
    this.#outcomes = new WeakMap();
    if (!this.source) this.#camera.stop();
  }

  get #inPage(): File[] {
    return this.files.slice(this.page * picturesInPage, (this.page + 1) * picturesInPage);
  }

  async #ask(source: Source, picture: File | HTMLVideoElement): Promise<Outcome> {
    try {
      const [prediction] = await source.predict([picture]);
      return { prediction };
    } catch (error) {
      if (isCancellation(error)) throw error;
      return { fault: messageOf(error) };
    }
  }

  protected async request(source: Source) {
    if (!readsPictures(source))
      throw new NothingToShow("This view needs a network that reads pictures.");
    const basis = [source.recipe, isRun(source) ? source.progress : source.report];
    for (const file of this.#inPage) {
      if (this.#outcomes.get(file)?.basis.every((part, at) => part === basis[at])) continue;
      const outcome = await this.#ask(source, file);
      if (source !== this.source) break;
      this.#outcomes.set(file, { ...outcome, basis });
      this.requestUpdate();
    }
    if (this.#camera.state !== "on") return {};
    const began = performance.now();
    const live = await this.#ask(source, this.#camera.video);
    clearTimeout(this.#nextFrame);
    // A slow network leaves a third of the time to others.
    const rest = Math.max(frameRest, (performance.now() - began) / 2);
    this.#nextFrame = setTimeout(() => this.outdate(), rest);
    return { live };
  }

  readonly #dragged = (event: DragEvent): void => {
    event.preventDefault();
    this.over = event.type === "dragover";
    if (event.type === "drop") this.add([...(event.dataTransfer?.files ?? [])]);
  };

  #viewfinder() {
    const { state, video } = this.#camera;
    if (state === "on") return video;
    if (state === "starting") return html`<div>Waiting for the camera…</div>`;
    return this.chosen
      ? preview(this.chosen, 720, this.chosen.name)
      : html`<div>Drop a picture here<span class="note">It stays on this device.</span></div>`;
  }

  #tried() {
    const { files } = this;
    if (files.length < 2) return nothing;
    const item = (file: File) => {
      const outcome = this.#outcomes.get(file);
      const choose = () => {
        this.#camera.stop();
        this.chosen = file;
      };
      const name = file.name.slice(file.name.lastIndexOf("/") + 1);
      return html`<li><button aria-pressed=${file === this.chosen && this.#camera.state === "off"} title=${file.name} @click=${choose}>
        ${preview(file, 240)}
        <b>${captionOf(outcome)}</b>
        ${outcome?.prediction?.unfamiliar ? html`<span class="doubt">Unfamiliar</span>` : nothing}
        <span class="note">${name}</span>
      </button></li>`;
    };
    const from = this.page * picturesInPage;
    const turn = (by: -1 | 1, label: string, isAtEnd: boolean) => {
      const click = () => {
        if (isAtEnd) return;
        this.page += by;
        this.chosen = this.#inPage[0];
      };
      return html`<button class="quiet" aria-label=${label} aria-disabled=${isAtEnd} @click=${click}>${icon(by < 0 ? "back" : "next")}</button>`;
    };
    return html`<ul class="tried" part="examples">${repeat(this.#inPage, (file) => file, item)}</ul>
      <div class="row note" ?hidden=${files.length <= picturesInPage}>
        ${turn(-1, "Previous pictures", from === 0)}
        ${formatCount(from + 1)} to ${formatCount(from + this.#inPage.length)} of ${formatCount(files.length)}
        ${turn(1, "Next pictures", from + picturesInPage >= files.length)}
      </div>`;
  }

  protected content({ live }: { live?: Outcome }, source: Source) {
    const camera = this.#camera;
    const isLive = camera.state !== "off";
    const outcome = isLive ? live : this.chosen && this.#outcomes.get(this.chosen);
    const chosen = ({ target }: { target: HTMLInputElement }) => {
      this.add([...(target.files ?? [])]);
      target.value = "";
    };
    const fit = source.signature.picture?.fit === "crop" ? "cover" : "contain";
    return html`<div class="whole" .style=${`--fit:${fit}`} @dragover=${this.#dragged} @dragleave=${this.#dragged} @drop=${this.#dragged}>
      <div class="sides">
        <div class="viewfinder ${this.over ? "over" : ""}" part="picture">${this.#viewfinder()}</div>
        <div class="right">
          <div class="row">
            <button @click=${() => this.renderRoot.querySelector("input")?.click()}>${icon("file")}Choose pictures</button>
            <input type="file" name="photo" accept="image/*" multiple hidden @change=${chosen}>
            ${camera.buttons()}
          </div>
          ${errorMessage(camera.fault)}${errorMessage(outcome?.fault)}
          <div class="answer" part="answer" aria-busy=${!outcome && (isLive || !!this.chosen)}>${answer(outcome?.prediction, source)}</div>
        </div>
      </div>
      ${this.#tried()}
    </div>`;
  }
}
