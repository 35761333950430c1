import { type CSSResultGroup, html, LitElement, nothing, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";
import { type Ground, groundOf, Palette } from "./colours.ts";
import { tagIn } from "./define.ts";
import { frameStyles, themeClass } from "./frame.ts";
import { codeOf, isCancellation, messageOf, mistake, NothingToShow } from "./mistakes.ts";
import { isRun, type Source } from "./source.ts";
import type { TrainerLink } from "./trainer-link.ts";
import { Visibility } from "./visibility.ts";
import { errorMessage } from "./widgets.ts";

/** Every panel that is in a page. */
export const panels = new Set<Panel>();

/** Tells the panels of `source` about a change that fires no `progress` event. */
export function sourceChanged(source: Source): void {
  for (const panel of panels) if (panel.source === source) panel.outdate();
}

function outdateAll(): void {
  for (const panel of panels) panel.outdate();
}
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", outdateAll);
document.addEventListener("visibilitychange", outdateAll);

function enclosingTrainer(element: Element): Element | null {
  const root = element.getRootNode();
  const outer = () => (root instanceof ShadowRoot ? enclosingTrainer(root.host) : null);
  return element.closest("netling-trainer") ?? outer();
}

/**
 * What every view and control has: a frame with a heading, a source, and a place for mistakes.
 *
 * @attr for - The id of the trainer to show, for a view that is not inside one.
 * @attr heading - Replaces the heading. An empty one hides it.
 * @attr plain - Leaves out the card around a view that is not inside a trainer.
 * @attr theme - `light` or `dark`. By default the page's for a plain view, or else the trainer's or the system's.
 * @slot tools - The page's own controls, beside the heading.
 * @csspart frame - The box around the view.
 * @csspart heading - Its heading.
 * @cssprop --netling-background - And every other variable that `netling-trainer` lists.
 */
export abstract class Panel extends LitElement {
  static override styles: CSSResultGroup = frameStyles;

  @property() for?: string;
  @property() heading?: string;
  @property({ type: Boolean }) plain = false;
  @property() theme?: string;

  /**
   * The trainer whose run this shows, unless a script has set `source`.
   * @internal
   */
  trainer?: TrainerLink;
  /**
   * The mistakes in its markup that it can run with.
   * @internal
   */
  @state() remarks = "";
  /** Why the reader's last action failed. */
  @state() protected refusal?: string;

  protected abstract readonly defaultHeading: string;
  readonly #visibility = new Visibility(this, () => {
    this.trainer?.visibilityChanged();
    // A view that was hidden has missed any change of the page's colours.
    if (this.plain && this.onScreen) this.#lookAtPage();
    this.wake();
  });
  #scripted?: { source?: Source };
  #source?: Source;
  /** The element that should be its trainer, which may not be defined yet. */
  #named?: Element | null;

  /** What a plain view stands on. Finding out makes the browser work out styles, so it is kept. */
  #ground?: Ground;

  /** The run or model shown. A script that sets one still owns it, and disposes of it. */
  @property({ attribute: false })
  set source(source: Source | undefined) {
    this.#scripted = { source };
    this.connect();
  }
  get source(): Source | undefined {
    return this.#scripted ? this.#scripted.source : this.#source;
  }

  /** @internal */
  get onScreen(): boolean {
    return this.#visibility.onScreen;
  }

  /**
   * A tag that was meant to follow this one, which was written as `<netling-curves />`.
   * @internal
   */
  get swallowed(): Element | undefined {
    return [...this.children].map((child) => (child.slot ? undefined : tagIn(child))).find(Boolean);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    panels.add(this);
    this.#lookAtPage();
    this.connect();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    panels.delete(this);
    const { trainer } = this;
    this.connect();
    trainer?.visibilityChanged();
  }

  /**
   * Looks for its trainer and source again.
   * @internal
   */
  connect(): void {
    const root = this.getRootNode() as Partial<Document>;
    const named = () => (this.for ? root.getElementById?.(this.for) : enclosingTrainer(this));
    this.#named = this.#scripted || !this.isConnected ? undefined : named();
    this.trainer =
      this.#named && "session" in this.#named ? (this.#named as TrainerLink) : undefined;

    const source = this.isConnected ? (this.#scripted ?? this.trainer)?.source : undefined;
    const previous = this.#source;
    if (source !== previous) {
      if (previous && isRun(previous)) previous.removeEventListener("progress", this.#onChange);
      if (source && isRun(source)) source.addEventListener("progress", this.#onChange);
      this.#source = source;
      this.refusal = undefined;
      this.sourceReplaced();
      this.outdate();
    }
    if (source !== previous || !source) this.requestUpdate();
  }

  readonly #onChange = () => this.outdate();

  readonly #lookAtPage = () => {
    this.#ground = undefined;
    this.requestUpdate();
  };

  /**
   * Notes that what it shows is out of date.
   * @internal
   */
  outdate(): void {
    this.wake();
  }

  /** Brings the panel up to date, if anyone can see it. */
  protected wake(): void {
    if (this.onScreen && !document.hidden) this.requestUpdate();
  }

  /** For forgetting what belonged to the previous source. */
  protected sourceReplaced(): void {}

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("for")) this.connect();
  }

  /** Does something for the reader, and says why if the engine refuses. */
  protected async act(action: () => Promise<unknown>): Promise<void> {
    this.refusal = undefined;
    try {
      await action();
    } catch (error) {
      if (!isCancellation(error)) this.refusal = messageOf(error);
    }
    this.requestUpdate();
  }

  protected get palette(): Palette {
    return new Palette(this.renderRoot.querySelector(".frame") ?? this);
  }

  /** The content. It may throw: the message is shown in its place. */
  protected abstract body(): unknown;

  /** Controls beside the heading. */
  protected tools(): unknown {
    return nothing;
  }

  /** Whether the content is still to come. Tab then stops here, which scrolls it into view. */
  protected get deferred(): boolean {
    return false;
  }

  /** Throws when the author has not said what to show. */
  protected checkTrainer(): void {
    if (!this.#scripted && this.#named?.localName !== "netling-trainer") {
      throw mistake(
        this.for
          ? `<${this.localName}> is for "${this.for}", but no <netling-trainer> has that id.`
          : `Put <${this.localName}> inside a <netling-trainer>, or give that trainer's id in its "for" attribute.`,
      );
    }
  }

  /** Throws the reason why there is nothing to show yet. */
  protected absent(): never {
    this.checkTrainer();
    const state = this.trainer?.session.loading.state;
    if (state === "failed") throw new NothingToShow("The trainer could not start.");
    const waits = state === "offered" || (this.#scripted && !this.source);
    throw new NothingToShow(waits ? "Train the network to see this." : "Loading…");
  }

  #explain(error: unknown) {
    if (error instanceof NothingToShow) return html`<p class="empty">${error.message}</p>`;
    // A reader cannot mend an attribute that names a column which their file lacks.
    return this.trainer?.session.usesReadersFile && codeOf(error) === "bad-argument"
      ? html`<p class="empty">This view needs a column of the page's own data, which your file does not have.</p>`
      : errorMessage(messageOf(error));
  }

  protected override render() {
    let body: unknown;
    let tools: unknown = nothing;
    try {
      body = this.body();
      tools = this.tools();
    } catch (error) {
      body = this.#explain(error);
    }
    const heading = this.heading ?? this.defaultHeading;
    const card = this.plain || enclosingTrainer(this) ? "" : "card";
    const onPage = this.plain && !enclosingTrainer(this);
    if (onPage) this.#ground ??= groundOf(this);
    const ground = onPage && !themeClass(this.theme) ? this.#ground : undefined;
    const theme = themeClass(ground?.theme ?? this.theme ?? this.trainer?.theme);
    return html`<div part="frame" class="frame ${card} ${theme}" role="group" .style=${ground ? `--n-ground:${ground.colour}` : ""}
      aria-label=${heading || this.defaultHeading || nothing} tabindex=${this.deferred ? 0 : -1} @transitionend=${this.#onChange}>
      <div class="head" ?hidden=${!heading && tools === nothing && !this.querySelector("[slot=tools]")}><span part="heading" class="heading">${heading}</span><slot name="tools" @slotchange=${() => this.requestUpdate()}></slot>${tools}</div>
      ${errorMessage(this.remarks)}${body}
      ${errorMessage(this.refusal)}
    </div>${onPage ? html`<i class="probe" @transitionend=${this.#lookAtPage}></i>` : nothing}${this.swallowed ? html`<slot></slot>` : nothing}`;
  }
}
