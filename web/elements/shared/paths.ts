// SVG paths over a plot whose `viewBox` is "0 0 1000 1000".
import { css, html, svg } from "lit";
import type { Range } from "../../engine/display/ticks.ts";
import { along } from "./plot.ts";

export type Position = readonly [x: number, y: number];

function coordinates([x, y]: Position, [across, up]: readonly [Range, Range]): string {
  // Browsers drop a path that reaches millions of pixels away.
  const scaled = (share: number) => Math.min(1e5, Math.max(-1e5, 1000 * share)).toFixed(1);
  return `${scaled(along(across, x))} ${scaled(1 - along(up, y))}`;
}

/** Draws on a plot with these axes. A class of `pathStyles` gives each path its look. */
export function pathsOn(axes: readonly [Range, Range]) {
  const finite = (positions: readonly Position[]) =>
    positions.filter((at) => at.every(Number.isFinite)).map((at) => coordinates(at, axes));
  const path = (d: string, look: string, colour?: string) =>
    svg`<path class=${look} d=${d} .style=${colour ? `stroke:${colour}` : ""}></path>`;
  return {
    lines: (lines: readonly (readonly Position[])[], look: string, colour?: string) =>
      path(
        lines
          .map(finite)
          .map((line) => (line[0] ? `M${line.join("L")}` : ""))
          .join(""),
        look,
        colour,
      ),
    /** Each is a line of no length with round ends, which stays round on a stretched plot. */
    dots: (positions: readonly Position[], look: string, colour?: string) =>
      path(
        finite(positions)
          .map((at) => `M${at}h.01`)
          .join(""),
        look,
        colour,
      ),
  };
}

export function drawing(description: string, content: unknown) {
  return html`<svg class="paths" viewBox="0 0 1000 1000" preserveAspectRatio="none" role="img" aria-label=${description}>${content}</svg>`;
}

export function lineKey(name: unknown, colour: string) {
  return html`<span class="key"><i class="line" .style=${`color:${colour}`}></i>${name}</span>`;
}

export const pathStyles = css`
  .paths path { fill: none; stroke-linecap: round; stroke-linejoin: round; }
  .key .line { width: 14px; border-top: 2px solid; }
  .legend b { color: var(--n-text); font-weight: 500; font-variant-numeric: tabular-nums; }
`;
