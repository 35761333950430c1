import { css, html } from "lit";
import { formatNumber } from "./format.ts";

export interface Axis {
  label: string;
  min: number;
  max: number;
}

/** How far along its axis a value lies, from 0 to 1. */
export function along({ min, max }: Pick<Axis, "min" | "max">, value: number): number {
  return (value - min) / (max - min);
}

/** Round numbers within an axis, about `count` of them. */
function ticks({ min, max }: Pick<Axis, "min" | "max">, count = 6.5): number[] {
  const rough = (max - min) / count;
  if (!(rough > 0 && Number.isFinite(rough))) return [];
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough * 0.999) ?? 10);
  const first = Math.ceil(min / step);
  const length = Math.floor(max / step + 1e-9) - first + 1;
  return Array.from({ length }, (_, index) => (first + index) * step);
}

/** A square with two labelled axes. `content` fills it, with the larger y at the top. */
export function plot(x: Axis, y: Axis, content: unknown) {
  const marks = (axis: Axis, side: string) =>
    ticks(axis).map(
      (value) =>
        html`<span .style=${`${side}:${along(axis, value) * 100}%`}>${formatNumber(value, 5)}</span>`,
    );
  const widest = Math.max(1, ...ticks(y).map((value) => formatNumber(value, 5).length));
  return html`<div class="plot" part="plot">
    <span class="y-label" aria-hidden="true">${y.label}</span>
    <div class="y-ticks" aria-hidden="true" .style=${`width:${widest}ch`}>${marks(y, "bottom")}</div>
    <div class="area">${content}</div>
    <div class="x-ticks" aria-hidden="true">${marks(x, "left")}</div>
    <span class="x-label" aria-hidden="true">${x.label}</span>
  </div>`;
}

export const plotStyles = css`
  .plot {
    display: grid;
    grid-template: auto 16px auto / auto auto minmax(0, 1fr);
    gap: 2px 4px;
    width: 100%;
    max-width: var(--netling-plot-size, 400px);
    margin: 0 auto;
    color: var(--n-muted);
    font-size: 11.5px;
  }
  .area { position: relative; aspect-ratio: 1; border-radius: 4px; background: var(--n-surface); }
  .area > * { position: absolute; inset: 0; width: 100%; height: 100%; border-radius: inherit; }
  .x-ticks, .y-ticks { position: relative; }
  .x-ticks, .x-label { grid-column: 3; }
  .x-ticks span { position: absolute; translate: -50% 0; }
  .y-ticks span { position: absolute; right: 0; translate: 0 50%; }
  .x-label, .y-label { overflow: hidden; font-size: 12.5px; text-align: center; text-overflow: ellipsis; white-space: nowrap; }
  .y-label { height: 0; min-height: 100%; rotate: 180deg; writing-mode: vertical-rl; }
  .area path { vector-effect: non-scaling-stroke; }
  .diagonal { stroke: var(--n-muted); stroke-dasharray: 4 4; }
`;
