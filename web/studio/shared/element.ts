import { type CSSResultGroup, LitElement } from "lit";
import type { Path } from "../state/recipe.ts";
import type { Studio } from "../state/studio.ts";
import type { Workbench } from "../state/workbench.ts";
import { pageStyles } from "./styles.ts";

/** A part of the page. It is drawn again whenever the studio changes. */
export class StudioElement extends LitElement {
  static override styles: CSSResultGroup = pageStyles;

  studio!: Studio;
  readonly #update = () => this.requestUpdate();

  override connectedCallback() {
    super.connectedCallback();
    this.studio.addEventListener("change", this.#update);
    this.requestUpdate();
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    this.studio.removeEventListener("change", this.#update);
  }

  /** Makes ready to draw the control of a setting that the user is looking for. */
  reveal(_path: Path) {}
}

/** A part that exists only while a project is open. */
export class BenchElement extends StudioElement {
  get bench(): Workbench {
    return this.studio.bench as Workbench;
  }
}
