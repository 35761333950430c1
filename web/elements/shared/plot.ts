import { css, html } from "lit";
import { type Range, tickLabels, ticks, ticksAcross } from "../../engine/display/ticks.ts";

export interface Axis extends Range {
  label: string;
}

const mostTicks = 6.5;
/** The characters that fit across a plot in the narrowest column that views are given, 250 px. */
const room = 34;

/** How far along its axis a value lies, from 0 to 1. */
export function along({ min, max }: Range, value: number): number {
  return (value - min) / (max - min);
}

function marks(axis: Axis, values: number[], place: (share: string, length: number) => string) {
  return tickLabels(values).map(
    (label, index) =>
      html`<span .style=${place(`${along(axis, values[index] ?? 0) * 100}%`, label.length)}>${label}</span>`,
  );
}

/** A square with two labelled axes. `content` fills it, with the larger y at the top. */
export function plot(x: Axis, y: Axis, content: unknown) {
  const up = ticks(y, mostTicks);
  const widest = Math.max(1, ...tickLabels(up).map(({ length }) => length));
  const across = ticksAcross(x, room - widest, mostTicks);
  // A label at the right end moves in, so that it stays within the view.
  const left = (share: string, length: number) => `left:min(${share},100% - ${length / 2 - 0.5}ch)`;
  return html`<div class="plot" part="plot">
    <span class="y-label" aria-hidden="true" title=${y.label}>${y.label}</span>
    <div class="y-ticks" aria-hidden="true" .style=${`width:${widest}ch`}>${marks(y, up, (share) => `bottom:${share}`)}</div>
    <div class="area">${content}</div>
    <div class="x-ticks" aria-hidden="true">${marks(x, across, left)}</div>
    <span class="x-label" aria-hidden="true" title=${x.label}>${x.label}</span>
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
  .x-ticks, .y-ticks { position: relative; white-space: nowrap; }
  .x-ticks { container-type: inline-size; }
  @container (max-width: 150px) {
    .x-ticks span:nth-child(even) { display: none; }
  }
  .x-ticks, .x-label { grid-column: 3; }
  .x-ticks span { position: absolute; translate: -50% 0; }
  .y-ticks span { position: absolute; right: 0; translate: 0 50%; }
  .x-label, .y-label { overflow: hidden; font-size: 12.5px; text-align: center; text-overflow: ellipsis; white-space: nowrap; }
  .y-label { height: 0; min-height: 100%; rotate: 180deg; writing-mode: vertical-rl; }
  .area path { vector-effect: non-scaling-stroke; }
  .diagonal { stroke: var(--n-muted); stroke-dasharray: 4 4; }
`;
