import { css } from "lit";

export const photoStyles = css`
  .whole, .right { display: grid; grid-template-columns: minmax(0, 1fr); align-content: start; gap: 14px; }
  .sides { display: flex; flex-wrap: wrap; align-items: start; justify-content: center; gap: 14px 28px; }
  .viewfinder { flex: 0 1 260px; }
  .over { border-color: var(--n-accent); }
  .right { flex: 1 1 220px; }
  .answer { display: grid; gap: 6px; }
  .unknown { color: var(--n-muted); font-weight: 300; }
  .tried { display: grid; grid-template-columns: repeat(auto-fill, minmax(92px, 1fr)); gap: 6px; margin: 0; padding: 0; list-style: none; }
  .tried button { display: grid; grid-template-columns: minmax(0, 1fr); align-content: start; gap: 1px; width: 100%; height: 100%; padding: 4px; border-color: transparent; font-size: 12.5px; text-align: left; overflow-wrap: anywhere; }
  .tried [aria-pressed="true"] { border-color: var(--n-accent); }
  .tried canvas { width: 100%; aspect-ratio: 1; margin-bottom: 3px; border-radius: 4px; background: var(--n-surface); object-fit: var(--fit); contain: size; }
  .tried .note { overflow: hidden; font-weight: 400; text-overflow: ellipsis; white-space: nowrap; }
  .doubt { color: var(--n-danger); }
`;
