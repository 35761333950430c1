import { html, type ReactiveController, type ReactiveControllerHost } from "lit";
import type { ExplainOptions, Explanation, InputColumn, RowObject } from "../../engine/index.ts";
import { explanationChart } from "./explanation.ts";
import { isCancellation, messageOf } from "./mistakes.ts";
import { isRun, isRunning, type Source } from "./source.ts";
import { errorMessage } from "./widgets.ts";

/** Whether it reads columns, and not one sequence or a picture. */
export function canExplain({ signature }: Source): boolean {
  return signature.columns.length > 0 && signature.inputShape.length === 1 && !signature.code;
}

/** Those that an answer can be followed along. A text has no values to go along. */
export function followedColumns(source: Source): InputColumn[] {
  return canExplain(source) ? source.signature.columns.filter(({ type }) => type !== "text") : [];
}

/** Explains one row at a time for a view, which does not wait for it. A new row cancels the last. */
export class Explainer implements ReactiveController {
  readonly #host: ReactiveControllerHost;
  #asking?: AbortController;
  #content: unknown;

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
    host.addController(this);
  }

  hostDisconnected(): void {
    this.#asking?.abort();
  }

  /** Forgets the chart, which belongs to an answer that is no longer shown. */
  clear(): void {
    this.#asking?.abort();
    this.#content = undefined;
  }

  ask(source: Source, row: RowObject, options: ExplainOptions = {}): void {
    this.#asking?.abort();
    const say = (text: string) => html`<p class="note">${text}</p>`;
    if (isRunning(source)) {
      this.#show(say("It is explained when training stops."));
      return;
    }
    if (isRun(source) && source.progress.step === 0) {
      this.#show(say("Train the network to see this."));
      return;
    }
    this.#asking = new AbortController();
    source.explain([row], { ...options, signal: this.#asking.signal }).then(
      ([explanation]) => this.#show(explanationChart(explanation as Explanation, row, source)),
      (error) => isCancellation(error) || this.#show(errorMessage(messageOf(error))),
    );
  }

  /** The last chart, which stays until the next one arrives. */
  get content(): unknown {
    return this.#content ?? html`<p class="note">Working it out…</p>`;
  }

  #show(content: unknown): void {
    this.#content = content;
    this.#host.requestUpdate();
  }
}
