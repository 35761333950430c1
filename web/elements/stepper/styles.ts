import { css } from "lit";

export const stepperStyles = css`
  .sides { display: flex; flex-wrap: wrap; gap: 12px 28px; }
  .left { display: flex; flex: 1 1 300px; flex-direction: column; gap: 8px; min-width: 0; }
  .right { display: flex; flex: 1 1 300px; flex-direction: column; gap: 8px; min-width: 0; min-height: 330px; }
  .node .neuron { font-size: min(11.5px, var(--pitch) * 0.29); font-variant-numeric: tabular-nums; font-weight: 500; }
  .node .waiting { border-color: var(--n-border); color: var(--n-muted); font-weight: 400; }
  .node .gradient { border-style: dashed; border-color: var(--n-validation); background: color-mix(in srgb, var(--n-validation) 12%, var(--n-background)); }
  .node .current { border: 2px solid var(--n-accent); box-shadow: 0 0 0 4px color-mix(in srgb, var(--n-accent) 22%, transparent); }
  .legend { justify-content: center; }
  .legend i { width: 11px; height: 11px; border: 1.5px solid var(--n-muted); border-radius: 50%; }
  .legend i.gradient { border: 1.5px dashed var(--n-validation); }
  .moves { gap: 6px; }
  .moves .primary { min-width: 88px; }
  .moves button:not(.primary) { padding: 0 8px; }
  .moves .note { margin-left: auto; font-variant-numeric: tabular-nums; }
  .head .segmented button { padding: 0 6px; }
  .outcome { padding: 6px 12px; border-radius: var(--n-radius); background: color-mix(in srgb, var(--n-validation) 14%, transparent); }
  .title { font-size: 16px; font-weight: 600; }
  .title + .muted { font-size: 13px; }
  .working { --n-ground: var(--n-surface); display: grid; grid-template-columns: minmax(0, 1fr); gap: 4px; padding: 6px 12px 8px; border-radius: var(--n-radius); background: var(--n-surface); font-size: 13px; }
  /* A scroll bar goes in the padding, clear of the numbers. */
  .working .scroll { max-height: 232px; margin-right: -12px; padding-right: 12px; scrollbar-width: thin; }
  .line + .scroll { margin-top: 8px; }
  .scroll + .line { margin-top: -4px; padding-top: 5px; border-top: 1px solid var(--n-muted); }
  .working thead th { position: sticky; top: 0; background: var(--n-surface); }
  .working td:last-child { font-weight: 600; }
  th, td { padding: 3px 0 3px 8px; }
  @media (min-width: 421px) {
    .number { min-width: 5.5em; }
  }
  tr > :first-child { padding-left: 0; font-weight: 400; }
  .earlier { padding: 0 12px; font-size: 13px; }
  /* The name gets what the numbers leave, so that the result stays in sight on a phone. */
  .working tr > :first-child, .earlier tr > :nth-child(2) { width: 100%; min-width: 3.5em; max-width: 0; overflow: hidden; text-overflow: ellipsis; white-space: normal; }
  @media (max-width: 420px) {
    .working, .earlier { font-size: 12px; }
    .working { margin: 0 -6px; padding-left: 8px; }
    .earlier { padding: 0; }
    th, td { padding-left: 6px; }
  }
  .line { display: flex; align-items: baseline; gap: 10px; font-variant-numeric: tabular-nums; white-space: nowrap; }
  .line .how { flex: 1; color: var(--n-muted); text-align: right; white-space: normal; }
  .line b { min-width: 5.6em; color: var(--n-accent); font-weight: 600; text-align: right; }
  .title .badge { margin-left: 6px; vertical-align: 2px; }
  .badge.kept { background: color-mix(in srgb, var(--n-validation) 20%, var(--n-background)); color: var(--n-text); }
`;
