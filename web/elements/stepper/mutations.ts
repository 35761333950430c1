import { html, nothing } from "lit";
import { formatCount } from "../../engine/display/format.ts";
import type { Mutation } from "../../engine/index.ts";
import { diagram } from "../network/diagram.ts";
import type { Graph } from "../network/graph.ts";
import { number, numbers } from "./working.ts";

/** A change that was tried, and the step that tried it. */
export type Attempt = Mutation & { step: number };

function place({ neuron, from }: Mutation, graph: Graph): string {
  if (!from) return `Bias of ${neuron}`;
  return `${graph[0]?.neurons.find(({ id }) => id === from)?.name ?? from} → ${neuron}`;
}

function verdict({ kept }: Mutation) {
  return html`<span class="badge ${kept ? "kept" : ""}">${kept ? "Kept" : "Undone"}</span>`;
}

export function mutationDiagram(graph: Graph, latest?: Attempt) {
  return diagram(graph, {
    size: 40,
    neuron: ({ id }) =>
      html`<span class="neuron ${id === latest?.neuron ? "current" : ""}">${id}</span>`,
    highlight: latest && (({ from, to }) => to === latest.neuron && from === latest.from),
  });
}

/** The latest of `attempts` in full, and a line for each of those before it. */
export function mutationWorking(graph: Graph, [latest, ...earlier]: Attempt[], announce: boolean) {
  if (!latest) {
    return html`<p class="title">Learning by trial and error</p>
      <p class="muted">Each step changes one weight or bias by a random amount. If the loss falls the change is kept, and if not it is undone.</p>`;
  }
  const history = html`<div class="scroll earlier" role="group" aria-label="Earlier changes" tabindex="0"><table>
    <thead><tr><th>Earlier</th><th>Weight</th><th class="number">Loss tried</th><th class="number">Result</th></tr></thead>
    <tbody>${earlier.map(
      (
        attempt,
      ) => html`<tr><th scope="row">${formatCount(attempt.step)}</th><td title=${place(attempt, graph)}>${place(attempt, graph)}</td>
        <td class="number">${number(attempt.triedLoss)}</td><td class="number">${verdict(attempt)}</td></tr>`,
    )}</tbody>
  </table></div>`;
  return html`<div aria-live=${announce ? "polite" : "off"}>
      <p class="title">Change ${formatCount(latest.step)} ${verdict(latest)}</p>
      <p class="muted">${latest.kept ? "The loss fell, so the change stays." : "The loss did not fall, so the old value is put back."}</p>
    </div>
    <div class="working">${numbers(
      ["Of", "Before", "Tried"],
      [
        [place(latest, graph), latest.before, latest.tried],
        ["Loss", latest.lossBefore, latest.triedLoss],
      ],
    )}</div>
    ${earlier.length > 0 ? history : nothing}`;
}
