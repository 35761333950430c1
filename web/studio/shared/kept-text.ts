import { html } from "lit";
import type { Source } from "../../elements/shared/source.ts";
import type { BenchElement } from "./element.ts";

/** A view of a text that the user types. The views share that text, and the project keeps it. */
export function keptText(
  step: BenchElement,
  view: "prompt" | "attention",
  source: Source | undefined,
  { plain = false } = {},
) {
  const { project, keeper } = step.bench;
  const keep = ({ detail }: CustomEvent<string>) => {
    project.prompt = detail;
    step.requestUpdate();
    void keeper.save();
  };
  const heading = plain ? "" : undefined;
  return view === "prompt"
    ? html`<netling-prompt ?plain=${plain} .heading=${heading} .source=${source} .typed=${project.prompt} @netling-text=${keep}></netling-prompt>`
    : html`<netling-attention ?plain=${plain} .heading=${heading} .source=${source} .typed=${project.prompt} @netling-text=${keep}></netling-attention>`;
}
