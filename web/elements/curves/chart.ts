import { css } from "lit";
import { type Range, tickLabels, ticks, ticksAcross } from "../../engine/display/ticks.ts";
import type { Palette } from "../shared/colours.ts";
import { along } from "../shared/plot.ts";
import type { ColourName } from "../shared/theme.ts";

export interface Line {
  name: string;
  colour: ColourName;
  style?: "dashed" | "dots";
  x: ArrayLike<number>;
  /** NaN where nothing was measured. */
  y: ArrayLike<number>;
}

export interface Drawing {
  lines: Line[];
  log: boolean;
  /** The least extent of the x axis. */
  xMax: number;
  /** The highest value possible. */
  yMax?: number;
  /** The y axis, where it is not to follow the values. */
  range?: Range;
  /** Whether the values are shares, to be labelled as percentages. */
  percent: boolean;
}

type Point = [x: number, y: number];

const fontSize = 12;
/** The width of a digit in the widest of the usual fonts. */
const digitWidth = 0.64 * fontSize;
/** Pixels around the lines. The left margin follows the labels. */
const margin = { top: 12, right: 18, bottom: 24 };

/** The points of a line that can be drawn. On a log scale, y is the power of ten. */
function pointsOf({ x, y }: Line, log: boolean): Point[] {
  return Array.from(y, (value, at): Point => [x[at] ?? 0, log ? Math.log10(value) : value]).filter(
    (point) => Number.isFinite(point[1]),
  );
}

/** Whole powers of ten, or else from 0 for a loss and around the values for a score. */
function rangeOf(values: number[], { log, yMax }: Drawing): Range {
  if (values.length === 0) return log ? { min: -2, max: 0 } : { min: 0, max: 1 };
  const least = values.reduce((a, b) => Math.min(a, b), yMax === undefined && !log ? 0 : Infinity);
  const most = values.reduce((a, b) => Math.max(a, b));
  if (log) return { min: Math.floor(least), max: Math.max(Math.floor(least) + 1, Math.ceil(most)) };
  const room = 0.1 * (most - least || Math.abs(most) || 1);
  const min = least < 0 ? least - room : Math.max(0, least - room);
  return { min, max: Math.min(most + room, yMax ?? Infinity) };
}

/** Powers of ten from the top down, at most six. */
function decades({ min, max }: Range): number[] {
  const stride = Math.ceil((max - min) / 5);
  return Array.from({ length: Math.floor((max - min) / stride) + 1 }, (_, i) => max - i * stride);
}

/** Where a drawing's values lie in a box of so many pixels. */
function layOut(drawing: Drawing, width: number, height: number) {
  const { log, percent } = drawing;
  const lines = drawing.lines.map((line) => ({ ...line, points: pointsOf(line, log) }));
  const last = Math.max(drawing.xMax, ...lines.map(({ x }) => x[x.length - 1] ?? 0));
  const across = { min: 0, max: last || 1 };
  const up =
    drawing.range ??
    rangeOf(
      lines.flatMap(({ points }) => points.map(([, y]) => y)),
      drawing,
    );
  const bottom = height - margin.bottom;
  const yTicks = log ? decades(up) : ticks(up, (bottom - margin.top) / 20);
  const yLabels = tickLabels(yTicks.map((y) => (log ? 10 ** y : percent ? 100 * y : y))).map(
    (label) => (percent ? `${label}%` : label),
  );
  const left = 8 + digitWidth * Math.max(5, ...yLabels.map(({ length }) => length));
  const span = width - margin.right - left;
  return {
    lines,
    left,
    span,
    bottom,
    yTicks,
    yLabels,
    xMax: across.max,
    xTicks: ticksAcross(across, span / digitWidth, Math.max(2.5, span / 60)),
    toX: (x: number) => left + span * along(across, x),
    toY: (y: number) => bottom - (bottom - margin.top) * along(up, y),
  };
}

type Layout = ReturnType<typeof layOut>;

function paintAxes(pen: CanvasRenderingContext2D, layout: Layout, palette: Palette): void {
  const { left, span, bottom, xTicks, yTicks, yLabels, toX, toY } = layout;
  pen.fillStyle = palette.css("border", 0.7);
  for (const y of yTicks) pen.fillRect(left, Math.round(toY(y) - 0.5), span, 1);
  pen.fillStyle = palette.css("muted");
  pen.font = palette.font(fontSize);
  pen.textBaseline = "middle";
  pen.textAlign = "right";
  for (const [at, label] of yLabels.entries()) pen.fillText(label, left - 6, toY(yTicks[at] ?? 0));
  pen.textAlign = "center";
  for (const [at, label] of tickLabels(xTicks).entries()) {
    pen.fillText(label, toX(xTicks[at] ?? 0), bottom + fontSize + 1);
  }
}

