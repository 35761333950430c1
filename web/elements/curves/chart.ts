import { css } from "lit";
import uPlot from "uplot";
import type { Palette } from "../shared/colours.ts";
import type { ColourName } from "../shared/theme.ts";
import { tickLabels, ticks, ticksAcross } from "../shared/ticks.ts";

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
  /** Whether the values are shares, to be labelled as percentages. */
  percent: boolean;
}

/** uPlot scales a font for a dense screen only when its size is a whole number of pixels. */
const fontSize = 12;
/** The width of a digit in the widest of the usual fonts. */
const digitWidth = 0.64 * fontSize;

/** uPlot leaves out an axis whose numbers have over 17 digits, so it is given such values in a unit. */
function unitOf({ lines, log }: Drawing): number {
  let largest = 0;
  for (const { y } of lines) {
    for (const value of Array.from(y))
      if (Number.isFinite(value)) largest = Math.max(largest, Math.abs(value));
  }
  const extreme = largest > 1e9 || (largest > 0 && largest < 1e-6);
  return extreme && !log ? 10 ** Math.floor(Math.log10(largest)) : 1;
}

/** One uPlot chart that fills a box. It is built again only when its lines or theme change. */
export class Chart {
  #plot?: uPlot;
  #key = "";
  #drawing?: Drawing;
  #unit = 1;
  readonly #onCursor: () => void;

  constructor(onCursor: () => void) {
    this.#onCursor = onCursor;
  }

  /** The x under the cursor, if that is on the chart. */
  get cursor(): number | undefined {
    const index = this.#plot?.cursor.idx;
    return index === null || index === undefined ? undefined : this.#plot?.data[0][index];
  }

  /** Moves the cursor by a share of the width or, given none, takes it off the chart. */
  moveCursor(by?: number): void {
    const plot = this.#plot;
    if (!plot) return;
    const width = plot.over.clientWidth;
    const from = (plot.cursor.left ?? -1) < 0 ? width : (plot.cursor.left ?? 0);
    const left = by === undefined ? -10 : Math.min(width, Math.max(0, from + by * width));
    plot.setCursor({ left, top: by === undefined ? -10 : 1 });
  }

  draw(box: HTMLElement, drawing: Drawing, palette: Palette): void {
    this.#drawing = drawing;
    const { lines, log } = drawing;
    const size = { width: box.clientWidth, height: box.clientHeight };
    if (size.width === 0) return;

    this.#unit = unitOf(drawing);
    const usable = (value: number) =>
      Number.isFinite(value) && (!log || value > 0) ? value / this.#unit : null;
    const tables = lines.map(
      ({ x, y }): uPlot.AlignedData => [Array.from(x), Array.from(y, usable)],
    );
    const data = lines.every(({ x }) => x === lines[0]?.x)
      ? ([tables[0]?.[0] ?? [], ...tables.map((table) => table[1])] as uPlot.AlignedData)
      : uPlot.join(tables);

    const looks = lines.map(({ colour, style }) => [palette.css(colour), style]);
    const key = JSON.stringify([looks, log, drawing.percent, palette.css("muted")]);
    const plot = this.#plot;
    if (plot && key === this.#key && plot.root.parentNode === box) {
      if (plot.width !== size.width || plot.height !== size.height) plot.setSize(size);
      plot.setData(data);
    } else {
      this.destroy();
      this.#key = key;
      this.#plot = new uPlot({ ...size, ...this.#options(drawing, palette) }, data, box);
    }
  }

  destroy(): void {
    this.#plot?.destroy();
    this.#plot = undefined;
  }

