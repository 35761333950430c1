import { type CSSResultGroup, html, LitElement, nothing, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";
import { type Ground, groundOf, Palette } from "./colours.ts";
import { tagIn } from "./define.ts";
import { frameStyles, themeClass } from "./frame.ts";
import { codeOf, isCancellation, messageOf, mistake, NothingToShow } from "./mistakes.ts";
import { onElement } from "./on-element.ts";
import { isRun, type Source } from "./source.ts";
import type { TrainerLink } from "./trainer-link.ts";
import { Visibility } from "./visibility.ts";
import { errorMessage } from "./widgets.ts";

/** Every panel that is in a page. */
export const panels = new Set<Panel>();

/** Tells the panels of `source` about a change that fires no `progress` event. */
export function sourceChanged(source: Source): void {
  for (const panel of panels) if (panel.sources.includes(source)) panel.outdate();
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
 * @attr for - The id of the trainer to show, for a view that is not inside one. Several ids compare those trainers.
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
   * The trainers whose runs this shows, unless a script has set `source`.
   * @internal
   */
  trainers: TrainerLink[] = [];
  /**
   * Their runs or models, once each has one.
   * @internal
   */
  sources: Source[] = [];
  /**
   * The mistakes in its markup that it can run with.
   * @internal
   */
  @state() remarks = "";
  /** Why the reader's last action failed. */
  @state() protected refusal?: string;

  protected abstract readonly defaultHeading: string;
  /** Whether it shows several trainers in one. Otherwise each gets a copy of it. */
  protected readonly compares: boolean = false;
  readonly #visibility = new Visibility(this, () => {
    for (const trainer of this.trainers) trainer.visibilityChanged();
    // A view that was hidden has missed any change of the page's colours.
    if (this.plain && this.onScreen) this.#lookAtPage();
    this.wake();
  });
  #scripted?: { source?: Source };
  /** The trainer of one such copy. */
  #assigned?: TrainerLink;
  /** What should be its trainers, by their ids. They may not be defined yet. */
  #named: [id: string | undefined, element?: Element | null][] = [];

  /** What a plain view stands on. Finding out makes the browser work out styles, so it is kept. */
  #ground?: Ground;

  /** The run or model shown. A script that sets one still owns it, and disposes of it. */
  @property({ attribute: false })
  set source(source: Source | undefined) {
    this.#scripted = { source };
    this.connect();
  }
  get source(): Source | undefined {
    return this.#scripted ? this.#scripted.source : this.sources[0];
  }

  /** @internal */
  get trainer(): TrainerLink | undefined {
    return this.trainers[0];
  }

  /** What each of several trainers is called. With one there is no need. */
  protected get labels(): string[] {
    return this.trainers.length > 1 ? this.trainers.map(({ label, id }) => label ?? id) : [];
  }

  get #isCopied(): boolean {
    return this.trainers.length > 1 && !this.compares;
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
    const { trainers } = this;
    this.connect();
    for (const trainer of trainers) trainer.visibilityChanged();
  }

  /**
   * Looks for its trainer and source again.
   * @internal
   */
  connect(): void {
    const root = this.getRootNode() as Partial<Document>;
    const find = (id: string) => root.getElementById?.(id);
    const ids = this.for && (find(this.for) ? [this.for] : this.for.match(/\S+/g));
    this.#named = ids
      ? ids.map((id) => [id, find(id)])
      : [[undefined, this.#assigned ?? enclosingTrainer(this)]];
    const found = this.#scripted || !this.isConnected ? [] : this.#named.map(([, one]) => one);
    this.trainers = found.every((one) => one && "session" in one) ? (found as TrainerLink[]) : [];

    const owners = this.#scripted && this.isConnected ? [this.#scripted] : this.trainers;
    const all = owners.map(({ source }) => source);
    const sources = all.every((source) => !!source) && !this.#isCopied ? all : [];
    const previous = this.sources;
    const replaced =
      sources.length !== previous.length || sources.some((one, at) => one !== previous[at]);
    if (replaced) {
      for (const run of previous.filter(isRun)) run.removeEventListener("progress", this.#onChange);
      for (const run of sources.filter(isRun)) run.addEventListener("progress", this.#onChange);
      this.sources = sources;
      this.refusal = undefined;
      this.sourceReplaced();
      this.outdate();
    }
    if (replaced || sources.length !== 1) this.requestUpdate();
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
    const wrong = this.#named.find(([, element]) => element?.localName !== "netling-trainer");
    if (!this.#scripted && wrong) {
      throw mistake(
        wrong[0]
          ? `<${this.localName}> is for "${wrong[0]}", but no <netling-trainer> has that id.`
          : `Put <${this.localName}> inside a <netling-trainer>, or give that trainer's id in its "for" attribute.`,
      );
    }
  }

  /** Throws the reason why there is nothing to show yet. */
  protected absent(): never {
    this.checkTrainer();
    const states = this.trainers.map(({ session }) => session.loading.state);
    if (states.includes("failed")) throw new NothingToShow("The trainer could not start.");
    const waits = states.includes("offered") || (this.#scripted && !this.source);
    throw new NothingToShow(waits ? "Train the network to see this." : "Loading…");
  }

  #explain(error: unknown) {
    if (error instanceof NothingToShow) return html`<p class="empty">${error.message}</p>`;
    // A reader cannot mend an attribute that names a column which their file lacks.
    return this.trainer?.session.usesReadersFile && codeOf(error) === "bad-argument"
      ? html`<p class="empty">This view needs a column of the page's own data, which your file does not have.</p>`
      : errorMessage(messageOf(error));
  }

  /** A copy of this view for each trainer, side by side. */
  #copies() {
    const { trainers, labels } = this;
    const own = [...this.attributes].filter(
      ({ name }) => !/^(id|for|class|style|slot)$/.test(name),
    );
    const copy = (trainer: TrainerLink, at: number) => {
      const view = document.createElement(this.localName) as Panel;
      for (const attribute of own) view.setAttributeNode(attribute.cloneNode() as Attr);
      view.#assigned = trainer;
      return Object.assign(view, { heading: labels[at], plain: true });
    };
    const inputs = [[...labels, ...own.map(({ name, value }) => name + value)].join(), ...trainers];
    return html`<div class="copies" ${onElement<Element>((box) => box.replaceChildren(...trainers.map(copy)), inputs)}></div>`;
  }

  protected override render() {
    let body: unknown;
    let tools: unknown = nothing;
    try {
      body = this.#isCopied ? this.#copies() : this.body();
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
      aria-label=${heading || this.defaultHeading || nothing} tabindex=${this.deferred && !this.#isCopied ? 0 : -1} @transitionend=${this.#onChange}>
      <div class="head" ?hidden=${!heading && tools === nothing && !this.querySelector("[slot=tools]")}><span part="heading" class="heading">${heading}</span><slot name="tools" @slotchange=${() => this.requestUpdate()}></slot>${tools}</div>
      ${errorMessage(this.remarks)}${body}
      ${errorMessage(this.refusal)}
    </div>${onPage ? html`<i class="probe" @transitionend=${this.#lookAtPage}></i>` : nothing}${this.swallowed ? html`<slot></slot>` : nothing}`;
  }
}
