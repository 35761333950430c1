import { css } from "lit";
import { tokens, widgets } from "./theme.ts";

/**
 * The box around an element's content. A page's rules can reach the host, and its fonts and
 * colours would be inherited from there, so the frame inside it resets everything.
 */
export const frameStyles = [
  tokens,
  widgets,
  css`
    :host { display: flex; flex-direction: column; min-width: 0; }
    .frame {
      all: initial;
      display: flex;
      flex-direction: column;
      gap: 10px;
      position: relative;
      box-sizing: border-box;
      flex: 1 1 auto;
      min-height: 0;
      color: var(--n-text);
      color-scheme: inherit;
      direction: ltr;
      font: 14px / 1.45 var(--n-font);
      visibility: inherit;
      /* Its end tells the view that the theme has changed, so that it paints its canvases again. */
      transition: color 1ms !important;
      -webkit-text-size-adjust: 100%;
    }
    /* It inherits the page's text colour, and so tells a plain view when the page changes its theme. */
    .probe { position: absolute; transition: color 1ms !important; }
    .frame.light { color-scheme: light; }
    .frame.dark { color-scheme: dark; }
    .frame:focus-visible { outline: 2px solid var(--n-accent); outline-offset: 2px; }
    .card {
      padding: 16px;
      border: 1px solid var(--n-border);
      border-radius: calc(var(--n-radius) * 1.5);
      background: var(--n-background);
    }
    @media (max-width: 480px) {
      .card { padding: 12px; }
    }
    .head { display: flex; flex: none; flex-wrap: wrap; align-items: center; gap: 4px 10px; min-height: 30px; }
    .card > .head { margin-top: -5px; }
    .heading { margin-right: auto; font-weight: 600; }
    .frame > .empty { flex: 1; }
    .copies { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 230px), 1fr)); gap: 16px 24px; }
    .scale { width: 64px; height: 8px; border-radius: 4px; background: linear-gradient(90deg, var(--n-negative), var(--n-surface), var(--n-positive)); }
    .legend { display: flex; flex-wrap: wrap; align-items: center; gap: 2px 14px; color: var(--n-muted); font-size: 12.5px; }
  `,
];

/** The frame's class for a `theme` attribute. */
export function themeClass(theme?: string): string {
  return theme === "light" || theme === "dark" ? theme : "";
}