  #options(
    { lines, log, percent }: Drawing,
    palette: Palette,
  ): Omit<uPlot.Options, "width" | "height"> {
    const axis = {
      stroke: palette.css("muted"),
      font: palette.font(fontSize),
      ticks: { show: false },
      gap: 6,
    };
    const linear = (_: uPlot, min: number | null, max: number | null): uPlot.Range.MinMax => {
      if (min === null || max === null) return [0, 1];
      const top = this.#drawing?.yMax;
      const [low, high] = uPlot.rangeNum(top === undefined ? 0 : min, max, 0.1, true);
      return [low, Math.min(high ?? 1, (top ?? Number.POSITIVE_INFINITY) / this.#unit)];
    };
    const logarithmic = (_: uPlot, min: number | null, max: number | null): uPlot.Range.MinMax => {
      if (!min || !max || !Number.isFinite(min + max)) return [0.01, 1];
      const low = Math.floor(Math.log10(min));
      return [10 ** low, 10 ** Math.max(low + 1, Math.ceil(Math.log10(max)))];
    };
    const decades = (_: uPlot, _axis: number, min: number, max: number) => {
      const count = Math.round(Math.log10(max / min));
      const stride = Math.ceil(count / 5);
      return Array.from(
        { length: Math.floor(count / stride) + 1 },
        (_, i) => max / 10 ** (i * stride),
      );
    };
    return {
      legend: { show: false },
      pxAlign: 0,
      padding: [12, 18, 0, 0],
      cursor: { y: false, drag: { x: false, y: false }, points: { size: 7 } },
      hooks: { setCursor: [this.#onCursor] },
      scales: {
        x: {
          time: false,
          range: (_, _min, max) => [0, Math.max(max ?? 0, this.#drawing?.xMax ?? 0) || 1],
        },
        y: log ? { distr: 3, range: logarithmic } : { range: linear },
      },
      axes: [
        {
          ...axis,
          size: 24,
          splits: (plot, _, min, max) => {
            const width = plot.bbox.width / devicePixelRatio;
            return ticksAcross({ min, max }, width / digitWidth, Math.max(2.5, width / 60));
          },
          grid: { show: false },
          values: (_, at) => tickLabels(at),
        },
        {
          ...axis,
          size: (_, labels) =>
            8 + digitWidth * Math.max(5, ...(labels ?? []).map(({ length }) => length)),
          grid: { stroke: palette.css("border", 0.7), width: 1 },
          values: (_, at) =>
            tickLabels(at.map((value) => value * this.#unit * (percent ? 100 : 1))).map((label) =>
              percent ? `${label}%` : label,
            ),
          splits: log
            ? decades
            : (plot, _, min, max) => ticks({ min, max }, plot.bbox.height / devicePixelRatio / 20),
          filter: (_, at) => at,
        },
      ],
      series: [
        {},
        ...lines.map(({ colour, style }): uPlot.Series => {
          const stroke = palette.css(colour, style === "dots" ? 0.5 : 1);
          if (style === "dots") {
            return {
              stroke,
              paths: () => null,
              points: { show: true, size: 2.5, width: 0, fill: stroke },
            };
          }
          const dash = style && [5, 3].map((length) => length * devicePixelRatio);
          const lone = (plot: uPlot, index: number) =>
            Array.from(plot.data[index] ?? []).filter(Number.isFinite).length === 1;
          return {
            stroke,
            width: 2,
            dash,
            spanGaps: true,
            points: { show: lone, size: 6, fill: stroke },
          };
        }),
      ],
    };
  }
}

/** What these charts need of uPlot's style sheet, which cannot reach into a shadow root. */
export const chartStyles = css`
  .uplot, .u-over, .u-under, .u-axis { position: absolute; }
  .u-wrap { position: relative; user-select: none; }
  .uplot canvas { display: block; position: relative; width: 100%; height: 100%; }
  .u-cursor-x, .u-cursor-pt { position: absolute; top: 0; left: 0; pointer-events: none; }
  .u-cursor-x { height: 100%; border-right: 1px solid var(--n-muted); opacity: 0.6; }
  .u-cursor-pt { border-radius: 50%; }
  .u-off, .u-select { display: none; }
`;
