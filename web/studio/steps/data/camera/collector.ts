import { html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { Camera, cameraIcon, viewfinderStyles } from "../../../../elements/shared/camera.ts";
import { preview } from "../../../../elements/shared/preview.ts";
import { formatCount, plural } from "../../../../engine/display/format.ts";
import { BenchElement } from "../../../shared/element.ts";
import { icon } from "../../../shared/icons.ts";
import { fileButton, heading, iconButton, problem } from "../../../shared/parts.ts";
import { pageStyles } from "../../../shared/styles.ts";
import {
  canTrainOn,
  folderName,
  isNameTaken,
  longestClassName,
  newClass,
  type PictureClass,
  readClasses,
  saveClasses,
  setCollecting,
} from "../../../state/collection.ts";
import type { Workbench } from "../../../state/workbench.ts";
import { Recorder } from "./recorder.ts";
import { collectorStyles } from "./styles.ts";

/** Of a class's pictures, the latest are shown until the user asks for all. */
const shownPictures = 10;

/** The Data step while classes are collected from a camera. */
@customElement("studio-collector")
export class Collector extends BenchElement {
  static override styles = [pageStyles, viewfinderStyles, collectorStyles];

  @state() private classes?: PictureClass[];
  @state() private recording?: { into: PictureClass; recorder: Recorder };
  @state() private unfolded?: PictureClass;

  readonly #camera = new Camera(this, () => {
    if (this.#camera.state !== "on") this.#endRecording();
  });
  /** The project that the classes belong to, which may have been closed by the time they are saved. */
  #owner!: Workbench;
  #saved: Promise<unknown> = Promise.resolve();

  protected override async firstUpdated() {
    this.#owner = this.bench;
    await this.#owner.keeper.settle();
    this.classes = await readClasses(this.studio, this.#owner.project);
  }

  /** Shows and stores a change, once `ready` has brought the last of it. */
  #changed(ready?: Promise<unknown>) {
    this.requestUpdate();
    this.#saved = saveClasses(this.studio, this.#owner, this.classes ?? [], ready);
  }

  #beginRecording(into: PictureClass) {
    if (this.recording || this.#camera.state !== "on") return;
    const recorder = new Recorder(this.#camera.video, (picture) => {
      into.pictures.push(picture);
      this.requestUpdate();
    });
    this.recording = { into, recorder };
  }

  readonly #endRecording = () => {
    if (this.recording) this.#changed(this.recording.recorder.stop());
    this.recording = undefined;
  };

  #recordButton(into: PictureClass) {
    const press = (event: PointerEvent) => {
      if (event.button !== 0) return;
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
      this.#beginRecording(into);
    };
    const key = (event: KeyboardEvent) => {
      if (this.#camera.state !== "on" || (event.key !== " " && event.key !== "Enter")) return;
      event.preventDefault();
      if (event.type === "keydown") this.#beginRecording(into);
      else this.#endRecording();
    };
    // Assistive technology clicks without pressing, and gets one picture.
    const click = ({ detail }: MouseEvent) => {
      if (this.#camera.state === "off") return this.#camera.start();
      if (detail === 0) this.#beginRecording(into);
      return this.#endRecording();
    };
    // This one loses the focus just after another has been pressed.
    const blur = () => this.recording?.into === into && this.#endRecording();
    const isOn = this.#camera.state === "on";
    return html`<button class="record ${isOn ? "primary" : ""}" @pointerdown=${press} @lostpointercapture=${this.#endRecording}
      @keydown=${key} @keyup=${key} @blur=${blur} @click=${click} @contextmenu=${(event: Event) => event.preventDefault()}>
      ${cameraIcon}${isOn ? "Hold to record" : "Use the camera"}
    </button>`;
  }

  /** Takes an item out of its list, and offers to put it back. */
  #remove<Item>(list: Item[], item: Item, what: string) {
    const at = list.indexOf(item);
    list.splice(at, 1);
    this.#changed();
    const undo = () => {
      if (!this.isConnected) return;
      list.splice(at, 0, item);
      this.#changed();
    };
    this.studio.say({ text: `Removed ${what}.`, action: { label: "Undo", run: undo } });
  }

  #rename(one: PictureClass, input: HTMLInputElement) {
    const name = folderName(input.value);
    const isTaken = isNameTaken(this.classes?.filter((other) => other !== one) ?? [], name);
    if (isTaken) this.studio.say({ text: `Another class is called “${name}”.`, error: true });
    else if (name) one.name = name;
    input.value = one.name;
    this.#changed();
  }

  #pictures(one: PictureClass) {
    const { name, pictures } = one;
    if (pictures.length === 0) return html`<p class="none note">No pictures yet</p>`;
    const first = this.unfolded === one ? 0 : Math.max(0, pictures.length - shownPictures);
    const item = (picture: File, at: number) => {
      const what = `picture ${first + at + 1} of “${name}”`;
      return html`<li><button aria-label="Remove ${what}" title="Remove" @click=${() => this.#remove(pictures, picture, what)}>
        ${preview(picture, 160)}${icon("close")}
      </button></li>`;
    };
    return html`<ul class="pictures">${repeat(pictures.slice(first), (picture) => picture, item)}</ul>`;
  }

  #classCard(one: PictureClass, classes: PictureClass[]) {
    const { name, pictures } = one;
    const take = (files: File[]) => {
      for (const file of files) pictures.push(file);
      this.#changed();
    };
    const unfold = () => {
      this.unfolded = this.unfolded === one ? undefined : one;
    };
    return html`<section class="card stack ${this.recording?.into === one ? "recording" : ""}" aria-label=${name}>
      <div class="row">
        <input class="name" aria-label="Name of the class" maxlength=${longestClassName} .value=${name}
          @change=${({ target }: Event) => this.#rename(one, target as HTMLInputElement)} />
        ${iconButton("close", `Remove “${name}”`, () => this.#remove(classes, one, `“${name}”`))}
      </div>
      <div class="row">
        ${this.#recordButton(one)}
        ${fileButton(html`${icon("upload")}Add files`, { name: "pictures", multiple: true, accept: "image/*", take })}
        <span class="note" role="status" aria-busy=${this.recording?.into === one}>${plural(pictures.length, "picture")}</span>
        <button class="quiet small" ?hidden=${pictures.length <= shownPictures} @click=${unfold}>
          ${this.unfolded === one ? "Show fewer" : `Show all ${formatCount(pictures.length)}`}
        </button>
      </div>
      ${this.#pictures(one)}
    </section>`;
  }

  #cameraCard() {
    const camera = this.#camera;
    const waiting = camera.state === "off" ? "The camera is off." : "Waiting for the camera…";
    return html`<section class="card stack camera" aria-label="Camera">
      <div class="viewfinder">${camera.state === "on" ? camera.video : html`<div>${waiting}</div>`}</div>
      <div class="stack">
        <div class="row">${camera.buttons("primary")}</div>
        ${problem(camera.fault)}
        <p class="note">The pictures stay in this browser.</p>
      </div>
    </section>`;
  }

  override render() {
    const { classes } = this;
    if (!classes) return nothing;
    const finish = async () => {
      this.#camera.stop();
      await this.#saved;
      await setCollecting(this.studio, false);
    };
    const add = () => {
      classes.push(newClass(classes));
      this.#changed();
    };
    const isReady = canTrainOn(classes);
    return html`<div class="stack">
      ${heading(
        "Collect pictures",
        "Record at least two classes. Give each three or more short takes, from other places or angles.",
        html`<button class=${isReady ? "primary" : ""} ?disabled=${!isReady} @click=${finish}>${icon("check")}Use these pictures</button>`,
      )}
      <div class="sides">
        ${this.#cameraCard()}
        <div class="stack">
          ${repeat(
            classes,
            (one) => one,
            (one) => this.#classCard(one, classes),
          )}
          <p><button @click=${add}>${icon("plus")}Add a class</button></p>
        </div>
      </div>
    </div>`;
  }
}
