import { html, LitElement, nothing, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { watchForViews } from "../markup/watch.ts";
import { define } from "../shared/define.ts";
import { frameStyles, themeClass } from "../shared/frame.ts";
import { choice, choices, numberFrom } from "../shared/mistakes.ts";
import { onElement } from "../shared/on-element.ts";
import { panels } from "../shared/panel.ts";
import { playback } from "../shared/playback.ts";
import type { Source } from "../shared/source.ts";
import type { TrainerLink } from "../shared/trainer-link.ts";
import { Visibility } from "../shared/visibility.ts";
import { errorMessage } from "../shared/widgets.ts";
import { loadViews, viewNames } from "../views.ts";
import { authorsViews, defaultViews, layoutStyles } from "./layout.ts";
import { caption, failure, offer, stillWaiting } from "./notices.ts";
import { presetOf } from "./open.ts";
import { Session } from "./session.ts";
import { originalOf, readSetup, type Setup, setupAttributes } from "./setup.ts";

/**
 * Trains a network, or shows a saved one, in views that suit it or that the author has chosen.
 *
 * @tag netling-trainer
 * @attr {string} like - The id of a trainer whose data, recipe, pace and autostart it takes, where it states none.
 * @attr {string} preset - A preset's name. With `data`, its recipe is used on that data.
 * @attr {number} size - The number of rows: generated, or a stratified sample of other data.
 * @attr {number} noise - The noise of a generated preset.
 * @attr {number} data-seed - The seed of a generated preset's rows.
 * @attr {string} data - The address of a table, of images or of a text.
 * @attr {string} labels - The address of the images' labels.
 * @attr {string} test - The address of a separate test set.
 * @attr {string} test-labels - The address of its labels.
 * @attr {string} separator - The table's separator, where it cannot be judged from the file.
 * @attr {"true"|"false"} header - Whether the table has a header, likewise.
 * @attr {"."|","} decimal - The table's decimal mark, likewise.
 * @attr {"dmy"|"mdy"|"ymd"} date-order - The order of the table's dates, likewise.
 * @attr {string} missing - The cells that count as missing beside a blank, parted by commas.
 * @attr {string} encoding - The encoding of a text file, such as `windows-1250`, likewise.
 * @attr {string} sheet - A workbook's sheet, by its name or its number from 1.
 * @attr {string} fit - `crop`, `pad` or `stretch`, for pictures with other proportions than the rest.
 * @attr {"table"|"text"} kind - Whether the file is a table or a text, where it cannot be judged.
 * @attr {string} target - The column to predict.
 * @attr {string} base - A pretrained base for pictures: `small`, `large` or the address of its weights.
 * @attr {number} seed - The recipe's seed.
 * @attr {string} model - The address of a model file, to show without training.
 * @fires netling-ready - The run or model is in `source`.
 * @fires netling-done - Training has ended. `detail` is the report.
 * @fires netling-error - It could not start or go on. `detail` has `code`, `message`, and any `path` and `remedy`.
 * @csspart frame - The card around everything.
 * @csspart views - The flex box that holds the views.
 * @csspart caption - The line that names the data.
 * @cssprop --netling-background - Behind everything.
 * @cssprop --netling-surface - Behind plots and placeholders.
 * @cssprop --netling-border - Lines.
 * @cssprop --netling-text - Text.
 * @cssprop --netling-muted - Labels and notes.
 * @cssprop --netling-accent - The main button, bars and training curves.
 * @cssprop --netling-validation - Validation curves.
 * @cssprop --netling-positive - Positive weights and high values.
 * @cssprop --netling-negative - Negative weights and low values.
 * @cssprop --netling-danger - Errors and wrong answers.
 * @cssprop --netling-class-1 - The first class; likewise up to `--netling-class-10`.
 * @cssprop --netling-font - The font family.
 * @cssprop --netling-radius - The rounding of corners.
 */
@define("netling-trainer")
export class Trainer extends LitElement implements TrainerLink {
  static override styles = [frameStyles, layoutStyles];
  static override shadowRootOptions: ShadowRootInit = { mode: "open", slotAssignment: "manual" };

  static override get observedAttributes(): string[] {
    // biome-ignore lint/complexity/noThisInStatic: Lit finds the class's properties through `this`.
    return [...super.observedAttributes, ...setupAttributes];
  }

  /** Starts training when the trainer or one of its views is first seen. */
  @property({ type: Boolean }) autostart = false;
  /** Steps per second, or `full`. By default the preset's. */
  @property() pace?: string;
  /** The views to show, such as `controls boundary`, in place of the default ones. */
  @property() views?: string;
  /** The controls that readers get, as the `show` attribute of `netling-controls`. */
  @property() controls?: string;
  /** Its name in a view that compares trainers. By default its id. */
  @property() label?: string;
  /** `light` or `dark`. By default the system's. */
  @property() theme?: string;

  /**
   * The mistakes in its markup that it can run with.
   * @internal
   */
  @state() remarks = "";

  /** @internal */
  session = new Session(this);

  /** The set-up or the mistake that the session was made for, as text. */
  #sessionKey?: string;
  #lastPace?: string;
  readonly #children = new MutationObserver(() => this.requestUpdate());
  readonly #visibility = new Visibility(this, () => this.visibilityChanged());

  /** The run, or the saved model. The trainer owns it, and disposes of it when it is removed. */
  get source(): Source | undefined {
    return this.session.source;
  }

  /** Loads the data if need be, and trains. Failures are reported by `netling-error`. */
  async play(): Promise<void> {
    await this.updateComplete;
    await this.session.play();
  }

  async pause(): Promise<void> {
    const { run, fail } = this.session;
    if (run) await playback(run).pause().catch(fail);
  }

  /**
   * Called when it or one of its views comes on or goes off the screen.
   * @internal
   */
  visibilityChanged(): void {
    const seen = this.#visibility.onScreen || this.#panels.some((panel) => panel.onScreen);
    const { session } = this;
    if (seen) void session.begin(this.#autostarts);
    if (session.run) playback(session.run).setWatched(seen).catch(session.fail);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#children.observe(this, { childList: true, subtree: true, characterData: true });
    watchForViews(this.getRootNode() as Document | ShadowRoot);
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#children.disconnect();
    // An element that is only being moved is back in the page by the time of the update.
    this.requestUpdate();
  }

  override attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    super.attributeChangedCallback(name, old, value);
    this.requestUpdate();
  }

  get #panels() {
    return [...panels].filter((panel) => panel.trainers.includes(this));
  }

  get #autostarts(): boolean {
    return this.autostart || !!originalOf(this)?.hasAttribute("autostart");
  }

  get #pace(): string | undefined {
    return this.pace ?? originalOf(this)?.getAttribute("pace") ?? undefined;
  }

  /** Reads the markup, so that a mistake shows before anything is downloaded. */
  #read(): { setup?: Setup; error?: unknown } {
    try {
      choices("views", this.views ?? "", viewNames);
      choice("theme", this.theme ?? "light", ["light", "dark"]);
      if (this.#pace !== "full") numberFrom("pace", this.#pace ?? 1, 0.1);
      const setup = readSetup(this);
      presetOf(setup);
      return { setup };
    } catch (error) {
      return { error };
    }
  }

  /** Gives up a download that does not answer, and asks for it again. */
  #startAgain(): void {
    this.#sessionKey = undefined;
    this.requestUpdate();
    void this.play();
  }

  protected override willUpdate(): void {
    const { setup, error } = this.isConnected ? this.#read() : {};
    const key = JSON.stringify(setup ?? String(error));
    const renewed = key !== this.#sessionKey;
    if (renewed) {
      this.#sessionKey = key;
      this.session.end();
      this.session = new Session(this, setup);
      if (error) this.session.fail(error);
    }
    if (renewed || this.#pace !== this.#lastPace) {
      this.#lastPace = this.#pace;
      // Nothing moves unasked for a reader who prefers that: they get the finished result.
      const still = this.#autostarts && matchMedia("(prefers-reduced-motion: reduce)").matches;
      const speed = this.#pace === "full" || still ? "full" : "watch";
      this.session.setPace(Number(this.#pace) || undefined, speed);
    }
  }

  protected override updated(changed: PropertyValues): void {
    for (const panel of panels)
      if (!panel.trainer || panel.trainers.includes(this)) panel.connect();
    const root = this.getRootNode() as ParentNode;
    for (const other of root.querySelectorAll<Trainer>("netling-trainer[like]"))
      if (originalOf(other) === this && !this.hasAttribute("like")) other.requestUpdate?.();
    if (changed.has("theme")) for (const panel of this.#panels) panel.requestUpdate();
    this.visibilityChanged();
  }

  protected override render() {
    const { session } = this;
    const views = session.loading.state === "failed" ? nothing : this.#views();
    const hasControls = this.#panels.some(({ localName }) => localName === "netling-controls");
    const problem = session.overdue
      ? stillWaiting(session.overdue, () => this.#startAgain())
      : failure(session, hasControls);
    if (views === nothing && problem === nothing && !this.remarks) return nothing;
    return html`<div part="frame" class="frame card ${themeClass(this.theme)}" tabindex="-1">${errorMessage(this.remarks)}${problem}${views}${caption(session)}</div>`;
  }

  #views() {
    const own = authorsViews(this);
    if (own.length > 0) {
      const slot = onElement<HTMLSlotElement>((element) => element.assign(...own));
      return html`<div part="views" class="views"><slot ${slot}></slot></div>`;
    }
    if (this.views?.trim() === "") return nothing;
    if (!this.source) return offer(this.session);
    const names = this.views ? choices("views", this.views, viewNames) : defaultViews(this.source);
    const fill = onElement<HTMLElement>((box) => {
      if (!box.firstChild)
        box.append(...names.map((name) => document.createElement(`netling-${name}`)));
      box.querySelector("netling-boundary, netling-function")?.toggleAttribute("editable", true);
      const controls = box.querySelector("netling-controls");
      if (this.controls === undefined) controls?.removeAttribute("show");
      else controls?.setAttribute("show", this.controls);
      loadViews(box);
    });
    return keyed(names.join(), html`<div part="views" class="views" ${fill}></div>`);
  }
}