function paintLines(
  pen: CanvasRenderingContext2D,
  layout: Layout,
  palette: Palette,
  cursor?: number,
) {
  const { lines, bottom, toX, toY } = layout;
  const dot = ([x, y]: Point, radius: number) => {
    pen.beginPath();
    pen.arc(toX(x), toY(y), radius, 0, 2 * Math.PI);
    pen.fill();
  };
  if (cursor !== undefined) {
    pen.fillStyle = palette.css("muted", 0.6);
    pen.fillRect(Math.round(toX(cursor) - 0.5), margin.top, 1, bottom - margin.top);
  }
  pen.lineWidth = 2;
  pen.lineJoin = "round";
  for (const { points, colour, style } of lines) {
    pen.strokeStyle = pen.fillStyle = palette.css(colour, style === "dots" ? 0.5 : 1);
    if (style === "dots") {
      for (const point of points) dot(point, 1.25);
    } else {
      pen.setLineDash(style ? [5, 3] : []);
      pen.beginPath();
      for (const [x, y] of points) pen.lineTo(toX(x), toY(y));
      pen.stroke();
    }
    const marked = points.length === 1 ? points[0] : points.find(([x]) => x === cursor);
    if (marked) dot(marked, 3.5);
  }
}

/** Lines on a canvas that fills a box, with a cursor that goes to the nearest point. */
export class Chart {
  readonly #canvas = document.createElement("canvas");
  readonly #onCursor: () => void;
  #drawn?: { layout: Layout; palette: Palette };
  /** How far across the lines the pointer or the keys have put the cursor, from 0 to 1. */
  #share?: number;

  constructor(onCursor: () => void) {
    this.#onCursor = onCursor;
    this.#canvas.addEventListener("pointerleave", () => this.moveCursor());
    this.#canvas.addEventListener("pointermove", ({ offsetX }) => {
      const { left = 0, span = 0 } = this.#drawn?.layout ?? {};
      this.#share = 0;
      this.moveCursor((offsetX - left) / span);
    });
  }

  /** The x under the cursor, if that is on the chart. */
  get cursor(): number | undefined {
    if (this.#share === undefined || !this.#drawn) return undefined;
    const { lines, xMax } = this.#drawn.layout;
    const wanted = this.#share * xMax;
    const all = lines.flatMap(({ x }) => Array.from(x));
    const nearer = (a: number, b: number) => (Math.abs(b - wanted) < Math.abs(a - wanted) ? b : a);
    return all.length > 0 ? all.reduce(nearer) : undefined;
  }

  /** Moves the cursor by a share of the width or, given none, takes it off the chart. */
  moveCursor(by?: number): void {
    this.#share = by === undefined ? by : Math.min(1, Math.max(0, (this.#share ?? 1) + by));
    this.#paint();
    this.#onCursor();
  }

  /** Moves the cursor if the key is one that does. */
  follow(event: KeyboardEvent): void {
    const by = { ArrowLeft: -0.02, ArrowRight: 0.02, Home: -1, End: 1 }[event.key];
    if (by === undefined) return;
    event.preventDefault();
    this.moveCursor(by);
  }

  draw(box: HTMLElement, drawing: Drawing, palette: Palette): void {
    const { clientWidth, clientHeight } = box;
    if (clientWidth === 0) return;
    if (this.#canvas.parentNode !== box) box.append(this.#canvas);
    this.#canvas.width = clientWidth * devicePixelRatio;
    this.#canvas.height = clientHeight * devicePixelRatio;
    this.#drawn = { layout: layOut(drawing, clientWidth, clientHeight), palette };
    this.#paint();
    if (this.#share !== undefined) queueMicrotask(this.#onCursor);
  }

  destroy(): void {
    this.#canvas.remove();
    this.#drawn = this.#share = undefined;
  }

  #paint(): void {
    const pen = this.#drawn && this.#canvas.getContext("2d");
    if (!this.#drawn || !pen) return;
    const { layout, palette } = this.#drawn;
    pen.resetTransform();
    pen.clearRect(0, 0, this.#canvas.width, this.#canvas.height);
    pen.scale(devicePixelRatio, devicePixelRatio);
    paintAxes(pen, layout, palette);
    paintLines(pen, layout, palette, this.cursor);
  }
}

export const chartStyles = css`
  .chart canvas { position: absolute; width: 100%; height: 100%; }
`;
