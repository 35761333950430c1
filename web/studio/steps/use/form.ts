import { html } from "lit";
import type { Form } from "../../../elements/form/form.ts";
import type { Source } from "../../../elements/shared/source.ts";
import type { Workbench } from "../../state/workbench.ts";

const untouched = {};

/** The prediction form, whose values are kept with the project. */
export function keptForm({ project, keeper }: Workbench, source: Source) {
  const keep = ({ currentTarget }: Event) => {
    project.form = (currentTarget as Form).typed;
    void keeper.save();
  };
  return html`<netling-form .source=${source} .typed=${project.form ?? untouched} @input=${keep}></netling-form>`;
}
