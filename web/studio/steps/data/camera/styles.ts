import { css } from "lit";

export const collectorStyles = css`
  .sides { display: grid; grid-template-columns: minmax(0, 340px) minmax(0, 1fr); align-items: start; gap: 12px; }
  .camera { position: sticky; z-index: 1; top: calc(var(--header) + 12px); }
  .recording { border-color: var(--n-danger); }
  .name { flex: 1 1 120px; min-width: 0; font-weight: 600; }
  .record { touch-action: none; user-select: none; -webkit-user-select: none; -webkit-touch-callout: none; }
  .recording .record { background: var(--n-danger); }
  .pictures { display: grid; grid-template-columns: repeat(auto-fill, minmax(56px, 1fr)); gap: 4px; min-height: 56px; }
  .pictures button { position: relative; width: 100%; aspect-ratio: 1; padding: 0; overflow: hidden; border: 0; border-radius: 6px; background: var(--n-surface); vertical-align: top; }
  .pictures canvas { position: absolute; inset: 0; width: 100%; height: 100%; object-fit: cover; }
  .pictures .icon { position: absolute; top: 2px; right: 2px; border-radius: 50%; background: var(--n-background); }
  @media (hover: hover) { .pictures button:not(:hover, :focus-visible) .icon { display: none; } }
  .none { display: grid; place-content: center; min-height: 56px; border-radius: 6px; background: var(--n-surface); }
  @media (max-width: 1100px) { .camera { top: 4px; } }
  @media (max-width: 760px) {
    .sides { display: flex; flex-direction: column; align-items: stretch; }
    .camera { grid-template-columns: 124px minmax(0, 1fr); align-items: center; }
    .viewfinder > div { padding: 4px; font-size: 12.5px; }
  }
`;
