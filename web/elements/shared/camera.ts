import { css, html, nothing, type ReactiveController, type ReactiveControllerHost } from "lit";
import { messageOf } from "./mistakes.ts";

const faults: Record<string, string> = {
  NotAllowedError:
    "The camera is not allowed. Allow it for this page in the browser, and try again.",
  NotFoundError: "No camera was found.",
  NotReadableError: "The camera is busy. Close other programs that use it, and try again.",
};

/** The camera that was last switched to, so that a model is tried on the one it learnt from. */
let chosenDevice: string | undefined;

export const cameraIcon = html`<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d="M1.5 4.5h3L5.8 2.5h4.4l1.3 2h3v9h-13zM8 6.3a2.4 2.4 0 1 0 .01 0"></path></svg>`;

/** A square that shows the camera or a picture, or else says what will be there. */
export const viewfinderStyles = css`
  .viewfinder { position: relative; aspect-ratio: 1; overflow: hidden; border: 1px solid var(--n-border); border-radius: var(--n-radius); background: var(--n-surface); }
  .viewfinder > * { position: absolute; inset: 0; width: 100%; height: 100%; object-fit: var(--fit, cover); }
  .viewfinder > div { display: grid; place-content: center; justify-items: center; gap: 10px; padding: 12px; color: var(--n-muted); text-align: center; }
  video.mirrored { scale: -1 1; }
`;

/**
 * An element's camera. Only a click may start it. It stops when the element is removed, when the
 * tab is hidden and when its video is scrolled out of sight, and never starts again by itself.
 */
export class Camera implements ReactiveController {
  state: "off" | "starting" | "on" = "off";
  /** Why it could not start. */
  fault?: string;
  /** The host shows this while the camera is on. */
  readonly video = Object.assign(document.createElement("video"), {
    muted: true,
    playsInline: true,
    ariaLabel: "What the camera sees",
  });

  readonly #host: ReactiveControllerHost;
  readonly #changed: () => void;
  readonly #sight = new IntersectionObserver((entries) => {
    if (!entries.at(-1)?.isIntersecting) this.stop();
  });
  #stream?: MediaStream;
  #devices: string[] = [];
  /** Counts the stops, so that a start can tell that it is no longer wanted. */
  #stops = 0;

  constructor(host: ReactiveControllerHost, changed = () => {}) {
    this.#host = host;
    this.#changed = () => {
      host.requestUpdate();
      changed();
    };
    host.addController(this);
  }

  readonly #stopIfHidden = () => {
    if (document.hidden) this.stop();
  };

  hostConnected(): void {
    document.addEventListener("visibilitychange", this.#stopIfHidden);
  }

  hostDisconnected(): void {
    document.removeEventListener("visibilitychange", this.#stopIfHidden);
    this.stop();
    // A browser holds on to a video for a while after it has played, and with it to all around it.
    this.video.remove();
  }

  async start(): Promise<void> {
    this.stop();
    const stops = this.#stops;
    const isWanted = () => stops === this.#stops;
    this.state = "starting";
    this.fault = undefined;
    this.#changed();
    try {
      const stream = await this.#open();
      if (!isWanted()) return endTracks(stream);
      await this.#play(stream);
      if (!isWanted()) return;
      this.state = "on";
      this.#changed();
      await this.#host.updateComplete;
      if (!isWanted()) return;
      this.video.scrollIntoView({ block: "nearest", behavior: "instant" });
      this.#sight.observe(this.video);
    } catch (error) {
      if (!isWanted()) return;
      this.fault = faults[(error as Error).name] ?? `The camera did not start: ${messageOf(error)}`;
      this.stop();
    }
  }

  async #open(): Promise<MediaStream> {
    if (!navigator.mediaDevices) throw new Error("a page needs HTTPS to use it.");
    const video = { width: 640, height: 480 };
    if (!chosenDevice) return navigator.mediaDevices.getUserMedia({ video });
    return navigator.mediaDevices
      .getUserMedia({ video: { ...video, deviceId: { exact: chosenDevice } } })
      .finally(() => {
        chosenDevice = undefined; // It may have been unplugged.
      });
  }

  async #play(stream: MediaStream): Promise<void> {
    const [track] = stream.getVideoTracks();
    const { facingMode, deviceId } = track?.getSettings() ?? {};
    this.#stream = stream;
    chosenDevice = deviceId;
    if (track) track.onended = () => this.stop();
    // People expect to see themselves as in a mirror. The pictures that are taken are not.
    this.video.classList.toggle("mirrored", facingMode !== "environment");
    this.video.srcObject = stream;
    const [devices] = await Promise.all([
      navigator.mediaDevices.enumerateDevices(),
      this.video.play(),
    ]);
    this.#devices = devices.flatMap((one) => (one.kind === "videoinput" ? one.deviceId : []));
  }

  stop(): void {
    this.#stops++;
    this.#sight.disconnect();
    if (this.#stream) endTracks(this.#stream);
    this.#stream = undefined;
    this.video.srcObject = null;
    if (this.state === "off") return;
    this.state = "off";
    this.#changed();
  }

  #switchDevice(): void {
    const devices = this.#devices;
    chosenDevice = devices[(devices.indexOf(chosenDevice ?? "") + 1) % devices.length];
    void this.start();
  }

  /** The button that starts and stops it, and one for the next camera if there are several. */
  buttons(styleWhenOff = "") {
    const isOff = this.state === "off";
    const hasOthers = !isOff && this.#devices.length > 1;
    return html`<button class=${isOff ? styleWhenOff : ""} @click=${() => (isOff ? this.start() : this.stop())}>
        ${cameraIcon}${isOff ? "Start the camera" : "Stop the camera"}
      </button>
      ${hasOthers ? html`<button @click=${() => this.#switchDevice()}>Other camera</button>` : nothing}`;
  }
}

function endTracks(stream: MediaStream): void {
  for (const track of stream.getTracks()) {
    track.onended = null;
    track.stop();
  }
}
