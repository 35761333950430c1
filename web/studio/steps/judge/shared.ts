import { css, html } from "lit";
import type { Workbench } from "../../state/workbench.ts";

/** Choosing by the test rows would spoil them as a test, so every choice needs validation rows. */
export function needsValidation(bench: Workbench) {
  const holdOut = () => {
    bench.runner.autoplay = true;
    void bench.edit([["split", "validation"], 0.15]);
  };
  return html`<div class="empty stack">
    <p>This needs validation rows, and this recipe sets none aside.</p>
    <p><button @click=${holdOut}>Set 15% aside and train again</button></p>
  </div>`;
}

/** A cell that names its column, for where the table has no heading. */
export function cell(label: string, content: unknown, style = "number") {
  return html`<td class=${style} data-label=${label}>${content}</td>`;
}

/** Where a table has little room, each row becomes a block of labelled values. */
export const tableStyles = css`
  :host { container-type: inline-size; }
  tbody tr > * { height: 37px; padding-block: 4px; }
  .actions { width: 1%; }
  .actions div { display: flex; align-items: center; justify-content: end; gap: 4px; }
  .badge.current { background: var(--tint); color: var(--n-accent); }
  @container (max-width: 620px) {
    thead { display: none; }
    table, tbody { display: block; }
    tr { display: grid; grid-template-columns: minmax(0, 1fr) auto; align-items: center; gap: 0 8px; padding: 8px 0; }
    tr + tr { border-top: 1px solid var(--n-border); }
    tbody tr > * { height: auto; padding: 1px 0; border: 0; white-space: normal; }
    .actions { grid-area: 1 / 2; width: auto; }
    [data-label] { display: flex; grid-column: 1 / -1; justify-content: space-between; gap: 12px; text-align: right; overflow-wrap: anywhere; }
    [data-label]::before { content: attr(data-label); flex: none; max-width: 60%; color: var(--n-muted); text-align: left; }
  }
`;
