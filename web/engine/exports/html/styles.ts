import { markup } from "./markup.ts";

/** Dark on white everywhere, as a page that is printed. Only SVG has colour, which printers keep. */
export const styles = markup`
:root { --muted: #545e70; --border: #d5dae2; --accent: #2456c4; --second: #c26a00; color-scheme: light; }
body { max-width: 52rem; margin: 0 auto; padding: 2rem 1rem; background: #fff; color: #1b2230; font: 15px / 1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 1.8em; line-height: 1.2; }
h2 { margin: 1.8em 0 0.6em; padding-bottom: 0.2em; border-bottom: 1px solid var(--border); font-size: 1.2em; break-after: avoid; }
p, ul { margin: 0.6em 0; }
ul { padding-left: 1.2em; }
li { margin: 0.3em 0; }
.remark, figcaption span, dt, thead th { color: var(--muted); font-size: 0.87em; font-weight: 400; }
.warning { padding-left: 0.8em; border-left: 3px solid #b3261e; }
.headline { display: flex; flex-wrap: wrap; gap: 0 2.5em; margin-top: 0.8em; }
.headline p { display: grid; }
.headline strong { font-size: 1.9em; line-height: 1.2; }
.headline .remark { margin: 0; }
dl { display: grid; grid-template-columns: 8.5em 1fr; align-items: baseline; gap: 0.25em 1em; margin: 0.6em 0; }
dd { margin: 0; }
.scroll { margin: 0.8em 0; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 0.92em; }
th, td { padding: 0.25em 0.5em; border-bottom: 1px solid var(--border); text-align: left; overflow-wrap: break-word; }
tbody th { font-weight: 500; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
td.number { white-space: nowrap; }
td svg, img { vertical-align: middle; }
td:has(svg) { width: 45%; }
pre { padding: 0.8em; border: 1px solid var(--border); font-size: 0.87em; white-space: pre-wrap; }
.figures { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(19em, 100%), 1fr)); gap: 1.2em 2em; }
figure { margin: 0; }
figcaption { display: grid; font-weight: 600; }
figure svg { display: block; width: 100%; max-width: 26em; margin-top: 0.4em; }
svg text { fill: var(--muted); font-size: 11px; }
.grid { stroke: var(--border); stroke-width: 0.6; }
.line, .guide, .range { fill: none; stroke: var(--accent); stroke-width: 1.8; stroke-linejoin: round; }
.line.second { stroke: var(--second); stroke-dasharray: 5 2; }
.guide { stroke: var(--muted); stroke-width: 1; stroke-dasharray: 4 4; }
.range { stroke-width: 1; }
.fill, .band { fill: var(--accent); }
.band { opacity: 0.15; }
@media (max-width: 30em) {
  table { font-size: 0.8em; }
  th, td { padding-inline: 0.25em; }
}
@page { margin: 16mm; }
@media print {
  body { max-width: none; padding: 0; font-size: 10pt; }
  figure, tr, li, dl, .together { break-inside: avoid; }
  h2 + .remark { break-after: avoid; }
  .scroll { overflow: visible; }
  .wide { font-size: 0.8em; }
  .wide :is(th, td) { padding-inline: 0.25em; overflow-wrap: anywhere; }
}
`;
