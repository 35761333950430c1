// The frame of a chart in SVG.
import { type Range, tickLabels, ticks, ticksAcross } from "../../display/ticks.ts";
import { type Content, type Markup, markup } from "./markup.ts";

export interface Axis extends Range {
  label: string;
}

const size = { width: 340, height: 250 };
const area = { left: 58, right: 326, top: 8, bottom: 212 };
const longestLabel = 34;

/** Where values lie in a chart. */
export class Scales {
  readonly across: Axis;
  readonly up: Axis;

  constructor(across: Axis, up: Axis) {
    this.across = across;
    this.up = up;
  }

  x(value: number): number {
    return place(this.across, value, area.left, area.right);
  }

  y(value: number): number {
    return place(this.up, value, area.bottom, area.top);
  }

  /** A path through the points that have both numbers. */
  path(xs: number[], ys: (number | undefined)[]): string {
    const points = xs.flatMap((x, at) =>
      Number.isFinite(ys[at]) ? `${this.x(x)} ${this.y(ys[at] as number)}` : [],
    );
    return points.length > 0 ? `M${points.join("L")}` : "";
  }
}

function place({ min, max }: Range, value: number, start: number, end: number): number {
  const share = Math.min(1, Math.max(0, (value - min) / (max - min || 1)));
  return Math.round(10 * (start + share * (end - start))) / 10;
}

export function shortened(text: string, most: number): string {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

function frame(scales: Scales): Markup {
  const { across, up } = scales;
  const { left, right, top, bottom } = area;
  const [xs, ys] = [ticksAcross(across, 40, 6.5), ticks(up, 6.5)];
  const [xLabels, yLabels] = [tickLabels(xs), tickLabels(ys)];
  const lines = [
    ...xs.map((x) => `M${scales.x(x)} ${top}V${bottom}`),
    ...ys.map((y) => `M${left} ${scales.y(y)}H${right}`),
  ];
  return markup`<path class="grid" d="${lines}"/>
<g text-anchor="end">${ys.map((y, at) => markup`<text x="${left - 5}" y="${scales.y(y) + 4}">${yLabels[at]}</text>`)}</g>
<g text-anchor="middle">${xs.map((x, at) => markup`<text x="${scales.x(x)}" y="${bottom + 15}">${xLabels[at]}</text>`)}
<text x="${(left + right) / 2}" y="${size.height - 5}">${shortened(across.label, longestLabel)}</text>
<text transform="translate(11 ${(top + bottom) / 2}) rotate(-90)">${shortened(up.label, longestLabel)}</text></g>`;
}

/** A chart under its title, and a sentence on how to read it. */
export function chart(title: string, reading: string, scales: Scales, marks: Content): Markup {
  return markup`<figure><figcaption>${title} <span>${reading}</span></figcaption>
<svg viewBox="0 0 ${size.width} ${size.height}" role="img" aria-label="${title}">${frame(scales)}${marks}</svg></figure>\n`;
}
