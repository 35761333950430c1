import { html, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";
import { emit } from "./define.ts";
import { openingOf, textField } from "./language.ts";
import { messageOf } from "./mistakes.ts";
import type { Source } from "./source.ts";
import { View } from "./view.ts";

/**
 * A view of what a language model makes of a text that the reader can change.
 *
 * @fires netling-text - The reader has changed the text, which is in `detail`.
 */
export abstract class TextView<Shown> extends View<Shown> {
  /** The text to start with. By default a line of the text that the network learns. */
  @property() text?: string;

  /**
   * What the reader has made of it.
   * @internal
   */
  @state() typed?: string;

  protected override readonly rest = { fullSpeed: 500, paced: 250 };
  protected override readonly longestRest = 2000;
  protected override readonly requestInputs: readonly string[] = ["text", "typed"];

  /** The label of the reader's field. Throws if this view does not suit the source. */
  protected abstract labelFor(source: Source): string;

  protected textFor(source: Source): string {
    // The author's text goes with the author's data.
    const authors = this.trainer?.session.usesReadersFile ? undefined : this.text;
    return this.typed ?? authors ?? openingOf(source);
  }

  protected type(text: string): void {
    this.typed = text;
    emit(this, "netling-text", text);
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (this.hasUpdated && changed.has("text")) this.typed = undefined;
    super.willUpdate(changed);
  }

  protected override get deferred(): boolean {
    return false;
  }

  /** The field needs nothing from the engine, so it stays while an answer is awaited or refused. */
  protected override body() {
    const source = this.source ?? this.absent();
    const label = this.labelFor(source);
    const field = textField(label, this.textFor(source), source, (text) => this.type(text));
    let answer: unknown;
    try {
      answer = super.body();
    } catch (error) {
      answer = html`<p class="empty">${messageOf(error)}</p>`;
    }
    return html`${field}${answer}`;
  }
}
