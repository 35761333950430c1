import { html } from "lit";
import type { Form } from "../../../elements/form/form.ts";
import type { Source } from "../../../elements/shared/source.ts";
import type { BenchElement } from "../../shared/element.ts";

const untouched = {};

/** The prediction form, whose values are kept with the project. */
export function keptForm(step: BenchElement, source: Source) {
  const { project, keeper } = step.bench;
  const keep = (typed?: Form["typed"]) => {
    project.form = typed;
    step.requestUpdate();
    void keeper.save();
  };
  const typed = ({ currentTarget }: Event) => keep((currentTarget as Form).typed);
  return html`<netling-form .source=${source} .typed=${project.form ?? untouched} @input=${typed}>
    <button slot="tools" class="small" aria-disabled=${!project.form} @click=${() => keep()}>Typical values</button>
  </netling-form>`;
}
