import { css } from "lit";
import { widgets } from "../../elements/shared/theme.ts";

/** What every part of the page shares. The colours come down from `<netling-studio>`. */
export const pageStyles = [
  widgets,
  css`
    :host { display: block; min-width: 0; }
    h1, h2, h3, ul, ol, dl, dd { margin: 0; padding: 0; }
    h2 { font-size: 20px; font-weight: 650; letter-spacing: -0.015em; line-height: 1.25; }
    h3 { font-size: 14px; font-weight: 600; }
    [tabindex="-1"] { scroll-margin-top: 130px; }
    ul, ol { list-style: none; }
    a { color: var(--n-accent); }
    code, .code { font: 12.5px/1.55 var(--n-mono); }
    textarea { width: 100%; padding: 10px 12px; resize: vertical; }
    summary { width: fit-content; border-radius: 4px; color: var(--n-muted); font-weight: 500; cursor: pointer; }
    summary:hover { color: var(--n-text); }
    details[open] > summary { margin-bottom: 12px; }
    [aria-invalid="true"] { border-color: var(--n-danger) !important; }

    /* It only disables the controls within it, which show that themselves. */
    fieldset, fieldset:disabled { min-width: 0; margin: 0; padding: 0; border: 0; opacity: 1; }
    .stack { display: grid; grid-template-columns: minmax(0, 1fr); gap: 12px; align-content: start; }
    .pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 400px), 1fr)); gap: 12px; }
    .cards { display: flex; flex-wrap: wrap; gap: 12px; }
    .cards > * { flex: 1 1 420px; min-width: 0; }
    .fields { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 135px), 1fr)); gap: 12px; }
    .spread { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 8px 16px; }
    .card {
      min-width: 0;
      padding: 16px;
      border: 1px solid var(--n-border);
      border-radius: 12px;
      background: var(--n-background);
    }
    .switches { gap: 4px; }
    .switches .note { margin-right: 4px; }
    .fill { height: 100%; }
    .empty.stack { align-content: center; }
    .heading { margin: 6px 0 4px; }
    .heading .segmented { background: color-mix(in srgb, var(--n-border) 55%, transparent); }
    .heading .segmented button { min-height: 30px; color: var(--n-text); }
    .heading p { margin-top: 2px; color: var(--n-muted); }
    .error.spread { align-items: baseline; white-space: normal; }
    .error span { flex: 1 1 240px; }
    .notes { display: grid; gap: 4px; padding-left: 18px; list-style: disc; overflow-wrap: anywhere; }
    .fault { color: var(--n-danger); font-size: 12.5px; overflow-wrap: anywhere; }
    .check { display: flex; align-items: center; gap: 8px; min-height: 24px; cursor: pointer; }
    .check input { width: 16px; height: 16px; margin: 0; flex: none; }
    .visually-hidden { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); white-space: nowrap; }
    .clip { min-width: 0; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
    button.small { min-height: 28px; padding: 0 10px; font-size: 13px; }
    button.square { width: 28px; min-height: 28px; padding: 0; flex: none; }
    button.chip { min-height: 28px; padding: 0 10px; border-radius: 99px; font-size: 13px; }
    button.chip[aria-pressed="true"] { border-color: var(--n-accent); background: var(--tint); color: var(--n-accent); }

    .blank { display: grid; justify-items: center; gap: 10px; padding: 56px 20px; text-align: center; }
    .blank p { max-width: 52ch; color: var(--n-muted); overflow-wrap: anywhere; }
    .blank > .icon { width: 44px; height: 44px; padding: 11px; border-radius: 50%; background: var(--tint); color: var(--n-accent); stroke-width: 1.2; }
    .blank .row { justify-content: center; margin-top: 6px; }

    .bars { grid-template-columns: fit-content(40%) minmax(40px, 1fr) auto; gap: 6px 12px; }
    .bars .meter { height: 8px; }

    dialog {
      width: min(560px, 100vw - 24px);
      padding: 20px;
      border: 1px solid var(--n-border);
      border-radius: 14px;
      background: var(--n-background);
      color: inherit;
      box-shadow: var(--shadow);
    }
    dialog::backdrop { background: rgb(10 14 22 / 0.5); }
    dialog h3 { font-size: 17px; }
    dialog .row { justify-content: end; }
    button.danger { border-color: transparent; background: var(--n-danger); color: var(--n-background); }

    @media (max-width: 480px) {
      .card { padding: 12px; }
    }
  `,
];
