import { css, unsafeCSS } from "lit";

/**
 * Each colour in light and in dark. A page sets `--netling-NAME`; styles here read `--n-NAME`.
 * The class colours start from Okabe and Ito's palette, which colour-blind readers can tell apart.
 * The first two are also the colours of low and high, so a heat map agrees with its points.
 */
export const colours = {
  background: ["#ffffff", "#16191f"],
  surface: ["#f4f5f8", "#20242c"],
  border: ["#dde1e8", "#343a46"],
  text: ["#1b2230", "#e8ebf0"],
  muted: ["#596377", "#a0a9b9"],
  accent: ["#2456c4", "#8ab0ff"],
  danger: ["#b3261e", "#ff9d94"],
  negative: ["#e07f10", "#f0a040"],
  positive: ["#1b74c5", "#5aa9f0"],
  validation: ["#008a68", "#3fcfa5"],
  "class-1": ["#e07f10", "#f0a040"],
  "class-2": ["#1b74c5", "#5aa9f0"],
  "class-3": ["#009e73", "#3fcfa5"],
  "class-4": ["#c4609d", "#e592c3"],
  "class-5": ["#b39b00", "#e8dc55"],
  "class-6": ["#5b43a8", "#a893f0"],
  "class-7": ["#3fb0d0", "#9be0f2"],
  "class-8": ["#b5401c", "#ee7550"],
  "class-9": ["#6b7280", "#b4bac6"],
  "class-10": ["#7a5230", "#c49a74"],
} as const;

export type ColourName = keyof typeof colours;

function scheme(name: "light" | "dark") {
  const variables = Object.entries(colours).map(
    ([key, pair]) => `--n-${key}:var(--netling-${key},${pair[name === "light" ? 0 : 1]});`,
  );
  return unsafeCSS(`color-scheme:${name};${variables.join("")}`);
}

/** The variables alone. They follow the system's scheme unless the host has a `theme` attribute. */
export const tokens = css`
  :host {
    ${scheme("light")}
    --n-font: var(--netling-font, system-ui, -apple-system, "Segoe UI", Roboto, sans-serif);
    --n-mono: ui-monospace, "SF Mono", Menlo, Consolas, monospace;
    --n-radius: var(--netling-radius, 8px);
  }
  @media (prefers-color-scheme: dark) {
    :host { ${scheme("dark")} }
  }
  :host([theme="light"]), .light { ${scheme("light")} }
  :host([theme="dark"]), .dark { ${scheme("dark")} }
`;

