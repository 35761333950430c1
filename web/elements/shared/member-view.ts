import { html, nothing } from "lit";
import type { Source } from "./source.ts";
import { View } from "./view.ts";

/** A view of one network. Of an ensemble, the reader picks the member. */
export abstract class MemberView<Shown> extends View<Shown> {
  #picked = 0;

  /** The member to ask about. A choice outlasts its run, if the next has as many. */
  protected memberOf({ recipe }: Source): number {
    return this.#picked < (recipe.members ?? 1) ? this.#picked : 0;
  }

  protected override tools(): unknown {
    const { source } = this;
    const count = source?.recipe.members ?? 1;
    if (!source || count === 1) return nothing;
    const pick = ({ target }: { target: HTMLSelectElement }) => {
      this.#picked = target.selectedIndex;
      this.refresh();
    };
    const option = (_: unknown, member: number) =>
      html`<option .selected=${member === this.memberOf(source)}>Member ${member + 1} of ${count}</option>`;
    return html`<select aria-label="Member of the ensemble" @change=${pick}>${Array.from({ length: count }, option)}</select>`;
  }
}