/** Buttons, fields, tables and messages. */
export const widgets = css`
  *, *::before, *::after { box-sizing: border-box; }
  [hidden], :host([hidden]) { display: none !important; }
  :focus-visible { outline: 2px solid var(--n-accent); outline-offset: 2px; }
  p { margin: 0; }

  button, .button, select, input, textarea { font: inherit; color: var(--n-text); }
  button, .button, select, textarea, input:where(:not([type="range"], [type="checkbox"], [type="radio"])) {
    min-height: 34px;
    max-width: 100%;
    padding: 0 10px;
    border: 1px solid var(--n-border);
    border-radius: var(--n-radius);
    background: var(--n-background);
  }
  select {
    --stroke: transparent 42%, var(--n-muted) 0 58%, transparent 0;
    padding-right: 26px;
    background: linear-gradient(45deg, var(--stroke)) right 15px center / 5px 5px no-repeat,
      linear-gradient(-45deg, var(--stroke)) right 10px center / 5px 5px no-repeat, var(--n-background);
    text-overflow: ellipsis;
    appearance: none;
  }
  @media (forced-colors: active) {
    select { appearance: auto; }
    [aria-pressed="true"] { outline: 2px solid; }
    .meter, .key > * { forced-color-adjust: none; }
  }
  input { accent-color: var(--n-accent); }
  button, .button {
    display: inline-flex;
    align-items: center;
    justify-content: center;
    gap: 6px;
    padding: 0 12px;
    font-weight: 500;
    text-decoration: none;
    cursor: pointer;
    touch-action: manipulation;
  }
  button:hover, .button:hover { background: var(--n-surface); }
  :disabled, [aria-disabled="true"] { opacity: 0.45; cursor: default; }
  button.primary, .button.primary {
    border-color: transparent;
    background: var(--n-accent);
    color: var(--n-background);
    font-weight: 600;
  }
  .primary:hover { filter: brightness(1.1); }
  button.quiet { border-color: transparent; background: none; color: var(--n-muted); }
  button.quiet:hover { background: var(--n-surface); color: var(--n-text); }
  .icon {
    width: 16px;
    height: 16px;
    flex: none;
    fill: none;
    stroke: currentColor;
    stroke-width: 1.6;
    stroke-linecap: round;
    stroke-linejoin: round;
  }

  .segmented { display: inline-flex; flex-wrap: wrap; padding: 2px; border-radius: var(--n-radius); background: var(--n-surface); }
  .segmented button {
    min-height: 26px;
    padding: 0 10px;
    border-color: transparent;
    border-radius: calc(var(--n-radius) - 2px);
    background: none;
    color: var(--n-muted);
    font-size: 12.5px;
  }
  .segmented [aria-pressed="true"] { border-color: var(--n-border); background: var(--n-background); color: var(--n-text); }

  .field { display: grid; gap: 3px; min-width: 0; align-content: end; }
  .field > span { color: var(--n-muted); font-size: 12.5px; overflow-wrap: anywhere; }
  .field > input, .field > select { width: 100%; }
  .row { display: flex; flex-wrap: wrap; align-items: center; gap: 8px; }
  .muted { color: var(--n-muted); }
  .note { color: var(--n-muted); font-size: 12.5px; overflow-wrap: anywhere; }
  .badge { padding: 1px 8px; border-radius: 99px; background: var(--n-surface); color: var(--n-muted); font-size: 12px; white-space: nowrap; }
  .error {
    padding: 10px 12px;
    border-left: 3px solid var(--n-danger);
    border-radius: 4px;
    background: color-mix(in srgb, var(--n-danger) 9%, var(--n-background));
    overflow-wrap: anywhere;
    white-space: pre-line;
  }
  .empty {
    display: grid;
    place-content: center;
    min-height: 120px;
    padding: 16px;
    border-radius: var(--n-radius);
    background: var(--n-surface);
    color: var(--n-muted);
    text-align: center;
  }

  .icon.play, .icon.pause { fill: currentColor; }
  .key { display: inline-flex; align-items: center; gap: 5px; }
  .key svg { width: 11px; height: 11px; flex: none; }
  .meter { display: block; height: 6px; overflow: hidden; border-radius: 3px; background: color-mix(in srgb, var(--n-border) 60%, transparent); }
  .meter > span { display: block; height: 100%; border-radius: inherit; }
  .bars { display: grid; grid-template-columns: fit-content(45%) 1fr 4em; align-items: center; gap: 2px 10px; font-size: 13px; overflow-wrap: anywhere; }
  .figure { display: grid; align-content: start; }
  .figure strong { font-size: 26px; font-weight: 600; line-height: 1.2; letter-spacing: -0.01em; font-variant-numeric: tabular-nums; overflow-wrap: anywhere; }
  .histogram { display: block; width: 100%; height: 22px; fill: var(--n-accent); opacity: 0.6; }
  .picture { display: block; width: 100%; border-radius: 4px; image-rendering: pixelated; }

  /* A shadow marks each side that has more behind it. Covers scroll with the content, and hide it at
     the ends. It is a little smaller than they are, because their edges are rounded to whole pixels. */
  .scroll {
    --cover: var(--n-ground, var(--n-background)) 50%, transparent;
    --shadow: color-mix(in srgb, var(--n-text) 30%, transparent), transparent;
    position: relative;
    max-width: 100%;
    overflow: auto;
    background: linear-gradient(90deg, var(--cover)) left / 32px 100% no-repeat local,
      linear-gradient(270deg, var(--cover)) right / 32px 100% no-repeat local,
      linear-gradient(90deg, var(--shadow)) left 1px center / 14px calc(100% - 4px) no-repeat,
      linear-gradient(270deg, var(--shadow)) right 1px center / 14px calc(100% - 4px) no-repeat;
  }
  table { width: 100%; border-collapse: collapse; font: inherit; color: inherit; }
  th, td { padding: 6px 8px; border-bottom: 1px solid var(--n-border); text-align: left; white-space: nowrap; }
  th { font-weight: 500; }
  thead th { color: var(--n-muted); font-size: 12.5px; }
  tbody tr:last-child > * { border-bottom: 0; }
  .number { white-space: nowrap; text-align: right; font-variant-numeric: tabular-nums; }

  @media (pointer: coarse) {
    button, .button, select, input:where(:not([type="range"], [type="checkbox"], [type="radio"])) { min-height: 40px; }
    .segmented button { min-height: 34px; }
    /* iOS zooms the page when a smaller field takes the focus. */
    input, select, textarea { font-size: 16px; }
  }
  @media (prefers-reduced-motion: reduce) {
    * { transition: none !important; animation: none !important; }
  }
`;
